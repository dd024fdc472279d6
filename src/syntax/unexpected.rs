//! Puts a parser failure into the user's words.
//!
//! pest names the rules that it tried, never the punctuation, and reports the start of the last rule
//! rather than the furthest token. So this module asks the grammar itself: it cuts the text after a
//! token, closes the brackets, and sees which endings would parse.

use super::habits::{self, KEYWORDS};
use super::scan::{Kind, Token, closer};
use super::tree::{Grammar, Rule};
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};
use std::ops::Range;

/// What may come next, most likely first: a description, and continuations that test for it.
const EXPECTATIONS: [(&str, &[&str]); 13] = [
    ("a value", &["0", "0 {}", "0 = 0", "0 {0}"]),
    ("a name", &["x", "x = 0", "x {}", "x() = 0", "x: x = 0", "x in 0", "x in 0 {}", "x: x"]),
    ("`of`", &["of x", "of x = 0"]),
    ("`in`", &["in 0", "in 0 {}"]),
    ("`=`", &["= 0", "= 0 {}"]),
    ("`:`", &[": x", ": x = 0"]),
    ("`{`", &["{}", "{ output \"\" }"]),
    ("`(`", &["() = 0"]),
    ("a string", &["\"\"", "\"\" {}", "\"\" output \"\"", "\"\" { output \"\" }"]),
    ("`>=` or `<=`", &[">= 0"]),
    ("`remaining`, `dead`, `same` or `better`", &["dead 0"]),
    ("`low` or `high`", &["low x"]),
    ("`output`", &["output \"\""]),
];
/// What may follow the closing brackets to finish the statement.
const ENDINGS: [&str; 5] = ["", " {}", " = 0", " of x", " of x = 0"];
/// Beyond this many bytes, a statement is not probed.
const LONGEST_PROBE: usize = 4000;

/// The diagnostic, and the index of the token that it blames.
pub fn explain(text: &str, tokens: &[Token], failure: &Error<Rule>) -> (Diagnostic, usize) {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = failure.location;
    let mut at = tokens.partition_point(|token| token.span.end as usize <= offset);
    if let ErrorVariant::CustomError { .. } = failure.variant {
        let error = Diagnostic::new(Code::TooComplex, "this is nested too deeply").at(Span::new(offset, offset));
        return (error.help("name the inner parts with `let`"), at);
    }
    if let Some(string) = tokens.get(at).filter(|t| t.kind == Kind::Quoted && (t.span.start as usize) < offset)
        && let Some(error) = inside_string(string, offset)
    {
        return (error, at);
    }
    let probe = Probe::new(text, tokens, at);
    for _ in 0..3 {
        if tokens.get(at).is_some_and(|token| token.kind != Kind::LineEnd) && probe.can_continue(at + 1) {
            at += 1;
        }
    }
    // A line that ends in an operator takes in the next statement; the slip is on the first line.
    let code_before = tokens[..at.min(tokens.len())].iter().rposition(|token| token.kind != Kind::LineEnd);
    let is_else = tokens.get(at).is_some_and(|token| token.text == "else");
    if let Some(last) = code_before.filter(|&last| last + 1 < at && !is_else && super::continues(tokens, last + 1)) {
        at = last + 1;
    }
    let start = tokens[..at].iter().rposition(|token| token.kind == Kind::LineEnd).map_or(0, |i| i + 1);
    let end = at + tokens[at..].iter().take_while(|token| token.kind != Kind::LineEnd).count();
    let line = &tokens[start..end];
    let error = habits::translate(line, at - start)
        .or_else(|| misspelt_keyword(&probe, start..end, at))
        .or_else(|| missing_token(&probe, start..end, at))
        .unwrap_or_else(|| expected(&probe, tokens, at, at == start));
    (error, at)
}

