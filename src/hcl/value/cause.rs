//! Why a value is unknown.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// A parameter, by its name.
    Parameter(Rc<str>),
    /// Something that is true of a workspace, in words.
    Fact(&'static str),
    /// A variable that is secret or unset.
    Variable(Rc<str>),
    /// A value or a file that the caller will have only later.
    NotYetKnown(Rc<str>),
    /// What a provider has computed for the resource at this address.
    Resource(Rc<str>),
    /// What is unknown in Terraform's own plan.
    AfterApply(Rc<str>),
    DataSource(Rc<str>),
    /// A module that was not read.
    Module(Rc<str>),
    Clock,
    Random,
    OutsideFile,
    /// A function whose result is not worked out here.
    Function(Rc<str>),
    /// An infinity, a huge exponent, or a conversion to a type that only a provider knows.
    Imprecise,
    Failure,
    Cycle,
    Budget,
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Parameter(name) => write!(out, "the parameter {name}"),
            Self::Fact(words) => out.write_str(words),
            Self::Variable(name) => write!(out, "var.{name}"),
            Self::NotYetKnown(name)
            | Self::Resource(name)
            | Self::AfterApply(name)
            | Self::DataSource(name) => out.write_str(name),
            Self::Module(source) => write!(out, "the module {source}"),
            Self::Clock => out.write_str("the clock"),
            Self::Random => out.write_str("a random value"),
            Self::OutsideFile => out.write_str("a file outside the template"),
            Self::Function(name) => write!(out, "{name}()"),
            Self::Imprecise => out.write_str("a number or a type that cannot be worked out"),
            Self::Failure => out.write_str("an error"),
            Self::Cycle => out.write_str("a cycle"),
            Self::Budget => out.write_str("more than the budget allows"),
        }
    }
}
