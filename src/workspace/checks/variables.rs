//! Given values that a variable's own `validation` refuses, which Terraform would tell only in Coder's build.

use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::constant_text;
use crate::terraform::declarations::Declaration;
use crate::workspace::problem::{Fault, Problem};
use crate::workspace::{Answers, Circumstances, Program, build};

pub fn check(program: &Program) -> Vec<Diagnostic> {
    let Some(root) = program.modules.get("").filter(|it| it.is_complete) else { return Vec::new() };
    // A default proves nothing, since Coder may hold a value from an earlier version.
    let (given, left_out): (Vec<_>, Vec<_>) =
        root.all("var.").partition(|it| program.given(it.name).is_some_and(|value| value.is_known()));
    let mut blocks = given.iter().flat_map(|it| &it.blocks);
    if !blocks.any(|(_, block)| block.body.blocks_of("validation").next().is_some()) {
        return Vec::new();
    }
    let hidden: Vec<_> = left_out.iter().map(|it| it.name).collect();
    let answers = Answers::any();
    let circumstances = Circumstances { hidden_variables: &hidden, ..Circumstances::new(true, &answers) };
    let problems = build::run_part(program, circumstances, "var.").problems;
    let refusals = problems.iter().filter(|it| it.is_certain && it.fault == Fault::Condition("validation"));
    refusals.filter_map(|it| Some(refusal(&root.find(&it.subject)?, it))).collect()
}

fn refusal(variable: &Declaration, problem: &Problem) -> Diagnostic {
    let message = variable.blocks.iter().find_map(|(source, block)| {
        let failed = block.body.blocks_of("validation").find(|it| {
            it.body.attribute("condition").is_some_and(|it| source.locate(it.span.start) == problem.location)
        })?;
        // One with an interpolation could repeat the value.
        constant_text(failed.body.attribute("error_message")?)
    });
    let summary = format!("the value of variable \"{}\" fails its validation", variable.name);
    Diagnostic::error(Code::ValueInvalid, summary)
        .detail(message.unwrap_or_else(|| "Correct the value or the condition.".to_owned()))
        .at(problem.location.clone())
}
