//! Grids, of a given size or of the size that the input shows.

use super::cursor::is_space;
use super::reader::{Operand, Reader};
use super::scanner::{Scanner, Scope};
use super::token::DIGIT_HELP;
use crate::diagnostic::{Code, Diagnostic, Result, plural};
use crate::limits;
use crate::value::{Extent, Grid, List, Value};

impl Scanner<'_> {
    pub fn sized_grid(&mut self, sizes: &[Operand], element: &Reader, scope: Scope) -> Result<Value> {
        let mut extent = Extent { rank: sizes.len(), sizes: [1; 3] };
        for (index, size) in sizes.iter().enumerate() {
            extent.sizes[3 - sizes.len() + index] = self.size(size)?;
        }
        let [levels, rows, cols] = extent.sizes;
        let lines = if cols == 0 { 0 } else { levels.saturating_mul(rows) };
        let mut cells = element.empty_list(lines.saturating_mul(cols));
        let located = |error: Diagnostic, line: usize| {
            let level = if extent.rank == 3 { format!(" of level {}", line / rows + 1) } else { String::new() };
            error.note(format!("in row {}{level} of a grid that is {extent}", line % rows + 1))
        };
        let mut line = self.plain_rows(&mut cells, lines, cols, element, scope)?;
        while line < lines {
            if !matches!(element, Reader::Char(_) | Reader::Digit) {
                self.append(&mut cells, cols, element, scope).map_err(|error| located(error, line))?;
            } else if let Some(wrong) =
                self.row(&mut cells, cols, element, "row", scope).map_err(|e| located(e, line))?
            {
                let error = located(wrong.error, line);
                let swapped = line == 0 && wrong.found == rows;
                return Err(if swapped { error.help("are the numbers of rows and columns swapped?") } else { error });
            }
            line += 1 + self.plain_rows(&mut cells, lines - line - 1, cols, element, scope)?;
        }
        if cells.is_empty() {
            // No input vouches for the sizes of an empty grid.
            extent = Extent::new(&sizes.iter().map(|size| size.value.clone()).collect::<Vec<_>>())?;
        }
        Ok(Grid { extent, cells }.into())
    }

    /// Copies up to `most` rows of chars for as long as they need no second look, and tells how many.
    fn plain_rows(
        &mut self,
        cells: &mut List,
        most: usize,
        cols: usize,
        element: &Reader,
        scope: Scope,
    ) -> Result<usize> {
        let (Reader::Char(chars), List::Bytes(_, cells), false) = (element, cells, scope.in_line) else { return Ok(0) };
        let whole = self.cursor.rest();
        let (mut rest, mut rows) = (whole, 0);
        while rows < most
            && let Some((row, after)) = rest.trim_ascii_start().split_at_checked(cols)
            && after.first().is_some_and(|&byte| is_space(byte))
            && row.iter().fold(true, |all, &byte| all & chars.sure[usize::from(byte)])
        {
            limits::reserve(cells, cols)?;
            cells.extend_from_slice(row);
            (rest, rows) = (after, rows + 1);
        }
        self.cursor.advance(whole.len() - rest.len());
        Ok(rows)
    }

    pub fn open_grid(&mut self, element: &Reader, scope: Scope) -> Result<Value> {
        self.expect("a grid", scope)?;
        let mut cells = element.empty_list(0);
        let (mut rows, mut cols) = (0, 0);
        let width = self.cursor.rest_of_line().len();
        let mut looks_like_digits = matches!(element, Reader::Int(_)) && width > 1;
        loop {
            self.cursor.seek_in_line();
            looks_like_digits = looks_like_digits && self.cursor.rest_of_line().len() == width;
            let start = self.cursor.place();
            self.append_line(&mut cells, element, None, scope)?;
            let found = cells.len() - rows * cols;
            if rows > 0 && found != cols {
                let message = format!("this row has {}, but the first has {cols}", plural(found, "cell"));
                let label = if found < cols { "too short" } else { "too long" };
                let help = "a blank line ends a grid; for rows of any length, read `lines of line` and use `to_grid`";
                return Err(self.fault(message, start..self.cursor.place(), label).help(help));
            }
            (rows, cols) = (rows + 1, found);
            if scope.in_line || self.cursor.seek_in_line() || !self.cursor.next_line()? {
                break;
            }
        }
        if looks_like_digits && cols == 1 && rows > 1 {
            let message = format!("this grid has one column of {width}-digit numbers");
            let mut warning = self.fault_behind(message, "read as one number").help(DIGIT_HELP);
            warning.code = Code::DigitGrid;
            self.warning = Some(warning);
        }
        Ok(Grid { extent: Extent::flat(rows, cols), cells }.into())
    }
}
