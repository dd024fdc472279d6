//! OpenJudge 4116, by `dijkstra`.

use pathfinding::prelude::dijkstra;
use puzzle_bench_peer::{Grid, input, number};

fn main() {
    let text = input();
    let mut words = text.split_ascii_whitespace();
    for _ in 0..number(&mut words) {
        let prison = Grid::read(&mut words);
        let goal = prison.find(b'a');
        let timed = |to: u32| (to, 1 + u32::from(prison.cells[to as usize] == b'x'));
        let steps = |&at: &u32| prison.exits(at).map(timed);
        match dijkstra(&prison.find(b'r'), steps, |&at| at == goal) {
            Some((_, time)) => println!("{time}"),
            None => println!("Impossible"),
        }
    }
}
