//! What fails a build, or may.

use std::fmt;
use std::rc::Rc;

use super::Entry;
use crate::diagnostic::Location;
use crate::hcl::{Id, Reason, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Expression(Reason),
    /// A `precondition`, a `postcondition` or a variable's `validation`.
    Condition(&'static str),
    /// `count` or `for_each`, with a value that it does not take.
    Repetition(&'static str),
    /// The same, with a value that Terraform learns only as it applies.
    RepetitionUnknown(&'static str),
    MalformedSource,
    MissingInput(String),
    UnknownInput(String),
    /// `replace_triggered_by` names an instance that does not exist.
    MissingTrigger,
    Import,
    Cycle,
}

pub struct Problem {
    pub fault: Fault,
    /// If not, it depends on what is unknown in `inputs`.
    pub is_certain: bool,
    /// The values that decide it.
    pub inputs: Value,
    /// The address of its block, without keys.
    pub subject: String,
    pub location: Location,
    pub entry: Option<Rc<Entry>>,
}

impl Problem {
    /// Equal in two versions if the same thing may go wrong with the same values.
    pub fn id(&self) -> Id {
        match self.fault {
            // A condition that is false has no identity of its own.
            _ if self.is_certain => self.place(),
            _ => Id::of((&self.fault, &self.inputs)),
        }
    }

    /// The same, whatever the values.
    pub fn place(&self) -> Id {
        Id::of((&self.fault, &self.subject, self.is_certain))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Expression(reason) => reason.fmt(out),
            Self::Condition(kind) => write!(out, "its {kind} is false"),
            Self::Repetition(name) => write!(out, "its {name} has a value that Terraform refuses"),
            Self::RepetitionUnknown(name) => write!(out, "its {name} is not known until Terraform applies"),
            Self::MalformedSource => {
                out.write_str("its source is no registry address, which `version` needs")
            }
            Self::MissingInput(name) => write!(out, "its module needs the input {name}"),
            Self::UnknownInput(name) => write!(out, "its module has no input {name}"),
            Self::MissingTrigger => out.write_str("its replace_triggered_by names what has no instance"),
            Self::Import => out.write_str("what it imports may not exist"),
            Self::Cycle => out.write_str("it depends on itself"),
        }
    }
}
