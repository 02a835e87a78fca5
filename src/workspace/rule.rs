//! Which values a parameter takes: terraform-provider-coder's `ValidateInput`, and for the classic flow
//! codersdk's `validateBuildParameter` before it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::hcl::{Value, regex};

/// What a parameter asks of its value. It comes from a source, or from Coder once a version is built.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    pub mutable: bool,
    pub ephemeral: bool,
    pub is_multi_select: bool,
    /// The values of its options.
    pub options: Vec<String>,
    #[serde(default)]
    pub validation: Option<Validation>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(default)]
pub struct Validation {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub regex: String,
    pub monotonic: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// These are not among the options.
    Options(Vec<String>),
    Minimum,
    Maximum,
    Pattern,
    /// Its pattern cannot be checked here.
    Unsure,
    Type,
    Empty,
}

/// A parameter as a new workspace with default values gets it. A field that cannot be worked out is null.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct EvaluatedParameter {
    #[tsify(type = "string | null")]
    pub name: Option<String>,
    #[serde(rename = "type")]
    #[tsify(type = "string | null")]
    pub kind: Option<String>,
    /// Also null if it has none.
    #[tsify(type = "string | null")]
    pub default: Option<String>,
    #[tsify(type = "boolean | null")]
    pub required: Option<bool>,
    #[tsify(type = "boolean | null")]
    pub mutable: Option<bool>,
    #[tsify(type = "EvaluatedOption[] | null")]
    pub options: Option<Vec<EvaluatedOption>>,
    /// The fields that cannot be worked out, and `exists` if the parameter itself is in doubt.
    pub unknown: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct EvaluatedOption {
    pub name: String,
    pub value: String,
}

/// None if it is unknown.
fn text(value: &Value, absent: &str) -> Option<String> {
    if value.is_null() { Some(absent) } else { value.text() }.map(str::to_owned)
}

fn flag(value: &Value) -> Option<bool> {
    if value.is_null() { Some(false) } else { value.boolean() }
}

fn blocks(value: &Value) -> Option<&[Value]> {
    if value.is_null() { Some(&[]) } else { value.items() }
}

impl EvaluatedParameter {
    pub fn of(fields: &Value, is_certain: bool) -> Self {
        let option = |it: &Value| {
            Some(EvaluatedOption { name: text(it.field("name"), "")?, value: text(it.field("value"), "")? })
        };
        let default = fields.field("default");
        let it = Self {
            name: text(fields.field("name"), ""),
            kind: text(fields.field("type"), "string"),
            default: default.text().map(str::to_owned),
            required: (default.is_null() || !default.may_be_null()).then(|| default.is_null()),
            mutable: flag(fields.field("mutable")),
            options: blocks(fields.field("option")).and_then(|all| all.iter().map(option).collect()),
            unknown: Vec::new(),
        };
        let known = [
            ("exists", is_certain),
            ("name", it.name.is_some()),
            ("type", it.kind.is_some()),
            ("default", default.is_known()),
            ("required", it.required.is_some()),
            ("mutable", it.mutable.is_some()),
            ("options", it.options.is_some()),
        ];
        Self {
            unknown: known.into_iter().filter(|(_, is_known)| !is_known).map(|(name, _)| name).collect(),
            ..it
        }
    }

    /// All in it that could repeat a secret.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let options = self.options.iter_mut().flatten().flat_map(|it| [&mut it.name, &mut it.value]);
        [&mut self.name, &mut self.kind, &mut self.default].into_iter().flatten().chain(options)
    }
}

impl Rule {
    /// The arguments that make the rule. Two parameters in which they are equal take the same values.
    pub fn source(fields: &Value) -> Value {
        let as_text = |value: &Value| value.text().map_or_else(|| value.clone(), Value::from);
        let only = |value: &Value, keys: &[&str]| {
            let pick = |block: &Value| Value::tuple(keys.iter().map(|key| as_text(block.field(key))));
            value.items().map_or(value.clone(), |blocks| Value::tuple(blocks.iter().map(pick)))
        };
        let mut parts =
            ["type", "form_type", "mutable", "ephemeral"].map(|key| fields.field(key).clone()).to_vec();
        parts.push(fields.field("default").is_null().into());
        parts.extend([
            only(fields.field("option"), &["value"]),
            only(fields.field("validation"), &["min", "max", "regex", "monotonic"]),
        ]);
        Value::tuple(parts)
    }

    /// None if a part of it is unknown.
    pub fn of(fields: &Value) -> Option<Self> {
        let bound =
            |value: &Value| if value.is_null() { Some(None) } else { value.text()?.parse().ok().map(Some) };
        let validation = |it: &Value| {
            let (regex, monotonic) = (text(it.field("regex"), "")?, text(it.field("monotonic"), "")?);
            Some(Validation { min: bound(it.field("min"))?, max: bound(it.field("max"))?, regex, monotonic })
        };
        Some(Self {
            name: text(fields.field("name"), "")?,
            kind: text(fields.field("type"), "string")?,
            required: fields.field("default").is_null(),
            mutable: flag(fields.field("mutable"))?,
            ephemeral: flag(fields.field("ephemeral"))?,
            is_multi_select: text(fields.field("form_type"), "")? == "multi-select",
            options: blocks(fields.field("option"))?
                .iter()
                .map(|it| text(it.field("value"), ""))
                .collect::<Option<_>>()?,
            validation: blocks(fields.field("validation"))?
                .first()
                .map_or(Some(None), |it| validation(it).map(Some))?,
        })
    }

