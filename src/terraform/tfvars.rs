//! Reads tfvars files into the text that Coder passes to Terraform as `-var`.

use std::collections::{BTreeMap, BTreeSet};

use super::report::Report;
use super::source::{Allowance, Source};
use super::{FileValue, Module};
use crate::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::hcl::{Constants, NoValue, Value};
use crate::tree::TemplateFile;

/// The winning value of each name. A later file replaces an earlier one's value whole.
pub fn read_values(files: &[TemplateFile], module: &Module, report: &mut Report) -> Vec<FileValue> {
    let mut winners = BTreeMap::new();
    let mut constants = Constants::default();
    let mut allowance = Allowance::default();
    for file in files {
        match allowance.open(file) {
            Ok(source) => read_file(&source, &mut winners, &mut constants, report),
            Err(problem) => report.add(*problem),
        }
    }
    let mut values = Vec::new();
    for (name, (value, location)) in winners {
        let (text, problem) = match module.variable(&name) {
            Some(variable) => variable.write(&value),
            None => ((!value.is_null()).then(|| value.plain()), None),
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
    constants: &mut Constants,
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
                Diagnostic::error(Code::InvalidValue, summary).detail("Remove one of the two.").at(location),
            );
            continue;
        }
        match constants.evaluate(&attribute.value) {
            Ok(value) => {
                if source.bytes[attribute.value.span.clone()].contains(&b'\r')
                    && !source.is_json()
                    && has_crlf(&value)
                {
                    report.add(crlf_warning(name).at(location.clone()));
                }
                winners.insert(name.clone(), (value, location));
            }
            Err(why) => {
                let offset =
                    if let NoValue::Refused(_, offset) = why { offset } else { attribute.value.span.start };
                report.add(
                    Diagnostic::error(Code::InvalidValue, format!("the value of \"{name}\" cannot be read"))
                        .detail(why.advice())
                        .at(source.locate(offset)),
                );
            }
        }
    }
}

fn has_crlf(value: &Value) -> bool {
    value.text().is_some_and(|text| text.contains("\r\n"))
        || value.elements().is_some_and(|all| all.iter().any(has_crlf))
}

fn crlf_warning(name: &str) -> Diagnostic {
    Diagnostic::warning(Code::CrlfInValue, format!("the value of \"{name}\" has CRLF line ends")).detail(
        "As in Terraform, a heredoc keeps the file's line ends, so a checkout with LF gives another value. \
         Unless CRLF is meant, save the file with LF.",
    )
}

/// Coder parses the tfvars files inside an upload, though it takes no values from them.
pub fn check_uploaded(files: &[TemplateFile], report: &mut Report) {
    let mut allowance = Allowance::default();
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
