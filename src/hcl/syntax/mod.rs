//! Terraform's two syntaxes, native and JSON, read into one tree with byte spans.
//!
//! A syntax error blocks an upload and a tfvars value is sent as read, so this has to draw the
//! line exactly where Terraform does. `hcl-edit` does not: it refuses repeated object keys and
//! some line breaks, lets a quoted string run over lines, ends heredocs early, and takes quadratic
//! time over a large object.
//!
//! Nothing here backtracks, so cost is linear. Chains of operators, conditions and traversals are
//! flat lists, so [`MAX_NESTING`] bounds the depth of every tree.

mod body;
mod cursor;
mod expression;
pub mod json;
mod template;

use std::ops::Range;

pub use body::{parse_body, parse_cli_configuration, parse_expression, parse_expression_at};
pub use cursor::LONE_RETURN;
pub use template::parse_bare;

/// How deep blocks, brackets, templates and unary operators may nest, all counted together.
pub const MAX_NESTING: usize = 128;

pub const EXPAND: &str = "...";

pub type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Terraform refuses this too.
    Invalid,
    /// Terraform may accept this.
    Doubtful,
    TooDeep,
}

/// The message is static, so that it cannot quote the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub fault: Fault,
    pub offset: usize,
    pub message: &'static str,
}

pub type Parsed<T> = Result<T, SyntaxError>;

#[derive(Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Debug)]
pub struct Attribute {
    pub name: String,
    pub offset: usize,
    pub value: Expression,
}

#[derive(Debug)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    pub offset: usize,
    /// Just past its closing brace. In JSON, which has no comments to place, the same as `offset`.
    pub end: usize,
    pub body: Body,
}

#[derive(Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Null,
    Bool(bool),
    /// As written.
    Number(String),
    Text(String),
    Template(Vec<Part>),
    Name(String),
    Tuple(Vec<Expression>),
    /// Keys and values. A bare key is [`Kind::Text`].
    Object(Vec<(Expression, Expression)>),
    /// A last argument that is expanded is itself a call of [`EXPAND`].
    Call(Box<str>, Vec<Expression>),
    /// Also a template of one interpolation, which yields its value unconverted.
    Parentheses(Box<Expression>),
    Negate(Box<Expression>),
    Not(Box<Expression>),
    /// Applied from left to right.
    Operations(Box<Expression>, Vec<(Operator, Expression)>),
    /// Conditions with their results, then the result when none holds.
    Conditional(Vec<(Expression, Expression)>, Box<Expression>),
    Traversal(Box<Expression>, Vec<Step>),
    For(Box<For>),
}

#[derive(Debug)]
pub enum Step {
    Attribute(String),
    Index(Expression),
    /// `[*]` or `.*`.
    Splat {
        /// At most so many of the steps that follow apply to each element. A bracket ends the reach of `.*`.
        reach: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        ["||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][self as usize]
    }
}

#[derive(Debug)]
pub enum Part {
    Text(String),
    Interpolation(Expression),
    If(Expression, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

/// `for key, value in collection`.
#[derive(Debug)]
pub struct Loop {
    pub key: Option<String>,
    pub value: String,
    pub collection: Expression,
}

#[derive(Debug)]
pub struct For {
    pub head: Loop,
    /// Present when the result is an object.
    pub key: Option<Expression>,
    pub value: Expression,
    pub grouped: bool,
    pub condition: Option<Expression>,
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Expression> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| &attribute.value)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}

impl Expression {
    /// Calls `visit` with each expression directly inside this one.
    pub fn each_child(&self, visit: &mut dyn FnMut(&Expression)) {
        match &self.kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) | Kind::Name(_) => {}
            Kind::Template(parts) => each_in_parts(parts, visit),
            Kind::Tuple(items) | Kind::Call(_, items) => items.iter().for_each(visit),
            Kind::Parentheses(inner) | Kind::Negate(inner) | Kind::Not(inner) => visit(inner),
            Kind::Object(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).for_each(visit),
            Kind::Operations(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, operand)| visit(operand));
            }
            Kind::Conditional(cases, otherwise) => {
                cases.iter().flat_map(|(condition, result)| [condition, result]).for_each(&mut *visit);
                visit(otherwise);
            }
            Kind::Traversal(subject, steps) => {
                visit(subject);
                for step in steps {
                    if let Step::Index(index) = step {
                        visit(index);
                    }
                }
            }
            Kind::For(each) => {
                visit(&each.head.collection);
                each.key.iter().chain([&each.value]).chain(&each.condition).for_each(visit);
            }
        }
    }
}

fn each_in_parts(parts: &[Part], visit: &mut dyn FnMut(&Expression)) {
    for part in parts {
        match part {
            Part::Text(_) => {}
            Part::Interpolation(expression) => visit(expression),
            Part::If(condition, then, otherwise) => {
                visit(condition);
                each_in_parts(then, visit);
                each_in_parts(otherwise, visit);
            }
            Part::For(head, body) => {
                visit(&head.collection);
                each_in_parts(body, visit);
            }
        }
    }
}
