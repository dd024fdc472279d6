//! Input for the peer programs. The workloads are well formed, so a mismatch panics.

use std::str::SplitAsciiWhitespace;

/// All of standard input.
pub fn input() -> String {
    std::io::read_to_string(std::io::stdin()).expect("the input is text")
}

/// The next word, as a number.
pub fn number(words: &mut SplitAsciiWhitespace) -> usize {
    let word = words.next().expect("the input goes on");
    word.parse().expect("a number comes next")
}

/// A character map in one flat array, framed by `#` so that no step leaves it.
pub struct Grid {
    pub cells: Vec<u8>,
    stride: u32,
}

impl Grid {
    /// Reads the number of rows, the number of columns, and the rows.
    pub fn read(words: &mut SplitAsciiWhitespace) -> Self {
        let (rows, stride) = (number(words), number(words) + 1);
        let mut cells = vec![b'#'; (rows + 2) * stride];
        for (row, word) in cells.chunks_mut(stride).skip(1).zip(words.take(rows)) {
            row[..stride - 1].copy_from_slice(word.as_bytes());
        }
        let stride = stride as u32;
        Self { cells, stride }
    }

    /// The first cell that holds `symbol`.
    pub fn find(&self, symbol: u8) -> u32 {
        let found = self.cells.iter().position(|&cell| cell == symbol);
        found.expect("the map has its markers") as u32
    }

    /// The cells above, below, left and right of `at`.
    pub fn around(&self, at: u32) -> [u32; 4] {
        [at - self.stride, at + self.stride, at - 1, at + 1]
    }

    /// The cells round `at` that are no wall.
    pub fn exits(&self, at: u32) -> impl Iterator<Item = u32> {
        let around = self.around(at).into_iter();
        around.filter(|&to| self.cells[to as usize] != b'#')
    }
}
