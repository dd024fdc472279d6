//! The one style of `.puz` files.
//!
//! The author chooses where a long statement breaks and whether a block fits on one line. Everything else is
//! settled here: spaces, indents, blank lines and the place of braces. Comments and the insides of strings are kept.

mod printer;
mod roles;

use super::scan::{self, Kind, Token};
use super::tree::{self, Grammar, Rule};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use pest::Parser;
use roles::Roles;

/// The source in the standard style, with the line ending of its first line; or its syntax errors.
pub fn format(source: &str) -> Result<String, Vec<Diagnostic>> {
    limits::with_deep_stack(|| {
        super::parse(source)?;
        restyle(source).ok_or_else(|| {
            let error = Diagnostic::new(Code::Syntax, "formatting would change what this file means");
            vec![error.help("the file is left as it is; brackets around an unusual expression may help")]
        })
    })
    .unwrap_or_else(|error| Err(vec![error]))
}

/// `None` unless the result parses as the source does.
fn restyle(source: &str) -> Option<String> {
    let tokens = tokens(source);
    let (roles, before) = read(source, &tokens)?;
    let mut styled = printer::print(&tokens, &roles);
    if source.find('\n').is_some_and(|end| source[..end].ends_with('\r')) {
        styled = styled.replace('\n', "\r\n");
    }
    let (_, after) = read(&styled, &self::tokens(&styled))?;
    (before == after).then_some(styled)
}

/// The scanner's tokens, but with `x!==y` split where the grammar splits it.
fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = scan::scan(source).tokens;
    for i in 1..tokens.len() {
        let start = tokens[i - 1].span.start as usize;
        if tokens[i - 1].text == "!=" && tokens[i].text == "=" && source[start..].starts_with("!==") {
            tokens[i - 1] = Token { kind: Kind::Symbol, text: "!", span: Span::new(start, start + 1) };
            tokens[i] = Token { kind: Kind::Symbol, text: "==", span: Span::new(start + 1, start + 3) };
        }
    }
    tokens
}

/// The parse tree without its places: each node's rule, its number of children, and a leaf's text.
type Meaning = Vec<(Rule, usize, String)>;

fn read(source: &str, tokens: &[Token]) -> Option<(Roles, Meaning)> {
    let prepared = String::from_utf8(scan::prepared(source, tokens)).ok()?;
    let pairs = Grammar::parse(Rule::file, &prepared).ok()?.flatten();
    let meaning = pairs.clone().map(|pair| {
        let (rule, children) = (pair.as_rule(), pair.clone().into_inner().len());
        let text = match rule {
            Rule::raw_string => tree::plain_text(pair),
            Rule::text | Rule::glyph => pair.as_str().to_string(),
            _ if children == 0 => pair.as_str().replace([' ', '\n', ';'], ""),
            _ => String::new(),
        };
        (rule, children, text)
    });
    Some((Roles::of(pairs), meaning.collect()))
}
