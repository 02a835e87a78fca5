//! Mistakes that Coder finds only after the upload, or that a developer finds for it. All are warnings.

use super::catalogue::Effect;
use super::module::Module;
use super::rule::{Rule, why};
use super::{Answers, Inventory, Object, Program, Resource, facts, names};
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::hcl::{Cause, Value};
use crate::terraform::source::file_name;

const MOST_LISTED: usize = 100;
/// Each takes an evaluation of its own.
const MOST_PRESETS: usize = 32;

pub fn check(program: &Program) -> Vec<Diagnostic> {
    let mut warnings = crlf_files(program);
    for (folder, module) in program.modules.iter().filter(|(folder, _)| !super::program::is_remote(folder)) {
        warnings.extend(crlf_heredocs(module).into_iter().chain(names::undeclared(module)));
        warnings.extend(backend(module).filter(|_| folder.is_empty()));
    }
    let started = Inventory::at_start(program, &Answers::defaults());
    let stopped = Inventory::at_stop(program, &Answers::any());
    if started.is_cut_short || stopped.is_cut_short {
        warnings.push(
            Diagnostic::warning(Code::TooComplex, "the template is too large to evaluate in full").detail(
                "Its parameters are listed only in part, and the risks of a change to it are unknown.",
            ),
        );
    } else if program.is_complete() {
        warnings.extend(parameters(&started.parameters));
        let affordable = (MOST_PRESETS << 20) / started.work.max(1 << 20);
        warnings.extend(started.presets.iter().take(affordable).flat_map(|it| preset(program, it)));
        warnings
            .extend(stopped.resources.iter().filter(|it| it.may_hold_data()).filter_map(|it| renamable(it)));
    }
    warnings.dedup();
    warnings.truncate(MOST_LISTED);
    warnings
}

fn crlf(what: &str, location: Location) -> Diagnostic {
    Diagnostic::warning(Code::ScriptCrlf, format!("{what} has CRLF line ends, which a Unix shell cannot run"))
        .detail("Save the file with LF. In Git, `* text=auto eol=lf` in .gitattributes keeps it so.")
        .at(location)
}

fn crlf_files(program: &Program) -> Vec<Diagnostic> {
    let scripts = program.sources.contents.files.iter().filter(|file| {
        let mut extensions = file_name(&file.path).split('.').skip(1);
        let start = file.bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&file.bytes);
        (start.starts_with(b"#!") || extensions.any(|it| ["sh", "bash", "zsh"].contains(&it)))
            && !file.bytes.contains(&0)
    });
    let warn = |file: &crate::tree::TemplateFile| {
        let line = file.bytes.split_inclusive(|&b| b == b'\n').position(|line| line.ends_with(b"\r\n"))?;
        Some(crlf(
            &file.path,
            Location { file: file.path.clone(), line: Some(line as u32 + 1), column: None },
        ))
    };
    scripts.filter_map(warn).collect()
}

fn crlf_heredocs(module: &Module) -> Vec<Diagnostic> {
    let of_kinds = |kinds: &'static [&str]| {
        let addresses =
            module.addresses.iter().filter(move |it| kinds.iter().any(|kind| it.starts_with(kind)));
        addresses.filter_map(|address| module.find(address))
    };
    if of_kinds(&["resource.coder_agent."]).any(|agent| agent.constant("os").is_none_or(|os| os == "windows"))
    {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for resource in of_kinds(&["resource.coder_agent.", "resource.coder_script."]) {
        for (source, script) in
            ["startup_script", "shutdown_script", "script"].iter().filter_map(|name| resource.argument(name))
        {
            let text = &source.bytes[script.span.clone()];
            if text.starts_with(b"<<") && text.contains(&b'\r') {
                warnings.push(crlf(
                    &format!("the script of \"{}\"", resource.name),
                    source.locate(script.span.start),
                ));
            }
        }
    }
    warnings
}

