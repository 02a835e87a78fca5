//! Where Terraform's CLI configuration, such as `~/.terraformrc`, has it look for a provider.

use std::slice::from_ref;

use serde::Serialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::hcl::constant_text;
use crate::hcl::syntax::{Body, Expression, Kind, parse_cli_configuration};

const BLOCK: &str = "provider_installation";

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum ProviderSearch {
    /// The file leaves it to Terraform's defaults.
    Usual,
    /// In these folders, as they are written, and nowhere else.
    Folders { paths: Vec<String> },
    /// Also in a registry or a network mirror.
    Remote,
    /// The file may have a say, and does not parse.
    Unknown,
}

/// `address` has all three parts, in lower case.
pub fn provider_search(text: &str, address: &str) -> ProviderSearch {
    let native = || parse_cli_configuration(text.as_bytes()).ok().map(|body| as_json(&body));
    let Some(file) = serde_json::from_str(text).ok().or_else(native) else {
        return if text.contains(BLOCK) { ProviderSearch::Unknown } else { ProviderSearch::Usual };
    };
    let methods = |kind: &'static str| {
        let all = items(&file, BLOCK).iter().flat_map(move |block| items(block, kind));
        all.filter(|method| applies(method, address))
    };
    if items(&file, BLOCK).is_empty() {
        ProviderSearch::Usual
    } else if methods("direct").chain(methods("network_mirror")).next().is_some() {
        ProviderSearch::Remote
    } else {
        let paths = methods("filesystem_mirror").filter_map(|method| method["path"].as_str());
        ProviderSearch::Folders { paths: paths.map(str::to_owned).collect() }
    }
}

fn applies(method: &Value, address: &str) -> bool {
    let matches = |pattern: &Value| {
        let parts: Vec<_> = pattern.as_str().unwrap_or_default().split('/').collect();
        let is_same = |(part, own): (&&str, &str)| *part == "*" || part.eq_ignore_ascii_case(own);
        // A pattern with no host is about the default registry.
        parts.len() == 3 && parts.iter().zip(address.split('/')).all(is_same)
    };
    let (include, exclude) = (items(method, "include"), items(method, "exclude"));
    (include.is_empty() || include.iter().any(matches)) && !exclude.iter().any(matches)
}

/// In JSON, one block may be written with or without a list around it.
fn items<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    match &object[key] {
        Value::Null => &[],
        Value::Array(items) => items,
        one => from_ref(one),
    }
}

/// A body's blocks, strings and lists, as the JSON syntax would have them.
fn as_json(body: &Body) -> Value {
    fn value(expression: &Expression) -> Value {
        match &expression.kind {
            Kind::Tuple(items) => items.iter().map(value).collect(),
            _ => constant_text(expression).into(),
        }
    }
    let mut object: Map<_, _> =
        body.attributes.iter().map(|it| (it.name.clone(), value(&it.value))).collect();
    for block in &body.blocks {
        if let Value::Array(blocks) = object.entry(&block.kind).or_insert(Value::Array(Vec::new())) {
            blocks.push(as_json(&block.body));
        }
    }
    object.into()
}

#[cfg(test)]
mod tests {
    use super::ProviderSearch::{Folders, Remote, Unknown, Usual};
    use super::*;

    #[test]
    fn only_the_methods_that_apply_to_the_provider_count() {
        let block = |methods: &str| format!("{BLOCK} {{\n{}\n}}\n", methods.replace('\'', "\""));
        let folders = |paths: &[&str]| Folders { paths: paths.iter().map(|&it| it.to_owned()).collect() };
        let mirror = "filesystem_mirror { path = 'C:\\\\m' }";
        let json = r#"{"provider_installation": [{"filesystem_mirror": {"path": "/m"}}]}"#;
        for (text, expected) in [
            ("plugin_cache_dir = \"$HOME/cache\"".to_owned(), Usual),
            (format!("/*\n{}*/", block("direct {}")), Usual),
            (block(mirror), folders(&["C:\\m"])),
            (format!("\u{feff}{}", block(mirror).replace('\n', "\r\n")), folders(&["C:\\m"])),
            (block(&format!("dev_overrides {{\n'a/b' = '/c'\n}}\n{mirror}")), folders(&["C:\\m"])),
            (block("filesystem_mirror {\npath = '/m'\ninclude = ['other.host/*/*']\n}"), folders(&[])),
            (block(&format!("{mirror}\ndirect {{}}")), Remote),
            (block("network_mirror { include = ['*/*/*'] }"), Remote),
            (block("direct { include = ['our.host/a/b'] }"), Remote),
            (block("direct { include = ['*/*'] }"), folders(&[])),
            (block("direct { exclude = ['Our.Host/*/*'] }"), folders(&[])),
            (json.to_owned(), folders(&["/m"])),
            (block("direct {"), Unknown),
            ("credentials {".to_owned(), Usual),
        ] {
            assert_eq!(provider_search(&text, "our.host/a/b"), expected, "{text}");
        }
    }
}
