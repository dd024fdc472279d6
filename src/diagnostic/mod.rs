//! What went wrong, where, and what to do about it. Every phase reports through [`Diagnostic`].

mod code;
mod render;

pub use code::{Code, Status};
pub use render::{Style, printable};

/// A range of bytes in a source text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The line and column of the start, both counted from 1; columns count characters.
    pub fn position(self, text: &str) -> (usize, usize) {
        let before = &text[..text.floor_char_boundary(self.start as usize)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A replacement that mends the mistake, for editors to offer.
#[derive(Debug, Clone, PartialEq)]
pub struct Fix {
    pub span: Span,
    pub text: String,
}

/// One line of a puzzle's input, with a place marked in it.
#[derive(Debug, Clone, PartialEq)]
pub struct InputExcerpt {
    pub line: usize,
    pub column: usize,
    pub text: String,
    /// The place, as bytes of `text`.
    pub label: Label,
}

/// An error or a warning. Boxed, so that a `Result` holding one stays small.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Debug, Clone, PartialEq)]
pub struct Details {
    pub code: Code,
    pub message: String,
    /// Places in the puzzle file. The first is the main one.
    pub labels: Vec<Label>,
    pub input: Option<InputExcerpt>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic(Box::new(Details {
            code,
            message,
            labels: vec![],
            input: None,
            notes: vec![],
            help: None,
            fix: None,
        }))
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn at(self, span: Span) -> Diagnostic {
        self.label(span, "")
    }

    /// Points at `span` unless the diagnostic already has a place.
    pub fn or_at(self, span: Span) -> Diagnostic {
        if self.labels.is_empty() { self.at(span) } else { self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.fix = Some(Fix { span, text: text.into() });
        self
    }

    /// Suggests the candidate nearest to the misspelt `word` at `span`, if one is near enough.
    pub fn suggest<'a>(self, span: Span, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match nearest(word, candidates) {
            Some(name) => self.help(format!("did you mean `{name}`?")).fix(span, name),
            None => self,
        }
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    pub fn is_error(&self) -> bool {
        self.code.status() != Status::Success
    }
}

/// The candidate within an edit distance of a third of the word's length, ignoring case.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (word.chars().count() / 3).clamp(1, 4);
    let lowered = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|&name| name != word && name.len() < 100 && name.len().abs_diff(word.len()) <= 4 * allowed)
        .map(|name| (strsim::osa_distance(&lowered, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed && distance < word.chars().count())
        .min()
        .map(|(_, name)| name)
}

/// `1 row`, `2 rows`.
pub fn plural(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;
    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&printable(&self.message))
    }
}

impl std::error::Error for Diagnostic {}

pub type Result<T> = std::result::Result<T, Diagnostic>;
