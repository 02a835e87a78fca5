//! Reading and packing contents. A refusal is thrown as a plain diagnostic, which `ts/core` wraps.

use js_sys::{JsString, Uint8Array};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::archive::write;
use crate::contents::storage::{Fault, Kind, Stat, Storage};
use crate::contents::{self, Contents, Host, Options, TemplateFile, host};
use crate::diagnostic::Diagnostic;
use crate::limits::{self, Refusal};

/// Below these, calling out costs more than the host's faster code saves.
const HOST_SHA256_BYTES: usize = 256;
const HOST_CRC32_BYTES: usize = 1024;

struct JsHost(Option<Digests>);

#[wasm_bindgen]
extern "C" {
    /// `Digests` in `ts/core/digest.ts`.
    pub type Digests;
    #[wasm_bindgen(method, catch)]
    fn sha256(this: &Digests, bytes: &[u8]) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn crc32(this: &Digests, bytes: &[u8], earlier: u32) -> Result<u32, JsValue>;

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
        (self.0.as_ref().filter(|_| bytes.len() >= HOST_SHA256_BYTES))
            .and_then(|digests| digests.sha256(bytes).ok())
            .unwrap_or_else(|| host::sha256(bytes))
    }

    fn crc32(&self, earlier: u32, bytes: &[u8]) -> u32 {
        (self.0.as_ref().filter(|_| bytes.len() >= HOST_CRC32_BYTES))
            .and_then(|digests| digests.crc32(bytes, earlier).ok())
            .unwrap_or_else(|| host::crc32(earlier, bytes))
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
struct Status {
    kind: Kind,
    size: f64,
    executable: bool,
}

struct Disk<'a> {
    reader: &'a Reader,
    project: Option<String>,
}

impl Storage for Disk<'_> {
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
        let Status { kind, size, executable } = answer(self.reader.stat(path))?;
        Ok(Stat { kind, size: size as u64, executable })
    }

    fn read(&mut self, paths: &[&str]) -> Result<Vec<Result<Vec<u8>, Fault>>, Refusal> {
        Ok(paths.iter().map(|path| self.reader.read(path).map_err(fault)).collect())
    }
}

fn thrown(refusal: &Diagnostic) -> JsValue {
    refusal.into_ts().map_or_else(|error| JsError::from(error).into(), JsValue::from)
}

/// Runs a reader. The input's size is checked before it is copied into wasm memory, which never shrinks.
fn run(
    input_bytes: u64,
    options: JsValue,
    digests: Option<Digests>,
    read: &mut dyn FnMut(&Options, &dyn Host) -> Result<Contents, Refusal>,
) -> Result<Ts<Contents>, JsValue> {
    limits::check_input(input_bytes).map_err(|refusal| thrown(&refusal))?;
    let options = serde_wasm_bindgen::from_value(options).map_err(|_| {
        let error = Diagnostic::error("invalid-option", "An option has the wrong type").detail(
            "`subdirectory` is a string, `maxArchiveBytes` a number, and `include`, `exclude` and \
             `executable` are lists of strings.",
        );
        thrown(&error)
    })?;
    let contents = read(&options, &JsHost(digests)).map_err(|refusal| thrown(&refusal))?;
    Ok(contents.into_ts().map_err(JsError::from)?)
}

#[wasm_bindgen(js_name = readArchive)]
pub fn read_archive(
    bytes: &Uint8Array,
    options: JsValue,
    digests: Option<Digests>,
) -> Result<Ts<Contents>, JsValue> {
    run(bytes.length().into(), options, digests, &mut |options, host| {
        contents::read_archive(&bytes.to_vec(), options, host)
    })
}

#[wasm_bindgen(js_name = readArchiveBase64)]
pub fn read_archive_base64(
    text: &JsString,
    options: JsValue,
    digests: Option<Digests>,
) -> Result<Ts<Contents>, JsValue> {
    run(text.length().into(), options, digests, &mut |options, host| {
        contents::read_archive_base64(text.into(), options, host)
    })
}

#[wasm_bindgen(js_name = readStoredArchive)]
pub fn read_stored_archive(bytes: &Uint8Array, digests: Option<Digests>) -> Result<Ts<Contents>, JsValue> {
    run(bytes.length().into(), js_sys::Object::new().into(), digests, &mut |_, host| {
        contents::read_stored_archive(&bytes.to_vec(), host)
    })
}

#[wasm_bindgen(js_name = readFiles)]
pub fn read_files(
    paths: Vec<String>,
    files: Vec<Uint8Array>,
    options: JsValue,
    digests: Option<Digests>,
) -> Result<Ts<Contents>, JsValue> {
    let total = files.iter().map(|file| u64::from(file.length())).sum();
    run(total, options, digests, &mut |options, host| {
        let files = paths.iter().cloned().zip(files.iter().map(Uint8Array::to_vec));
        contents::read_files(files.collect(), options, host)
    })
}

#[wasm_bindgen(js_name = readDirectory)]
pub fn read_directory(
    reader: &Reader,
    root: &str,
    options: JsValue,
    digests: Option<Digests>,
) -> Result<Ts<Contents>, JsValue> {
    run(0, options, digests, &mut |options, host| {
        contents::read_directory(&mut Disk { reader, project: reader.project() }, root, options, host)
    })
}

#[wasm_bindgen]
pub fn pack(files: Vec<Ts<TemplateFile>>) -> Result<Vec<u8>, JsError> {
    Ok(write::pack(&files.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>()?))
}

/// The most that is read of an archive.
#[wasm_bindgen(js_name = maxInputBytes)]
pub fn max_input_bytes() -> u32 {
    limits::INPUT_BYTES as u32
}

#[wasm_bindgen(js_name = defaultMaxArchiveBytes)]
pub fn default_max_archive_bytes() -> u32 {
    limits::DEFAULT_ARCHIVE_BYTES as u32
}

#[wasm_bindgen(js_name = formatBytes)]
pub fn format_bytes(bytes: f64) -> String {
    limits::format_bytes(bytes as u64)
}
