//! How diagnostics are worded and judged.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::diagnostic::strictness::{self, Strictness};
use crate::diagnostic::{Diagnostic, Term, words};

#[wasm_bindgen(js_name = useWords, unchecked_return_type = "unknown")]
pub fn use_words(
    #[wasm_bindgen(unchecked_param_type = "Partial<Record<Term, string>>")] request: JsValue,
) -> Reply {
    answer(request, |chosen| {
        words::choose(chosen);
        Ok(())
    })
}

#[wasm_bindgen(js_name = wordsFor, unchecked_return_type = "string")]
pub fn words_for(
    #[wasm_bindgen(unchecked_param_type = "[term: Term, subject: string]")] request: JsValue,
) -> Reply {
    answer(request, |(term, subject): (Term, String)| Ok(term.of(subject)))
}

#[wasm_bindgen(js_name = checkStrictness, unchecked_return_type = "Diagnostic[]")]
pub fn check_strictness(request: Ts<Strictness>) -> Reply {
    answer(request, |strictness: Strictness| Ok(strictness.check()))
}

#[derive(Deserialize, Tsify)]
pub struct JudgeRequest {
    #[tsify(type = "readonly Diagnostic[]")]
    diagnostics: Vec<Diagnostic>,
    levels: Vec<Strictness>,
}

#[wasm_bindgen(unchecked_return_type = "Diagnostic[]")]
pub fn judge(request: Ts<JudgeRequest>) -> Reply {
    answer(request, |JudgeRequest { diagnostics, levels }| Ok(strictness::judge(diagnostics, &levels)))
}
