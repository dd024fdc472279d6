//! Converts between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use crate::diagnostic::Span;
use gen_lsp_types::{Position, Range};

pub struct Text {
    pub source: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(source: String) -> Text {
        let line_starts = std::iter::once(0).chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Text { source, line_starts }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.source.len() };
        let line = self.source[start..].lines().next().unwrap_or("");
        let mut units = 0;
        let is_past = |(_, c): &(usize, char)| {
            units += c.len_utf16();
            units > position.character as usize
        };
        start + line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)
    }

    fn position(&self, offset: u32) -> Position {
        let offset = self.source.floor_char_boundary(offset as usize);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let character = self.source[self.line_starts[line]..offset].encode_utf16().count();
        Position { line: line as u32, character: character as u32 }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }
}
