//! Reads tfvars files into the text that Coder passes to Terraform as `-var`.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluate::Budget;
use super::report::Report;
use super::source::{Allowance, Source};
use super::value::Value;
use super::variables::{Reading, parse_text};
use super::{FileValue, Module, Variable, place};
use crate::contents::TemplateFile;
use crate::diagnostic::{Diagnostic, Location, Severity};

/// The winning value of each name. A later file replaces an earlier one's value whole.
pub fn read_values(files: &[TemplateFile], module: &Module, report: &mut Report) -> Vec<FileValue> {
    let mut winners = BTreeMap::new();
    let mut budget = Budget::new();
    let mut allowance = Allowance::new();
    for file in files {
        match allowance.open(file) {
            Ok(source) => read_file(&source, &mut winners, &mut budget, report),
            Err(problem) => report.add(*problem),
        }
    }
    let mut values = Vec::new();
    for (name, (value, location)) in winners {
        let (text, problem) = match module.variable(&name) {
            Some(variable) => fit(variable, &value),
            None => ((value != Value::Null).then(|| value.plain()), None),
        };
        if let Some(problem) = problem {
            report.add(problem.at(location.clone()));
        }
        values.extend(text.map(|value| FileValue { name, value, location }));
    }
    values
}

fn read_file(
    source: &Source,
    winners: &mut BTreeMap<String, (Value, Location)>,
    budget: &mut Budget,
    report: &mut Report,
) {
    let body = match source.values() {
        Ok(body) => body,
        Err(error) => return report.add(source.syntax_error(error)),
    };
    let mut names = BTreeSet::new();
    for attribute in &body.attributes {
        let name = &attribute.name;
        let location = source.locate(attribute.offset);
        if !names.insert(name) {
            let summary = format!("variable \"{name}\" is set twice in {}", source.path);
            report.add(
                Diagnostic::error("duplicate-value", summary).detail("Remove one of the two.").at(location),
            );
            continue;
        }
        match budget.evaluate(&attribute.value) {
            Ok(value) => {
                if source.bytes[attribute.value.span.clone()].contains(&b'\r')
                    && !source.is_json()
                    && has_crlf(&value)
                {
                    report.add(crlf_warning(name).at(location.clone()));
                }
                winners.insert(name.clone(), (value, location));
            }
            Err(failure) => report.add(
                Diagnostic::error("invalid-value", format!("the value of \"{name}\" cannot be read"))
                    .detail(failure.reason)
                    .at(source.locate(failure.offset)),
            ),
        }
    }
}

fn has_crlf(value: &Value) -> bool {
    let mut found = false;
    value.walk(0, &mut |inner, _| found |= inner.text().is_some_and(|text| text.contains("\r\n")));
    found
}

fn crlf_warning(name: &str) -> Diagnostic {
    Diagnostic::warning("crlf-in-value", format!("the value of \"{name}\" has CRLF line ends")).detail(
        "As in Terraform, a heredoc keeps the file's line ends, so a checkout with LF gives another value. \
         Unless CRLF is meant, save the file with LF.",
    )
}

/// The text that gives `variable` this value, and what stands in the way, if anything.
fn fit(variable: &Variable, value: &Value) -> (Option<String>, Option<Diagnostic>) {
    let (name, kind) = (&variable.name, value.kind());
    let declared = place(&variable.location);
    let reading = Reading::of(variable.type_constraint.as_deref());
    let expected = match (reading, value) {
        (Reading::List | Reading::Object | Reading::Any, Value::Null) => None,
        (_, Value::Null) => return (None, variable.default.as_ref().map(|_| null_warning(name))),
        (Reading::Untyped | Reading::String, Value::String(text)) if text.contains('\0') => {
            let problem =
                Diagnostic::error("invalid-value", format!("the value of \"{name}\" holds a NUL character"));
            return (
                None,
                Some(problem.detail("Coder passes values on a command line, which cannot carry one.")),
            );
        }
        (Reading::Untyped, Value::Bool(_) | Value::Number(_) | Value::List(_) | Value::Object(_)) => {
            let summary = format!("variable \"{name}\" is given {kind} but will receive a string");
            let detail =
                format!("Coder passes text, which only a declared type converts. Add a type at {declared}.");
            return (
                Some(value.plain()),
                Some(Diagnostic::warning("untyped-variable", summary).detail(detail)),
            );
        }
        // Coder's own CLI reads no maps from a tfvars file, so its users write them inside a string.
        (Reading::List | Reading::Object, Value::String(text))
            if parse_text(text).is_some_and(|inner| reading.mismatch(&inner).is_none()) =>
        {
            return (Some(text.clone()), None);
        }
        _ => reading.mismatch(value),
    };
    let Some(expected) = expected else { return (Some(reading.write(value)), None) };
    let problem = Diagnostic::error(
        "wrong-value-type",
        format!("variable \"{name}\" expects {expected} but is given {kind}"),
    );
    (None, Some(problem.detail(format!("It is declared at {declared}."))))
}

fn null_warning(name: &str) -> Diagnostic {
    Diagnostic::warning("null-value", format!("variable \"{name}\" is set to null, which counts as giving no value"))
        .detail("Coder cannot pass null to a string, number, bool or untyped variable. Give a value or remove the line.")
}

/// Coder parses the tfvars files inside an upload, though it takes no values from them.
pub fn check_uploaded(files: &[TemplateFile], report: &mut Report) {
    let mut allowance = Allowance::new();
    for file in
        files.iter().filter(|file| file.path.ends_with(".tfvars") || file.path.ends_with(".tfvars.json"))
    {
        if let Ok(source) = allowance.open(file)
            && let Err(error) = source.values()
        {
            let problem = source.syntax_error(error);
            let detail = format!(
                "{} Coder may refuse a template with a tfvars file that it cannot parse.",
                problem.detail
            );
            report.add(Diagnostic { severity: Severity::Warning, detail, ..problem });
        }
    }
}
