//! Splits a source into tokens, and matches its brackets and quotes.
//!
//! This runs before the grammar for three reasons: an unclosed bracket can be blamed where it opened,
//! nesting is bounded before anything recurses, and the line ends that do not end a statement can be
//! blanked, which keeps the grammar small.

use crate::diagnostic::{Code, Diagnostic, Span};

pub const DEEPEST_NESTING: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string with its holes, a raw string or a char.
    Quoted,
    Symbol,
    Open,
    Close,
    Comment,
    LineEnd,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

const SYMBOLS: [&str; 33] = [
    "..=", "**=", "<<=", ">>=", "===", "..", "**", "<<", ">>", "==", "!=", "<=", ">=", "??", "?.", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "&&", "||", "//", "/*", "++", "->", "=>", ":=", "::", "<>",
];

/// After these words, `{` opens a set or a map.
const BEFORE_VALUES: [&str; 10] = ["in", "if", "and", "or", "not", "return", "print", "require", "while", "of"];

pub struct Scan<'a> {
    pub tokens: Vec<Token<'a>>,
    pub errors: Vec<Diagnostic>,
}

pub fn scan(source: &str) -> Scan<'_> {
    let mut scan = Scan { tokens: vec![], errors: vec![] };
    let mut at = 0;
    while let Some(c) = source[at..].chars().next() {
        let rest = &source[at..];
        let run = |keep: fn(char) -> bool| rest.find(|c| !keep(c)).unwrap_or(rest.len());
        let (kind, length) = match c {
            '\n' => (Kind::LineEnd, 1),
            _ if c.is_whitespace() || c == '\u{feff}' => {
                at += c.len_utf8();
                continue;
            }
            '#' => (Kind::Comment, rest[..run(|c| c != '\n')].trim_end().len()),
            '(' | '[' | '{' => (Kind::Open, 1),
            ')' | ']' | '}' => (Kind::Close, 1),
            '"' | '\'' => match quoted(source, at, 0) {
                Ok(end) => (Kind::Quoted, end - at),
                Err(error) => {
                    scan.errors.push(error);
                    (Kind::Quoted, if rest.starts_with("\"\"\"") { rest.len() } else { run(|c| c != '\n') })
                }
            },
            '0'..='9' => (Kind::Number, run(is_letter)),
            _ if is_letter(c) => (Kind::Word, run(is_letter)),
            _ => (Kind::Symbol, SYMBOLS.iter().find(|&&s| rest.starts_with(s)).map_or(c.len_utf8(), |s| s.len())),
        };
        scan.tokens.push(Token { kind, text: &rest[..length], span: Span::new(at, at + length) });
        at += length;
    }
    scan
}

fn is_letter(c: char) -> bool {
    pest::unicode::XID_CONTINUE(c)
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::TooComplex, format!("brackets are nested more than {DEEPEST_NESTING} deep"))
        .at(span)
        .help("name the inner parts with `let`")
}

/// The end of the string or char that opens at `start`.
fn quoted(source: &str, start: usize, depth: usize) -> Result<usize, Diagnostic> {
    let opening = Span::new(start, start + 1);
    if let Some(raw) = source[start..].strip_prefix("\"\"\"") {
        return raw.find("\"\"\"").map(|length| start + length + 6).ok_or_else(|| {
            Diagnostic::new(Code::Unclosed, "this `\"\"\"` is never closed")
                .label(Span::new(start, start + 3), "the text starts here")
                .help("end the text with another `\"\"\"`")
        });
    }
    let bytes = source.as_bytes();
    let quote = bytes[start];
    let mut holes = Vec::new();
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n') {
        if depth + holes.len() > DEEPEST_NESTING {
            return Err(too_deep(opening));
        }
        match byte {
            b'\\' if bytes.get(at + 1) != Some(&b'\n') => at += 1,
            _ if byte == quote && holes.is_empty() => return Ok(at + 1),
            b'"' | b'\'' if !holes.is_empty() => match quoted(source, at, depth + holes.len()) {
                Ok(end) => at = end - 1,
                Err(error) if error.code == Code::TooComplex => return Err(error),
                Err(_) => break,
            },
            b'{' if quote == b'"' => holes.push(at),
            b'(' | b'[' if !holes.is_empty() => holes.push(at),
            b'}' | b')' | b']' => drop(holes.pop()),
            _ => {}
        }
        at += 1;
    }
    Err(match holes.last() {
        Some(&hole) => Diagnostic::new(Code::Unclosed, format!("this `{}` is never closed", bytes[hole] as char))
            .label(Span::new(hole, hole + 1), "opened here, inside a string")
            .help("`{…}` in a string holds an expression; write `\\{` for a brace"),
        None => Diagnostic::new(Code::Unclosed, "this quote is never closed")
            .label(opening, "opened here")
            .help(format!("add `{}` before the end of the line", quote as char)),
    })
}

pub fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

/// Whether the `{` after `previous` surely opens a set or a map, and not a block.
fn opens_literal(previous: Option<&Token>) -> bool {
    previous.is_some_and(|token| match token.kind {
        Kind::Open => token.text != "{",
        Kind::Symbol => !matches!(token.text, ".." | "!" | "?" | ";"),
        Kind::Word => BEFORE_VALUES.contains(&token.text),
        _ => false,
    })
}

/// The source with the same byte offsets, and blanks for comments, unusual white space and the line ends
/// inside brackets.
pub fn prepared(source: &str, tokens: &[Token]) -> Vec<u8> {
    let mut text = vec![b' '; source.len()];
    let mut joins_lines = Vec::new();
    for (i, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Comment => continue,
            Kind::LineEnd if joins_lines.last() == Some(&true) => continue,
            Kind::Open => joins_lines.push(token.text != "{" || opens_literal(tokens[..i].last())),
            Kind::Close => drop(joins_lines.pop()),
            _ => {}
        }
        text[token.span.range()].copy_from_slice(token.text.as_bytes());
    }
    text
}
