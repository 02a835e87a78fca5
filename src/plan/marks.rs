//! What became of a version. Coder records neither that one was rolled back nor that it was only
//! staged, and the commands keep no state, so it is written at the end of the version's message.
//!
//! Marks are stored, so their wording is for good.

/// Coder's limit on a message, in characters.
pub const LONGEST_MESSAGE: usize = 1 << 20;

const SENTENCES: [(Mark, &str); 6] = [
    (Mark::Built, "This version was built, and has not been active."),
    (Mark::Untested, "This version has not passed its test."),
    (Mark::Passed, "This version passed its test, and has not been active."),
    (Mark::Staged, "This version was staged, and has not been active."),
    (Mark::RolledBack, "This version was rolled back."),
    (Mark::Held, "This version was rolled back, and is held until it is promoted."),
];
const REPLACED: (&str, &str) = ("This version was active until version ", " replaced it.");
const RETURNED: (&str, &str) = ("After this version, the source returned to version ", ".");
const ID_DIGITS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark<'a> {
    /// From its build until the run that built it activates it, which may be never.
    Built,
    /// From its build, or from a test that failed, until a test passes.
    Untested,
    /// From then until the run activates it.
    Passed,
    Staged,
    RolledBack,
    Held,
    /// Only where the order of the versions does not tell.
    ReplacedBy(Link<'a>),
}

/// Another version. Names change, so the start of the id decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link<'a> {
    name: &'a str,
    id: &'a str,
}

impl<'a> Link<'a> {
    pub fn to(name: &'a str, id: &'a str) -> Self {
        Self { name, id: id.get(..ID_DIGITS).unwrap_or(id) }
    }

    pub fn leads_to(self, version_id: &str) -> bool {
        self.id == Link::to("", version_id).id
    }

    /// With what follows the sentence.
    fn read(line: &'a str, (start, end): (&str, &str)) -> Option<(Self, &'a str)> {
        let (name, rest) = line.strip_prefix(start)?.split_once(" (")?;
        let (id, rest) = rest.split_once(')')?;
        let is_id = id.len() <= ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        Some((Self { name, id }, rest.strip_prefix(end)?)).filter(|_| is_id && !name.contains(' '))
    }

    fn sentence(self, (start, end): (&str, &str)) -> String {
        format!("{start}{} ({}){end}", self.name, self.id)
    }
}

impl<'a> Mark<'a> {
    pub fn is_replaced_by(self, version_id: &str) -> bool {
        matches!(self, Self::ReplacedBy(link) if link.leads_to(version_id))
    }

    /// Whether a rollback must not land on the version.
    pub fn rules_out(self) -> bool {
        !matches!(self, Self::ReplacedBy(_))
    }

    /// Whether a run was about to activate the version.
    pub fn is_on_its_way(self) -> bool {
        matches!(self, Self::Built | Self::Passed)
    }

    pub fn is_rejection(self) -> bool {
        matches!(self, Self::RolledBack | Self::Held)
    }

    /// With what follows the sentence. Anyone might begin a line as the shortest mark does, so that one
    /// must stand alone.
    fn read(line: &'a str) -> Option<(Self, &'a str)> {
        let fixed = SENTENCES.iter().find_map(|(mark, sentence)| Some((*mark, line.strip_prefix(sentence)?)));
        fixed
            .filter(|(mark, rest)| *mark != Self::RolledBack || rest.trim().is_empty())
            .or_else(|| Link::read(line, REPLACED).map(|(link, rest)| (Self::ReplacedBy(link), rest)))
    }

    fn sentence(self) -> String {
        match self {
            Self::ReplacedBy(link) => link.sentence(REPLACED),
            _ => SENTENCES.iter().filter(|(mark, _)| *mark == self).map(|(_, sentence)| *sentence).collect(),
        }
    }
}

/// A version's message, taken apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message<'a> {
    /// What people wrote, before the marks and after them.
    pub text: String,
    pub mark: Option<Mark<'a>>,
    /// The earlier version that a run activated next. It is apart from the mark, as people's choices
    /// change that one, and only a run changes this.
    pub returned_to: Option<Link<'a>>,
}

/// The last paragraph that starts with a sentence which `read` knows: that, and the text on both sides.
fn find<'a, T>(
    message: &'a str,
    read: impl Fn(&'a str) -> Option<(T, &'a str)>,
) -> Option<(&'a str, T, &'a str)> {
    let starts = message.rmatch_indices('\n').map(|(at, _)| at + 1).chain([0]);
    starts.into_iter().find_map(|start| {
        let before = match &message[..start] {
            "" => "",
            before => before.strip_suffix("\n\n").or_else(|| before.strip_suffix("\r\n\r\n"))?,
        };
        let line = message[start..].lines().next()?;
        let (found, rest) = read(line)?;
        Some((before, found, &message[start + line.len() - rest.len()..]))
    })
}

