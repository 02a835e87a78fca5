//! Expressions of the native syntax.

use super::cursor::{Cursor, invalid};
use super::{Expression, For, Kind, Loop, Operator, Parsed, Step};

impl Cursor<'_> {
    pub fn expression(&mut self) -> Parsed<Expression> {
        let mut last = self.operations(0)?;
        let start = last.span.start;
        let mut cases = Vec::new();
        while self.eat("?") {
            let result = self.nested(self.line_breaks_count, Self::expression)?;
            self.expect(":", "Expected : and the result for when the condition is false.")?;
            cases.push((last, result));
            last = self.operations(0)?;
        }
        Ok(if cases.is_empty() { last } else { self.finish(start, Kind::Conditional(cases, Box::new(last))) })
    }

    fn operations(&mut self, loosest: usize) -> Parsed<Expression> {
        let first = self.traversal()?;
        let mut rest = Vec::new();
        while let Some((level, operator)) = self.operator().filter(|&(level, _)| level >= loosest) {
            let length = self.symbol().len();
            self.advance(length);
            rest.push((operator, self.operations(level + 1)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            self.finish(first.span.start, Kind::Operations(Box::new(first), rest))
        })
    }

    /// With its level: the higher, the tighter it binds.
    fn operator(&mut self) -> Option<(usize, Operator)> {
        Some(match self.symbol() {
            b"||" => (0, Operator::Or),
            b"&&" => (1, Operator::And),
            b"==" => (2, Operator::Equal),
            b"!=" => (2, Operator::NotEqual),
            b"<" => (3, Operator::Less),
            b"<=" => (3, Operator::LessOrEqual),
            b">" => (3, Operator::Greater),
            b">=" => (3, Operator::GreaterOrEqual),
            b"+" => (4, Operator::Add),
            b"-" => (4, Operator::Subtract),
            b"*" => (5, Operator::Multiply),
            b"/" => (5, Operator::Divide),
            b"%" => (5, Operator::Remainder),
            _ => return None,
        })
    }

    fn traversal(&mut self) -> Parsed<Expression> {
        self.skip_space();
        let start = self.offset;
        let kind = self.term()?;
        let subject = self.finish(start, kind);
        let mut steps = Vec::new();
        let mut dot_splat_at = None;
        loop {
            if self.eat(".") {
                let step = self.step_after_dot()?;
                if matches!(step, Step::Splat { .. }) && dot_splat_at.replace(steps.len()).is_some() {
                    return invalid(self.offset - 1, "A .* cannot follow another. Use [*].");
                }
                steps.push(step);
            } else if self.eat("[") {
                if let Some(at) = dot_splat_at.take() {
                    steps[at] = Step::Splat { reach: steps.len() - at - 1 };
                }
                steps.push(self.step_in_brackets()?);
            } else if steps.is_empty() {
                return Ok(subject);
            } else {
                return Ok(self.finish(start, Kind::Traversal(Box::new(subject), steps)));
            }
        }
    }

    fn step_after_dot(&mut self) -> Parsed<Step> {
        if self.eat("*") {
            return Ok(Step::Splat { reach: usize::MAX });
        }
        let start = self.offset;
        if !self.rest().first().is_some_and(u8::is_ascii_digit) {
            return Ok(Step::Attribute(
                self.identifier("Expected an attribute's name after the dot.")?.to_owned(),
            ));
        }
        let index = self.number()?;
        if index.contains('.') {
            return invalid(start, "Two indexes in a row need brackets, as in [0][1].");
        }
        Ok(Step::Index(self.finish(start, Kind::Number(index))))
    }

    fn step_in_brackets(&mut self) -> Parsed<Step> {
        const EXPECTED: &str = "Expected ] after the index.";
        let opened_at = self.offset - 1;
        if self.eat("*") {
            return self.expect("]", EXPECTED).map(|()| Step::Splat { reach: usize::MAX });
        }
        self.enclosed(opened_at, "]", EXPECTED).map(Step::Index)
    }

    fn enclosed(&mut self, opened_at: usize, closer: &str, expected: &'static str) -> Parsed<Expression> {
        self.nested(false, |cursor| {
            let inner = cursor.expression()?;
            if cursor.eat(closer) { Ok(inner) } else { cursor.unclosed(opened_at, expected) }
        })
    }

    fn term(&mut self) -> Parsed<Kind> {
        let start = self.offset;
        match self.symbol() {
            b"\"" => self.quoted(),
            b"<" if self.rest().starts_with(b"<<") => self.heredoc(),
            [b'0'..=b'9'] => self.number().map(Kind::Number),
            b"(" => {
                self.advance(1);
                Ok(Kind::Parentheses(Box::new(self.enclosed(
                    start,
                    ")",
                    "Expected ) after the expression.",
                )?)))
            }
            b"[" => self.nested(false, Self::tuple),
            b"{" => self.nested(false, Self::object),
            sign @ (b"-" | b"!") => {
                self.advance(1);
                let operand = Box::new(self.nested(self.line_breaks_count, Self::traversal)?);
                Ok(if sign == b"-" { Kind::Negate(operand) } else { Kind::Not(operand) })
            }
            _ => self.name_or_call(),
        }
    }

    /// Takes digits, dots and exponents greedily, as Terraform does, and then checks their order.
    fn number(&mut self) -> Parsed<String> {
        let rest = self.rest();
        let (mut scanned, mut length) = (0, 0);
        loop {
            scanned += match rest[scanned..] {
                [b'0'..=b'9' | b'.', ..] => 1,
                [b'e' | b'E', b'0'..=b'9', ..] => 2,
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
                _ => break,
            };
            if rest[scanned - 1] != b'.' {
                length = scanned;
            }
        }
        let marks: Vec<u8> = rest[..length].iter().copied().filter(|b| b".eE".contains(b)).take(3).collect();
        if !matches!(marks[..], [] | [_] | [b'.', b'e' | b'E']) {
            return invalid(
                self.offset,
                "This is not a number. A version or an address takes double quotes.",
            );
        }
        self.advance(length);
        Ok(String::from_utf8_lossy(&rest[..length]).into_owned())
    }

    fn name_or_call(&mut self) -> Parsed<Kind> {
        let mut name = self.identifier("Expected a value.")?.to_owned();
        if !matches!(self.symbol(), b"(" | b"::") {
            return Ok(match name.as_str() {
                "null" => Kind::Null,
                "true" => Kind::Bool(true),
                "false" => Kind::Bool(false),
                _ => Kind::Name(name),
            });
        }
        while self.eat("::") {
            name.push_str("::");
            name.push_str(self.identifier("Expected a function's name after ::.")?);
        }
        self.expect("(", "Expected ( after the function's name.")?;
        let opened_at = self.offset - 1;
        let arguments =
            self.nested(false, |cursor| cursor.items(opened_at, ")", "Expected a comma or )."))?;
        Ok(Kind::Call(name.into(), arguments))
    }

    fn items(&mut self, opened_at: usize, closer: &str, expected: &'static str) -> Parsed<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            if self.at_end() {
                return self.unclosed(opened_at, expected);
            }
            let item = self.expression()?;
            let expanded = closer == ")" && self.eat("...");
            items.push(match expanded {
                true => {
                    Expression { span: item.span.clone(), kind: Kind::Call(super::EXPAND.into(), vec![item]) }
                }
                false => item,
            });
            if self.symbol() != closer.as_bytes() && (expanded || !self.eat(",")) {
                return self.unclosed(opened_at, expected);
            }
        }
        Ok(items)
    }

    fn tuple(&mut self) -> Parsed<Kind> {
        let opened_at = self.offset;
        self.advance(1);
        if self.eat_keyword("for") {
            return self.for_expression(opened_at, "]");
        }
        self.items(opened_at, "]", "Expected a comma or ].").map(Kind::Tuple)
    }

    fn object(&mut self) -> Parsed<Kind> {
        const EXPECTED: &str = "Expected a comma, a line break or }.";
        let opened_at = self.offset;
        self.advance(1);
        if self.eat_keyword("for") {
            return self.for_expression(opened_at, "}");
        }
        self.line_breaks_count = true;
        let mut pairs = Vec::new();
        loop {
            while self.eat_line_break() {}
            if self.eat("}") {
                return Ok(Kind::Object(pairs));
            } else if self.at_end() {
                return self.unclosed(opened_at, EXPECTED);
            }
            let word = self.word();
            let mut key = self.expression()?;
            if matches!(key.kind, Kind::Name(_) | Kind::Null | Kind::Bool(_)) {
                key.kind = Kind::Text(word.to_owned());
            }
            if !self.eat("=") && !self.eat(":") {
                return self.unclosed(opened_at, "Expected = after the key.");
            }
            pairs.push((key, self.expression()?));
            if self.symbol() != b"}" && !self.eat(",") && !self.eat_line_break() {
                return self.unclosed(opened_at, EXPECTED);
            }
        }
    }

    /// What follows the keyword `for`, up to the end of the collection.
    pub fn loop_head(&mut self) -> Parsed<Loop> {
        const EXPECTED: &str = "Expected for NAME in COLLECTION, or for KEY, NAME in COLLECTION.";
        let first = self.identifier(EXPECTED)?.to_owned();
        let (key, value) =
            if self.eat(",") { (Some(first), self.identifier(EXPECTED)?.to_owned()) } else { (None, first) };
        if !self.eat_keyword("in") {
            return self.unexpected(EXPECTED);
        }
        Ok(Loop { key, value, collection: self.expression()? })
    }

    fn for_expression(&mut self, opened_at: usize, closer: &str) -> Parsed<Kind> {
        let head = self.loop_head()?;
        self.expect(":", "Expected : after the collection.")?;
        let mut key = None;
        if closer == "}" {
            key = Some(self.expression()?);
            self.expect("=>", "Expected => between the key and the value.")?;
        }
        let value = self.expression()?;
        let grouped = key.is_some() && self.eat("...");
        let condition = if self.eat_keyword("if") { Some(self.expression()?) } else { None };
        if !self.eat(closer) {
            return self.unclosed(opened_at, "Expected the bracket that ends the for expression.");
        }
        Ok(Kind::For(Box::new(For { head, key, value, grouped, condition })))
    }
}
