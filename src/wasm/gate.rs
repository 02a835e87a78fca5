//! Whether a change may go live.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::gate::acceptance::{self, SharedAcceptances};
use crate::gate::{self, GateRequest};

#[wasm_bindgen(js_name = judgeHarm, unchecked_return_type = "Verdict")]
pub fn judge_harm(request: Ts<GateRequest>) -> Reply {
    answer(request, |request| Ok(gate::judge(&request)))
}

#[wasm_bindgen(js_name = shareAcceptances, unchecked_return_type = "OwnAcceptances")]
pub fn share_acceptances(request: Ts<SharedAcceptances>) -> Reply {
    answer(request, |request| Ok(acceptance::share(request)))
}
