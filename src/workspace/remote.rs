//! Remote modules: the calls that ask for them, and the packages that answer those.
//!
//! The core fetches nothing. It lists a template's calls, and then those of each package that it is given.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::terraform::declarations::{Declaration, declarations};
pub use crate::terraform::module_source::shown;
use crate::terraform::source::{Allowance, Configuration, configuration_stem, folder, is_override};
use crate::terraform::{module_source, resolve};
use crate::tree::TemplateFile;

/// Local modules that each call the next twice would otherwise have keys without number.
const MOST_CALLS: usize = 1000;

/// The arguments of a call that are Terraform's, and not its module's variables.
const META_ARGUMENTS: [&str; 6] = ["source", "version", "count", "for_each", "providers", "depends_on"];

/// The answer to one remote call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct RemoteModule {
    /// The names of the calls that lead to it, with dots between them, as in Terraform's `modules.json`.
    pub key: String,
    /// Without credentials.
    pub source: String,
    /// The release, or the tag, branch or commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The whole package, sorted by path. Its local calls and file functions reach no further.
    pub files: Vec<TemplateFile>,
    /// The module's folder in the package.
    pub folder: String,
    /// Why there are no files, as a clause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread: Option<String>,
    /// Why the workspaces of a stored version may have been built with other files than these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floats: Option<Floating>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Floating {
    /// Its range has moved since the version was built, and Coder may resolve it again for each build.
    Range,
    /// What it was then cannot be known: it is a branch, or Coder no longer says which release it took.
    Branch,
}

/// A `module` block whose source is not a folder of its own package.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RemoteCall {
    /// From the module whose calls were asked for.
    pub key: String,
    /// As written, so it is for Terraform alone.
    pub source: String,
    pub shown: String,
    /// The parts of `source` that must reach no output.
    pub credentials: Vec<String>,
    /// The constraint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The tag, branch or commit of a Git source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// It names one release, commit or checksum.
    pub is_exact: bool,
    /// It names a path of whichever machine runs Terraform.
    pub is_on_disk: bool,
    /// The names of the variables that it sets.
    pub inputs: Vec<String>,
    pub location: Location,
}

impl RemoteCall {
    fn new(key: String, source: String, call: &Declaration) -> Self {
        let version = call.constant("version");
        let arguments = call.blocks.iter().flat_map(|(_, block)| &block.body.attributes);
        Self {
            key,
            shown: shown(&source),
            credentials: module_source::credentials(&source).into_iter().map(str::to_owned).collect(),
            reference: module_source::reference(&source).map(str::to_owned),
            is_exact: module_source::is_exact(&source, version.as_deref()),
            is_on_disk: module_source::is_on_disk(&source),
            inputs: arguments
                .map(|it| it.name.to_string())
                .filter(|name| !META_ARGUMENTS.contains(&name.as_str()))
                .collect(),
            location: call.location(),
            source,
            version,
        }
    }
}

/// The remote calls of the module in `root`, and of the local modules that it reaches.
pub fn calls(files: &[TemplateFile], root: &str) -> Vec<RemoteCall> {
    let mut parsed: BTreeMap<String, Vec<Configuration>> = BTreeMap::new();
    let mut allowance = Allowance::default();
    let mut queue = VecDeque::from([(String::new(), root.to_owned())]);
    let (mut found, mut seen) = (Vec::new(), 0);
    while let Some((prefix, folder)) = queue.pop_front() {
        let module = parsed.entry(folder.clone()).or_insert_with(|| parse(files, &folder, &mut allowance));
        for call in declarations(module, "module", &[]) {
            seen += 1;
            if seen > MOST_CALLS {
                return found;
            }
            let Some(source) = call.constant("source") else { continue };
            let key = format!("{prefix}{}", call.name);
            if module_source::is_local(&source) {
                let inner = resolve(&format!("{folder}/{}", source.replace('\\', "/")));
                queue.extend(inner.map(|inner| (format!("{key}."), inner)));
            } else {
                found.push(RemoteCall::new(key, source, &call));
            }
        }
    }
    found
}

