//! The answers that the language reference asks for, found in the plainest way and with none of the engine's code.

use super::case::{Edge, Graph, Node};
use super::rules::{Narrowing, Question, Rules};
use std::collections::BTreeMap;

pub enum NoAnswer {
    Error,
    /// Too subtle for this file. The strategies must still agree with one another.
    Unknown,
}

type Answer<T> = Result<T, NoAnswer>;

/// The derived order is the tie-break.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    cost: i64,
    length: usize,
    start: usize,
    choices: Vec<usize>,
}

impl Path {
    fn at(start: usize, cost: i64) -> Path {
        Path { cost, length: 0, start, choices: Vec::new() }
    }

    fn after(&self, start: usize, choice: usize, cost: i64) -> Path {
        Path {
            cost: self.cost + cost,
            length: self.length + 1,
            start,
            choices: [&[choice], &self.choices[..]].concat(),
        }
    }

    fn then(&self, choice: usize, cost: i64) -> Path {
        Path {
            cost: self.cost + cost,
            length: self.length + 1,
            start: self.start,
            choices: [&self.choices[..], &[choice]].concat(),
        }
    }
}

impl Node {
    fn moves(&self) -> impl Iterator<Item = (usize, i64, usize)> {
        self.edges.iter().enumerate().filter_map(|(choice, edge)| Some((choice, edge.cost, edge.to?)))
    }
}

impl Graph {
    /// Applies `step` to every node at once until nothing changes. Only a cycle can keep that from happening.
    fn settle<T: Clone + PartialEq>(&self, first: T, step: impl Fn(usize, &[T]) -> T) -> Answer<Vec<T>> {
        let mut values = vec![first; self.nodes.len()];
        for _ in 0..self.nodes.len() + 2 {
            let next: Vec<T> = (0..values.len()).map(|at| step(at, &values)).collect();
            if next == values {
                return Ok(values);
            }
            values = next;
        }
        Err(NoAnswer::Error)
    }

    /// For each node, the path to an end that is least in `sign` times its cost.
    fn finishes(&self, sign: i64) -> Answer<Vec<Option<Path>>> {
        self.settle(None, |at, known: &[Option<Path>]| {
            let onward = self.nodes[at]
                .moves()
                .filter_map(|(choice, cost, to)| Some(known[to].as_ref()?.after(at, choice, sign * cost)));
            onward.chain(self.nodes[at].end.map(|pays| Path::at(at, sign * pays))).min()
        })
    }

    fn best(&self, sign: i64) -> Answer<Option<Path>> {
        let finishes = self.finishes(sign)?;
        Ok(self
            .starts
            .iter()
            .filter_map(|&start| finishes[start].clone())
            .min()
            .map(|path| Path { cost: sign * path.cost, ..path }))
    }

