//! No expression panics or hangs, and each equals itself. It is far quicker than `evaluator`, which reads templates.
#![no_main]

use cdktf_coder_core::hcl::syntax::{Body, Expression, parse_body};
use cdktf_coder_core::hcl::{Budget, Cause, File, Id, Scope, Type, Value, evaluate};

const WORK: usize = 1 << 18;

/// Every name is unknown, and its length picks its type. The only file is the input.
struct Unknowns<'a>(Budget, [File<'a>; 1]);

impl Scope for Unknowns<'_> {
    fn resolve(&self, root: &str, attributes: &[&str]) -> (Value, usize) {
        let name = attributes.first().unwrap_or(&root);
        let types = [Type::Unknown, Type::String, Type::Number, Type::Bool, Type::list(Type::String)];
        let value = Value::unknown(types[name.len() % types.len()].clone(), Cause::Variable((*name).into()));
        (value, attributes.len().min(1))
    }

    fn files(&self) -> &[File<'_>] {
        &self.1
    }

    fn moment(&self) -> Id {
        Id::of("now")
    }

    fn budget(&self) -> &Budget {
        &self.0
    }
}

fn value(expression: &Expression, input: &[u8]) -> Value {
    let file = File { path: "main.tf", bytes: input, sha256: "", unknown: None };
    evaluate(expression, &Unknowns(Budget::new(WORK), [file]), &Vec::new()).value
}

fn check(body: &Body, input: &[u8]) {
    for attribute in &body.attributes {
        assert_eq!(value(&attribute.value, input), value(&attribute.value, input));
    }
    body.blocks.iter().for_each(|block| check(&block.body, input));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(body) = parse_body(input, 0, false) {
        check(&body, input);
    }
});
