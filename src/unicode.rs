//! Unicode's form NFC, in which a text is the same however a system encodes its accents.

pub fn nfc(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { compose(text) }
}

/// JavaScript has Unicode's tables already. A copy of them would add 55 KB to the gzipped wasm.
#[cfg(target_arch = "wasm32")]
fn compose(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

#[cfg(not(target_arch = "wasm32"))]
fn compose(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}
