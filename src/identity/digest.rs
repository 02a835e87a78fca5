//! Salted digests of values, so that a value can be recognized without being stored.

use std::cell::RefCell;
use std::collections::BTreeMap;

use argon2::{Algorithm, Argon2, Params, Version};
use sha2::{Digest, Sha256};

use crate::terraform::Variable;

const SLOW: &str = "argon2id:";

/// OWASP's first recommendation for Argon2id: 19 MiB, two passes, one lane.
const COST: Params = match Params::new(19 * 1024, 2, 1, None) {
    Ok(params) => params,
    Err(_) => panic!("the cost is within Argon2's bounds"),
};

thread_local! {
    /// Slow digests by their quick ones. One run asks for the same plan several times.
    static COMPUTED: RefCell<BTreeMap<String, String>> = RefCell::default();
}

pub fn quick(salt: &str, value: &str) -> String {
    hex::encode(&Sha256::new().chain_update(salt).chain_update(value).finalize()[..16])
}

pub fn slow(salt: &str, value: &str) -> String {
    let compute = || {
        let mut digest = [0; 16];
        Argon2::new(Algorithm::Argon2id, Version::V0x13, COST)
            .hash_password_into(value.as_bytes(), &Sha256::digest(salt), &mut digest)
            .expect("the salt and the output have valid lengths, and no value reaches 4 GiB");
        format!("{SLOW}{}", hex::encode(digest))
    };
    COMPUTED.with_borrow_mut(|computed| computed.entry(quick(salt, value)).or_insert_with(compute).clone())
}

pub fn is_slow(digest: &str) -> bool {
    digest.starts_with(SLOW)
}

pub fn matches(digest: &str, salt: &str, value: &str) -> bool {
    digest == if is_slow(digest) { slow(salt, value) } else { quick(salt, value) }
}

/// Like [`matches`], for any spelling of a variable's value. Stored digests are of the canonical
/// spelling, or of the one that was given.
pub fn matches_value(digest: &str, salt: &str, variable: Option<&Variable>, text: &str) -> bool {
    matches(digest, salt, text)
        || variable.is_some_and(|variable| matches(digest, salt, &variable.canonical(text)))
}

pub fn of_value(secret: bool, salt: &str, variable: Option<&Variable>, text: &str) -> String {
    let text = variable.map_or(text.into(), |variable| variable.canonical(text));
    if secret { slow(salt, &text) } else { quick(salt, &text) }
}
