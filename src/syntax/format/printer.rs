//! Writes the tokens out again, choosing what stands between each and the next.

use super::roles::Roles;
use crate::syntax::scan::{self, Kind, Token};
use std::collections::HashMap;

const INDENT: &str = "  ";

pub fn print(tokens: &[Token], roles: &Roles) -> String {
    let mut printer =
        Printer { roles, text: String::new(), open: vec![], indent: 0, indents: HashMap::new(), last: None };
    let brackets = brackets(tokens, roles);
    let mut line_ends = 0;
    // Comments wait for the code after them, whose indent they share.
    let mut comments = Vec::new();
    for (i, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::LineEnd => line_ends += 1,
            Kind::Comment => comments.push((std::mem::take(&mut line_ends), token.text)),
            _ if token.text == ";" && !printer.needs_semicolon(tokens.get(i + 1)) => {}
            _ => {
                printer.lead_up_to(token, std::mem::take(&mut line_ends), &comments, brackets.get(&i));
                printer.write(token, brackets.get(&i));
                comments.clear();
            }
        }
    }
    printer.comments(&comments, 0);
    if !printer.text.is_empty() {
        printer.text.push('\n');
    }
    printer.text
}

/// A pair of brackets.
#[derive(Clone, Copy)]
struct Bracket {
    /// For a block, the first token of the construct that owns it.
    owner: Option<u32>,
    is_multiline: bool,
}

/// The pair that each opening and closing token belongs to, by the token's index.
fn brackets(tokens: &[Token], roles: &Roles) -> HashMap<usize, Bracket> {
    let mut brackets = HashMap::new();
    let mut open = Vec::new();
    let mut last_break = 0;
    for (i, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open => open.push(i),
            Kind::Close => {
                let opener = open.pop().unwrap_or(i);
                let owner = roles.block_owners.get(&token.span.start).copied();
                let bracket = Bracket { owner, is_multiline: last_break > opener };
                brackets.extend([(opener, bracket), (i, bracket)]);
            }
            _ if token.text.contains('\n') => last_break = i,
            _ => {}
        }
    }
    brackets
}

struct Printer<'a> {
    roles: &'a Roles,
    text: String,
    /// The brackets that are open, each with the indent of its closer.
    open: Vec<(Bracket, usize)>,
    /// The indent of the current line.
    indent: usize,
    /// The indent of the line of each word so far.
    indents: HashMap<u32, usize>,
    last: Option<Token<'a>>,
}

impl<'a> Printer<'a> {
    /// Whether statements here have a line each.
    fn is_multiline(&self) -> bool {
        self.open.last().is_none_or(|(bracket, _)| bracket.is_multiline)
    }

    fn in_block(&self) -> bool {
        self.open.last().is_none_or(|(bracket, _)| bracket.owner.is_some())
    }

    fn after_opener(&self) -> bool {
        self.last.is_some_and(|last| last.kind == Kind::Open)
    }

    fn needs_semicolon(&self, next: Option<&Token>) -> bool {
        let Some(next) = next.filter(|_| !self.after_opener()) else { return false };
        let at = next.span.start;
        self.roles.fields.contains(&at) || (self.roles.statements.contains(&at) && !self.is_multiline())
    }

    /// Writes the comments and the white space that come before `token`.
    fn lead_up_to(&mut self, token: &Token, line_ends: usize, comments: &[(usize, &str)], bracket: Option<&Bracket>) {
        let at = token.span.start;
        let inner = self.open.last().map_or(0, |(_, indent)| indent + 1);
        let is_closer = token.kind == Kind::Close;
        let is_brace = bracket.is_some_and(|bracket| bracket.owner.is_some());
        let is_statement = self.roles.statements.contains(&at);
        let hangs_on = token.text == "else" || (is_brace && !is_closer);
        let is_continued =
            self.in_block() && !(is_statement || is_closer || hangs_on || self.roles.fields.contains(&at));
        let indent = inner + usize::from(is_continued);
        self.comments(comments, indent);

        let is_block_edge = self.in_block() && (is_closer || self.after_opener());
        let is_empty_pair = is_closer && self.after_opener();
        let must_break = self.is_multiline() && (is_statement || is_block_edge);
        if !comments.is_empty() || (!hangs_on && !is_empty_pair && (must_break || line_ends > 0)) {
            let is_first = self.after_opener() && comments.is_empty();
            self.new_line(line_ends > 1 && !is_first && !is_closer && !hangs_on, indent - usize::from(is_closer));
        } else if self.last.is_some_and(|last| self.is_spaced(&last, token)) {
            self.text.push(' ');
        }
    }

