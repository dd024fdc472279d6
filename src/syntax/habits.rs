//! Translations for habits from other languages and keyboards.

use super::scan::{Kind, Token};
use crate::diagnostic::{Code, Diagnostic, Span};

/// The words that start a statement or a member, and the reserved ones.
pub const KEYWORDS: [&str; 31] = [
    "and", "assume", "break", "continue", "deadline", "else", "false", "fn", "for", "goal", "if", "in", "input", "let",
    "move", "none", "not", "or", "output", "param", "print", "require", "return", "show", "space", "state", "test",
    "true", "turn", "var", "while",
];

/// Curly quotes and full-width punctuation, once a line.
pub fn foreign_characters(source: &str, tokens: &[Token]) -> Vec<Diagnostic> {
    let lines = tokens.split(|token| token.kind == Kind::LineEnd);
    let explain = |line: &[Token]| {
        let symbols = line.iter().filter(|token| token.kind == Kind::Symbol);
        let found: Vec<(&Token, String)> = symbols.filter_map(|token| Some((token, look_alike(token)?))).collect();
        let (first, plain) = found.first()?;
        // The fix mends the whole line, since these come in pairs.
        let (mut mended, mut copied) = (String::new(), first.span.start);
        for (token, plain) in &found {
            mended.extend([&source[copied as usize..token.span.start as usize], plain]);
            copied = token.span.end;
        }
        let error =
            foreign(first.span, format!("`{}` only looks like `{plain}`", first.text), format!("write `{plain}`"));
        Some(error.fix(Span { end: copied, ..first.span }, mended))
    };
    lines.filter_map(explain).collect()
}

fn look_alike(token: &Token) -> Option<String> {
    let c = token.text.chars().next()?;
    Some(match c {
        '“' | '”' | '„' => "\"".into(),
        '‘' | '’' => "'".into(),
        '–' | '—' | '−' => "-".into(),
        '×' => "*".into(),
        '≤' => "<=".into(),
        '≥' => ">=".into(),
        '≠' => "!=".into(),
        '…' => "..".into(),
        '。' => ".".into(),
        '、' => ",".into(),
        '【' => "[".into(),
        '】' => "]".into(),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0)?.to_string(),
        _ => return None,
    })
}

fn foreign(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::ForeignSyntax, message).at(span).help(help)
}

fn replace(span: Span, message: String, with: &str) -> Diagnostic {
    foreign(span, message, format!("write `{with}`")).fix(span, with)
}

/// The habit that explains a syntax error at index `at` of `line`, if one does.
pub fn translate(line: &[Token], at: usize) -> Option<Diagnostic> {
    let near = at.saturating_sub(1)..line.len().min(at + 2);
    near.clone()
        .find_map(|i| symbol(line, i, at))
        .or_else(|| statement(line, at))
        .or_else(|| near.rev().find_map(|i| word(line, i)))
}

