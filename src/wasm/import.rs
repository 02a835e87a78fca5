//! Taking over a template that exists.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::plan::import::{self, Import};

#[wasm_bindgen(js_name = checkImport, unchecked_return_type = "Diagnostic[]")]
pub fn check_import(request: Ts<Import>) -> Reply {
    answer(request, |request: Import| Ok(Vec::from_iter(import::check(&request))))
}
