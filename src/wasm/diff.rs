//! Comparing two templates.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::terraform::{given, with_nulls};
use crate::contents::Contents;
use crate::diff::{self, Side};

#[wasm_bindgen(unchecked_return_type = "Diff")]
pub fn diff(
    before: Ts<Contents>,
    before_names: Vec<String>,
    before_values: Vec<String>,
    after: Ts<Contents>,
    after_names: Vec<String>,
    after_values: Vec<String>,
) -> Result<JsValue, JsError> {
    with_nulls(&diff::diff(
        Side { contents: &before.to_rust()?, given: &given(before_names, before_values) },
        Side { contents: &after.to_rust()?, given: &given(after_names, after_values) },
    ))
}
