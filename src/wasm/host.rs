//! What the core asks of JavaScript: faster digests, Unicode's tables, and a directory's files.

use js_sys::JsString;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::contents::storage::{Fault, Kind, Stat, Storage};
use crate::limits::{self, Refusal};
use crate::tree::{Host, host};

/// Node has digests of its own. A browser's are asynchronous, so there the core works them out.
pub struct JsHost(pub Option<Digests>);

#[wasm_bindgen]
extern "C" {
    /// `Digests` in `ts/core/digest.ts`.
    pub type Digests;
    #[wasm_bindgen(method)]
    fn sha256(this: &Digests, bytes: &[u8]) -> String;
    #[wasm_bindgen(method)]
    fn crc32(this: &Digests, bytes: &[u8], earlier: u32) -> u32;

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

impl Host for JsHost {
    fn compose(&self, text: &str) -> String {
        JsString::from(text).normalize("NFC").into()
    }

    fn sha256(&self, bytes: &[u8]) -> String {
        self.0.as_ref().map_or_else(|| host::sha256(bytes), |digests| digests.sha256(bytes))
    }

    fn crc32(&self, earlier: u32, bytes: &[u8]) -> u32 {
        self.0.as_ref().map_or_else(|| host::crc32(earlier, bytes), |digests| digests.crc32(bytes, earlier))
    }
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