    fn arrivals(&self, weight: i64) -> Answer<Vec<Option<Path>>> {
        let mut into = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            node.moves().for_each(|(choice, cost, to)| into[to].push((from, choice, cost)));
        }
        self.settle(None, |at, known: &[Option<Path>]| {
            let onward = into[at]
                .iter()
                .filter_map(|&(from, choice, cost)| Some(known[from].as_ref()?.then(choice, weight * cost)));
            onward.chain(self.starts.contains(&at).then(|| Path::at(at, 0))).min()
        })
    }

    /// An error if there is a cycle on a path to an end, or with `anywhere`, any cycle.
    fn refuse_cycles(&self, anywhere: bool) -> Answer<Vec<Option<usize>>> {
        self.settle(None, |at, depths| {
            let onward = self.nodes[at].moves().filter_map(|(.., to)| Some(depths[to]? + 1));
            onward.chain((anywhere || self.nodes[at].end.is_some()).then_some(0)).max()
        })
    }

    fn optimal(mut self) -> Answer<Graph> {
        let (least, best) = (self.finishes(1)?, self.best(1)?.map(|path| path.cost));
        let least = |at: usize| least[at].as_ref().map(|path| path.cost);
        self.starts.retain(|&start| best.is_some() && least(start) == best);
        for (at, node) in self.nodes.iter_mut().enumerate() {
            node.edges.retain(|edge| edge.to.and_then(least).is_some_and(|rest| Some(edge.cost + rest) == least(at)));
        }
        let reached = self.arrivals(0)?;
        self.nodes.iter_mut().zip(reached).filter(|(_, path)| path.is_none()).for_each(|(node, _)| node.edges.clear());
        Ok(self)
    }

    fn solutions(&self, path: Path, at: usize, depths: &[Option<usize>], found: &mut Vec<Path>) {
        if depths[at].is_some() && found.len() < 8 {
            found.extend(self.nodes[at].end.map(|pays| Path { cost: path.cost + pays, ..path.clone() }));
            self.nodes[at]
                .moves()
                .for_each(|(choice, cost, to)| self.solutions(path.then(choice, cost), to, depths, found));
        }
    }

    fn minimax(&self) -> Answer<Path> {
        self.refuse_cycles(true)?;
        if self.nodes.iter().any(|node| node.end.is_none() && node.moves().next().is_none()) {
            return Err(NoAnswer::Error);
        }
        let plays = self.settle(None, |at, known: &[Option<Path>]| {
            let (node, sign) = (&self.nodes[at], [1, -1][self.nodes[at].turn]);
            let onward =
                node.moves().filter_map(|(choice, cost, to)| Some(known[to].as_ref()?.after(at, choice, cost)));
            onward.min_by_key(|path| (sign * path.cost, path.length)).or(node.end.map(|pays| Path::at(at, pays)))
        })?;
        plays.first().cloned().flatten().ok_or(NoAnswer::Error)
    }

    /// The value of the start, where `lost` is that of a lost game and `weight` says how much costs count.
    /// Not even `MAX` chooses a total that does not exist.
    fn play(&self, won: f64, lost: f64, weight: f64) -> f64 {
        let mut values = vec![lost; self.nodes.len()];
        for _ in 0..2000 {
            for (at, node) in self.nodes.iter().enumerate().rev() {
                let worth = |edge: &Edge| edge.to.map_or(lost, |to| values[to] + weight * edge.cost as f64);
                let all_odds: i64 = node.edges.iter().map(|edge| edge.odds).sum();
                let onward = match node.turn {
                    0 => node.edges.iter().map(worth).reduce(f64::min),
                    1 => node.edges.iter().map(worth).filter(|value| value.is_finite()).reduce(f64::max),
                    _ => node
                        .edges
                        .iter()
                        .map(|edge| worth(edge) * edge.odds as f64 / all_odds as f64)
                        .reduce(|a, b| a + b),
                };
                values[at] = node.end.map(|pays| won + weight * pays as f64).or(onward).unwrap_or(lost);
            }
        }
        values.first().copied().unwrap_or(lost)
    }

    fn told(&self, path: &Path, rules: &Rules) -> String {
        let mut at = path.start;
        let labels = path.choices.iter().map(|&choice| {
            let edge = &self.nodes[at].edges[choice];
            at = edge.to.expect("a path stays within the limits");
            edge.label.as_str()
        });
        let route = format!(" {:?} {}", self.nodes[path.start].state, labels.collect::<Vec<_>>().join(" "));
        format!("{}{}\n", path.cost, if rules.reads_route { &route } else { "" })
    }

    /// A line for each state, about the best of its nodes' paths.
    fn table(&self, paths: Vec<Option<Path>>, line: impl Fn(&Path) -> String) -> String {
        let mut best: BTreeMap<_, Path> = BTreeMap::new();
        for (state, path) in self.nodes.iter().zip(paths).filter_map(|(node, path)| Some((node.state, path?))) {
            best.entry(state).and_modify(|known| *known = path.clone().min(known.clone())).or_insert(path);
        }
        best.iter().map(|(state, path)| format!("{state:?} {}", line(path))).collect()
    }
}

/// What the program prints for one case.
pub fn answer(graph: Graph, rules: &Rules) -> Answer<String> {
    let graph = if rules.narrowing == Narrowing::Optimal { graph.optimal()? } else { graph };
    let told = |path: &Path| graph.told(path, rules);
    let rounded = |value: f64| if value.is_finite() { format!("{:.3}\n", value + 0.0000137) } else { String::new() };
    let paid = || -> Answer<Vec<Option<Path>>> {
        let pay = |(path, node): (Option<Path>, &Node)| {
            path.map(|path| Path { cost: path.cost + node.end.unwrap_or(0), ..path })
        };
        Ok(graph.arrivals(1)?.into_iter().zip(&graph.nodes).map(pay).collect())
    };
    let text = match rules.question {
        Question::Shortest => graph.best(1)?.iter().map(told).collect(),
        Question::Longest => graph.refuse_cycles(false).and(graph.best(-1))?.iter().map(told).collect(),
        Question::Ways | Question::WaysModulo => {
            graph.refuse_cycles(false)?;
            let ways = graph.settle(0, |at, ways: &[u128]| {
                graph.nodes[at].moves().map(|(.., to)| ways[to]).sum::<u128>()
                    + u128::from(graph.nodes[at].end.is_some())
            })?;
            let total: u128 = graph.starts.iter().map(|&start| ways[start]).sum();
            let total = if rules.question == Question::Ways { total } else { total % 5 };
            format!("{}\n", i64::try_from(total).map_err(|_| NoAnswer::Error)?)
        }
        Question::Solutions => {
            let (depths, mut found) = (graph.refuse_cycles(false).map_err(|_| NoAnswer::Unknown)?, Vec::new());
            graph.starts.iter().for_each(|&start| graph.solutions(Path::at(start, 0), start, &depths, &mut found));
            found.iter().map(told).collect()
        }
        Question::Reachable => graph.table(graph.arrivals(0)?, |_| "0\n".into()),
        Question::Distances => graph.table(paid()?, |path| format!("{}\n", path.cost)),
        Question::PathsTo => graph.table(paid()?, told),
        Question::PathsFrom => graph.table(graph.finishes(1)?, told),
        Question::Minimax => told(&graph.minimax()?),
        Question::Probability => rounded(graph.play(1.0, 0.0, 0.0)),
        Question::Expected => {
            graph.refuse_cycles(true).map_err(|_| NoAnswer::Unknown)?;
            rounded(graph.play(0.0, f64::INFINITY, 1.0))
        }
    };
    Ok(text + "end\n")
}