fn inside_string(string: &Token, offset: usize) -> Option<Diagnostic> {
    let rest = &string.text[offset - string.span.start as usize..];
    let span = Span::new(offset, offset + rest.chars().next()?.len_utf8());
    if rest.starts_with('\\') {
        let error = Diagnostic::new(Code::Syntax, "this is not an escape").at(span);
        return Some(error.help(r#"the escapes are \n \t \\ \' \" \{ and \}"#));
    }
    string.text.starts_with('"').then(|| {
        Diagnostic::new(Code::Syntax, "this hole in a string is not well formed")
            .at(span)
            .help("a hole is `{expression}`, with no format, or `{name: domain}` after `like`; write `\\{` for a brace")
    })
}

/// A word at or just before the failure that is nearly a keyword, where that keyword would fit.
fn misspelt_keyword(probe: &Probe, line: Range<usize>, at: usize) -> Option<Diagnostic> {
    const INNER: &str =
        "any as better counted dead eof grid high like lines list low many of pays perm remaining same sep set until";
    let words = || KEYWORDS.into_iter().chain(INNER.split(' '));
    let suspects = [Some(line.start).filter(|start| at <= start + 2), Some(at), at.checked_sub(1)];
    suspects.into_iter().flatten().filter(|i| line.contains(i)).find_map(|i| {
        let token = probe.tokens[i];
        let plain_word = token.kind == Kind::Word && token.text.len() > 2 && !words().any(|word| word == token.text);
        let fits = |keyword: &&'static str| {
            let is_near = plain_word && nearest(token.text, [*keyword]).is_some();
            is_near && Probe { edit: Some((token.span, keyword)), ..*probe }.can_continue(line.end.min(at + 2))
        };
        let keyword = nearest(token.text, words().filter(fits))?;
        let error = Diagnostic::new(Code::Syntax, format!("`{}` is not a keyword", token.text)).at(token.span);
        Some(error.help(format!("did you mean `{keyword}`?")).fix(token.span, keyword))
    })
}

/// A token that makes the whole line parse, if it is put in at the failure.
fn missing_token(probe: &Probe, line: Range<usize>, at: usize) -> Option<Diagnostic> {
    let found = probe.tokens.get(at).filter(|_| line.start < at && at < line.end)?;
    let previous = probe.tokens[at - 1].span;
    let gap = Span { start: previous.end, ..previous };
    let mends = |text: &&'static str| Probe { edit: Some((gap, text)), ..*probe }.accepts(line.end, "");
    // After a whole expression, `in` or `=` could mend almost anything, and so says nothing.
    let text = [" of", " in", " =", ":"]
        .into_iter()
        .filter(|_| !probe.accepts(at, "") && !probe.accepts(at, "{}"))
        .find(mends)?;
    let wanted = text.trim_start();
    let error = Diagnostic::new(Code::Syntax, format!("expected `{wanted}`, but found {}", quoted(found)));
    Some(
        error
            .label(found.span, format!("expected `{wanted}` before this"))
            .help(format!("add `{wanted}`"))
            .fix(gap, text),
    )
}

fn quoted(token: &Token) -> String {
    match token.kind {
        Kind::Quoted => "a quoted text".into(),
        _ => format!("`{}`", &token.text[..token.text.floor_char_boundary(40)]),
    }
}

fn expected(probe: &Probe, tokens: &[Token], at: usize, starts_line: bool) -> Diagnostic {
    let found = tokens.get(at).filter(|token| token.kind != Kind::LineEnd);
    let place = found.or(tokens[..at].last()).map_or(Span::default(), |token| token.span);
    let found_text = found.map_or("the end of the line".into(), quoted);
    let error = |message: String| Diagnostic::new(Code::Syntax, message);
    let word = found.map_or("", |token| token.text);

    if starts_line {
        let help = if probe.accepts(at, "goal 0") {
            "a space holds `let`, `state`, `move`, `goal`, `deadline`, `show`, `turn` and `assume`; put other statements above it, or in a move"
        } else if probe.accepts(at, "x: x") && !probe.accepts(at, "print") {
            "a field is written `name: domain`"
        } else if word == "else" {
            "`else` must follow the `}` of an `if`"
        } else if found.is_some_and(|token| token.kind == Kind::Symbol) {
            "to go on with the line above, end that line with the operator, or put brackets round both"
        } else {
            "check the end of the line above"
        };
        return error(format!("a line cannot start with {found_text} here")).at(place).help(help);
    }
    let previous = tokens[at - 1];
    let opens_line = at == 1 || matches!(tokens[at - 2].text, "\n" | "{" | ";");
    let home = match previous.text {
        "state" | "move" | "goal" | "deadline" | "show" | "turn" | "assume" if !probe.accepts(at - 1, "goal 0") => {
            "a space"
        }
        "param" | "input" | "test" if !probe.accepts(at - 1, "input {}") => "the top level of the file",
        _ => "",
    };
    if opens_line && !home.is_empty() {
        let message = format!("`{}` belongs directly in {home}", previous.text);
        return Diagnostic::new(Code::Misplaced, message)
            .at(previous.span)
            .help("move it, or check the braces above it");
    }
    if probe.accepts(at, "") {
        let in_brackets = probe.openers(at).last().is_some_and(|&opener| opener != "{");
        let rest = if in_brackets { "`,` or a closing bracket" } else { "the end of the line" };
        let wanted = if probe.accepts(at, "+ 0") { format!("an operator, or {rest}") } else { rest.into() };
        let error = error(format!("expected {wanted}, but found {found_text}")).at(place);
        return error.help(format!(
            "something may be missing after `{}`",
            &previous.text[..previous.text.floor_char_boundary(40)]
        ));
    }
    let mut possible = EXPECTATIONS.iter().filter(|(_, tails)| tails.iter().any(|tail| probe.accepts(at, tail)));
    let Some(&(mut wanted, _)) = possible.next() else {
        return error(format!("{found_text} is not expected here"))
            .at(place)
            .help("compare this line with the language reference");
    };
    if wanted == "`in`" && probe.accepts(at, "{}") {
        wanted = "`{`";
    }
    let error = error(format!("expected {wanted}, but found {found_text}"));
    let error = error
        .label(place, if found.is_some() { format!("expected {wanted}") } else { format!("{wanted} should follow") });
    if wanted == "a name" && KEYWORDS.contains(&word) {
        error.help(format!("`{word}` is reserved; choose another name"))
    } else {
        error.help(format!("add {wanted}"))
    }
}

/// Tries continuations of the top-level item that holds a failure.
struct Probe<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    /// The index of the item's first token.
    first: usize,
    /// A change to the text, which leaves its brackets as they are.
    edit: Option<(Span, &'static str)>,
}

impl<'a> Probe<'a> {
    fn new(text: &'a str, tokens: &'a [Token<'a>], at: usize) -> Probe<'a> {
        let (mut depth, mut first) = (0, 0);
        for (i, token) in tokens.iter().enumerate().take(at) {
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth -= 1,
                Kind::LineEnd if depth == 0 && !super::continues(tokens, i) => first = i + 1,
                _ => {}
            }
        }
        Probe { text, tokens, first, edit: None }
    }

    fn openers(&self, count: usize) -> Vec<&'a str> {
        let mut open = Vec::new();
        for token in &self.tokens[self.first.min(count)..count] {
            match token.kind {
                Kind::Open => open.push(token.text),
                Kind::Close => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// Whether the first `count` tokens, then `tail`, can be completed by closing brackets.
    fn accepts(&self, count: usize, tail: &str) -> bool {
        let kept = &self.tokens[self.first.min(count)..count];
        let whole = kept.first().zip(kept.last()).map_or(Span::default(), |(a, b)| a.span.to(b.span));
        if whole.range().len() > LONGEST_PROBE {
            return false;
        }
        let mut head = self.text[whole.range()].to_string();
        if let Some((span, text)) = self.edit.filter(|(span, _)| whole.to(*span) == whole) {
            head.replace_range((span.start - whole.start) as usize..(span.end - whole.start) as usize, text);
        }
        let closers: Vec<&str> = self.openers(count).into_iter().rev().map(closer).collect();
        let (inner, outer) = closers.split_at(closers.iter().take_while(|&&closer| closer != "}").count());
        let endings = if inner.is_empty() { &ENDINGS[..1] } else { &ENDINGS[..] };
        endings.iter().any(|ending| {
            let whole = format!("{head} {tail}{}{ending}{}", inner.concat(), outer.concat());
            Grammar::parse(Rule::file, &whole).is_ok()
        })
    }

    fn can_continue(&self, count: usize) -> bool {
        self.accepts(count, "")
            || EXPECTATIONS.iter().flat_map(|(_, tails)| *tails).any(|tail| self.accepts(count, tail))
    }
}
