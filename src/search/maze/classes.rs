//! Sorts the cells of a maze into classes.

use super::{CLASSES, Maze, OPEN};

/// A class with more cells than this is common.
const RARE: u32 = 24;

/// Which classes the open cells have.
#[derive(Default)]
pub struct Census {
    /// Each class, and one cell of it.
    pub samples: Vec<(u8, usize)>,
    pub common: Vec<u8>,
    /// The cells of all other classes.
    pub rare: Vec<usize>,
}

impl Maze {
    pub fn census(&self) -> Census {
        let (mut census, mut counts, mut usual) = (Census::default(), [0; CLASSES], [0; 3]);
        for (chunk, first) in self.cells.chunks(32).zip((0..).step_by(32)) {
            let is_usual = |cell: u8| (cell == 0) | (cell == usual[0]) | (cell == usual[1]) | (cell == usual[2]);
            if chunk.first_chunk::<32>().is_some_and(|all| all.iter().fold(true, |are, &cell| are & is_usual(cell))) {
                continue;
            }
            for (&cell, number) in chunk.iter().zip(first..) {
                let (class, count) = (cell % OPEN, &mut counts[usize::from(cell % OPEN)]);
                if (*count > RARE) | (cell < OPEN) {
                    continue;
                }
                *count += 1;
                census.rare.push(number);
                census.samples.extend((*count == 1).then_some((class, number)));
                if *count > RARE {
                    usual[census.common.len() % usual.len()] = cell;
                    census.common.push(class);
                }
            }
        }
        census.rare.retain(|&number| !census.common.contains(&(self.cells[number] % OPEN)));
        census
    }

    /// Moves some cells, each listed once, to classes that none had before: with `one_by_one` a class for each, and
    /// otherwise one for each old class. Gives `None` once the `unused` classes run out.
    pub fn set_apart(
        &mut self,
        numbers: impl Iterator<Item = usize>,
        one_by_one: bool,
        unused: &mut Vec<u8>,
    ) -> Option<()> {
        let mut moved = [0; CLASSES];
        for number in numbers {
            let cell = &mut self.cells[number];
            if *cell >= OPEN {
                let new = &mut moved[usize::from(*cell % OPEN)];
                if one_by_one || *new == 0 {
                    *new = OPEN | unused.pop()?;
                }
                *cell = *new;
            }
        }
        Some(())
    }
}
