//! What became of a version. Coder records neither that one was rolled back nor that it was only
//! staged, and the commands keep no state, so it is written as the last line of the version's message.
//!
//! Marks are stored, so their wording is for good.

/// Coder's limit on a message, in characters.
pub const LONGEST_MESSAGE: usize = 1 << 20;

const SENTENCES: [(Mark, &str); 4] = [
    (Mark::Untested, "This version has not passed its test."),
    (Mark::Staged, "This version was staged, and has not been active."),
    (Mark::RolledBack, "This version was rolled back."),
    (Mark::Held, "This version was rolled back, and is held until it is promoted."),
];
const REPLACED: (&str, &str) = ("This version was active until version ", " replaced it.");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark<'a> {
    Staged,
    /// From its build until its test passes.
    Untested,
    RolledBack,
    Held,
    /// Only where the order of the versions does not tell. Names change, so the id's start decides.
    ReplacedBy {
        name: &'a str,
        id: &'a str,
    },
}

impl<'a> Mark<'a> {
    pub fn replaced_by(name: &'a str, id: &'a str) -> Self {
        Self::ReplacedBy { name, id: id.get(..8).unwrap_or(id) }
    }

    pub fn is_replaced_by(self, version_id: &str) -> bool {
        matches!(self, Self::ReplacedBy { id, .. } if id == version_id.get(..8).unwrap_or(version_id))
    }

    /// Whether a rollback must not land on the version.
    pub fn rules_out(self) -> bool {
        !matches!(self, Self::ReplacedBy { .. })
    }

    fn read(line: &'a str) -> Option<Self> {
        if let Some((mark, _)) = SENTENCES.iter().find(|(_, sentence)| *sentence == line) {
            return Some(*mark);
        }
        let subject = line.strip_prefix(REPLACED.0)?.strip_suffix(REPLACED.1)?;
        let (name, id) = subject.strip_suffix(')')?.split_once(" (")?;
        Some(Self::ReplacedBy { name, id })
    }

    fn sentence(self) -> String {
        match self {
            Self::ReplacedBy { name, id } => format!("{}{name} ({id}){}", REPLACED.0, REPLACED.1),
            _ => SENTENCES.iter().filter(|(mark, _)| *mark == self).map(|(_, sentence)| *sentence).collect(),
        }
    }
}

/// A message as it was given, and its mark.
pub fn split(message: &str) -> (&str, Option<Mark<'_>>) {
    let (text, last) = message.rsplit_once("\n\n").unwrap_or(("", message));
    Mark::read(last).map_or((message, None), |mark| (text, Some(mark)))
}

/// A message that has no room for the mark goes without.
pub fn join(text: &str, mark: Option<Mark>) -> String {
    let gap = if text.is_empty() { "" } else { "\n\n" };
    let marked = mark.map(|mark| format!("{text}{gap}{}", mark.sentence()));
    marked.filter(|marked| marked.chars().count() <= LONGEST_MESSAGE).unwrap_or_else(|| text.to_owned())
}

/// `message` with another text, and the same mark.
pub fn reword(message: &str, text: &str) -> String {
    join(text, split(message).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_comes_back_exactly_as_it_was_given() {
        let marks = [
            Mark::Staged,
            Mark::Untested,
            Mark::RolledBack,
            Mark::Held,
            Mark::replaced_by("v1.2", "0123456789"),
        ];
        for text in ["", "one", "one\n", "one\r\n\r\ntwo\n\n", "\n", "This version was rolled back. Or not."]
        {
            assert_eq!(split(text), (text, None));
            for mark in marks {
                assert_eq!(split(&join(text, Some(mark))), (text, Some(mark)));
            }
        }
    }

    #[test]
    fn the_stored_wording_is_read() {
        let read = |sentence| split(sentence).1.unwrap();
        assert_eq!(read("a\n\nThis version was staged, and has not been active."), Mark::Staged);
        assert_eq!(read("This version was rolled back."), Mark::RolledBack);
        assert_eq!(read("This version has not passed its test."), Mark::Untested);
        assert_eq!(read("This version was rolled back, and is held until it is promoted."), Mark::Held);
        assert!(
            read("This version was active until version v2 (01234567) replaced it.")
                .is_replaced_by("01234567-89")
        );
    }
}
