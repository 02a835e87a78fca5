//! The JavaScript bindings: the only module that knows wasm-bindgen.
//!
//! Every binding takes one request and gives one reply, both plain data, through [`answer`]. A refusal
//! is thrown as a bare diagnostic, which `ts/core/call.ts` wraps. Any other throw is a bug.

mod contents;
mod diagnostics;
mod disk;
mod gate;
mod import;
mod installation;
mod modules;
mod plan;
mod risks;
mod rollout;
mod secrets;
mod testing;
mod values;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::limits::Refusal;

type Reply = Result<JsValue, JsValue>;

/// What is withheld becomes `null`, so that it survives `JSON.stringify`.
const SERIALIZER: Serializer =
    Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true);

fn answer<Request: DeserializeOwned, T: Serialize>(
    request: impl Into<JsValue>,
    work: impl FnOnce(Request) -> Result<T, Refusal>,
) -> Reply {
    // The decoder's own message is dropped, since it may quote a secret.
    let request = serde_wasm_bindgen::from_value(request.into())
        .map_err(|_| JsError::new("an argument does not have the type that its declaration gives"))?;
    match work(request) {
        Ok(reply) => Ok(reply.serialize(&SERIALIZER)?),
        Err(refusal) => Err(refusal.serialize(&SERIALIZER)?),
    }
}