/// The credentials in the sources of a template's calls.
pub fn credentials(files: &[TemplateFile]) -> Vec<String> {
    let may_have_any = |file: &TemplateFile| {
        let mut lines = file.bytes.split(|it| *it == b'\n').filter_map(|line| str::from_utf8(line).ok());
        lines.any(|line| line.contains("source") && line.contains(['@', '?']))
    };
    if !files.iter().filter(|file| configuration_stem(&file.path).is_some()).any(may_have_any) {
        return Vec::new();
    }
    calls(files, "").into_iter().flat_map(|call| call.credentials).collect()
}

/// A warning for each module that was not read, at the template's own call that leads to it.
pub fn warnings(files: &[TemplateFile], modules: &[RemoteModule]) -> Vec<Diagnostic> {
    if modules.iter().all(|module| module.unread.is_none()) {
        return Vec::new();
    }
    let calls = calls(files, "");
    let warn = |module: &RemoteModule| {
        let summary = format!("the module {} is not read: {}", module.key, module.unread.as_ref()?);
        let leads_to_it = |call: &&RemoteCall| {
            module.key.strip_prefix(&call.key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let detail = format!("The parameters and resources of {} are unknown.", module.source);
        let warning = Diagnostic::warning(Code::ModuleUnread, summary).detail(detail);
        Some(warning.at(calls.iter().find(leads_to_it)?.location.clone()))
    };
    modules.iter().filter_map(warn).collect()
}

/// The configuration in one folder, with override files last.
fn parse<'a>(files: &'a [TemplateFile], path: &str, allowance: &mut Allowance) -> Vec<Configuration<'a>> {
    let is_member =
        |file: &&TemplateFile| folder(&file.path) == path && configuration_stem(&file.path).is_some();
    let mut members: Vec<_> = files.iter().filter(is_member).collect();
    members.sort_by_key(|file| is_override(&file.path));
    members.into_iter().filter_map(|file| allowance.open(file).ok()).map(|it| it.configuration()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls_of(files: &[(&str, &str)], root: &str) -> Vec<RemoteCall> {
        let file = |(path, text): &(&str, &str)| {
            TemplateFile::new((*path).to_owned(), text.as_bytes().to_vec(), false)
        };
        calls(&files.iter().map(file).collect::<Vec<_>>(), root)
    }

    #[test]
    fn a_call_in_a_local_module_has_a_key_for_each_way_to_it() {
        let files = [
            ("top/main.tf", "module \"a\" { source = \"../lib\" }\nmodule \"b\" { source = \"../lib\" }"),
            ("lib/main.tf", "module \"disk\" { source = \"acme/disk/aws\" }"),
            ("unused/main.tf", "module \"other\" { source = \"acme/other/aws\" }"),
        ];
        let keys: Vec<_> = calls_of(&files, "top").into_iter().map(|it| it.key).collect();
        assert_eq!(keys, ["a.disk", "b.disk"]);
    }

    #[test]
    fn an_override_pins_the_version() {
        let call = "module \"a\" {\nsource = \"acme/disk/aws\"\nversion = \"~> 1.0\"\ncount = 1\nsize = 2\n}";
        let files = [("a_override.tf", "module \"a\" { version = \"1.2.3\" }"), ("main.tf", call)];
        let [found] = &calls_of(&files, "")[..] else { panic!("one call") };
        assert_eq!((found.version.as_deref(), found.is_exact), (Some("1.2.3"), true));
        assert_eq!(found.inputs, ["size"]);
    }

    #[test]
    fn a_module_that_calls_itself_ends() {
        let text = "module \"a\" { source = \"./\" }\nmodule \"b\" { source = \"acme/disk/aws\" }";
        assert_eq!(calls_of(&[("main.tf", text)], "").len(), MOST_CALLS / 2);
    }
}
