//! Digests, of a string or of a file.

use base64::prelude::{BASE64_STANDARD, Engine};
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::Call;
use crate::hcl::eval::{Computed, Stop};

/// The namespaces of RFC 4122 differ in one digit.
const DNS_NAMESPACE: u128 = 0x6ba7b810_9dad_11d1_80b4_00c04fd430c8;

pub fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub fn md5(bytes: &[u8]) -> String {
    hex::encode(Md5::digest(bytes))
}

pub fn sha1(bytes: &[u8]) -> String {
    hex::encode(Sha1::digest(bytes))
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn sha512(bytes: &[u8]) -> String {
    hex::encode(Sha512::digest(bytes))
}

pub fn base64_sha256(bytes: &[u8]) -> String {
    base64(&Sha256::digest(bytes))
}

pub fn base64_sha512(bytes: &[u8]) -> String {
    base64(&Sha512::digest(bytes))
}

pub fn of_text(call: &Call, encode: fn(&[u8]) -> String) -> Computed {
    Ok(encode(call.text(0)?.as_bytes()).into())
}

pub fn uuidv5(call: &Call) -> Computed {
    let named = |digit: u128| DNS_NAMESPACE + (digit << 96);
    let namespace = match call.text(0)? {
        "dns" => named(0),
        "url" => named(1),
        "oid" => named(2),
        "x500" => named(4),
        uuid if uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && !uuid.starts_with('+') => {
            u128::from_str_radix(&uuid.replace('-', ""), 16).map_err(|_| call.refusal())?
        }
        // Terraform also takes a URN, braces, or no hyphens.
        other => return Err(if other.len() < 32 { call.refusal() } else { Stop::Unknown }),
    };
    let mut bytes = Sha1::new().chain_update(namespace.to_be_bytes()).chain_update(call.text(1)?).finalize();
    bytes[6] = bytes[6] & 0x0f | 0x50;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    Ok([0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part])).join("-").into())
}
