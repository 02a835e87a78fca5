//! Variables and their values.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::contents::Contents;
use crate::terraform::{self, FileValue, Inputs, Module, Secrets};

/// Names and values cross as two lists, so that no name is special, as `__proto__` is in an object.
pub(super) fn given(names: Vec<String>, values: Vec<String>) -> BTreeMap<String, String> {
    let mut given = BTreeMap::new();
    given.extend(names.into_iter().zip(values));
    given
}

/// Gives `null` for a value that is withheld, so that it survives `JSON.stringify`.
pub(super) fn with_nulls(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::new().serialize_missing_as_null(true))?)
}

/// Throws a refusal as a plain diagnostic, which `ts/core` wraps.
#[wasm_bindgen(js_name = encodeJson)]
pub fn encode_json(json: &str) -> Result<String, JsValue> {
    terraform::encode_json(json)
        .map_err(|refusal| refusal.into_ts().map_or_else(|error| JsError::from(error).into(), JsValue::from))
}

#[wasm_bindgen(js_name = listVariables, unchecked_return_type = "EffectiveVariable[]")]
pub fn list_variables(
    module: Ts<Module>,
    file_values: Vec<Ts<FileValue>>,
    names: Vec<String>,
    values: Vec<String>,
) -> Result<JsValue, JsError> {
    let file_values = file_values.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>()?;
    with_nulls(
        &Inputs { module: &module.to_rust()?, values: &file_values, given: &given(names, values) }.list(),
    )
}

#[wasm_bindgen(js_name = maskSecrets)]
pub fn mask_secrets(contents: Ts<Contents>, other: Option<Ts<Contents>>) -> Result<Ts<Contents>, JsError> {
    let mut contents = contents.to_rust()?;
    let other = other.as_ref().map(Ts::to_rust).transpose()?;
    let templates: Vec<_> = other.iter().chain([&contents]).collect();
    Secrets::of(&templates).mask(&mut contents);
    Ok(contents.into_ts()?)
}
