//! Diagnostics as terminal text and as JSON.
//!
//! miette prints whole lines, passes control characters through and panics on far columns, so it
//! only ever sees an [`Excerpt`]: a clipped, cleaned copy of the lines that carry labels.

use super::{Diagnostic, Label, Span};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents,
};

/// How many bytes of a long line are kept on each side of a label.
const MARGIN: usize = 80;
const LONGEST_TEXT: usize = 4000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Colour,
}

/// `text` with each control character, other than a line end, replaced by a visible one.
pub fn printable(text: &str) -> String {
    text.chars().map(visible).collect()
}

fn visible(c: char) -> char {
    match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('?'),
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

fn clipped(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST_TEXT)];
    printable(kept) + if kept.len() < text.len() { "…" } else { "" }
}

struct Excerpt {
    name: String,
    text: String,
    labels: Vec<LabeledSpan>,
    first_line: usize,
    /// The true column of the main label.
    column: usize,
}

impl Excerpt {
    fn new(name: &str, source: &str, labels: &[Label], first_line: usize, column: usize) -> Excerpt {
        let labels = &drawable(source, labels);
        let places: Vec<_> = labels.iter().map(|label| visible_range(source, label.span)).collect();
        let marks: Vec<usize> = places.iter().flat_map(|place| [place.start, place.end]).collect();
        let mut moved = vec![None; marks.len()];
        let (mut text, mut column_bytes, mut skipping) = (String::new(), 0, false);
        for (at, c) in source.char_indices().chain([(source.len(), '\n')]) {
            for (mark, moved) in marks.iter().zip(&mut moved) {
                if *mark <= at {
                    moved.get_or_insert(text.len());
                }
            }
            let kept = c == '\n' || column_bytes < MARGIN || marks.iter().any(|mark| mark.abs_diff(at) < MARGIN);
            if kept && c != '\r' {
                text.push(visible(c));
            } else if !kept && !skipping {
                text.push('…');
            }
            skipping = !kept;
            column_bytes = if c == '\n' { 0 } else { column_bytes + c.len_utf8() };
        }
        text.truncate(text.trim_end().len());
        let labels = (labels.iter().zip(moved.chunks(2)).enumerate())
            .map(|(i, (label, ends))| {
                let [start, end] = [0, 1].map(|side| ends[side].unwrap_or(0).min(text.len()));
                let words = (!label.text.is_empty()).then(|| clipped(&label.text));
                let make = if i == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
                make(words, start..end)
            })
            .collect();
        Excerpt { name: printable(name), text, labels, first_line, column }
    }
}

/// miette hangs a bar from a label without words whenever one with words follows it on the line. So such a
/// label gives way to those inside it, and gets a word if there is one beside it.
fn drawable(source: &str, labels: &[Label]) -> Vec<Label> {
    let worded = labels.iter().filter(|label| !label.text.is_empty());
    let worded: Vec<_> = worded.map(|label| visible_range(source, label.span)).collect();
    let adapt = |label: &Label| {
        let place = visible_range(source, label.span);
        let on_line = |start: usize| source.get(place.start..start).is_some_and(|between| !between.contains('\n'));
        match worded.iter().map(|other| other.start).filter(|&start| on_line(start)).min() {
            Some(start) if label.text.is_empty() => {
                (start >= place.end).then(|| Label { span: label.span, text: "here".into() })
            }
            _ => Some(label.clone()),
        }
    };
    labels.iter().filter_map(adapt).collect()
}

/// The part of `span` to underline: its first line, or the last visible character if it lies past the end.
fn visible_range(source: &str, span: Span) -> std::ops::Range<usize> {
    let content = source.trim_end();
    if span.start as usize >= content.len() {
        return content.char_indices().next_back().map_or(0, |(at, _)| at)..content.len();
    }
    let start = content.floor_char_boundary(span.start as usize);
    let end = content.ceil_char_boundary(span.end as usize).max(start);
    start..start + content[start..end].find(['\r', '\n']).unwrap_or(end - start)
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let found = self.text.read_span(span, before, after)?;
        // miette asks without context only for the position in the header.
        let column = if before == 0 { self.column - 1 } else { found.column() };
        let line = found.line() + self.first_line - 1;
        let name = self.name.clone();
        Ok(Box::new(MietteSpanContents::new_named(name, found.data(), *found.span(), line, column, found.line_count())))
    }
}

impl Diagnostic {
    /// The text for a terminal. `file` and `source` are the puzzle file's name and contents.
    pub fn render(&self, file: &str, source: &str, style: Style) -> String {
        let theme = if style == Style::Colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme).with_links(false).with_wrap_lines(false);
        let draw = |diagnostic: MietteDiagnostic, excerpt: Excerpt| {
            let labels = if excerpt.text.is_empty() { vec![] } else { excerpt.labels.clone() };
            let report = miette::Report::new(diagnostic.with_labels(labels)).with_source_code(excerpt);
            let mut text = String::new();
            // Writing to a string cannot fail.
            let _ = handler.render_report(&mut text, report.as_ref());
            text
        };

        let severity = if self.is_error() { Severity::Error } else { Severity::Warning };
        let head = MietteDiagnostic::new(clipped(&self.message)).with_severity(severity);
        let column = self.span().map_or(1, |span| span.position(source).1);
        let in_source = Excerpt::new(file, source, &self.labels, 1, column);
        let body = match &self.input {
            None => draw(head, in_source),
            Some(input) => {
                let label = std::slice::from_ref(&input.label);
                let first = draw(head, Excerpt::new("input", &input.text, label, input.line, input.column));
                let second = draw(MietteDiagnostic::new(""), in_source);
                let frame =
                    second.find('╭').map_or(second.len(), |at| second[..at].rfind('\n').map_or(0, |end| end + 1));
                first + &second[frame..]
            }
        };

        let kind = if self.is_error() { "error" } else { "warning" };
        let mut text = format!("{kind}[{}]\n{}\n", self.code.name(), body.trim_start_matches('\n').trim_end());
        let notes = self.notes.iter().map(|note| ("note", note));
        for (heading, words) in notes.chain(self.help.iter().map(|help| ("help", help))) {
            text += &format!("  {heading}: {}\n", clipped(words).replace('\n', "\n        "));
        }
        text
    }

    /// One line of JSON, for `puzzle check --format json`.
    pub fn to_json(&self, file: &str, source: &str) -> String {
        let (line, column) = self.span().map_or((1, 1), |span| span.position(source));
        let object = serde_json::json!({
            "severity": if self.is_error() { "error" } else { "warning" },
            "code": self.code.name(),
            "message": clipped(&self.message),
            "file": file,
            "line": line,
            "column": column,
            "help": self.help.as_deref().map(clipped),
        });
        object.to_string()
    }
}
