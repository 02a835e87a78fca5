//! The words in which a front end lets its users do things. A message says what to change with a
//! [`Term`], and the front end decides whether that reads as a prop, a flag or a field of a form.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use tsify::Tsify;

/// In a term's words, `{}` stands for its subject, `{shell}` for that as one word of a command, and
/// `{quoted}` for it as a string in code. A `HowTo` is a sentence, and may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Term {
    Include,
    Exclude,
    Executable,
    Subdirectory,
    SizeLimit,
    /// Where values are given.
    Values,
    /// Where secret values are given.
    Secrets,
    /// The kinds of source.
    Sources,
    /// The list of entries.
    Entries,
    /// The entry at a position.
    Entry,
    EntryName,
    EntryMessage,
    BuildTimeout,
    TestTimeout,
    /// Where a test's parameters are given.
    TestParameters,
    /// What switches the rehearsal of an update off.
    NoUpgrade,
    /// What lets a rollout restart a workspace that has been idle for this long.
    RestartIdle,
    /// Where a rollout is given this `NAME=VALUE`.
    Answer,
    /// Where a rollout is given this `OLD=NEW`.
    Carry,
    MaxFailures,
    WorkspaceTimeout,
    HowToAbandon,
    /// To let the risk with this id through.
    HowToAccept,
    HowToActivate,
    HowToAdoptSecrets,
    /// To activate a version that has not passed its test.
    HowToForce,
    /// To take over the template with this `organization/name`.
    HowToImport,
    HowToLeaveVersionsAlone,
    /// To name versions in a way that never clashes.
    HowToNameBuilds,
    /// To activate the version with this name.
    HowToPromote,
    /// To fetch the files of the version with this name.
    HowToPull,
    HowToRebuild,
    /// To return this variable to its default.
    HowToReset,
    /// To replace a version that someone activated, though the source has not changed.
    HowToRestore,
    /// To move the workspaces of the template with this name to its active version.
    HowToRollOut,
}

thread_local! {
    /// Like a locale, it is chosen once by the program that the core is part of.
    static CHOSEN: RefCell<BTreeMap<Term, String>> = RefCell::default();
}

/// Terms that are left out keep the words that they have.
pub fn choose(words: BTreeMap<Term, String>) {
    CHOSEN.with_borrow_mut(|chosen| chosen.extend(words));
}

impl Term {
    fn neutral(self) -> &'static str {
        match self {
            Self::Include => "inclusion",
            Self::Exclude => "exclusion",
            Self::Executable => "executable",
            Self::Subdirectory => "a subdirectory",
            Self::SizeLimit => "the size limit",
            Self::Values => "the given values",
            Self::Secrets => "the given secrets",
            Self::Sources => "a folder, a map of files and an archive",
            Self::Entries => "the list of versions",
            Self::Entry => "entry {}",
            Self::EntryName => "the name of entry {}",
            Self::EntryMessage => "the message of entry {}",
            Self::BuildTimeout => "the build's time limit",
            Self::TestTimeout => "the test's time limit",
            Self::TestParameters => "the test's parameters",
            Self::NoUpgrade => "a test without the update",
            Self::RestartIdle => "an idle time of {}",
            Self::Answer => "the answer {}",
            Self::Carry => "a carry of {}",
            Self::MaxFailures => "the number of failures allowed",
            Self::WorkspaceTimeout => "a workspace's time limit",
            Self::HowToActivate => "Make one entry active.",
            Self::HowToAccept => "If it is meant, accept {}.",
            Self::HowToForce => "Run a test that passes, or `cdktf-coder promote` it with --force.",
            Self::HowToRestore => "To replace it now, set onDrift to \"restore\".",
            Self::HowToRollOut => {
                "`cdktf-coder rollout {shell}` moves those that it safely can, and lists the rest."
            }
            Self::HowToImport => "To manage it, import {}.",
            Self::HowToPromote => "To activate it all the same, run `cdktf-coder promote` with version {}.",
            Self::HowToPull => "`cdktf-coder pull --version {}` fetches its files.",
            Self::HowToAbandon
            | Self::HowToAdoptSecrets
            | Self::HowToLeaveVersionsAlone
            | Self::HowToNameBuilds
            | Self::HowToRebuild
            | Self::HowToReset => "",
        }
    }

    pub fn of(self, subject: impl fmt::Display) -> String {
        let (words, subject) = (self.to_string(), subject.to_string());
        if words.contains("{shell}") {
            words.replace("{shell}", &shell_word(&subject))
        } else if words.contains("{quoted}") {
            words.replace("{quoted}", &serde_json::Value::from(subject).to_string())
        } else {
            words.replace("{}", &subject)
        }
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "@:._-/=".contains(c);
    if text.chars().all(is_plain) { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        CHOSEN.with_borrow(|chosen| out.write_str(chosen.get(self).map_or(self.neutral(), String::as_str)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_stays_text_in_a_command_and_in_code() {
        for (words, subject, expected) in [
            ("{shell}", "resource-destroyed:a.b@01", "resource-destroyed:a.b@01"),
            ("{shell}", "option-removed:it's $(big)", r"'option-removed:it'\''s $(big)'"),
            ("{quoted}", "a \"b\" {}", r#""a \"b\" {}""#),
        ] {
            choose(BTreeMap::from([(Term::HowToAccept, words.to_owned())]));
            assert_eq!(Term::HowToAccept.of(subject), expected);
        }
    }
}
