//! Timestamps in the form of RFC 3339.

use chrono::{DateTime, Datelike, FixedOffset, TimeDelta, Timelike};

use super::Call;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::Number;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const DAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const SECOND_NANOS: i64 = 1_000_000_000;

type Time = DateTime<FixedOffset>;

fn time(call: &Call, at: usize) -> Computed<Time> {
    let text = call.text(at)?;
    // Go takes no small letters, no space and no leap second.
    let time =
        Time::parse_from_rfc3339(text).ok().filter(|_| text.is_ascii() && !text.contains(['t', 'z', ' ']));
    time.filter(|time| i64::from(time.nanosecond()) < SECOND_NANOS).ok_or_else(|| call.refusal())
}

/// What a run of one letter stands for.
fn field(time: &Time, letter: char, length: usize) -> Option<String> {
    let padded = |number: u32| format!("{number:0length$}");
    let name = |name: &str| name[..if length == 3 { 3 } else { name.len() }].to_owned();
    let offset = time.offset().local_minus_utc() / 60;
    let zone = |colon| {
        format!(
            "{}{:02}{colon}{:02}",
            if offset < 0 { '-' } else { '+' },
            offset.abs() / 60,
            offset.abs() % 60
        )
    };
    let (is_afternoon, hour_of_twelve) = time.hour12();
    Some(match (letter, length) {
        ('Y', 2) => padded(time.year().unsigned_abs() % 100),
        ('Y', 4) => padded(time.year().try_into().ok()?),
        ('M', 1 | 2) => padded(time.month()),
        ('M', 3 | 4) => name(MONTHS[time.month0() as usize]),
        ('D', 1 | 2) => padded(time.day()),
        ('E', 3 | 4) => name(DAYS[time.weekday().num_days_from_monday() as usize]),
        ('h', 1 | 2) => padded(time.hour()),
        ('H', 1 | 2) => padded(hour_of_twelve),
        ('A', 2) => if is_afternoon { "PM" } else { "AM" }.to_owned(),
        ('a', 2) => if is_afternoon { "pm" } else { "am" }.to_owned(),
        ('m', 1 | 2) => padded(time.minute()),
        ('s', 1 | 2) => padded(time.second()),
        ('Z', 1) if offset == 0 => "Z".to_owned(),
        ('Z', 3) if offset == 0 => "UTC".to_owned(),
        ('Z', 1 | 5) => zone(":"),
        ('Z', 3 | 4) => zone(""),
        _ => return None,
    })
}

fn formatted(pattern: &str, time: &Time) -> Option<String> {
    let (mut characters, mut text, mut is_quoted) = (pattern.chars().peekable(), String::new(), false);
    while let Some(c) = characters.next() {
        match c {
            '\'' if characters.next_if_eq(&c).is_some() => text.push(c),
            '\'' => is_quoted = !is_quoted,
            _ if c.is_ascii_alphabetic() && !is_quoted => {
                text += &field(time, c, 1 + std::iter::from_fn(|| characters.next_if_eq(&c)).count())?;
            }
            _ => text.push(c),
        }
    }
    (!is_quoted).then_some(text)
}

pub fn formatdate(call: &Call) -> Computed {
    Ok(formatted(call.text(0)?, &time(call, 1)?).ok_or_else(|| call.refusal())?.into())
}

/// A duration as Go writes it, such as `-1h30.5m`, in nanoseconds.
fn duration(text: &str) -> Option<i64> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let (mut rest, mut total) = (text.strip_prefix(['+', '-']).unwrap_or(text), 0_i64);
    if rest == "0" {
        return Some(0);
    }
    loop {
        let (amount, after) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let unit;
        (unit, rest) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let nanos = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND_NANOS,
            "m" => 60 * SECOND_NANOS,
            "h" => 3600 * SECOND_NANOS,
            _ => return None,
        };
        let amount = Number::parse(amount)?;
        let (whole, fraction) = amount.as_str().split_once('.').unwrap_or((amount.as_str(), "0"));
        let part = fraction.parse::<f64>().ok()? * (nanos as f64 / 10_f64.powi(fraction.len() as i32));
        total =
            total.checked_add(whole.parse::<i64>().ok()?.checked_mul(nanos)?)?.checked_add(part as i64)?;
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
    }
}

pub fn timeadd(call: &Call) -> Computed {
    let (time, nanos) = (time(call, 0)?, duration(call.text(1)?).ok_or_else(|| call.refusal())?);
    let later = time.checked_add_signed(TimeDelta::nanoseconds(nanos));
    Ok(later.and_then(|later| formatted("YYYY-MM-DD'T'hh:mm:ssZ", &later)).ok_or(Stop::Unknown)?.into())
}

pub fn timecmp(call: &Call) -> Computed {
    Ok(Number::from(time(call, 0)?.cmp(&time(call, 1)?) as i128).into())
}
