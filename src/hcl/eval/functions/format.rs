//! `format` and `formatlist`. What is unknown becomes a piece of the text, as in an interpolation.

use std::slice::from_ref;

use num_bigint::BigInt;
use unicode_segmentation::UnicodeSegmentation;

use super::encodings::json;
use super::{Call, items, number, text};
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Notation, Reason, Type, Value};

/// What rounding a number counts as.
const NUMBER_WORK: usize = 64 * Budget::STEP;
const MOST_DIGITS: usize = 1200;

#[derive(Clone, Copy, Hash)]
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

fn take_while<'a>(rest: &mut &'a str, test: fn(char) -> bool) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(|c| !test(c)).unwrap_or(rest.len()));
    *rest = after;
    taken
}

fn take_count(rest: &mut &str) -> usize {
    let digits = take_while(rest, |c| c.is_ascii_digit());
    digits.parse().unwrap_or(if digits.is_empty() { 0 } else { usize::MAX })
}

fn take(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted).map(|after| *rest = after).is_some()
}

impl<'a> Verb<'a> {
    /// Reads what follows a `%`, with the place of its argument if it names one.
    fn read(rest: &mut &'a str) -> Option<(Self, Option<usize>)> {
        let flags = take_while(rest, |c| "0#-+ ".contains(c));
        let width = take_count(rest);
        let precision = take(rest, '.').then(|| take_count(rest));
        let mut place = None;
        if take(rest, '[') {
            place = Some(take_count(rest).checked_sub(1).filter(|_| take(rest, ']'))?);
        }
        let letter = rest.chars().next().filter(|&letter| take(rest, letter))?;
        Some((Self { flags, width, precision, letter }, place))
    }

    fn write(self, call: &Call, value: &Value) -> Computed {
        call.spend(1, value.weight().saturating_add(self.width))?;
        if value.is_null() && self.letter != 'v' {
            return Err(Reason::Null.into());
        } else if !value.is_known() {
            return self.write_unknown(call, value);
        }
        let written = match (self.letter, value.ty()) {
            ('v', Type::String | Type::Number) if !self.flags.contains('#') && !value.is_null() => {
                match value.ty() {
                    Type::Number => number(value)?.written(Notation::General, None),
                    _ => text(value)?.to_owned(),
                }
            }
            ('v', _) => json(value),
            ('t', _) => return Ok(text(&value.convert(&Type::Bool)?)?.into()),
            ('s' | 'q', _) => {
                let count = self.precision.filter(|&count| count > 0).unwrap_or(usize::MAX);
                let cut: String = text(value)?.graphemes(true).take(count).collect();
                if self.letter == 'q' { json(&cut.into()) } else { cut }
            }
            _ => return self.write_number(call, value).map(Value::from),
        };
        let missing = self.width.saturating_sub(written.graphemes(true).count());
        let padding = if self.flags.contains('0') { "0" } else { " " }.repeat(missing);
        Ok(if self.flags.contains('-') { written + &padding } else { padding + &written }.into())
    }

    fn write_unknown(self, call: &Call, value: &Value) -> Computed {
        let is_bare = self.flags.is_empty() && self.width == 0 && self.precision.is_none();
        Ok(match self.letter {
            's' if is_bare => value.convert(&Type::String)?,
            'v' if is_bare && matches!(value.ty(), Type::String | Type::Bool | Type::Unknown) => {
                value.clone()
            }
            'd' if is_bare => value.convert(&Type::Number)?,
            _ => Value::derived(Type::String, self, from_ref(value)),
        })
        .map(|piece| match value.sample().and_then(|sample| self.write(call, &sample).ok()) {
            Some(sample) => piece.with_sample(sample),
            None => piece,
        })
    }

