//! Variables and comparisons.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::host::JsHost;
use super::{Reply, answer};
use crate::diagnostic::Diagnostic;
use crate::diff::{self, Audience, Snapshot};
use crate::hcl::Value;
use crate::identity::{InEffect, StoredVariable, stored_values};
use crate::terraform::{self, Module};

#[wasm_bindgen(js_name = encodeJson, unchecked_return_type = "string")]
pub fn encode_json(#[wasm_bindgen(unchecked_param_type = "string")] request: JsValue) -> Reply {
    answer(request, |json: String| terraform::encode_json(&json))
}

#[derive(Deserialize, Tsify)]
pub struct VariableRequest {
    module: Module,
    name: String,
}

#[wasm_bindgen(js_name = mayDeclare, unchecked_return_type = "boolean")]
pub fn may_declare(request: Ts<VariableRequest>) -> Reply {
    answer(request, |VariableRequest { module, name }| Ok(module.may_declare(&name)))
}

#[derive(Serialize, Tsify)]
pub struct Written {
    /// Null for no value.
    #[tsify(type = "string | null")]
    text: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

/// What `null` comes to for a variable, which depends on its type.
#[wasm_bindgen(js_name = writeNull, unchecked_return_type = "Written")]
pub fn write_null(request: Ts<VariableRequest>) -> Reply {
    answer(request, |VariableRequest { module, name }| {
        let (text, problem) =
            module.variable(&name).map(|variable| variable.write(&Value::NULL)).unwrap_or_default();
        Ok(Written { text, diagnostics: problem.into_iter().collect() })
    })
}

/// The values that are not mere defaults, with a mask for each secret.
#[wasm_bindgen(js_name = storedValues, unchecked_return_type = "[string, string][]")]
pub fn given_values(#[wasm_bindgen(unchecked_param_type = "StoredVariable[]")] request: JsValue) -> Reply {
    answer(request, |stored: Vec<StoredVariable>| {
        let given = |(name, value)| match value {
            InEffect::Default(_) => None,
            InEffect::Text(text) | InEffect::Hidden(text) => Some((name, text)),
        };
        Ok(stored_values(&stored, |_| terraform::MASK.to_owned())
            .into_iter()
            .filter_map(given)
            .collect::<Vec<_>>())
    })
}

#[derive(Deserialize, Tsify)]
pub struct CompareRequest {
    before: Snapshot,
    after: Snapshot,
    audience: Audience,
}

#[wasm_bindgen(unchecked_return_type = "Comparison")]
pub fn compare(request: Ts<CompareRequest>) -> Reply {
    answer(request, |CompareRequest { mut before, mut after, audience }| {
        if before.lacks_modes == Some(true) {
            before.contents.borrow_modes(&after.contents, &JsHost(None));
        } else if after.lacks_modes == Some(true) {
            after.contents.borrow_modes(&before.contents, &JsHost(None));
        }
        Ok(diff::diff(&before, &after, &audience, &JsHost(None)))
    })
}

#[wasm_bindgen(unchecked_return_type = "Risk[]")]
pub fn risks(request: Ts<CompareRequest>) -> Reply {
    answer(request, |CompareRequest { before, after, audience }| {
        Ok(diff::risks(&before, &after, &audience, &JsHost(None)))
    })
}

#[derive(Deserialize, Tsify)]
pub struct ValuesRequest {
    after: Snapshot,
    #[serde(default)]
    before: Option<Snapshot>,
}

#[wasm_bindgen(js_name = checkValues, unchecked_return_type = "Diagnostic[]")]
pub fn check_values(request: Ts<ValuesRequest>) -> Reply {
    answer(request, |ValuesRequest { after, before }| Ok(diff::check_values(&after, before.as_ref())))
}
