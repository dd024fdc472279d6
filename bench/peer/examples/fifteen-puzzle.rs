//! The 15-puzzle, by `idastar`, with the Manhattan distance kept in the state.

use pathfinding::prelude::idastar;
use puzzle_bench_peer::{input, number};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Board {
    /// A nibble for each place.
    tiles: u64,
    gap: u8,
    estimate: u8,
}

fn distance(a: u8, b: u8) -> u8 {
    (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)
}

impl Board {
    fn parse(line: &str) -> Self {
        let mut words = line.split_ascii_whitespace();
        let (mut tiles, mut gap, mut estimate) = (0, 0, 0);
        for place in 0..16 {
            let tile = number(&mut words) as u8;
            tiles |= u64::from(tile) << (4 * place);
            match tile {
                0 => gap = place,
                _ => estimate += distance(tile, place),
            }
        }
        Self { tiles, gap, estimate }
    }

    fn slide(self, from: u8) -> Self {
        let tile = (self.tiles >> (4 * from)) & 15;
        let home = tile as u8;
        Self {
            tiles: self.tiles ^ (tile << (4 * from)) ^ (tile << (4 * self.gap)),
            gap: from,
            estimate: self.estimate + distance(home, self.gap) - distance(home, from),
        }
    }

    fn successors(self) -> impl Iterator<Item = (Self, u8)> {
        let (row, col) = (self.gap / 4, self.gap % 4);
        [(row > 0, -4), (row < 3, 4), (col > 0, -1), (col < 3, 1)]
            .into_iter()
            .filter(|&(inside, _)| inside)
            .map(move |(_, step)| (self.slide(self.gap.wrapping_add_signed(step)), 1))
    }
}

fn main() {
    for start in input().lines().map(Board::parse) {
        let found = idastar(&start, |b| b.successors(), |b| b.estimate, |b| b.estimate == 0);
        println!("{}", found.expect("the board is solvable").1);
    }
}