    fn write_number(self, call: &Call, value: &Value) -> Computed<String> {
        let number = number(value)?;
        call.spend(
            1,
            self.precision.unwrap_or(0).saturating_add(if number.is_small_integer() {
                0
            } else {
                NUMBER_WORK
            }),
        )?;
        let float = |notation, default| number.abs().written(notation, self.precision.or(default));
        let integer = |radix| {
            let integer = number.abs().as_str().parse::<BigInt>().map_err(|_| call.refusal())?;
            Ok::<_, Stop>(integer.to_str_radix(radix))
        };
        let is_float = "eEfgG".contains(self.letter);
        let digits = match self.letter.to_ascii_lowercase() {
            _ if number.as_str().len() > MOST_DIGITS || !is_float && self.precision.is_some() => {
                return Err(Stop::Unknown);
            }
            _ if !"bdoxXeEfgG".contains(self.letter) => return Err(call.refusal()),
            'b' => integer(2)?,
            'o' => integer(8)?,
            'd' => integer(10)?,
            'x' => integer(16)?,
            'e' => float(Notation::Exponent, Some(6)),
            'f' => float(Notation::Plain, Some(6)),
            _ => float(Notation::General, None),
        };
        let sign = match ['+', ' '].into_iter().find(|&flag| self.flags.contains(flag)) {
            _ if number.is_negative() || is_float && number.as_str() == "-0" => "-".to_owned(),
            flag => flag.map(String::from).unwrap_or_default(),
        };
        let prefix = match self.letter {
            'b' | 'x' | 'X' if self.flags.contains('#') => format!("{sign}0{}", self.letter),
            'o' if self.flags.contains('#') => sign + "0",
            _ => sign,
        };
        let padding = |with: &str| with.repeat(self.width.saturating_sub(prefix.len() + digits.len()));
        let written = match (self.flags.contains('-'), self.flags.contains('0')) {
            // Releases of Go differ on which of the two wins.
            (true, true) => return Err(Stop::Unknown),
            (true, false) => [&*prefix, &digits, &padding(" ")].concat(),
            (false, true) => [&*prefix, &padding("0"), &digits].concat(),
            (false, false) => [&*padding(" "), &prefix, &digits].concat(),
        };
        Ok(if self.letter.is_ascii_uppercase() { written.to_ascii_uppercase() } else { written })
    }
}

fn formatted(call: &Call, values: &[Value]) -> Computed {
    let (mut rest, mut pieces) = (call.text(0)?, Vec::new());
    call.spend(1, rest.len())?;
    let (mut next, mut used) = (0, 0);
    loop {
        call.spend(1, Budget::STEP)?;
        pieces.push(take_while(&mut rest, |c| c != '%').into());
        if !take(&mut rest, '%') {
            break;
        } else if take(&mut rest, '%') {
            pieces.push("%".into());
            continue;
        }
        let (verb, place) = Verb::read(&mut rest).ok_or_else(|| call.refusal())?;
        let place = place.unwrap_or(next);
        pieces.push(verb.write(call, values.get(place).ok_or_else(|| call.refusal())?)?);
        next = place + 1;
        used = used.max(next);
    }
    call.check(used == values.len())?;
    Ok(Value::joined(&pieces))
}

pub fn format(call: &Call) -> Computed {
    formatted(call, &call.arguments[1..])
}

pub fn formatlist(call: &Call) -> Computed {
    let values = &call.arguments[1..];
    let may_be_list =
        |value: &&Value| !value.is_null() && (value.ty().is_sequence() || *value.ty() == Type::Unknown);
    let lengths = values.iter().filter(may_be_list).map(|list| Ok(items(list)?.len()));
    let lengths = lengths.collect::<Computed<Vec<_>>>()?;
    let length = lengths.first().copied().unwrap_or(1);
    call.check(lengths.iter().all(|&other| other == length))?;
    let row = |at: usize| {
        let row: Vec<_> =
            values.iter().map(|value| value.items().map_or(value, |items| &items[at]).clone()).collect();
        formatted(call, &row).map(|line| line.text().map_or_else(|| line.clone(), |text| call.string(text)))
    };
    Ok(Value::list(Type::String, (0..length).map(row).collect::<Computed<Vec<_>>>()?))
}
