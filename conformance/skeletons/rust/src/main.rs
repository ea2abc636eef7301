//! Connects an implementation to the conformance suite: one entry in `OPERATIONS` for each that it has.
//!
//! `conformance explain` lists the profiles, `conformance explain words` the operations of one, and
//! `conformance explain word_order` what one must do. Log with `eprintln!`: standard output is taken.

use serde_json::{json, Value};
use std::io::{self, BufRead};

/// Takes the arguments by name, and returns the result or the library's reason for refusing them.
type Operation = fn(&Value) -> Result<Value, String>;

/// Only translate: a check or a repair made here hides your library's own behaviour.
const OPERATIONS: &[(&str, Operation)] = &[
    // ("word_order", |item| Ok(json!(my_library::order_of(number::<u64>(&item["word"]))?))),

    // A dataset comes as the path of its folder.
    // ("stt_open", |item| {
    //     let opened = my_library::open(item["dataset"].as_str().unwrap()).map_err(|error| error.to_string())?;
    //     Ok(json!({
    //         "min_zoom": opened.min_zoom, "max_zoom": opened.max_zoom, "start": opened.start.to_string(),
    //         "end": opened.end.to_string(), "bucket_ms": opened.bucket_ms.to_string(),
    //     }))
    // }),
];

fn hello() -> Value {
    json!({
        "protocol": 1,
        "name": "my-implementation",
        "version": env!("CARGO_PKG_VERSION"),
        "operations": OPERATIONS.iter().map(|(name, _)| name).collect::<Vec<_>>(),

        // An STT reader lists the manifest capabilities that it implements, and must refuse the others.
        // With no list, it is taken to have every capability that is not optional.
        // "capabilities": ["coord-quant", "time-delta"],

        // Where your library stops. Cases beyond a limit are not sent, and are reported as not run.
        // "limits": { "max_order": 18, "max_zoom": 22 },
    })
}

/// 64-bit integers and floats travel as strings. Send them back with `.to_string()`.
#[allow(dead_code)]
fn number<T: std::str::FromStr>(value: &Value) -> T {
    let parsed = value.as_str().and_then(|text| text.parse().ok());
    parsed.unwrap_or_else(|| panic!("{value} does not fit the adapter's type"))
}

// The rest is the protocol.

fn answer(operation: Operation, item: &Value) -> Value {
    match std::panic::catch_unwind(|| operation(item)) {
        Ok(Ok(result)) => json!({ "ok": result }),
        Ok(Err(reason)) => json!({ "rejected": reason }),
        Err(panic) => json!({ "error": panic.downcast_ref::<String>().map_or("panicked", String::as_str) }),
    }
}

fn reply(request: &Value) -> Option<Value> {
    if request["type"] == "hello" {
        return Some(hello());
    }
    let (_, operation) = OPERATIONS.iter().find(|(name, _)| request["operation"] == *name)?;
    let results: Vec<Value> = request["items"].as_array()?.iter().map(|item| answer(*operation, item)).collect();
    Some(json!({ "id": request["id"], "results": results }))
}

fn main() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        println!("{}", reply(&request).expect("a request for a declared operation"));
    }
    Ok(())
}
