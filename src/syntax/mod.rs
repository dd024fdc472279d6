//! Text into a tree, by `grammar/puzzle.pest`. Knows nothing of types.

pub mod ast;
mod brackets;
mod domain;
mod expression;
mod format;
mod habits;
mod item;
pub mod scan;
mod tree;
mod unexpected;

use crate::diagnostic::{Code, Diagnostic, Span};
use pest::Parser;
use scan::{Kind, Token};
use tree::{Grammar, Rule};

pub use format::format;
pub use habits::KEYWORDS;

pub const LARGEST_SOURCE: usize = 4 << 20;
const MOST_ERRORS: usize = 20;

/// A puzzle file's text. A byte-order mark is dropped, and selects UTF-16 if it says so.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        None => Ok(text.into_owned()),
        Some(at) => {
            let (line, _) = Span::new(at, at).position(&text);
            Err(Diagnostic::new(Code::Encoding, format!("line {line} is not UTF-8 text"))
                .help("save the file as UTF-8"))
        }
    }
}

/// The tree, or each independent syntax error in order. Needs `limits::with_deep_stack`.
pub fn parse(source: &str) -> Result<ast::File, Vec<Diagnostic>> {
    if source.len() > LARGEST_SOURCE {
        let message = format!("a puzzle file may hold at most {} MiB", LARGEST_SOURCE >> 20);
        return Err(vec![Diagnostic::new(Code::TooComplex, message).help("read the data with `input`")]);
    }
    let scan::Scan { tokens, mut errors } = scan::scan(source);
    if errors.is_empty() {
        errors = habits::foreign_characters(source, &tokens);
    }
    if errors.is_empty() {
        errors = brackets::unmatched(source, &tokens);
    }
    if errors.is_empty() {
        match parse_tokens(source, &tokens) {
            Ok(file) => return Ok(file),
            Err(found) => errors = found,
        }
    }
    errors.sort_by_key(Diagnostic::span);
    errors.truncate(MOST_ERRORS);
    Err(errors)
}

/// After each error, blanks the statement that holds it and parses again.
fn parse_tokens(source: &str, tokens: &[Token]) -> Result<ast::File, Vec<Diagnostic>> {
    let mut text = scan::prepared(source, tokens);
    let mut errors = Vec::new();
    while errors.len() < MOST_ERRORS {
        let prepared = String::from_utf8_lossy(&text);
        let failure = match Grammar::parse(Rule::file, &prepared) {
            Ok(pairs) => {
                let file = tree::Builder { errors: &mut errors, depth: 0 }.file(pairs);
                return if errors.is_empty() { Ok(file) } else { Err(errors) };
            }
            Err(failure) => failure,
        };
        let live: Vec<Token> = tokens.iter().filter(|token| text[token.span.start as usize] != b' ').copied().collect();
        let (error, culprit) = unexpected::explain(&prepared, &live, &failure);
        errors.push(error);
        let Some(statement) = statement_around(&live, culprit) else { break };
        text[statement.range()].fill(b' ');
    }
    Err(errors)
}

/// The innermost whole statement, with its blocks, that holds the token at index `culprit`.
fn statement_around(tokens: &[Token], culprit: usize) -> Option<Span> {
    let mut starts = vec![0];
    for (i, token) in tokens.iter().enumerate().take(culprit) {
        match token.kind {
            Kind::Open => starts.push(0),
            Kind::Close => drop(starts.pop()),
            Kind::LineEnd if !continues(tokens, i) => *starts.last_mut()? = i + 1,
            _ => {}
        }
    }
    // Brackets with no line end in them are part of the statement outside.
    let first = starts.into_iter().max()?.min(tokens.len().checked_sub(1)?);
    let mut depth = 0;
    let mut span = tokens[first].span;
    for (i, token) in tokens.iter().enumerate().skip(first) {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close if depth == 0 => return (i > first).then_some(span),
            Kind::Close => depth -= 1,
            Kind::LineEnd if depth == 0 && i >= culprit && !continues(tokens, i) => break,
            _ => {}
        }
        span = span.to(token.span);
    }
    Some(span)
}

/// Whether the statement goes on past the line end at index `i`.
fn continues(tokens: &[Token], i: usize) -> bool {
    let is_code = |token: &&Token| token.kind != Kind::LineEnd;
    let before = tokens[..i].last().is_some_and(|token| match token.kind {
        Kind::Symbol => !matches!(token.text, ".." | "!" | "?" | ";" | ":" | "++"),
        _ => matches!(token.text, "and" | "or"),
    });
    before || tokens[i..].iter().take(8).find(is_code).is_some_and(|next| matches!(next.text, "else" | "elif"))
}
