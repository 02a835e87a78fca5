//! Which workspaces a test makes, and what it may lose.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::rollout::Capacity;
use crate::testing::{self, FailedTrial, TestRequest, Upgrade};

#[wasm_bindgen(js_name = planTest, unchecked_return_type = "TestCase[]")]
pub fn plan_test(request: Ts<TestRequest>) -> Reply {
    answer(request, |request| Ok(testing::plan(&request)))
}

#[wasm_bindgen(js_name = suspectOptions, unchecked_return_type = "Suspicion")]
pub fn suspect_options(request: Ts<FailedTrial>) -> Reply {
    answer(request, |failed| Ok(testing::suspect(&failed)))
}

#[wasm_bindgen(js_name = testRoom, unchecked_return_type = "number")]
pub fn test_room(request: Ts<Capacity>) -> Reply {
    answer(request, |capacity| Ok(testing::room(&capacity)))
}

#[wasm_bindgen(js_name = testLosses, unchecked_return_type = "TestLoss[]")]
pub fn test_losses(request: Ts<Upgrade>) -> Reply {
    answer(request, |upgrade| Ok(testing::losses(upgrade)))
}
