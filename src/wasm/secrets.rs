//! Keeping secrets out of what is shown or stored.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::contents::Contents;
use crate::diagnostic::Location;
use crate::diff::{self, Snapshot, secrets_of};
use crate::terraform::{Inputs, Screen, Secrets};

#[wasm_bindgen(js_name = listVariables, unchecked_return_type = "EffectiveVariable[]")]
pub fn list_variables(request: Ts<Snapshot>) -> Reply {
    answer(request, |snapshot: Snapshot| {
        let (secrets, Contents { module, values, .. }) = (secrets_of(&[&snapshot]), &snapshot.contents);
        Ok(secrets.list(Inputs { module, values, given: &snapshot.given.unwrap_or_default() }))
    })
}

#[derive(Deserialize, Tsify)]
pub struct ShowRequest {
    snapshot: Snapshot,
    other: Option<Snapshot>,
}

#[wasm_bindgen(unchecked_return_type = "Shown")]
pub fn show(request: Ts<ShowRequest>) -> Reply {
    answer(request, |ShowRequest { snapshot, other }| Ok(diff::show(snapshot, other.as_ref())))
}

#[wasm_bindgen(js_name = secretValues, unchecked_return_type = "string[]")]
pub fn secret_values(request: Ts<Snapshot>) -> Reply {
    answer(request, |snapshot: Snapshot| Ok(secrets_of(&[&snapshot]).into_values()))
}

#[derive(Deserialize, Tsify)]
pub struct ScreenRequest {
    values: Vec<String>,
    text: String,
}

#[wasm_bindgen(unchecked_return_type = "string")]
pub fn screen(request: Ts<ScreenRequest>) -> Reply {
    answer(request, |ScreenRequest { values, mut text }| {
        Screen::of(values.iter().map(String::as_str), 1).hide(&mut text);
        Ok(text)
    })
}

#[wasm_bindgen(js_name = screenSentences, unchecked_return_type = "string[]")]
pub fn screen_sentences(
    #[wasm_bindgen(unchecked_param_type = "[values: string[], texts: string[]]")] request: JsValue,
) -> Reply {
    answer(request, |(values, mut texts): (Vec<String>, Vec<String>)| {
        Screen::hide_in_sentences(&values, &mut texts);
        Ok(texts)
    })
}

#[derive(Deserialize, Tsify)]
pub struct RunTexts {
    /// The sides of each template of the run.
    templates: Vec<Vec<Snapshot>>,
    texts: Vec<String>,
}

#[wasm_bindgen(js_name = screenForRun, unchecked_return_type = "string[]")]
pub fn screen_for_run(request: Ts<RunTexts>) -> Reply {
    answer(request, |RunTexts { templates, mut texts }| {
        let all: Vec<_> = templates.iter().map(|sides| secrets_of(&Vec::from_iter(sides))).collect();
        let screen = Secrets::joint_screen(&all);
        texts.iter_mut().for_each(|text| screen.hide(text));
        Ok(texts)
    })
}

#[derive(Serialize, Tsify)]
pub struct SecretInFile {
    name: String,
    location: Location,
}

#[wasm_bindgen(js_name = secretsInValueFiles, unchecked_return_type = "SecretInFile[]")]
pub fn secrets_in_value_files(request: Ts<Contents>) -> Reply {
    answer(request, |contents: Contents| {
        let secrets = Secrets::of(contents.all_files());
        let found = contents.value_files.iter().flat_map(|file| {
            secrets.set_in(file).into_iter().map(|setting| SecretInFile {
                name: setting.name,
                location: Location { file: file.path.clone(), line: setting.line, column: None },
            })
        });
        Ok(found.collect::<Vec<_>>())
    })
}

#[wasm_bindgen(js_name = digestWithoutSecrets, unchecked_return_type = "string | null")]
pub fn digest_without_secrets(request: Ts<Contents>) -> Reply {
    answer(request, |contents: Contents| Ok(contents.digest_without_secrets()))
}
