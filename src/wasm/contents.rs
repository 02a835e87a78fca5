//! Reading and packing contents.

use js_sys::{Array, JsString, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::disk::{Disk, Reader};
use super::{Reply, answer};
use crate::archive::write;
use crate::contents::{self, Options};
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::limits;
use crate::tree::TemplateFile;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum SourceKind {
    Archive,
    Base64,
    Stored,
    Files,
    Directory,
}

#[derive(Deserialize, Tsify)]
pub struct ReadRequest {
    kind: SourceKind,
    /// Bytes, text, pairs of a path and bytes, or a reader. It stays in JavaScript until its size is
    /// checked, because wasm memory never shrinks.
    #[serde(with = "preserve")]
    #[tsify(type = "Uint8Array | string | [string, Uint8Array][] | object")]
    source: JsValue,
    /// The folder of a reader's project that holds the template.
    root: String,
    #[serde(with = "preserve")]
    #[tsify(type = "object")]
    options: JsValue,
}

#[wasm_bindgen(unchecked_return_type = "Contents")]
pub fn read(request: Ts<ReadRequest>) -> Reply {
    answer(request, |ReadRequest { kind, source, root, options }| {
        let options: &Options = &serde_wasm_bindgen::from_value(options).map_err(|_| wrong_option())?;
        let bytes =
            |source: &Uint8Array| limits::check_input(source.length().into()).map(|()| source.to_vec());
        match kind {
            SourceKind::Archive => contents::read_archive(&bytes(source.unchecked_ref())?, options),
            SourceKind::Stored => contents::read_stored_archive(&bytes(source.unchecked_ref())?),
            SourceKind::Base64 => {
                let text: JsString = source.unchecked_into();
                limits::check_input(text.length().into())?;
                contents::read_archive_base64(text.into(), options)
            }
            SourceKind::Files => {
                let pairs = source.unchecked_ref::<Array>().iter().map(JsValue::unchecked_into::<Array>);
                let files: Vec<(JsString, Uint8Array)> =
                    pairs.map(|pair| (pair.get(0).unchecked_into(), pair.get(1).unchecked_into())).collect();
                limits::check_input(files.iter().map(|(_, bytes)| u64::from(bytes.length())).sum())?;
                let files = files.iter().map(|(path, bytes)| (path.into(), bytes.to_vec()));
                contents::read_files(files.collect(), options)
            }
            SourceKind::Directory => {
                contents::read_directory(&mut Disk::from(source.unchecked_into::<Reader>()), &root, options)
            }
        }
    })
}

fn wrong_option() -> Diagnostic {
    use Term::{Exclude, Executable, Include, SizeLimit, Subdirectory};
    Diagnostic::error(Code::InvalidOption, "An option has the wrong type").detail(format!(
        "{Subdirectory} is a string, {SizeLimit} a number, and {Include}, {Exclude} and {Executable} are lists of strings. Line endings are \"keep\" or \"lf\"."
    ))
}

#[wasm_bindgen(unchecked_return_type = "Uint8Array")]
pub fn pack(#[wasm_bindgen(unchecked_param_type = "TemplateFile[]")] request: JsValue) -> Reply {
    answer(request, |files: Vec<TemplateFile>| Ok(serde_bytes::ByteBuf::from(write::pack(&files))))
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    /// The most that is read of an archive.
    input_bytes: u64,
    default_archive_bytes: u64,
}

#[wasm_bindgen(unchecked_return_type = "Limits")]
pub fn limits(#[wasm_bindgen(unchecked_param_type = "unknown")] request: JsValue) -> Reply {
    answer(request, |()| {
        Ok(Limits { input_bytes: limits::INPUT_BYTES, default_archive_bytes: limits::DEFAULT_ARCHIVE_BYTES })
    })
}

#[wasm_bindgen(js_name = formatBytes, unchecked_return_type = "string")]
pub fn format_bytes(#[wasm_bindgen(unchecked_param_type = "number")] request: JsValue) -> Reply {
    answer(request, |bytes: f64| Ok(limits::format_bytes(bytes as u64)))
}
