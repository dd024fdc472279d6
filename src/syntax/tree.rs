//! The generated parser, and the small tools with which its pairs become a tree.

use super::ast::{Name, Pattern, Piece};
use crate::diagnostic::{Diagnostic, Span};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/puzzle.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub struct Builder<'a> {
    pub errors: &'a mut Vec<Diagnostic>,
    /// An upper bound on the depth of the node being built.
    pub depth: usize,
}

/// A pair's children, without keywords.
pub struct Children<'a>(std::iter::Peekable<std::vec::IntoIter<Pair<'a>>>);

impl<'a> Children<'a> {
    pub fn of(pair: Pair<'a>) -> Children<'a> {
        let children: Vec<Pair> = pair.into_inner().filter(|child| !is_keyword(child.as_rule())).collect();
        Children(children.into_iter().peekable())
    }

    /// The next child, which the grammar guarantees.
    pub fn required(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar requires this child")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub fn name(&mut self) -> Name {
        name(&self.required())
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Pair<'a>;
    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}

/// The rules named `k_…` stand together at the end of the grammar.
fn is_keyword(rule: Rule) -> bool {
    rule >= Rule::k_any
}

pub fn only_child(pair: Pair) -> Pair {
    Children::of(pair).required()
}

/// A pair's span, without the blanks that a trailing `*` or `?` takes in.
pub fn span(pair: &Pair) -> Span {
    let start = pair.as_span().start();
    Span::new(start, start + pair.as_str().trim_end().len())
}

pub fn name(pair: &Pair) -> Name {
    Name { text: pair.as_str().to_string(), span: span(pair) }
}

pub fn pattern(pair: Pair) -> Pattern {
    if pair.as_rule() == Rule::name {
        return Pattern::Name(name(&pair));
    }
    let whole = span(&pair);
    let children: Vec<Pair> = Children::of(pair).collect();
    let bracketed = children.len() == 1;
    let mut parts: Vec<Pattern> = children.into_iter().filter(|p| p.as_rule() != Rule::comma).map(pattern).collect();
    if bracketed { parts.remove(0) } else { Pattern::Tuple(parts, whole) }
}

/// The characters that a `text`, `glyph` or `escape` stands for.
pub fn unescaped<'a>(pair: &Pair<'a>) -> &'a str {
    match (pair.as_rule(), pair.as_str()) {
        (Rule::escape, "\\n") => "\n",
        (Rule::escape, "\\t") => "\t",
        (Rule::escape, escape) => &escape[1..],
        (_, text) => text,
    }
}

/// The parts of a string or pattern, with neighbouring text joined.
pub fn pieces<Hole>(pair: Pair, mut hole: impl FnMut(Pair) -> Hole) -> Vec<Piece<Hole>> {
    let mut pieces = Vec::new();
    for part in pair.into_inner() {
        let whole = Span::new(part.as_span().start(), part.as_span().end());
        match (part.as_rule(), pieces.last_mut()) {
            (Rule::hole | Rule::like_hole, _) => pieces.push(Piece::Hole(hole(part))),
            (_, Some(Piece::Text(text, so_far))) => {
                *text += unescaped(&part);
                *so_far = so_far.to(whole);
            }
            _ => pieces.push(Piece::Text(unescaped(&part).to_string(), whole)),
        }
    }
    pieces
}

/// The text of a literal in which nothing is interpolated.
pub fn plain_text(pair: Pair) -> String {
    if pair.as_rule() != Rule::raw_string {
        return pair.into_inner().map(|part| unescaped(&part)).collect();
    }
    let whole = pair.as_str();
    let text = whole[3..whole.len() - 3].replace("\r\n", "\n");
    let mut lines: Vec<&str> = text.split('\n').collect();
    if lines.len() == 1 {
        return text;
    }
    if lines[0].trim().is_empty() {
        lines.remove(0);
    }
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    let dedented = lines.iter().map(|line| if line.trim().is_empty() { "" } else { &line[common..] });
    dedented.collect::<Vec<_>>().join("\n")
}