    /// Each comment comes with the number of line ends before it.
    fn comments(&mut self, comments: &[(usize, &str)], indent: usize) {
        for (i, &(line_ends, comment)) in comments.iter().enumerate() {
            if line_ends > 0 {
                self.new_line(line_ends > 1 && !(i == 0 && self.after_opener()), indent);
            } else if !self.text.is_empty() {
                self.text.push(' ');
            }
            self.text += comment;
        }
    }

    fn new_line(&mut self, after_blank: bool, indent: usize) {
        if !self.text.is_empty() {
            self.text += if after_blank { "\n\n" } else { "\n" };
        }
        self.text += &INDENT.repeat(indent);
        self.indent = indent;
    }

    fn is_spaced(&self, left: &Token, right: &Token) -> bool {
        match (left.kind, right.kind) {
            (Kind::Open, Kind::Close) => return false,
            (Kind::Open, _) | (_, Kind::Close) => return self.in_block(),
            _ => {}
        }
        let is_tight = self.roles.no_space_after.contains(&left.span.start)
            || self.roles.no_space_before.contains(&right.span.start)
            || matches!(left.text, "." | "?.")
            || matches!(right.text, "." | "?." | "," | ";" | ":");
        !is_tight || would_fuse(left, right)
    }

    fn write(&mut self, token: &Token<'a>, bracket: Option<&Bracket>) {
        match (token.kind, bracket) {
            (Kind::Open, Some(&bracket)) => {
                let owners_indent = bracket.owner.and_then(|owner| self.indents.get(&owner).copied());
                self.open.push((bracket, owners_indent.unwrap_or(self.indent)));
            }
            (Kind::Close, _) => _ = self.open.pop(),
            (Kind::Word, _) => _ = self.indents.insert(token.span.start, self.indent),
            _ => {}
        }
        if token.text.contains('\n') {
            self.text += &raw_string(token.text, self.indent);
        } else {
            self.text += token.text;
        }
        self.last = Some(*token);
    }
}

/// Whether two symbols would read as another without a space, as `?` and `?` do.
fn would_fuse(left: &Token, right: &Token) -> bool {
    left.kind == Kind::Symbol
        && right.kind == Kind::Symbol
        && scan::scan(&[left.text, right.text].concat()).tokens[0].text != left.text
}

/// Moves the lines of a `"""` string to one step inside `indent`. The string drops their common indent, so its
/// value stays. One that starts on the line of its quotes cannot be moved.
fn raw_string(literal: &str, indent: usize) -> String {
    let literal = literal.replace("\r\n", "\n");
    let is_blank = |line: &str| line.trim().is_empty();
    let lines: Vec<&str> = literal[3..literal.len() - 3].split('\n').collect();
    let Some((_, lines)) = lines.split_first().filter(|(first, _)| is_blank(first)) else { return literal };
    let margin = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !is_blank(line)).map(margin).min().unwrap_or(0);
    let mut text = String::from("\"\"\"");
    for (i, line) in lines.iter().enumerate() {
        text.push('\n');
        if !is_blank(line) {
            text += &INDENT.repeat(indent + 1);
            text += &line[common..];
        } else if i + 1 == lines.len() {
            text += &INDENT.repeat(indent);
        }
    }
    text + "\"\"\""
}