fn backend(root: &Module) -> Option<Diagnostic> {
    let location = root.find("terraform.")?.blocks.iter().find_map(|(source, block)| {
        Some(
            source
                .locate(block.body.blocks_of("backend").chain(block.body.blocks_of("cloud")).next()?.offset),
        )
    })?;
    let error = Diagnostic::error(Code::BackendBlock, "the template has a backend").at(location);
    Some(error.detail("Coder keeps each workspace's state itself. With a backend, builds fail or share one state. Remove the block."))
}

fn refused(parameter: &Object, value: &Value) -> Option<&'static str> {
    why(&Rule::of(&parameter.fields)?.refusal(value.text()?, false)?)
}

fn parameters(all: &[Object]) -> Vec<Diagnostic> {
    let (mut warnings, mut names) = (Vec::new(), std::collections::BTreeSet::new());
    for parameter in all.iter().filter(|it| it.is_certain()) {
        let Some(name) = parameter.name() else { continue };
        if !names.insert(name) {
            let warning =
                Diagnostic::warning(Code::ParameterRepeated, format!("two parameters are named \"{name}\""));
            warnings.push(
                warning.detail("Coder refuses that. Rename or remove one.").at(parameter.locate("name")),
            );
        }
        warnings.extend(refused(parameter, parameter.fields.field("default")).map(|why| {
            Diagnostic::warning(
                Code::DefaultRefused,
                format!("the default of the parameter \"{name}\" {why}"),
            )
            .detail("Coder refuses that. Correct the default, or what the parameter takes.")
            .at(parameter.locate("default"))
        }));
    }
    warnings
}

/// A preset's own values may switch parameters on.
fn preset(program: &Program, preset: &Object) -> Vec<Diagnostic> {
    let given = preset.fields.field("parameters");
    let texts = given
        .entries()
        .into_iter()
        .flatten()
        .map(|(name, it)| (name.clone(), Value::joined(std::slice::from_ref(it))));
    let answers = Answers { given: texts.collect(), ..Answers::defaults() };
    let Inventory { parameters, unread_modules, is_cut_short, .. } = Inventory::at_start(program, &answers);
    let subject = format!("the preset \"{}\"", preset.name().unwrap_or(preset.declaration.name));
    let check = |(name, value): (&std::rc::Rc<str>, &Value)| {
        let warning = if let Some(parameter) = parameters.iter().find(|it| it.name() == Some(name)) {
            Diagnostic::warning(
                Code::PresetRefused,
                format!("{subject} gives \"{name}\" a value that {}", refused(parameter, value)?),
            )
            .detail("Nobody can create a workspace with it. Correct the value.")
        } else {
            let near = nearest(name, parameters.iter().filter_map(Object::name));
            let sees_all =
                unread_modules.is_empty() && !is_cut_short && parameters.iter().all(|it| it.name().is_some());
            let fix = near
                .map(|near| format!("Did you mean \"{near}\"?"))
                .or_else(|| sees_all.then(|| "Correct the name, or remove it.".to_owned()))?;
            Diagnostic::warning(
                Code::PresetUnknown,
                format!("{subject} sets \"{name}\", which is no parameter of the template"),
            )
            .detail(fix)
        };
        Some(warning.at(preset.locate("parameters")))
    };
    answers.given.iter().take(MOST_LISTED).filter_map(check).collect()
}

fn renamable(resource: &Resource) -> Option<Diagnostic> {
    let (path, cause) = resource.deciding_arguments().into_iter().find_map(|(path, value, effect)| {
        let identifies = effect == Effect::Replaces || ["name", "metadata.name"].contains(&path.as_str());
        let is_changeable =
            |it: &Cause| matches!(it, Cause::Fact(words) if facts::CHANGEABLE.contains(words));
        let cause = value.causes().into_iter().find(is_changeable)?;
        identifies.then(|| (path.split('.').next().unwrap_or_default().to_owned(), cause))
    })?;
    let resource = &resource.object;
    let summary = format!(
        "{} outlives a stop, but its {path} depends on {cause}, which can change",
        resource.address.block()
    );
    let fix = format!(
        "A rename would replace it and lose its data. Use an id instead, or add:\n  lifecycle {{\n    ignore_changes = [{path}]\n  }}"
    );
    Some(Diagnostic::warning(Code::DiskRenamable, summary).detail(fix).at(resource.locate(&path)))
}
