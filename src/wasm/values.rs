//! Variables and comparisons.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::contents::Contents;
use crate::diagnostic::Diagnostic;
use crate::diff::{self, Snapshot, WorkspaceFilter, secrets_of};
use crate::hcl::Value;
use crate::identity::{
    InEffect, Mention, StoredVariable, check_declared, check_not_empty, check_secrecy, check_shared,
    check_types, stored_values,
};
use crate::terraform::{self, Inputs, Module};

#[wasm_bindgen(js_name = encodeJson, unchecked_return_type = "string")]
pub fn encode_json(#[wasm_bindgen(unchecked_param_type = "string")] request: JsValue) -> Reply {
    answer(request, |json: String| terraform::encode_json(&json))
}

#[derive(Deserialize, Tsify)]
pub struct VariableRequest {
    module: Module,
    name: String,
}

#[wasm_bindgen(js_name = mayDeclare, unchecked_return_type = "boolean")]
pub fn may_declare(request: Ts<VariableRequest>) -> Reply {
    answer(request, |VariableRequest { module, name }| Ok(module.may_declare(&name)))
}

#[derive(Deserialize, Tsify)]
pub struct GivenRequest {
    module: Module,
    /// Those of the template's other entries. A name that one of them declares is no mistake.
    siblings: Vec<Module>,
    /// Null for a value that is not known yet.
    #[tsify(type = "Readonly<Record<string, string | null>>")]
    values: BTreeMap<String, Option<String>>,
    #[tsify(type = "Readonly<Record<string, string | null>>")]
    secrets: BTreeMap<String, Option<String>>,
}

#[wasm_bindgen(js_name = checkGiven, unchecked_return_type = "Diagnostic[]")]
pub fn check_given(request: Ts<GivenRequest>) -> Reply {
    answer(request, |GivenRequest { module, siblings, values, secrets }| {
        let given = || values.iter().chain(&secrets);
        let modules: Vec<_> = siblings.iter().chain([&module]).collect();
        let mut diagnostics =
            check_declared(given().map(|(name, _)| (name.as_str(), Mention::Direct)), &modules);
        let known = given().filter_map(|(name, text)| Some((name.as_str(), text.as_deref()?)));
        diagnostics.extend(check_types(known.clone(), &module));
        diagnostics.extend(check_not_empty(known, &module));
        diagnostics.extend(check_secrecy(&values, &secrets, &module));
        Ok(diagnostics)
    })
}

/// What each variable receives, as JSON. Secrets are left out, and so is what cannot be worked out.
#[wasm_bindgen(js_name = receivedValues, unchecked_return_type = "[name: string, json: string][]")]
pub fn received_values(request: Ts<Snapshot>) -> Reply {
    answer(request, |snapshot: Snapshot| {
        let (secrets, Contents { module, values, .. }) = (secrets_of(&[&snapshot]), &snapshot.contents);
        let listed = secrets.list(Inputs { module, values, given: &snapshot.given.unwrap_or_default() });
        let received = listed.into_iter().filter_map(|it| {
            let value = module.variable(&it.name)?.receives(&it.value?)?;
            Some((it.name, value.encoded()))
        });
        Ok(received.collect::<Vec<_>>())
    })
}

#[derive(Deserialize, Tsify)]
pub struct SharedRequest {
    names: Vec<(String, Mention)>,
    #[tsify(type = "(Module | null)[]")]
    templates: Vec<Option<Module>>,
}

#[wasm_bindgen(js_name = checkSharedValues, unchecked_return_type = "SharedProblems")]
pub fn check_shared_values(request: Ts<SharedRequest>) -> Reply {
    answer(request, |SharedRequest { names, templates }| Ok(check_shared(&names, &templates)))
}

#[derive(Serialize, Tsify)]
pub struct Written {
    /// Null for no value.
    #[tsify(type = "string | null")]
    text: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

/// What `null` comes to for a variable, which depends on its type.
#[wasm_bindgen(js_name = writeNull, unchecked_return_type = "Written")]
pub fn write_null(request: Ts<VariableRequest>) -> Reply {
    answer(request, |VariableRequest { module, name }| {
        let (text, problem) =
            module.variable(&name).map(|variable| variable.write(&Value::NULL)).unwrap_or_default();
        Ok(Written { text, diagnostics: problem.into_iter().collect() })
    })
}

/// The values that are not mere defaults, with a mask for each secret.
#[wasm_bindgen(js_name = storedValues, unchecked_return_type = "[string, string][]")]
pub fn given_values(#[wasm_bindgen(unchecked_param_type = "StoredVariable[]")] request: JsValue) -> Reply {
    answer(request, |stored: Vec<StoredVariable>| {
        let given = |(name, value)| match value {
            InEffect::Default(_) => None,
            InEffect::Text(text) | InEffect::Hidden(text) => Some((name, text)),
        };
        Ok(stored_values(&stored, |_| terraform::MASK.to_owned())
            .into_iter()
            .filter_map(given)
            .collect::<Vec<_>>())
    })
}

#[derive(Deserialize, Tsify)]
pub struct CompareRequest {
    before: Snapshot,
    after: Snapshot,
    filter: WorkspaceFilter,
}

#[wasm_bindgen(unchecked_return_type = "Comparison")]
pub fn compare(request: Ts<CompareRequest>) -> Reply {
    answer(request, |CompareRequest { mut before, mut after, filter }| {
        if before.lacks_modes == Some(true) {
            before.contents.borrow_modes(&after.contents);
        } else if after.lacks_modes == Some(true) {
            after.contents.borrow_modes(&before.contents);
        }
        Ok(diff::diff(&before, &after, &filter))
    })
}

#[wasm_bindgen(js_name = compareWithoutRisks, unchecked_return_type = "Diff")]
pub fn compare_without_risks(
    #[wasm_bindgen(unchecked_param_type = "[Snapshot, Snapshot]")] request: JsValue,
) -> Reply {
    answer(request, |(before, after): (Snapshot, Snapshot)| Ok(diff::without_risks(&before, &after)))
}

#[derive(Deserialize, Tsify)]
pub struct ValuesRequest {
    after: Snapshot,
    #[serde(default)]
    before: Option<Snapshot>,
}

#[wasm_bindgen(js_name = checkValues, unchecked_return_type = "Diagnostic[]")]
pub fn check_values(request: Ts<ValuesRequest>) -> Reply {
    answer(request, |ValuesRequest { after, before }| Ok(diff::check_values(&after, before.as_ref())))
}
