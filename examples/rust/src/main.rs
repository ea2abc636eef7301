//! Serves stt-core over the conformance protocol: one JSON line in, one JSON line out.

mod directory;
mod http;
mod query;
mod reader;
mod shapes;
mod wire;
mod writer;

use std::io::{stdin, BufRead};
use std::panic::catch_unwind;
use std::path::PathBuf;

use serde_json::{json, Value};
use stt_core::pack;

use wire::{argument, Failure, Outcome};

type Operation = fn(&Value) -> Outcome;

const OPERATIONS: &[(&str, Operation)] = &[
    ("stt_hilbert", directory::hilbert),
    ("stt_decode_directory", directory::decode),
    ("stt_encode_directory", directory::encode),
    ("stt_decode_root", directory::decode_root),
    ("stt_encode_root", directory::encode_root),
    ("stt_open", reader::open),
    ("stt_list", reader::list),
    ("stt_read", reader::read),
    ("stt_query", query::query),
    ("stt_http_read", http::read),
    ("stt_refusal_message", reader::refusal_message),
    ("stt_write", writer::write),
    ("stt_write_summary", writer::write),
    ("stt_write_adaptive", writer::write),
    ("stt_pack_bundle", pack_bundle),
    ("stt_unpack_bundle", unpack_bundle),
];

fn main() -> std::io::Result<()> {
    for line in stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let reply = if request["type"] == "hello" { hello() } else { run(&request) };
        println!("{reply}");
    }
    Ok(())
}

fn hello() -> Value {
    let operations: Vec<_> = OPERATIONS.iter().map(|(name, _)| name).collect();
    let capabilities =
        [pack::KNOWN_CAPABILITIES, &["stt-format-2", "stt-chooses-tier", "stt-triangulates"]].concat();
    json!({
        "protocol": 1,
        "name": "stt-core",
        "version": "0.8.0",
        "operations": operations,
        "capabilities": capabilities,
    })
}

fn run(request: &Value) -> Value {
    let (_, operation) =
        OPERATIONS.iter().find(|(name, _)| request["operation"] == *name).expect("an offered operation");
    let items = request["items"].as_array().expect("a list of items");
    let results: Vec<_> = items
        .iter()
        .map(|item| match catch_unwind(|| operation(item)) {
            Ok(Ok(value)) => json!({ "ok": value }),
            Ok(Err(Failure::Rejected(reason))) => json!({ "rejected": reason }),
            Ok(Err(Failure::Untranslatable(reason))) => json!({ "error": reason }),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or(panic.downcast_ref::<&str>().copied());
                json!({ "error": format!("panic: {}", message.unwrap_or_default()) })
            }
        })
        .collect();
    json!({ "id": request["id"], "results": results })
}

fn pack_bundle(item: &Value) -> Outcome {
    let output: PathBuf = argument(item, "output")?;
    pack::write_bundle(reader::manifest_path(item)?, output.join("dataset.sttb"))?;
    Ok(Value::Null)
}

/// The library unpacks and verifies in two calls, and its program `stt-bundle` does both.
fn unpack_bundle(item: &Value) -> Outcome {
    let output: PathBuf = argument(item, "output")?;
    pack::unpack_bundle(argument::<PathBuf>(item, "bundle")?, &output)?;
    match pack::verify_packed_objects(output.join("manifest.json"))?.pop() {
        Some(fault) => Err(Failure::Rejected(fault)),
        None => Ok(Value::Null),
    }
}