    /// Every value that it takes, if those can be listed.
    pub fn values(&self) -> Option<Vec<String>> {
        match self.kind.as_str() {
            _ if self.is_multi_select => None,
            _ if !self.options.is_empty() => Some(self.options.clone()),
            "bool" => Some(vec!["false".to_owned(), "true".to_owned()]),
            "number" => {
                let Validation { min, max, .. } = self.validation.as_ref()?;
                let (min, max) = min.zip(*max).filter(|(min, max)| (0.0..=16.0).contains(&(max - min)))?;
                Some((min as i64..=max as i64).map(|it| it.to_string()).collect())
            }
            _ => None,
        }
    }

    /// For a multi-select, what is left of a choice once the options that are gone are taken out.
    pub fn nearest_list(&self, value: Option<&str>) -> Option<String> {
        let mut chosen: Vec<String> = serde_json::from_str(value.filter(|_| self.is_multi_select)?).ok()?;
        chosen.retain(|it| self.options.contains(it));
        serde_json::to_string(&chosen).ok()
    }

    /// Whether `monotonic` lets a value become another.
    pub fn allows_step(&self, from: &str, to: &str) -> bool {
        let (Some(validation), Ok(from), Ok(to)) = (&self.validation, from.parse::<f64>(), to.parse::<f64>())
        else {
            return true;
        };
        match validation.monotonic.as_str() {
            "increasing" => to >= from,
            "decreasing" => to <= from,
            _ => true,
        }
    }

    pub fn allows_change(&self, from: &str, to: &str) -> bool {
        from == to || self.mutable && self.allows_step(from, to)
    }

    pub fn refusal(&self, value: &str, is_classic: bool) -> Option<Refusal> {
        let list = serde_json::from_str::<Option<Vec<String>>>(value).ok().map(Option::unwrap_or_default);
        if is_classic && self.required && value.is_empty() {
            return Some(Refusal::Empty);
        }
        if !self.options.is_empty() {
            let Some(mut chosen) =
                (if self.is_multi_select { list.clone() } else { Some(vec![value.to_owned()]) })
            else {
                return Some(Refusal::Type);
            };
            chosen.retain(|it| !self.options.contains(it));
            if !chosen.is_empty() {
                return Some(Refusal::Options(chosen));
            }
        }
        let validation = self.validation.as_ref();
        let fits = match self.kind.as_str() {
            "number" if validation.is_some() => value.parse::<i64>().is_ok(),
            "number" => value.parse::<f64>().is_ok(),
            "bool" if is_classic || validation.is_some() => ["true", "false"].contains(&value),
            "bool" => "1 t T TRUE true True 0 f F FALSE false False".split(' ').any(|it| it == value),
            "list(string)" => list.is_some(),
            _ => true,
        };
        let number = value.parse::<f64>().ok();
        match validation {
            _ if !fits => Some(Refusal::Type),
            Some(it) if it.min.zip(number).is_some_and(|(min, number)| number < min) => {
                Some(Refusal::Minimum)
            }
            Some(it) if it.max.zip(number).is_some_and(|(max, number)| number > max) => {
                Some(Refusal::Maximum)
            }
            Some(it) if !it.regex.is_empty() => match regex(&it.regex, value) {
                Some(pattern) => (!pattern.is_match(value)).then_some(Refusal::Pattern),
                None => Some(Refusal::Unsure),
            },
            _ => None,
        }
    }

    /// Whether a workspace whose `value` is refused could be given another.
    pub fn allows_another(&self, value: &str) -> bool {
        let (Some(Validation { min, max, monotonic, .. }), Ok(number)) =
            (&self.validation, value.parse::<f64>())
        else {
            return self.mutable;
        };
        let options: Vec<f64> = self.options.iter().filter_map(|it| it.parse().ok()).collect();
        let reaches = |limit: &Option<f64>, holds: &dyn Fn(f64) -> bool| {
            limit.is_none_or(holds) && (options.is_empty() || options.iter().any(|&it| holds(it)))
        };
        self.mutable
            && match monotonic.as_str() {
                "increasing" => reaches(max, &|it| it >= number),
                "decreasing" => reaches(min, &|it| it <= number),
                _ => true,
            }
    }
}

/// Completes "the value …". None for what is no certain refusal in every flow.
pub fn why(refusal: &Refusal) -> Option<&'static str> {
    match refusal {
        Refusal::Options(_) => Some("is not among its options"),
        Refusal::Minimum => Some("is below its minimum"),
        Refusal::Maximum => Some("is above its maximum"),
        Refusal::Pattern => Some("does not match its pattern"),
        Refusal::Type => Some("is not of its type"),
        Refusal::Unsure | Refusal::Empty => None,
    }
}
