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
];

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
        let names: Vec<&str> = OPERATIONS.iter().map(|(name, _)| *name).collect();
        let version = env!("CARGO_PKG_VERSION");
        return Some(json!({ "protocol": 1, "name": "my-implementation", "version": version, "operations": names }));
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