fn symbol(line: &[Token], i: usize, at: usize) -> Option<Diagnostic> {
    let Token { text, span, kind } = line[i];
    let swap = |with: &str| Some(replace(span, format!("`{text}` is written `{with}` here"), with));
    let follows_value = i > 0
        && matches!(line[i - 1].kind, Kind::Word | Kind::Number | Kind::Close | Kind::Quoted)
        && !KEYWORDS.contains(&line[i - 1].text);
    let starts = |words: &[&str]| line[..i].iter().any(|token| words.contains(&token.text));
    match text {
        "&&" => swap("and"),
        "||" => swap("or"),
        "===" => swap("=="),
        "<>" => swap("!="),
        ":=" => swap("="),
        "!" if !follows_value => Some(foreign(span, "`!` does not negate", "write `not`").fix(span, "not ")),
        "//" if follows_value && i + 3 >= line.len() => Some(
            foreign(span, "there is no `//`", "`/` already rounds down, and a comment starts with `#`").fix(span, "/"),
        ),
        "//" | "/*" => Some(foreign(
            span,
            format!("there is no `{text}`"),
            "a comment starts with `#`, and `/` already rounds down",
        )),
        "++" => Some(foreign(span, "there is no `++`", "write `+= 1`, or `+` to join lists").fix(span, " += 1")),
        "-" if i > 0 && line[i - 1].text == "-" && line.get(i + 1).is_none_or(|next| next.text == "}") => {
            let both = line[i - 1].span.to(span);
            Some(foreign(both, "there is no `--`", "write `-= 1`").fix(both, " -= 1"))
        }
        "=" if i == at && starts(&["if", "while", "require", "goal", "until", "dead"]) => {
            Some(foreign(span, "`=` assigns, but a condition needs a comparison", "write `==`").fix(span, "=="))
        }
        "->" => Some(foreign(
            span,
            "a function has no declared result type",
            "remove this: types are inferred at each call",
        )),
        "=>" => Some(foreign(span, "there are no lambdas or `match` arms", "use a comprehension, a `fn` or `if`")),
        "?" if i == at => Some(foreign(span, "there is no `? :`", "write `if c { a } else { b }`")),
        ":" if i + 1 == line.len() && starts(&["if", "else", "for", "while", "fn", "space", "move"]) => {
            Some(foreign(span, "a block goes in braces, not after `:`", "write `{ … }`"))
        }
        ":" if i == at && line[0].text == "fn" => Some(foreign(
            span,
            "a function's parameters have no declared types",
            "remove the type: it is inferred at each call",
        )),
        ":" if i == at && line[..i].iter().rfind(|t| t.kind == Kind::Open).is_some_and(|open| open.text == "[") => {
            Some(foreign(span, "a slice is written with `..`", "write `xs[a..b]`").fix(span, ".."))
        }
        _ if kind == Kind::Quoted
            && text.starts_with('\'')
            && text.chars().count() != 3
            && !text.starts_with("'\\") =>
        {
            let string = format!("\"{}\"", &text[1..text.len() - 1]);
            Some(
                foreign(span, "single quotes hold exactly one character", "a string goes in double quotes")
                    .fix(span, string),
            )
        }
        _ if kind == Kind::Number && text.contains(['e', 'E']) && !text.starts_with("0x") => {
            Some(foreign(span, "a number has no exponent", "write a power, as in `10 ** 9`"))
        }
        _ => None,
    }
}

fn statement(line: &[Token], at: usize) -> Option<Diagnostic> {
    let first = line.first()?;
    let found = line.get(at)?;
    let with = match first.text {
        "def" | "func" | "function" | "fun" => "fn",
        "const" | "val" => "let",
        "int" | "auto" if at == 1 => "var",
        "let" if line.get(1)?.text == "mut" => {
            return Some(replace(
                first.span.to(line[1].span),
                "a mutable variable is declared with `var`".into(),
                "var",
            ));
        }
        "loop" => "while true",
        "assert" => "require",
        "import" | "use" => {
            return Some(foreign(first.span, "there are no imports", "the whole library is always in scope"));
        }
        _ if found.text == "," && line[at..].iter().any(|token| matches!(token.text, "=" | "in")) && at <= 2 => {
            return Some(foreign(found.span, "several names need brackets", "write `(a, b)`"));
        }
        _ => return None,
    };
    Some(replace(first.span, format!("`{}` is written `{with}` here", first.text), with))
}

fn word(line: &[Token], i: usize) -> Option<Diagnostic> {
    let Token { text, span, .. } = line[i];
    let swap = |with: &str| Some(replace(span, format!("`{text}` is written `{with}` here"), with));
    match text {
        "elif" | "elseif" | "elsif" => swap("else if"),
        "is" if i > 0 => swap("=="),
        "mod" if i > 0 => swap("%"),
        "xor" if i > 0 => swap("^"),
        "then" => Some(foreign(span, "there is no `then`", "write `if c { a } else { b }`")),
        "lambda" => Some(foreign(span, "there are no lambdas", "use a comprehension or a `fn`")),
        "f" if line.get(i + 1).is_some_and(|next| next.kind == Kind::Quoted && next.span.start == span.end) => {
            Some(foreign(span, "every string interpolates", "remove the `f`").fix(span, ""))
        }
        "if" | "else" if i > 0 && !line.iter().any(|t| t.text == "{") && line.iter().any(|t| t.text == "else") => {
            Some(foreign(span, "the condition of an `if` comes first", "write `if c { a } else { b }`"))
        }
        _ => None,
    }
}
