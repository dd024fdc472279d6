//! The shapes of random spaces. Each is written twice: as state variables and moves, and as a graph whose
//! places are numbered from 0.

use super::super::dice::Dice;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Graph,
    Forward,
    Chain,
    Arithmetic,
    Subsets,
    Knapsack,
    Maze,
    OneWayMaze,
}

/// One case of a shape.
pub struct Places {
    pub input: String,
    pub starts: Vec<usize>,
    /// For each place: the label of each move, its value of `salt`, and where it leads.
    pub moves: Vec<Vec<(String, i64, usize)>>,
}

pub struct Text {
    pub fields: &'static str,
    /// `START` stands for the start, which is one of the places `starts`.
    pub variables: &'static str,
    /// The number of the place, with `§` before each variable.
    pub place: &'static str,
    /// `PRICE(salt)` stands before any change of the state.
    pub moves: &'static str,
    pub is_at_target: &'static str,
}

pub fn spaced<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string() + " ").collect()
}

impl Shape {
    pub const ALL: [Shape; 8] = [
        Shape::Graph,
        Shape::Forward,
        Shape::Chain,
        Shape::Arithmetic,
        Shape::Subsets,
        Shape::Knapsack,
        Shape::Maze,
        Shape::OneWayMaze,
    ];

    pub fn text(self) -> Text {
        let line = |fields, moves| Text {
            fields,
            variables: "state at: 0..n = START starts",
            place: "§at",
            moves,
            is_at_target: "at == target",
        };
        let maze = |moves| Text {
            fields: "rows: int, cols: int, maze: grid[rows, cols] of char",
            variables: "state at: maze.except('#') = START [(p / cols, p % cols) for p in starts]",
            place: "(§at.0 * cols + §at.1)",
            moves,
            is_at_target: "at == (target / cols, target % cols)",
        };
        match self {
            Shape::Graph => line(
                "n: int, m: int, arcs: list[m] of (int, int)",
                "move go(k in 0..m if arcs[k].0 == at) { PRICE(k); at = arcs[k].1 }",
            ),
            Shape::Forward => line("n: int, hops: list[3] of 1..", "move hop(k in hops) { PRICE(k); at += k }"),
            Shape::Chain => line("n: int", "move next { PRICE(0); at += 2 }"),
            Shape::Arithmetic => line(
                "n: int",
                "move up { PRICE(0); at += 3 }\nmove down { PRICE(1); at -= 1 }\nmove twice { PRICE(2); at *= 2 }",
            ),
            Shape::Subsets => Text {
                fields: "n: int",
                variables: "state held: set of 0..n = START [{k for k in 0..n if p >> k & 1 == 1} for p in starts]",
                place: "sum(1 << k for k in §held)",
                moves: "move add(k in 0..n if k not in held) { PRICE(k); held += k }",
                is_at_target: "held == {k for k in 0..n if target >> k & 1 == 1}",
            },
            Shape::Knapsack => Text {
                fields: "n: int, hops: list[3] of 1..",
                variables: "state load: 0..12 = 0\nstate item: 0..n = START [p / 12 for p in starts]",
                place: "(§item * 12 + §load)",
                moves: "move skip { PRICE(0); item += 1 }\nmove take(k in hops) { PRICE(k); item += k; load = (load + 5 * k) % 12 }",
                is_at_target: "item * 12 + load == target",
            },
            Shape::Maze => maze("move step(d in DIRS4) { PRICE(d.0); at += d }"),
            Shape::OneWayMaze => {
                maze("move step(d in DIRS4) { require maze[at] != 'v' or d == DOWN; PRICE(d.0); at += d }")
            }
        }
    }

    pub fn places(self, dice: &mut Dice, starts: usize) -> Places {
        let n = dice.below(9) + 1;
        let graph = |count: usize, moves: &dyn Fn(usize) -> Vec<(String, i64, usize)>| -> Vec<Vec<_>> {
            (0..count).map(|at| moves(at).into_iter().filter(|(.., to)| *to < count).collect()).collect()
        };
        let mut open: Vec<usize> = (0..n).collect();
        let (input, moves) = match self {
            Shape::Graph => {
                let arcs: Vec<_> = (0..dice.below(2 * n + 3)).map(|_| [dice.below(n), dice.below(n)]).collect();
                let from = |at| {
                    let leaving = arcs.iter().zip(0..).filter(|(arc, _)| arc[0] == at);
                    leaving.map(|(arc, k)| (format!("go({k})"), k, arc[1])).collect()
                };
                (format!("{n} {} {}", arcs.len(), spaced(arcs.as_flattened())), graph(n, &from))
            }
            Shape::Forward => {
                let hops = [(); 3].map(|()| dice.below(3) + 1);
                (
                    format!("{n} {}", spaced(hops)),
                    graph(n, &|at| hops.map(|k| (format!("hop({k})"), k as i64, at + k)).into()),
                )
            }
            Shape::Chain => (n.to_string(), graph(n, &|at| vec![("next".into(), 0, at + 2)])),
            Shape::Arithmetic => {
                let from = |at: usize| {
                    vec![("up".into(), 0, at + 3), ("down".into(), 1, at.wrapping_sub(1)), ("twice".into(), 2, 2 * at)]
                };
                (n.to_string(), graph(n, &from))
            }
            Shape::Subsets => {
                let n = n / 2;
                open = (0..1 << n).collect();
                let from = |held: usize| {
                    (0..n)
                        .filter(|k| held >> k & 1 == 0)
                        .map(|k| (format!("add({k})"), k as i64, held | 1 << k))
                        .collect()
                };
                (n.to_string(), graph(1 << n, &from))
            }
            Shape::Knapsack => {
                let hops = [(); 3].map(|()| dice.below(3) + 1);
                open = (0..n).map(|item| 12 * item).collect();
                let from = |at: usize| {
                    let take = |k: usize| (format!("take({k})"), k as i64, (at / 12 + k) * 12 + (at + 5 * k) % 12);
                    [("skip".into(), 0, at + 12)].into_iter().chain(hops.map(take)).collect()
                };
                (format!("{n} {}", spaced(hops)), graph(12 * n, &from))
            }
            Shape::Maze | Shape::OneWayMaze => {
                let (rows, cols) = (dice.below(4) + 1, dice.below(4) + 1);
                let cells: Vec<_> = (0..rows * cols)
                    .map(|at| if at == 0 { '.' } else { dice.pick(&['.', '.', '.', 'v', '#']) })
                    .collect();
                open = (0..rows * cols).filter(|&at| cells[at] != '#').collect();
                let step = |at: usize, (down, right): (isize, isize)| {
                    let row = (at / cols).checked_add_signed(down).filter(|&row| row < rows)?;
                    let to = row * cols + (at % cols).checked_add_signed(right).filter(|&col| col < cols)?;
                    let is_forced_down = self == Shape::OneWayMaze && cells[at] == 'v';
                    (cells[to] != '#' && (!is_forced_down || down == 1))
                        .then(|| (format!("step(({down}, {right}))"), down as i64, to))
                };
                let from = |at| [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().filter_map(|d| step(at, d)).collect();
                let picture: String = cells.chunks(cols).flat_map(|row| row.iter().chain(&['\n'])).collect();
                (format!("{rows} {cols}\n{picture}"), graph(rows * cols, &from))
            }
        };
        let starts = (0..starts).map(|_| dice.pick(&open[..open.len().div_ceil(2)])).collect();
        Places { input, starts, moves }
    }
}
