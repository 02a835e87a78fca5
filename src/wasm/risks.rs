//! Evaluating templates, and what a change does to workspaces.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::diff::evaluated::{self, EarlyTest, SeenLoss, Update};
use crate::diff::{Snapshot, trial};

#[wasm_bindgen(js_name = listParameters, unchecked_return_type = "EvaluatedParameter[]")]
pub fn list_parameters(request: Ts<Snapshot>) -> Reply {
    answer(request, |snapshot| Ok(evaluated::parameters(&snapshot)))
}

#[wasm_bindgen(js_name = checkContents, unchecked_return_type = "Diagnostic[]")]
pub fn check_contents(request: Ts<Snapshot>) -> Reply {
    answer(request, |snapshot| Ok(evaluated::check(&snapshot)))
}

#[wasm_bindgen(js_name = checkQuickly, unchecked_return_type = "Diagnostic[]")]
pub fn check_quickly(request: Ts<Snapshot>) -> Reply {
    answer(request, |snapshot| Ok(evaluated::check_quickly(&snapshot)))
}

#[wasm_bindgen(js_name = checkTest, unchecked_return_type = "Diagnostic[]")]
pub fn check_test(request: Ts<EarlyTest>) -> Reply {
    answer(request, |test| Ok(evaluated::check_test(&test)))
}

#[wasm_bindgen(unchecked_return_type = "string")]
pub fn acceptance(request: Ts<SeenLoss>) -> Reply {
    answer(request, |loss| Ok(evaluated::acceptance(&loss)))
}

#[wasm_bindgen(unchecked_return_type = "Assessed")]
pub fn assess(request: Ts<Update>) -> Reply {
    answer(request, |update| Ok(evaluated::assess(&update)))
}

#[wasm_bindgen(js_name = tryWorkspace, unchecked_return_type = "Tried")]
pub fn try_workspace(
    #[wasm_bindgen(unchecked_param_type = "[sides: Sides, question: Question]")] request: JsValue,
) -> Reply {
    answer(request, |(sides, question)| Ok(trial::try_workspace(&sides, question)))
}
