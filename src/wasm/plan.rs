//! Bindings for planning. Requests and answers cross as JSON text.

use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::plan::{self, Asking, rollout};

fn answer(result: Asking<impl Serialize>) -> Result<String, JsError> {
    Ok(match result {
        Ok(plan) => format!(r#"{{"plan":{}}}"#, serde_json::to_string(&plan)?),
        Err(need) => json!({ "need": need }).to_string(),
    })
}

/// Reads a request. The parser's own message is dropped, since it may quote a secret.
fn parse<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T, JsError> {
    serde_json::from_str(text)
        .map_err(|error| JsError::new(&format!("malformed request at column {}", error.column())))
}

#[wasm_bindgen(js_name = checkTemplate)]
pub fn check_template(config: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&plan::check(&parse(config)?))?)
}

#[wasm_bindgen(js_name = planTemplate)]
pub fn plan_template(request: &str) -> Result<String, JsError> {
    answer(plan::plan(&parse(request)?))
}

#[wasm_bindgen(js_name = planRollout)]
pub fn plan_rollout(request: &str, observed: &str) -> Result<String, JsError> {
    answer(rollout::plan(&parse(request)?, &parse(observed)?))
}

#[wasm_bindgen]
pub fn remember(draft: &str, progress: &str) -> Result<String, JsError> {
    Ok(plan::remember(draft, &parse(progress)?)?)
}
