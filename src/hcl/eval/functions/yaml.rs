//! YAML, with the types that go-cty-yaml gives its scalars.

use std::collections::BTreeMap;

use libyaml_safer as emitter;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Call, text};
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::syntax::MAX_NESTING;
use crate::hcl::value::{Number, Type, Value};

const TRUE: [&str; 11] = ["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"];
const FALSE: [&str; 11] = ["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"];
const NULL: [&str; 5] = ["", "~", "null", "Null", "NULL"];
const MERGE_KEY: &str = "<<";

struct Reader<'a> {
    call: &'a Call<'a>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: BTreeMap<usize, Value>,
}

/// Terraform reads YAML 1.1 and our parser 1.2, so what the parser refuses is unknown, and no failure.
pub fn yamldecode(call: &Call) -> Computed {
    let source = call.text(0)?;
    // In YAML 1.1, the last three break a line.
    let is_odd = |c: char| c.is_control() && !"\n\r\t".contains(c) || "\u{FEFF}\u{2028}\u{2029}".contains(c);
    if source.contains(is_odd) {
        return Err(Stop::Unknown);
    }
    call.spend(source.len(), 4)?;
    let mut reader = Reader { call, parser: Parser::new_from_str(source), anchors: BTreeMap::new() };
    reader.next()?;
    call.check(matches!(reader.next()?, Event::DocumentStart(_)))?;
    let first = reader.next()?;
    let value = reader.node(first, 0)?;
    reader.next()?;
    call.check(reader.next()? == Event::StreamEnd)?;
    Ok(value)
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Computed<Event<'a>> {
        self.call.spend(1, Budget::STEP)?;
        self.parser.next().and_then(Result::ok).map(|(event, _)| event).ok_or(Stop::Unknown)
    }

    /// A node with a tag is not worked out.
    fn node(&mut self, event: Event, depth: usize) -> Computed {
        let (anchor, value) = match event {
            _ if depth > MAX_NESTING => return Err(Stop::Unknown),
            Event::Alias(anchor) => {
                return self.anchors.get(&anchor).cloned().ok_or_else(|| self.call.refusal());
            }
            Event::Scalar(text, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, anchor, None) => {
                (anchor, self.call.string(&text))
            }
            Event::Scalar(text, _, anchor, None) => (anchor, self.unquoted(&text)?),
            Event::SequenceStart(anchor, None) => (anchor, self.sequence(depth + 1)?),
            Event::MappingStart(anchor, None) => (anchor, self.mapping(depth + 1)?),
            _ => return Err(Stop::Unknown),
        };
        self.anchors.insert(anchor, value.clone());
        Ok(value)
    }

    fn sequence(&mut self, depth: usize) -> Computed {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Value::tuple(items)),
                event => items.push(self.node(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Computed {
        let mut entries = Vec::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd => return Ok(Value::object(entries)),
                event @ Event::Scalar(..) => text(&self.node(event, depth)?)?.to_owned(),
                _ => return Err(self.call.refusal()),
            };
            let event = self.next()?;
            let value = self.node(event, depth)?;
            if key != MERGE_KEY {
                entries.push((key, value));
                continue;
            }
            // What is merged replaces earlier keys. Releases differ on merging a list.
            self.call.spend(1, value.weight())?;
            entries
                .extend(value.entries().ok_or(Stop::Unknown)?.map(|(key, it)| (key.to_string(), it.clone())));
        }
    }

    fn unquoted(&self, text: &str) -> Computed {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let in_radix = |prefix, radix| {
            let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
            u64::from_str_radix(digits, radix).ok().map(|it| Number::from(i128::from(it)))
        };
        if let Some(number) = Number::parse(text).or_else(|| in_radix("0x", 16)).or_else(|| in_radix("0o", 8))
        {
            self.call.spend(1, number.as_str().len())?;
            return Ok(number.into());
        }
        let is_special = [".inf", ".nan"].iter().any(|word| unsigned.eq_ignore_ascii_case(word))
            || unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
                && unsigned.parse::<f64>().is_ok();
        let is_date = |parts: &str| parts.split('-').map(str::len).eq([4, 2, 2]);
        let starts_as_date =
            text.split_once('-').is_some_and(|(year, _)| year.len() == 4 && year.parse::<u16>().is_ok());
        Ok(match text {
            _ if TRUE.contains(&text) => true.into(),
            _ if FALSE.contains(&text) => false.into(),
            _ if NULL.contains(&text) => Value::NULL,
            _ if is_date(text) && text.parse::<chrono::NaiveDate>().is_ok() => {
                format!("{text}T00:00:00Z").into()
            }
            _ if is_special || starts_as_date && text.chars().all(|c| "0123456789-+:.TtZ ".contains(c)) => {
                return Err(Stop::Unknown);
            }
            _ => self.call.string(text),
        })
    }
}

pub fn yamlencode(call: &Call) -> Computed {
    let mut events = vec![
        emitter::Event::stream_start(emitter::Encoding::Utf8),
        emitter::Event::document_start(None, &[], true),
    ];
    let value = call.known(0)?;
    add_events(call, value, 1, &mut events)?;
    events.extend([emitter::Event::document_end(true), emitter::Event::stream_end()]);
    let mut bytes = Vec::new();
    let mut writer = emitter::Emitter::new();
    writer.set_output_string(&mut bytes);
    writer.set_unicode(true);
    events.into_iter().try_for_each(|event| writer.emit(event)).map_err(|_| Stop::Unknown)?;
    drop(writer);
    let yaml = String::from_utf8(bytes).map_err(|_| Stop::Unknown)?;
    // Go's emitter is of an older libyaml, which marked the end of a document after a plain scalar alone.
    let is_plain = value.is_null() || matches!(value.ty(), Type::Bool | Type::Number);
    let body = yaml.strip_suffix("\n...\n").map_or(yaml.clone(), |body| body.to_owned() + "\n");
    Ok(if is_plain { body + "...\n" } else { body }.into())
}

fn add_events(call: &Call, value: &Value, depth: usize, events: &mut Vec<emitter::Event>) -> Computed<()> {
    use emitter::{Event, MappingStyle, ScalarStyle, SequenceStyle};
    if let Some(items) = value.items() {
        events.push(Event::sequence_start(None, None, true, SequenceStyle::Block));
        items.iter().try_for_each(|item| add_events(call, item, depth + 1, events))?;
        events.push(Event::sequence_end());
    } else if let Some(entries) = value.entries() {
        events.push(Event::mapping_start(None, None, true, MappingStyle::Block));
        for (key, item) in entries {
            add_events(call, &key.clone().into(), depth + 1, events)?;
            add_events(call, item, depth + 1, events)?;
        }
        events.push(Event::mapping_end());
    } else {
        let text = value.text().unwrap_or("null");
        // Each line is indented, and a long string is folded at its spaces.
        call.spend(text.split([' ', '\n']).count(), 2 * depth + Budget::STEP)?;
        // Releases of libyaml differ on whether these are escaped.
        if text.contains(|c| c > '\u{FFFF}' || c == '\u{85}') {
            return Err(Stop::Unknown);
        }
        let style = match value.ty() {
            Type::String if text.contains('\n') => ScalarStyle::Literal,
            Type::String if !value.is_null() => ScalarStyle::DoubleQuoted,
            _ => ScalarStyle::Plain,
        };
        events.push(Event::scalar(None, None, text, true, true, style));
    }
    Ok(())
}
