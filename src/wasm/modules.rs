//! Remote modules.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::tree::TemplateFile;
use crate::workspace::remote::{self, RemoteModule};

#[derive(Deserialize, Tsify)]
pub struct CallsRequest {
    files: Vec<TemplateFile>,
    folder: String,
}

#[wasm_bindgen(js_name = remoteCalls, unchecked_return_type = "RemoteCall[]")]
pub fn remote_calls(request: Ts<CallsRequest>) -> Reply {
    answer(request, |CallsRequest { files, folder }| Ok(remote::calls(&files, &folder)))
}

#[derive(Deserialize, Tsify)]
pub struct ModuleWarningsRequest {
    files: Vec<TemplateFile>,
    modules: Vec<RemoteModule>,
}

#[wasm_bindgen(js_name = moduleWarnings, unchecked_return_type = "Diagnostic[]")]
pub fn module_warnings(request: Ts<ModuleWarningsRequest>) -> Reply {
    answer(request, |ModuleWarningsRequest { files, modules }| Ok(remote::warnings(&files, &modules)))
}
