//! Planning.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::activation::{self, Activation};
use crate::plan::losses::{self, DeletionPolicy};
use crate::plan::rollout::{self, Rollout};
use crate::plan::{self, Need, Observed, OrNeed, PlanRequest, Progress};

/// A result, or what must be observed before there can be one.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Answer<T> {
    Result(T),
    Need(Need),
}

impl<T> From<OrNeed<T>> for Answer<T> {
    fn from(result: OrNeed<T>) -> Self {
        result.map_or_else(Self::Need, Self::Result)
    }
}

#[wasm_bindgen(js_name = checkTemplate, unchecked_return_type = "Diagnostic[]")]
pub fn check_template(#[wasm_bindgen(unchecked_param_type = "object")] request: JsValue) -> Reply {
    answer(request, |config| Ok(plan::check(&config)))
}

#[wasm_bindgen(js_name = planTemplate, unchecked_return_type = "Answer<Plan>")]
pub fn plan_template(request: Ts<PlanRequest>) -> Reply {
    answer(request, |request| Ok(Answer::from(plan::plan(&request))))
}

#[derive(Deserialize, Tsify)]
pub struct RolloutRequest {
    rollout: Rollout,
    observed: Observed,
}

#[wasm_bindgen(js_name = planRollout, unchecked_return_type = "Answer<RolloutPlan>")]
pub fn plan_rollout(request: Ts<RolloutRequest>) -> Reply {
    answer(request, |RolloutRequest { rollout, observed }| {
        Ok(Answer::from(rollout::plan(&rollout, &observed)))
    })
}

#[derive(Deserialize, Tsify)]
pub struct ActivationRequest {
    id: String,
    activation: Activation,
    observed: Observed,
}

#[wasm_bindgen(js_name = planActivation, unchecked_return_type = "Answer<ActivationPlan>")]
pub fn plan_activation(request: Ts<ActivationRequest>) -> Reply {
    answer(request, |ActivationRequest { id, activation, observed }| {
        Ok(Answer::from(activation::plan(&id, &activation, &observed)))
    })
}

#[derive(Deserialize, Tsify)]
pub struct DeletionRequest {
    policy: DeletionPolicy,
    observed: Observed,
}

#[wasm_bindgen(js_name = planDeletion, unchecked_return_type = "Answer<Diagnostic[]>")]
pub fn plan_deletion(request: Ts<DeletionRequest>) -> Reply {
    answer(request, |DeletionRequest { policy, observed }| {
        Ok(Answer::from(losses::of_deletion(policy, &observed)))
    })
}

#[wasm_bindgen(js_name = withoutMark, unchecked_return_type = "string")]
pub fn without_mark(#[wasm_bindgen(unchecked_param_type = "string")] request: JsValue) -> Reply {
    answer(request, |message: String| Ok(plan::marks::split(&message).0.to_owned()))
}

#[wasm_bindgen(unchecked_return_type = "string")]
pub fn reword(
    #[wasm_bindgen(unchecked_param_type = "[message: string, text: string]")] request: JsValue,
) -> Reply {
    answer(request, |(message, text): (String, String)| Ok(plan::marks::reword(&message, &text)))
}

#[derive(Deserialize, Tsify)]
pub struct VersionRequest {
    wanted: String,
    observed: Observed,
}

/// Gives the version's id.
#[wasm_bindgen(js_name = lookUpVersion, unchecked_return_type = "Answer<string>")]
pub fn look_up_version(request: Ts<VersionRequest>) -> Reply {
    answer(request, |VersionRequest { wanted, observed }| match observed.look_up(&wanted) {
        Ok(found) => Ok(Answer::Result(found?.id.clone())),
        Err(need) => Ok(Answer::Need(need)),
    })
}

#[derive(Deserialize, Tsify)]
pub struct RememberRequest {
    pending: String,
    progress: Progress,
}

#[wasm_bindgen(unchecked_return_type = "string")]
pub fn remember(request: Ts<RememberRequest>) -> Reply {
    answer(request, |RememberRequest { pending, progress }| {
        plan::remember(&pending, &progress)
            .map_err(|_| Diagnostic::error(Code::Bug, "a plan's pending memory cannot be read").into())
    })
}
