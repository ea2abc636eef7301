//! The protocol's scalar types, and the two ways in which an item can fail.

use std::fmt::Display;
use std::str::FromStr;

use base64::prelude::{Engine, BASE64_STANDARD};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

pub type Outcome<T = Value> = Result<T, Failure>;

pub enum Failure {
    /// Only the library may refuse an input. A check of the adapter's own would earn it a false pass.
    Rejected(String),
    Untranslatable(String),
}

impl From<stt_core::Error> for Failure {
    fn from(error: stt_core::Error) -> Self {
        Failure::Rejected(error.to_string())
    }
}

/// The adapter's own reading and writing. The library's comes as its `Error`.
impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        untranslatable(error)
    }
}

pub fn untranslatable(cause: impl Display) -> Failure {
    Failure::Untranslatable(format!("the adapter cannot translate this: {cause}"))
}

pub fn argument<T: DeserializeOwned>(item: &Value, name: &str) -> Outcome<T> {
    T::deserialize(&item[name]).map_err(untranslatable)
}

pub fn bytes_argument(item: &Value, name: &str) -> Outcome<Vec<u8>> {
    BASE64_STANDARD.decode(argument::<String>(item, name)?).map_err(untranslatable)
}

pub fn bytes_result(data: Vec<u8>) -> Outcome {
    Ok(BASE64_STANDARD.encode(data).into())
}

/// A 64-bit number, which travels as a string so that no JSON parser rounds it.
#[derive(Clone, Copy)]
pub struct Quoted<T>(pub T);

impl<T: Display> Serialize for Quoted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Quoted<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Quoted).map_err(D::Error::custom)
    }
}
