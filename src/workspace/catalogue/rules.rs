//! The effects that rows of several providers share.

use super::{Argument, Effect};

/// One argument's change, with its default in place of no value where the row has one.
pub struct Change<'a> {
    pub old: Argument,
    pub new: Argument,
    pub is_empty_by_default: bool,
    /// Reads another argument of the new configuration.
    pub sibling: &'a dyn Fn(&str) -> Argument,
}

pub type Rule = fn(&Change) -> Effect;

impl Change<'_> {
    pub fn texts(&self) -> Option<(&str, &str)> {
        self.old.text().zip(self.new.text())
    }

    /// A bool of the new configuration that is false by default.
    pub fn flag(&self, path: &str) -> Option<bool> {
        match (self.sibling)(path) {
            Argument::Unset => Some(false),
            value => value.text()?.parse().ok(),
        }
    }

    /// It replaces the resource if `condition` holds, and else is made in place.
    pub fn replaces_if(&self, condition: Option<bool>) -> Effect {
        match condition {
            Some(true) => replaces(self),
            Some(false) => Effect::InPlace,
            None => Effect::Unknown,
        }
    }
}

pub fn in_place(_: &Change) -> Effect {
    Effect::InPlace
}

pub fn unknown(_: &Change) -> Effect {
    Effect::Unknown
}

pub fn replaces(change: &Change) -> Effect {
    match (&change.old, &change.new) {
        // What is set on one side only may be what the provider chose by itself on the other.
        (Argument::Unset, set) | (set, Argument::Unset) if !change.is_empty_by_default || set.is_empty() => {
            Effect::Unknown
        }
        _ => Effect::Replaces,
    }
}

/// For a name in which letter case and spaces do not count, such as `West Europe`.
pub fn replaces_unless_respelt(change: &Change) -> Effect {
    let plain = |text: &str| text.to_lowercase().replace(' ', "");
    match change.texts() {
        Some((old, new)) if plain(old) == plain(new) => Effect::InPlace,
        _ => replaces(change),
    }
}

pub fn grows_or_is_replaced(change: &Change) -> Effect {
    growth(change, Effect::Replaces)
}

pub fn grows_or_is_refused(change: &Change) -> Effect {
    growth(change, Effect::Refused)
}

pub fn grows_or_is_unknown(change: &Change) -> Effect {
    growth(change, Effect::Unknown)
}

fn growth(change: &Change, shrinking: Effect) -> Effect {
    match change.texts().and_then(|(old, new)| size(old).zip(size(new))) {
        Some((old, new)) if old <= new => Effect::InPlace,
        Some(_) => shrinking,
        None => Effect::Unknown,
    }
}

/// A number with or without a unit, as Kubernetes writes them (`1.5Gi`, `500M`) or Nomad (`10 GiB`).
fn size(text: &str) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix('B').unwrap_or(unit);
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000_f64), |prefix| (prefix, 1024_f64));
    let power = match prefix {
        "" => 0,
        "k" | "K" => 1,
        "M" => 2,
        "G" => 3,
        "T" => 4,
        "P" => 5,
        _ => return None,
    };
    Some(number.trim().parse::<f64>().ok()? * base.powi(power))
}
