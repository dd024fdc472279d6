//! One case of a random space: its input, and the graph of everything that a path can do in it.

use super::super::dice::Dice;
use super::rules::{Costs, Extra, Goal, Narrowing, Question, Rules};
use super::shapes::{Places, spaced};

const MOST_NODES: usize = 400;
const UNBOUNDED: i64 = 1 << 40;

#[derive(Clone)]
pub struct Edge {
    pub label: String,
    pub cost: i64,
    pub odds: i64,
    /// `None` if the move goes past a limit.
    pub to: Option<usize>,
}

#[derive(Clone)]
pub struct Node {
    pub state: (usize, i64),
    /// What it pays, if a path may end here.
    pub end: Option<i64>,
    pub turn: usize,
    pub edges: Vec<Edge>,
}

/// A node is a state, with the cost and the number of moves so far wherever a rule reads them.
#[derive(Clone)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub starts: Vec<usize>,
}

struct Fact {
    is_goal: bool,
    pays: i64,
    deadline: i64,
    turn: usize,
}

pub struct Case<'a> {
    rules: &'a Rules,
    places: Places,
    tank: i64,
    bound: i64,
    target: usize,
    prices: [i64; 7],
    facts: Vec<Fact>,
}

impl Case<'_> {
    pub fn random<'a>(rules: &'a Rules, dice: &mut Dice) -> Case<'a> {
        let starts = if rules.has_starts { dice.pick(&[0, 1, 2, 2, 3, 3]) } else { 1 };
        let places = rules.shape.places(dice, starts);
        let (low, high) = if let Costs::Mixed(low, high) = rules.costs { (low, high) } else { (0, 3) };
        let target = dice.below(places.moves.len()).max(dice.below(places.moves.len()));
        let fact = |at: usize| Fact {
            is_goal: match rules.goal {
                Goal::Table => {
                    dice.one_in(5) || at == target || (rules.question.is_game() && places.moves[at].is_empty())
                }
                goal => goal == Goal::Single && at == target,
            },
            pays: if rules.has_pays { dice.between(low.min(0), 4) } else { 0 },
            deadline: dice.between(0, 3 * high + 4),
            turn: dice.below(if rules.question == Question::Minimax { 2 } else { 3 }),
        };
        let facts = (0..places.moves.len()).map(fact).collect();
        let tank = match rules.extra {
            Extra::Absent => 0,
            Extra::Mirror => 1,
            _ => dice.between(1, 6),
        };
        let bound = dice.between(0, if rules.narrowing == Narrowing::Moves { 5 } else { 2 * high + 3 });
        Case { rules, places, tank, bound, target, prices: [(); 7].map(|()| dice.between(low, high)), facts }
    }

    fn cost(&self, at: usize, salt: i64) -> i64 {
        match self.rules.costs {
            Costs::Unstated => 1,
            Costs::Equal(cost) => cost,
            Costs::Mixed(..) => self.prices[(at as i64 * 3 + salt).rem_euclid(7) as usize],
        }
    }

    /// For each place, a true bound on `sign` times the cost of finishing, or `None` if nothing finishes.
    fn remaining(&self, sign: i64) -> Vec<Option<i64>> {
        let mut least: Vec<_> = self.facts.iter().map(|fact| fact.is_goal.then_some(sign * fact.pays)).collect();
        let count = least.len();
        for round in 0..2 * count + 2 {
            for at in (0..count).filter(|&at| !self.facts[at].is_goal || self.rules.extra == Extra::FalseFuel) {
                let onward = self.places.moves[at]
                    .iter()
                    .filter_map(|&(_, salt, to)| Some(sign * self.cost(at, salt) + least[to]?));
                let best = onward.chain(least[at]).min();
                // What still falls after so many rounds lies on the way to a cycle.
                least[at] = if best != least[at] && round > count { Some(-UNBOUNDED) } else { best };
            }
        }
        least
    }

    pub fn input(&self, dice: &mut Dice) -> String {
        let Case { places, tank, bound, target, .. } = self;
        let (least, most) = (self.remaining(1), self.remaining(-1));
        let facts = self.facts.iter().enumerate().map(|(at, Fact { is_goal, pays, deadline, turn })| {
            let is_dead = least[at].is_none() && !dice.one_in(4);
            let [least, negated_most] =
                [&least, &most].map(|bounds| bounds[at].unwrap_or(5) - dice.pick(&[0, 0, 1, 3]));
            format!("{is_goal} {pays} {deadline} {turn} {least} {} {is_dead}\n", -negated_most)
        });
        let facts: String = facts.collect();
        let (prices, starts) = (spaced(self.prices), spaced(&places.starts));
        format!(
            "{}\n{tank} {bound} {target} {prices}\n{} {starts} {}\n{facts}",
            places.input,
            places.starts.len(),
            self.facts.len()
        )
    }

    fn is_goal(&self, (at, extra): (usize, i64)) -> bool {
        self.facts[at].is_goal && (self.rules.extra != Extra::FalseFuel || extra % 2 == 0)
    }

    fn is_within_limits(&self, state: (usize, i64), spent: i64, moves: i64) -> bool {
        let fact = &self.facts[state.0];
        let total = spent + if self.is_goal(state) { fact.pays } else { 0 };
        (!self.rules.has_deadline || spent < fact.deadline)
            && (self.rules.narrowing != Narrowing::Cost || spent.max(total) <= self.bound)
            && (self.rules.narrowing != Narrowing::Moves || moves <= self.bound)
    }

    /// `None` if it is too large, or endless.
    pub fn graph(&self) -> Option<Graph> {
        let rules = self.rules;
        let keeps_cost = i64::from(rules.has_deadline || rules.reads_spent || rules.narrowing == Narrowing::Cost);
        let keeps_moves = i64::from(rules.narrowing == Narrowing::Moves);
        let number = |keys: &mut Vec<_>, key @ (state, spent, moves)| {
            self.is_within_limits(state, spent, moves).then(|| {
                keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                    keys.push(key);
                    keys.len() - 1
                })
            })
        };
        let (mut keys, mut nodes) = (Vec::new(), Vec::new());
        self.places.starts.iter().for_each(|&at| _ = number(&mut keys, ((at, self.tank), 0, 0)));
        let starts = (0..keys.len()).collect();
        while let Some(&(state @ (at, extra), spent, moves)) = keys.get(nodes.len()) {
            let is_goal = self.is_goal(state);
            let goes_on = (!is_goal || rules.past_goals) && (!rules.reads_spent || spent <= self.bound);
            let edges = self.places.moves[at].iter().filter(|_| goes_on).filter_map(|(label, salt, to)| {
                let extra = match rules.extra {
                    Extra::Absent => 0,
                    Extra::Fuel | Extra::FalseFuel => extra - 1,
                    Extra::ClaimedFuel => extra - salt.rem_euclid(2),
                    Extra::Mirror => 1 - extra,
                };
                let cost = self.cost(at, *salt);
                let key = ((*to, extra), (spent + cost) * keeps_cost, (moves + 1) * keeps_moves);
                (extra >= 0).then(|| Edge {
                    label: label.clone(),
                    cost,
                    odds: 1 + salt.rem_euclid(3),
                    to: number(&mut keys, key),
                })
            });
            let end = (is_goal || rules.goal == Goal::Absent).then_some(self.facts[at].pays);
            nodes.push(Node { state, end, turn: self.facts[at].turn, edges: edges.collect() });
            (keys.len() <= MOST_NODES).then_some(())?;
        }
        Some(Graph { nodes, starts })
    }
}
