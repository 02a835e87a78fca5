//! Where a file sets secrets.

use std::collections::BTreeSet;

use super::comments::{Comments, line_end};
use super::files::{in_environment, is_environment, is_sample, mentioned_in};
use super::flows::locals;
use super::found::Found;
use super::text::{lines, narrowed, words};
use super::{has_extension, is_configuration, is_sensitive, suspected_secrets};
use crate::hcl::constant;
use crate::terraform::source::{Configuration, MAX_SOURCE_BYTES, Source};
use crate::tree::TemplateFile;

/// The variables of every module.
#[derive(Default)]
pub struct Names {
    pub sensitive: BTreeSet<String>,
    pub declared: BTreeSet<String>,
    /// The locals, such as `local.token`, whose values are handed to something sensitive.
    pub secret_locals: BTreeSet<String>,
}

impl Names {
    pub fn read(&mut self, file: &Configuration) {
        self.sensitive.extend(suspected_secrets(file).into_iter().map(str::to_owned));
        for block in file.body.blocks_of("variable") {
            self.declared.extend(block.labels.first().cloned());
            if block.body.attribute("sensitive").is_some_and(is_sensitive) {
                self.sensitive.extend(block.labels.first().cloned());
            }
        }
    }

    /// A value for an undeclared name is hidden too: it may be a secret under a misspelt or former name.
    pub fn hides(&self, name: &str) -> bool {
        self.sensitive.contains(name) || !self.declared.contains(name)
    }

    pub fn find(&self, file: &TemplateFile) -> Found {
        let mut found = Found::default();
        if is_environment(&file.path) {
            self.hide_environment(file, &mut found);
        }
        let holds_values = has_extension(&file.path, &[".tfvars"]);
        if !holds_values && !is_configuration(file) {
            return found;
        }
        if file.bytes.len() > MAX_SOURCE_BYTES {
            found.spans.push(0..file.bytes.len());
            found.is_partial = true;
        } else if holds_values {
            self.in_values(&Source::new(file), &mut found);
        } else {
            self.in_configuration(&Source::new(file).configuration(), &mut found);
        }
        found
    }

    /// Its values are hidden only here: most, such as `localhost`, occur elsewhere by chance.
    fn hide_environment(&self, file: &TemplateFile, found: &mut Found) {
        if !in_environment(&self.sensitive, file).is_empty() {
            let all = lines(&file.bytes, &(0..file.bytes.len()));
            found.remarks.extend(all.filter_map(|line| line.after_environment_name()));
        }
    }

    fn in_values(&self, source: &Source, found: &mut Found) {
        let is_secret = |name: &str| self.sensitive.contains(name);
        let Ok(body) = source.values() else {
            let hidden = lines(source.bytes, &(0..source.bytes.len()));
            found.spans.extend(hidden.filter_map(|line| line.hidden(&|name| self.declared.contains(name))));
            if !is_sample(source.path) && mentioned_in(&self.sensitive, source.bytes).is_some() {
                let all = lines(source.bytes, &(0..source.bytes.len()));
                let values: Vec<_> = all.filter_map(|line| line.value_of(&is_secret)).collect();
                found.learn_unparsed(source.bytes, &values);
            }
            return Comments::whole(source.bytes).find_assignments(&[], &is_secret, &|_| false, found);
        };
        let comments = Comments::of(source.bytes, &body);
        for attribute in body.attributes.iter().filter(|attribute| self.hides(&attribute.name)) {
            found.spans.push(attribute.value.span.clone());
            if is_secret(&attribute.name) {
                found.learn(&attribute.value);
                // JSON has no comments, and may be one long line.
                let end = if source.is_json() { 0 } else { line_end(source.bytes, attribute.value.span.end) };
                comments.hide_within(&(attribute.offset..end), found);
            }
        }
        comments.find_assignments(&[], &is_secret, &|name| self.hides(name), found);
    }

    fn in_configuration(&self, file: &Configuration, found: &mut Found) {
        const ARGUMENTS: [&str; 5] = ["default", "description", "nullable", "sensitive", "type"];
        let (bytes, is_secret) = (file.source.bytes, |name: &str| self.sensitive.contains(name));
        let comments = Comments::of(bytes, &file.body);
        let mut blocks = Vec::new();
        for block in
            file.body.blocks_of("variable").filter(|it| it.labels.first().is_none_or(|name| self.hides(name)))
        {
            for attribute in &block.body.attributes {
                match attribute.name.as_str() {
                    "default" => found.take(&attribute.value),
                    "type" => found.take_arguments(&attribute.value, "optional", 1),
                    _ => {}
                }
            }
            comments.hide_within(&(block.offset..block.end), found);
            blocks.push(block.offset..block.end);
        }
        for argument in file.body.blocks_of("module").flat_map(|call| &call.body.attributes) {
            if is_secret(&argument.name) && constant(&argument.value).is_some() {
                found.take(&argument.value);
            }
        }
        for (name, value) in locals(&file.body) {
            if self.secret_locals.contains(&name) && constant(value).is_some() {
                found.take(value);
            }
        }
        found.take_marked(&file.body);
        comments.find_assignments(&blocks, &is_secret, &|_| false, found);
        for span in &file.unread {
            let mentions = |wanted: &dyn Fn(&str) -> bool| words(&bytes[span.clone()]).any(wanted);
            // UTF-16 has no words to find.
            if bytes[span.clone()].contains(&0)
                || mentions(&|word| word == "variable") && mentions(&is_secret)
            {
                found.spans.extend(
                    lines(bytes, span).filter_map(|line| line.hidden(&|name| ARGUMENTS.contains(&name))),
                );
                if words(narrowed(&bytes[span.clone()]).as_bytes()).any(|word| word == "default") {
                    let defaults =
                        lines(bytes, span).filter_map(|line| line.value_of(&|name| name == "default"));
                    found.learn_unparsed(bytes, &defaults.collect::<Vec<_>>());
                }
                let mut unparsed = Found::default();
                Comments::whole(&bytes[span.clone()]).find_assignments(
                    &[],
                    &is_secret,
                    &|_| false,
                    &mut unparsed,
                );
                found.values.extend(unparsed.values);
            }
        }
    }
}
