//! Contents without their bytes, which is all that it takes to tell versions apart.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;

use super::Contents;
use crate::terraform::{FileValue, Module};

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub content_hash: String,
    /// Path to `<644 or 755> <sha256>`.
    #[tsify(type = "Record<string, string>")]
    pub manifest: BTreeMap<String, String>,
    pub module: Module,
    pub values: Vec<FileValue>,
}

impl Summary {
    /// The start of every version name that is generated for these contents.
    pub fn name_stem(&self) -> &str {
        self.content_hash.get(..12).unwrap_or(&self.content_hash)
    }
}

impl Contents {
    /// Without the manifest, for a caller that has the files themselves.
    pub fn outline(&self) -> Summary {
        let (module, values) = (self.module.clone(), self.values.clone());
        Summary { content_hash: self.content_hash.clone(), manifest: BTreeMap::new(), module, values }
    }
}
