//! A directory's files, which the core asks of JavaScript.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::contents::storage::{Fault, Kind, Stat, Storage};
use crate::limits::{self, Refusal};

#[wasm_bindgen]
extern "C" {
    /// `DirectoryReader` in `ts/core/contents.ts`.
    pub type Reader;
    #[wasm_bindgen(method, getter)]
    fn project(this: &Reader) -> Option<String>;
    #[wasm_bindgen(method, catch)]
    fn list(this: &Reader, folder: &str, limit: usize) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn resolve(this: &Reader, path: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn stat(this: &Reader, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Reader, path: &str) -> Result<Vec<u8>, JsValue>;
}

#[derive(Default, Deserialize)]
struct SystemError {
    code: Option<String>,
    message: Option<String>,
}

fn fault(thrown: JsValue) -> Fault {
    let error: SystemError = serde_wasm_bindgen::from_value(thrown).unwrap_or_default();
    match error.code.as_deref() {
        Some("ENOENT" | "ENOTDIR") => Fault::Missing,
        Some("ELOOP") => Fault::Loop,
        Some("EACCES" | "EPERM") => Fault::Unreadable("permission denied".to_owned()),
        _ => Fault::Unreadable(error.message.unwrap_or_default()),
    }
}

fn answer<T: DeserializeOwned>(result: Result<JsValue, JsValue>) -> Result<T, Fault> {
    serde_wasm_bindgen::from_value(result.map_err(fault)?).map_err(|error| fault(error.into()))
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    kind: Kind,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    kind: Kind,
    size: f64,
    executable: bool,
    link_as_text: Option<bool>,
}

pub struct Disk {
    reader: Reader,
    project: Option<String>,
}

impl From<Reader> for Disk {
    fn from(reader: Reader) -> Self {
        Self { project: reader.project(), reader }
    }
}

impl Storage for Disk {
    fn project(&self) -> Option<&str> {
        self.project.as_deref()
    }

    fn list(&mut self, folder: &str) -> Result<Vec<(String, Kind)>, Fault> {
        let listed: Vec<Listed> = answer(self.reader.list(folder, limits::ENTRIES + 1))?;
        Ok(listed.into_iter().map(|entry| (entry.name, entry.kind)).collect())
    }

    fn resolve(&mut self, path: &str) -> Result<String, Fault> {
        self.reader.resolve(path).map_err(fault)?.ok_or(Fault::Outside)
    }

    fn stat(&mut self, path: &str) -> Result<Stat, Fault> {
        let Status { kind, size, executable, link_as_text } = answer(self.reader.stat(path))?;
        Ok(Stat { kind, size: size as u64, executable, is_link_as_text: link_as_text == Some(true) })
    }

    fn read(&mut self, paths: &[&str]) -> Result<Vec<Result<Vec<u8>, Fault>>, Refusal> {
        Ok(paths.iter().map(|path| self.reader.read(path).map_err(fault)).collect())
    }
}
