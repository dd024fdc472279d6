//! CSES 1193, by `bfs`.

use pathfinding::prelude::bfs;
use puzzle_bench_peer::{Grid, input};

fn main() {
    let maze = Grid::read(&mut input().split_ascii_whitespace());
    let goal = maze.find(b'B');
    let Some(path) = bfs(&maze.find(b'A'), |&at| maze.exits(at), |&at| at == goal) else {
        println!("NO");
        return;
    };
    let letter = |step: &[u32]| {
        let mut options = "UDLR".chars().zip(maze.around(step[0]));
        options.find_map(|(letter, to)| (to == step[1]).then_some(letter))
    };
    let route: String = path.windows(2).filter_map(letter).collect();
    println!("YES\n{}\n{route}", route.len());
}
