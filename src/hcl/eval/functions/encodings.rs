//! JSON, CSV, Base64 and URLs.

use std::collections::BTreeSet;
use std::fmt::Write;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::Call;
use super::hashes::base64;
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::syntax::json::parse_value;
use crate::hcl::syntax::{Expression, Fault, Kind};
use crate::hcl::value::{Number, Value};

/// A reader starts by building its state machine.
const CSV_READER_WORK: usize = 512 * Budget::STEP;

/// Go does not mind stray bits in the last character.
const GO_BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// Go also escapes what is special in HTML and JavaScript.
fn go_string(text: &str) -> String {
    let mut escaped = String::new();
    for c in serde_json::to_string(text).unwrap_or_default().chars() {
        match c {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => _ = write!(escaped, "\\u{:04x}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    escaped
}

pub fn json(value: &Value) -> String {
    value.encoded_with(go_string)
}

pub fn jsonencode(call: &Call) -> Computed {
    Ok(json(call.known(0)?).into())
}

pub fn jsondecode(call: &Call) -> Computed {
    fn decoded(call: &Call, json: &Expression) -> Computed {
        call.spend(1, Budget::STEP)?;
        Ok(match &json.kind {
            Kind::Bool(flag) => (*flag).into(),
            Kind::Number(text) => {
                let number = Number::parse(text).ok_or(Stop::Unknown)?;
                call.spend(1, number.as_str().len())?;
                number.into()
            }
            Kind::Text(text) => call.string(text),
            Kind::Tuple(items) => {
                Value::tuple(items.iter().map(|it| decoded(call, it)).collect::<Computed<Vec<_>>>()?)
            }
            Kind::Object(pairs) => {
                let entry = |(key, item): &(_, _)| Ok((decoded(call, key)?.plain(), decoded(call, item)?));
                let object = Value::object(pairs.iter().map(entry).collect::<Computed<Vec<_>>>()?);
                // Releases differ on a repeated key.
                Some(object)
                    .filter(|it| it.elements().map(<[_]>::len) == Some(pairs.len()))
                    .ok_or(Stop::Unknown)?
            }
            _ => Value::NULL,
        })
    }
    let text = call.text(0)?;
    call.check(!text.starts_with('\u{FEFF}'))?;
    call.spend(text.len(), 4)?;
    match parse_value(text.as_bytes()) {
        Ok(json) => decoded(call, &json),
        Err(error) if error.fault == Fault::Invalid => Err(call.refusal()),
        Err(_) => Err(Stop::Unknown),
    }
}

/// Go refuses a quote that does not enclose a whole field, where our reader would take it as text.
fn has_sound_quotes(csv: &str) -> bool {
    let between: Vec<_> = csv.split('"').collect();
    let last = between.len() - 1;
    let is_sound = |(at, outside): (usize, &&str)| {
        outside.is_empty()
            || (at == 0 || outside.starts_with([',', '\n'])) && (at == last || outside.ends_with([',', '\n']))
    };
    last % 2 == 0 && between.iter().enumerate().step_by(2).all(is_sound)
}

pub fn csvdecode(call: &Call) -> Computed {
    let text = call.text(0)?.replace("\r\n", "\n");
    call.check(has_sound_quotes(&text))?;
    if text.contains(['\r', '\u{FEFF}']) {
        return Err(Stop::Unknown);
    }
    call.spend(1, CSV_READER_WORK)?;
    let mut lines = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records();
    let names = lines.next().and_then(Result::ok).ok_or_else(|| call.refusal())?;
    call.check(names.iter().collect::<BTreeSet<_>>().len() == names.len())?;
    let row = |cells: &csv::StringRecord| Value::object(names.iter().zip(cells.iter().map(Value::from)));
    let mut rows = Vec::new();
    for line in lines {
        call.spend(1, names.as_slice().len() + names.len() * Budget::STEP)?;
        rows.push(row(&line.map_err(|_| call.refusal())?));
    }
    Ok(Value::list(row(&names).ty().clone(), rows))
}

fn decoded_bytes(call: &Call) -> Computed<Vec<u8>> {
    GO_BASE64.decode(call.text(0)?.replace(['\r', '\n'], "")).map_err(|_| call.refusal())
}

pub fn base64decode(call: &Call) -> Computed {
    Ok(String::from_utf8(decoded_bytes(call)?).map_err(|_| call.refusal())?.into())
}

/// Of IANA's encodings, the two that templates use: Windows takes a script in UTF-16LE.
fn is_utf16(call: &Call) -> Computed<bool> {
    match call.text(1)?.to_ascii_uppercase().as_str() {
        "UTF-8" => Ok(false),
        "UTF-16LE" => Ok(true),
        _ => Err(Stop::Unknown),
    }
}

pub fn textencodebase64(call: &Call) -> Computed {
    let text = call.text(0)?;
    let bytes = if is_utf16(call)? {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else {
        Vec::from(text)
    };
    Ok(base64(&bytes).into())
}

pub fn textdecodebase64(call: &Call) -> Computed {
    let (is_utf16, bytes) = (is_utf16(call)?, decoded_bytes(call)?);
    let text = match bytes.as_chunks() {
        _ if !is_utf16 => String::from_utf8(bytes).ok(),
        (units, []) => {
            String::from_utf16(&units.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>()).ok()
        }
        _ => None,
    };
    Ok(text.filter(|text| !text.contains(char::REPLACEMENT_CHARACTER)).ok_or_else(|| call.refusal())?.into())
}

pub fn urlencode(call: &Call) -> Computed {
    let mut encoded = String::new();
    for byte in call.text(0)?.bytes() {
        match byte {
            b' ' => encoded.push('+'),
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => encoded.push(byte.into()),
            _ => _ = write!(encoded, "%{byte:02X}"),
        }
    }
    Ok(encoded.into())
}