fn paragraphs<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

impl<'a> Message<'a> {
    pub fn read(message: &'a str) -> Self {
        let (rest, mark, after_mark) = match find(message, Mark::read) {
            Some((before, mark, after)) => (before, Some(mark), after),
            None => (message, None, ""),
        };
        let link = |line| Link::read(line, RETURNED);
        let (parts, returned_to) = match (find(rest, link), find(after_mark, link)) {
            (Some((before, link, after)), _) => ([before, after, after_mark], Some(link)),
            (None, Some((between, link, after))) => ([rest, between, after], Some(link)),
            (None, None) => ([rest, after_mark, ""], None),
        };
        let [first, second, third] = parts;
        Self { text: paragraphs([first, second.trim(), third.trim()]), mark, returned_to }
    }

    pub fn marked(self, mark: Option<Mark<'a>>) -> Self {
        Self { mark, ..self }
    }

    /// A message that has no room for its marks goes without.
    pub fn written(&self) -> String {
        let returned = self.returned_to.map(|link| link.sentence(RETURNED)).unwrap_or_default();
        let mark = self.mark.map(Mark::sentence).unwrap_or_default();
        let whole = paragraphs([self.text.as_str(), &returned, &mark]);
        if whole.chars().count() <= LONGEST_MESSAGE { whole } else { self.text.clone() }
    }
}

/// The message of a version that is about to be built.
pub fn join(text: &str, mark: Option<Mark>) -> String {
    Message { text: text.to_owned(), mark, returned_to: None }.written()
}

/// `message` with another text, and the same marks.
pub fn reword(message: &str, text: &str) -> String {
    Message { text: text.to_owned(), ..Message::read(message) }.written()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HELD: &str = "This version was rolled back, and is held until it is promoted.";

    #[test]
    fn a_message_comes_back_exactly_as_it_was_given() {
        let link = Link::to("v1.2", "0123456789");
        let marks = SENTENCES.map(|(mark, _)| Some(mark)).into_iter();
        for mark in marks.chain([Some(Mark::ReplacedBy(link)), None]) {
            for text in
                ["", "one", "one\n", "one\r\n\r\ntwo\n\n", "\n", "This version was rolled back. Or not."]
            {
                for returned_to in [None, Some(link)] {
                    let message = Message { text: text.to_owned(), mark, returned_to };
                    assert_eq!(Message::read(&message.written()), message);
                }
            }
        }
    }

    #[test]
    fn the_stored_wording_is_read() {
        let read = |sentence| Message::read(sentence).mark.unwrap();
        assert_eq!(read("a\n\nThis version was staged, and has not been active."), Mark::Staged);
        assert_eq!(read("This version was built, and has not been active."), Mark::Built);
        assert_eq!(read("This version passed its test, and has not been active."), Mark::Passed);
        assert_eq!(read("This version was rolled back."), Mark::RolledBack);
        assert_eq!(read("This version has not passed its test."), Mark::Untested);
        assert_eq!(read(HELD), Mark::Held);
        assert!(
            read("This version was active until version v2 (01234567) replaced it.")
                .is_replaced_by("01234567-89")
        );
        let returned = Message::read("After this version, the source returned to version v1.2 (01234567).");
        assert!(returned.returned_to.unwrap().leads_to("01234567-89"));
    }

    #[test]
    fn a_hold_outlasts_what_people_append() {
        for (appended, text) in [
            ("\n", "Why"),
            (" \r\n", "Why"),
            (" Ask first.", "Why\n\nAsk first."),
            ("\nAsk first.", "Why\n\nAsk first."),
            ("\n\nAsk first.\n\nReally.", "Why\n\nAsk first.\n\nReally."),
        ] {
            for gap in ["\n\n", "\r\n\r\n"] {
                let written = format!("Why{gap}{HELD}{appended}");
                let message = Message::read(&written);
                assert_eq!((message.mark, message.text.as_str()), (Some(Mark::Held), text), "{written:?}");
            }
        }
    }

    #[test]
    fn a_sentence_that_is_quoted_or_goes_on_is_no_mark() {
        for text in [
            &format!("It said: {HELD}"),
            &format!("It said:\n{HELD}"),
            &format!("a\n\n> {HELD}"),
            "This version was rolled back. It works now.",
            "This version was active until version two of it (the big one) replaced it.",
        ] {
            assert_eq!(Message::read(text), Message { text: text.to_owned(), ..Message::default() });
        }
    }
}
