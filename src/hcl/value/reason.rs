//! Why an operation gives no value.

use std::fmt;

/// Why Terraform refuses an expression. It holds no value, so that no message can quote one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    MissingKey,
    WrongType,
    Null,
    InconsistentTypes,
    RepeatedKey,
    ArgumentCount,
    /// The function of this name refuses its arguments.
    Refused(&'static str),
    MissingFile,
    /// A template names a variable that it is not given.
    MissingVariable,
    ReferenceInConstant,
    CallInConstant,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::MissingKey => "a collection has no such element",
            Self::WrongType => "a value has the wrong type",
            Self::Null => "a value is null where one is needed",
            Self::InconsistentTypes => "values that must share a type have none in common",
            Self::RepeatedKey => "a for expression yields one key twice",
            Self::ArgumentCount => "a function has the wrong number of arguments",
            Self::Refused(function) => return write!(out, "{function}() refuses its arguments"),
            Self::MissingFile => "a file that is read is not in the template",
            Self::MissingVariable => "a template file names a variable that it is not given",
            Self::ReferenceInConstant => "Terraform allows no references here",
            Self::CallInConstant => "Terraform allows no function calls here",
        })
    }
}
