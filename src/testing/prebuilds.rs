//! On the active version, Coder gives a prebuild to whoever asks for the values of its preset.

use super::request::{BuiltVersion, Preset};
use crate::identity::Strings;

/// Coder's `FindMatchingPresetID`: of the presets whose values are all given, one with the most.
fn claimed_by<'a>(version: &'a BuiltVersion, values: &Strings) -> Option<&'a Preset> {
    let is_given = |(name, value)| values.get(name) == Some(value);
    let fitting = || version.presets.iter().filter(|it| it.values.iter().all(is_given));
    let most = fitting().map(|it| it.values.len()).max()?;
    fitting().find(|it| it.values.len() == most && it.has_prebuilds)
}

/// Leaves values out until no prebuild is claimed, and gives the obstacle if that cannot be done.
/// Unless `may_differ`, only those that the workspace gets anyway.
pub fn avoid_claim(version: &BuiltVersion, values: &mut Strings, may_differ: bool) -> Option<String> {
    while let Some(preset) = claimed_by(version, values) {
        let is_default = |(name, value): &(&String, &String)| version.defaults.get(*name) == Some(value);
        let has_default = |(name, _): &(&String, &String)| may_differ && version.defaults.contains_key(*name);
        let Some((spare, _)) =
            preset.values.iter().find(is_default).or(preset.values.iter().find(has_default))
        else {
            return Some(format!("would claim a prebuild of the preset \"{}\"", preset.name));
        };
        values.remove(spare);
    }
    None
}
