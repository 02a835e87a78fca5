//! Planning.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::history::state;
use crate::plan::live::activation::{self, Activation};
use crate::plan::losses::{self, DeletionPolicy};
use crate::plan::marks::Message;
use crate::plan::testing::{self, TestResult};
use crate::plan::version_commands::{self, VersionCommand};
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

#[wasm_bindgen(js_name = parseDuration, unchecked_return_type = "number | null")]
pub fn parse_duration(#[wasm_bindgen(unchecked_param_type = "string")] request: JsValue) -> Reply {
    answer(request, |text: String| Ok(plan::duration::milliseconds(&text).map(|ms| ms as f64)))
}

#[wasm_bindgen(js_name = formatDuration, unchecked_return_type = "string")]
pub fn format_duration(#[wasm_bindgen(unchecked_param_type = "number")] request: JsValue) -> Reply {
    answer(request, |ms: f64| Ok(plan::duration::text(ms as u64)))
}

#[wasm_bindgen(js_name = planTemplate, unchecked_return_type = "Answer<Plan>")]
pub fn plan_template(request: Ts<PlanRequest>) -> Reply {
    answer(request, |request| Ok(Answer::from(plan::plan(&request))))
}

#[derive(Deserialize, Tsify)]
pub struct VersionCommandRequest {
    wanted: VersionCommand,
    observed: Observed,
}

#[wasm_bindgen(js_name = planVersionCommand, unchecked_return_type = "Answer<VersionCommandPlan>")]
pub fn plan_version_command(request: Ts<VersionCommandRequest>) -> Reply {
    answer(request, |VersionCommandRequest { wanted, observed }| {
        Ok(Answer::from(version_commands::plan(&wanted, &observed)))
    })
}

#[derive(Deserialize, Tsify)]
pub struct TestRecordRequest {
    id: String,
    result: TestResult,
    observed: Observed,
}

/// Gives the version's new message, if it is to have one.
#[wasm_bindgen(js_name = recordTest, unchecked_return_type = "Answer<string | null>")]
pub fn record_test(request: Ts<TestRecordRequest>) -> Reply {
    answer(request, |TestRecordRequest { id, result, observed }| {
        Ok(Answer::from(testing::record(&id, result, &observed)))
    })
}

#[wasm_bindgen(js_name = versionStates, unchecked_return_type = "Answer<VersionStanding[]>")]
pub fn version_states(request: Ts<Observed>) -> Reply {
    answer(request, |observed| Ok(Answer::from(state::of_all(&observed))))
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
    answer(request, |message: String| Ok(Message::read(&message).text))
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
