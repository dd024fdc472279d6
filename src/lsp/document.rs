//! An open file, and what the checker says of it.

use super::text::Text;
use crate::check::{self, Symbols};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax;
use gen_lsp_types::{Location, TextDocumentContentChangeEvent as Change, TextEdit, Uri, WorkspaceEdit};

pub struct Document {
    pub uri: Uri,
    pub text: Text,
    pub diagnostics: Vec<Diagnostic>,
    /// `None` while the text does not parse.
    pub symbols: Option<Symbols>,
    /// Those of the last text that did parse, whose places may be out of date.
    pub earlier_symbols: Symbols,
}

pub fn analyse(source: &str) -> (Vec<Diagnostic>, Option<Symbols>) {
    match syntax::parse(source).map(|file| check::check(&file)) {
        Ok(checked) => (checked.diagnostics, Some(checked.symbols)),
        Err(errors) => (errors, None),
    }
}

impl Document {
    pub fn new(uri: Uri, source: String) -> Document {
        let (diagnostics, symbols) = analyse(&source);
        Document { uri, text: Text::new(source), diagnostics, symbols, earlier_symbols: Symbols::default() }
    }

    pub fn change(&mut self, changes: Vec<Change>) {
        for change in changes {
            self.text = Text::new(match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let [start, end] = [part.range.start, part.range.end].map(|position| self.text.offset(position));
                    [&self.text.source[..start], &part.text, &self.text.source[end.max(start)..]].concat()
                }
            });
        }
        if let Some(symbols) = self.symbols.take() {
            self.earlier_symbols = symbols;
        }
        (self.diagnostics, self.symbols) = analyse(&self.text.source);
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.text.range(span) }
    }

    /// The edit that puts `text` at each of `spans`.
    pub fn replacing(&self, spans: &[Span], text: &str) -> WorkspaceEdit {
        let edits = spans.iter().map(|&span| TextEdit { range: self.text.range(span), new_text: text.into() });
        WorkspaceEdit { changes: Some([(self.uri.clone(), edits.collect())].into()), ..Default::default() }
    }

    /// No edit if the text is in the standard style already, or does not parse.
    pub fn formatted(&self) -> Vec<TextEdit> {
        let source = &self.text.source;
        let formatted = syntax::format(source).ok().filter(|formatted| formatted != source);
        formatted
            .map(|new_text| TextEdit { range: self.text.range(Span::new(0, source.len())), new_text })
            .into_iter()
            .collect()
    }
}
