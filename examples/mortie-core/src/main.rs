//! Serves mortie-core over the conformance protocol. The crate has words and their strings, and no more.

use std::fmt::Display;
use std::io::{self, BufRead};
use std::str::FromStr;

use mortie_core::decimal_morton::{self as words, CommonAncestorError, Kind};
use serde_json::{json, Value};

/// The result, or the library's reason for refusing the arguments.
type Outcome<T = Value> = Result<T, String>;
type Operation = fn(&Value) -> Outcome;

const OPERATIONS: &[(&str, Operation)] = &[
    ("word_from_nested", |item| quoted(words::from_nested(number(item, "nested")?, number(item, "order")?))),
    ("word_to_nested", |item| {
        let (order, nested) = some(words::to_nested(word(item)?))?;
        Ok(json!({ "nested": nested.to_string(), "order": order }))
    }),
    ("word_order", |item| Ok(json!(words::order_of(word(item)?)))),
    ("word_order__decode", |item| Ok(json!(ok(words::decode(word(item)?))?.order))),
    ("word_base_cell", |item| Ok(json!(some(words::base_cell_of(word(item)?))?))),
    ("word_base_cell__decode", |item| Ok(json!(ok(words::decode(word(item)?))?.base_cell))),
    ("word_is_point", |item| Ok(json!(words::kind_of(word(item)?) == Kind::Point))),
    ("word_is_point__decode", |item| Ok(json!(ok(words::decode(word(item)?))?.kind == Kind::Point))),
    ("word_is_valid", |item| Ok(json!(words::decode(word(item)?).is_ok()))),
    ("word_coarsen", |item| quoted(some(words::coarsen(word(item)?, number(item, "order")?))?)),
    ("word_contains", contains),
    ("word_to_decimal", |item| Ok(json!(some(words::to_decimal_repr(word(item)?))?))),
    ("word_from_decimal", |item| quoted(ok(words::from_decimal_repr(item["text"].as_str().expect("text")))?)),
    ("word_from_legacy", |item| quoted(words::from_legacy_decimal(number(item, "legacy")?))),
];

/// The encoders return a bare word, and their documentation names these panics as the way they refuse.
const DOCUMENTED_PANICS: [&str; 3] = ["depth must be 0..=29", "too large for depth", "cannot be zero"];

fn contains(item: &Value) -> Outcome {
    let outer = number(item, "outer")?;
    match words::common_ancestor(&[outer, number(item, "inner")?]) {
        Err(CommonAncestorError::MixedBaseCell) => Ok(json!(false)),
        ancestor => Ok(json!(ok(ancestor)? == outer)),
    }
}

fn word(item: &Value) -> Outcome<u64> {
    number(item, "word")
}

/// The library's parameter types refuse what they cannot hold, such as an order of -1.
fn number<T: FromStr<Err: Display>>(item: &Value, name: &str) -> Outcome<T> {
    ok(item[name].to_string().trim_matches('"').parse())
}

fn quoted(word: u64) -> Outcome {
    Ok(json!(word.to_string()))
}

fn ok<T>(result: Result<T, impl Display>) -> Outcome<T> {
    result.map_err(|error| error.to_string())
}

fn some<T>(option: Option<T>) -> Outcome<T> {
    option.ok_or("the library returned None".into())
}

fn answer(operation: Operation, item: &Value) -> Value {
    match std::panic::catch_unwind(|| operation(item)) {
        Ok(Ok(result)) => json!({ "ok": result }),
        Ok(Err(reason)) => json!({ "rejected": reason }),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            match message.unwrap_or_default() {
                reason if DOCUMENTED_PANICS.iter().any(|each| reason.contains(each)) => {
                    json!({ "rejected": reason })
                }
                other => json!({ "error": format!("panic: {other}") }),
            }
        }
    }
}

fn reply(request: &Value) -> Option<Value> {
    if request["type"] == "hello" {
        let names: Vec<_> = OPERATIONS.iter().map(|(name, _)| name).collect();
        return Some(
            json!({ "protocol": 1, "name": "mortie-core", "version": "0.1.0", "operations": names }),
        );
    }
    let (_, operation) = OPERATIONS.iter().find(|(name, _)| request["operation"] == *name)?;
    let results: Vec<_> = request["items"].as_array()?.iter().map(|item| answer(*operation, item)).collect();
    Some(json!({ "id": request["id"], "results": results }))
}

fn main() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        println!("{}", reply(&request).expect("a request for a declared operation"));
    }
    Ok(())
}
