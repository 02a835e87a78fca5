//! Expressions and what they come to. tests/risks/functions.test.ts compares many more with Terraform itself.

mod functions;
mod language;
mod limits;
mod unknowns;

use super::{Bound, Evaluation, File, Scope, evaluate};
use crate::hcl::syntax::parse_expression;
use crate::hcl::{Budget, Cause, Id, Likeness, Reason, Type, Value};

#[derive(Debug)]
enum Want<'a> {
    /// A known value, encoded.
    Is(&'a str),
    /// How it compares with another expression's value.
    Compares(Likeness, &'a str),
    Unknown(Type, &'a [Cause]),
    Fails(Reason),
    /// It fails for some values of its unknowns.
    MayFail(Reason),
    /// The parameters that it came from.
    From(&'a [&'a str]),
    OverBudget,
}

struct World {
    budget: Budget,
    files: Vec<File<'static>>,
}

impl World {
    fn new() -> Self {
        let files = [
            ("a.txt", "text"),
            ("deep/b.txt", ""),
            ("greet.tftpl", "Hello, ${name}%{ if false }${name}%{ endif }"),
            ("itself.tftpl", r#"${templatefile("itself.tftpl", {})}"#),
        ];
        let file = |(path, text): (_, &'static str)| File {
            path,
            bytes: text.as_bytes(),
            sha256: text,
            unknown: None,
        };
        Self { budget: Budget::default(), files: files.map(file).into() }
    }
}

fn variable(name: &str) -> Cause {
    Cause::Variable(name.into())
}

/// `s` and `t` are unknown strings, `n` a number, `b` a bool, `l` a list of strings, and `r` is of no known type.
/// `p` and `q` are parameters with the values "a" and "b".
impl Scope for World {
    fn resolve(&self, root: &str, _: &[&str]) -> (Value, usize) {
        let unknown = |ty| Value::unknown(ty, variable(root));
        let value = match root {
            "s" | "t" => unknown(Type::String),
            "n" => unknown(Type::Number),
            "b" => unknown(Type::Bool),
            "l" => unknown(Type::list(Type::String)),
            "p" => Value::from("a").from_parameter(root),
            "q" => Value::from("b").from_parameter(root),
            _ => unknown(Type::Unknown),
        };
        (value, 0)
    }

    fn files(&self) -> &[File<'_>] {
        &self.files
    }

    fn moment(&self) -> Id {
        Id::of("now")
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }
}

fn run(source: &str) -> Evaluation {
    let expression = parse_expression(source).unwrap_or_else(|error| panic!("{source}: {}", error.message));
    evaluate(&expression, &World::new(), &Bound::new())
}

#[track_caller]
fn check(cases: &[(&str, Want)]) {
    let mut wrong = Vec::new();
    for (source, want) in cases {
        let Evaluation { value, failure, hazards } = run(source);
        let failure = failure.map(|failure| failure.reason);
        let hazards: Vec<_> = hazards.iter().map(|hazard| hazard.reason).collect();
        let holds = match want {
            Want::Fails(reason) => failure == Some(*reason),
            _ if failure.is_some() => false,
            Want::Is(text) => value.is_known() && value.encoded() == *text,
            Want::Compares(likeness, other) => value.compare(&run(other).value) == *likeness,
            Want::Unknown(ty, causes) => value.ty() == ty && value.causes() == *causes,
            Want::MayFail(reason) => hazards.contains(reason),
            Want::From(names) => value.parameters().iter().map(|name| &**name).eq(names.iter().copied()),
            Want::OverBudget => value.causes().contains(&Cause::Budget),
        };
        if !holds {
            let (text, ty, causes) = (value.encoded(), value.ty(), value.causes());
            wrong.push(format!(
                "{source:.200}\n  want {want:?}\n  got {text:.200} {ty:?} {causes:?} {failure:?} {hazards:?}"
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
