//! The files that decide which provider Terraform installs.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Reply, answer};
use crate::terraform::cli_configuration;
use crate::terraform::lock_file::{self, RequiredProvider};

#[derive(Deserialize, Tsify)]
pub struct LockFileRequest {
    text: String,
    replaced: String,
    #[tsify(type = "readonly RequiredProvider[]")]
    required: Vec<RequiredProvider>,
}

#[wasm_bindgen(js_name = withoutStaleLocks, unchecked_return_type = "string")]
pub fn without_stale_locks(request: Ts<LockFileRequest>) -> Reply {
    answer(request, |LockFileRequest { text, replaced, required }| {
        Ok(lock_file::without_stale_entries(&text, &replaced, &required))
    })
}

#[derive(Deserialize, Tsify)]
pub struct ProviderSearchRequest {
    text: String,
    address: String,
}

#[wasm_bindgen(js_name = providerSearch, unchecked_return_type = "ProviderSearch")]
pub fn provider_search(request: Ts<ProviderSearchRequest>) -> Reply {
    answer(request, |ProviderSearchRequest { text, address }| {
        Ok(cli_configuration::provider_search(&text, &address))
    })
}
