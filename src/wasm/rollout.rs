//! Which workspace moves when, and what a test may lose.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::gate::Acceptances;
use crate::rollout::{self, Capacity, RolloutOptions, RolloutRequest};

#[wasm_bindgen(js_name = checkRollout, unchecked_return_type = "CheckedRollout")]
pub fn check_rollout(request: Ts<RolloutOptions>) -> Reply {
    answer(request, |options| Ok(rollout::check(&options)))
}

#[wasm_bindgen(js_name = scheduleRollout, unchecked_return_type = "RolloutSchedule")]
pub fn schedule_rollout(request: Ts<RolloutRequest>) -> Reply {
    answer(request, |request| Ok(rollout::schedule(&request)))
}

#[wasm_bindgen(js_name = wantedStates, unchecked_return_type = "BuildTransition[]")]
pub fn wanted_states(request: Ts<RolloutRequest>) -> Reply {
    answer(request, |request| Ok(rollout::wanted(&request)))
}

#[wasm_bindgen(js_name = defaultParallel, unchecked_return_type = "number")]
pub fn default_parallel(request: Ts<Capacity>) -> Reply {
    answer(request, |capacity| Ok(rollout::default_parallel(&capacity)))
}

#[wasm_bindgen(js_name = isAccepted, unchecked_return_type = "boolean")]
pub fn is_accepted(
    #[wasm_bindgen(
        unchecked_param_type = "[given: readonly string[], template: string, id: string, accept: string]"
    )]
    request: JsValue,
) -> Reply {
    answer(request, |(given, template, id, accept): (Vec<String>, String, String, String)| {
        Ok(Acceptances { given: &given, template: &template }.cover(&id, &accept))
    })
}
