//! Finds brackets without partners, and uses the indentation to blame the right one.

use super::scan::{DEEPEST_NESTING, Kind, Token, closer, too_deep};
use crate::diagnostic::{Code, Diagnostic, Span};

pub fn unmatched(source: &str, tokens: &[Token]) -> Vec<Diagnostic> {
    let mut open: Vec<&Token> = Vec::new();
    let mut balanced = true;
    for token in tokens {
        match token.kind {
            Kind::Open if open.len() == DEEPEST_NESTING => return vec![too_deep(token.span)],
            Kind::Open => open.push(token),
            Kind::Close => balanced &= open.pop().is_some_and(|opener| closer(opener.text) == token.text),
            _ => {}
        }
    }
    if balanced && open.is_empty() {
        return vec![];
    }
    // A file that is not indented in the usual way yields many suspects; plain counting then does better.
    let (by_indent, by_count) = (blame(source, tokens, true), blame(source, tokens, false));
    if !by_indent.is_empty() && by_indent.len() <= by_count.len() { by_indent } else { by_count }
}

struct Opened<'a> {
    token: &'a Token<'a>,
    indent: usize,
}

fn blame(source: &str, tokens: &[Token], by_indent: bool) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut open: Vec<Opened> = Vec::new();
    // For each indent in force, the last token of the line that the deeper lines follow.
    let mut headers: Vec<(usize, &Token)> = Vec::new();
    let (mut indent, mut line_start, mut first) = (0, 0, true);
    let mut latest = None;
    for token in tokens.iter().filter(|token| token.kind != Kind::Comment) {
        if token.kind == Kind::LineEnd {
            (line_start, first) = (token.span.end as usize, true);
            continue;
        }
        let (leads, previous) = (std::mem::take(&mut first), latest.replace(token));
        let mut header = None;
        if leads {
            indent = source[line_start..token.span.start as usize].len();
            while let Some((level, last)) = headers.pop_if(|(level, _)| *level >= indent) {
                header = (level == indent).then_some(last);
            }
            let closes = token.kind == Kind::Close;
            while let Some(left) = open.pop_if(|o| by_indent && (o.indent > indent || (o.indent == indent && !closes)))
            {
                errors.push(left_open(source, &left, previous));
            }
            headers.push((indent, token));
        }
        if let Some(line) = headers.last_mut() {
            line.1 = token;
        }
        if token.kind == Kind::Open {
            open.push(Opened { token, indent });
        } else if token.kind == Kind::Close {
            let fits = |o: &Opened| closer(o.token.text) == token.text && (!by_indent || o.indent == indent || !leads);
            let within_reach = |o: &&Opened| !by_indent || o.indent >= indent;
            match open.iter().rev().take_while(within_reach).take(3).position(fits) {
                Some(skipped) => {
                    errors.extend(open.drain(open.len() - skipped..).map(|left| never_closed(left.token)));
                    open.pop();
                }
                None => {
                    match open.pop_if(|o| !leads && o.token.span.start as usize >= line_start && o.token.text != "{") {
                        Some(other) => errors.push(mismatched(other.token, token)),
                        None => errors.push(never_opened(token, header.filter(|_| by_indent))),
                    }
                }
            }
        }
    }
    errors.extend(open.iter().map(|left| left_open(source, left, latest.filter(|_| by_indent))));
    errors
}

fn never_closed(opener: &Token) -> Diagnostic {
    Diagnostic::new(Code::Unclosed, format!("this `{}` is never closed", opener.text))
        .label(opener.span, "opened here")
        .help(format!("add the missing `{}`", closer(opener.text)))
}

/// A bracket that is still open after `last`, where the indentation says that it ends.
fn left_open(source: &str, left: &Opened, last: Option<&Token>) -> Diagnostic {
    let error = never_closed(left.token);
    let Some(last) = last.filter(|last| source[left.token.span.to(last.span).range()].contains('\n')) else {
        return error;
    };
    let line_end = source[last.span.end as usize..].lines().next().map_or(0, str::len) + last.span.end as usize;
    let closing = format!("\n{}{}", " ".repeat(left.indent), closer(left.token.text));
    let end =
        Span { start: last.span.end - last.text.chars().next_back().map_or(0, char::len_utf8) as u32, ..last.span };
    error.label(end, "by the indentation, it should close after this").fix(Span::new(line_end, line_end), closing)
}

fn mismatched(opener: &Token, close: &Token) -> Diagnostic {
    Diagnostic::new(Code::Unclosed, format!("this `{}` is closed by `{}`", opener.text, close.text))
        .label(opener.span, "opened here")
        .label(close.span, format!("expected `{}`", closer(opener.text)))
        .help("a bracket is missing, or one of these is of the wrong kind")
}

fn never_opened(close: &Token, header: Option<&Token>) -> Diagnostic {
    let error = Diagnostic::new(Code::Unclosed, format!("this `{}` closes nothing", close.text));
    let error = match header.filter(|last| last.kind != Kind::Close || last.text != close.text) {
        Some(last) => error.label(last.span, "the opening bracket may be missing after this").at(close.span),
        None => error.at(close.span),
    };
    error.help("remove it, or add the bracket that it should close")
}
