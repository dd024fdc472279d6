//! Checks the author's assumptions on the states nearest the start, for `puzzle test`.
//!
//! Where only a part of the space is explored, a claim is called false only on evidence inside that part.

use super::query::{Level, Query, Request, Shared};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::interpret::evaluate;
use crate::ir::{Node, Question};
use crate::native::{Goals, Style};
use crate::search::graph::Graph;
use crate::search::{NEVER, Status};
use crate::value::{Value, describe};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

const EXPLORED: usize = 200_000;
/// How many other states of its group each state is compared with, for `better`.
const COMPARED: usize = 64;

/// A state, its scores turned so that low is better, and its best total.
type Rival = (u32, Vec<i128>, i64);

struct Evidence<'a> {
    query: Query<'a>,
    graph: Graph,
}

pub fn check(shared: &Arc<Shared>, request: &Request) -> Result<()> {
    let query = Query::new(shared, request, if shared.settings.jit { Level::Careful } else { Level::Reference })?;
    let style = Style { turns: query.bound.space().turn.is_some(), odds: true, ..Style::plain(Goals::Block) };
    // An error here is the question's to report, if it meets it.
    let Ok(graph) = Graph::explore(&mut super::expander::Expander::new(query.bound.clone(), style), EXPLORED) else {
        return Ok(());
    };
    let (space, evidence) = (&request.ask.space, Evidence { query, graph });
    let ((least, is_least), (most, is_most)) = (evidence.finishes(1), evidence.finishes(-1));
    let claims = [(&space.at_least, &least, 1), (&space.at_most, &most, -1)];
    for (claim, finishes, sign) in
        claims.into_iter().filter_map(|(claim, finishes, sign)| Some((claim.as_ref()?, finishes, sign)))
    {
        evidence.each(claim, finishes, |value, finish| finish < value.int().saturating_mul(sign), sign)?;
    }
    space.dead.as_ref().map_or(Ok(()), |dead| evidence.each(dead, &least, |value, _| value.is_true(), 1))?;
    space.same.as_ref().map_or(Ok(()), |same| evidence.same(same))?;
    let (finishes, are_exact) = if request.ask.question == Question::Longest {
        ((&most[..], -1), is_most)
    } else {
        ((&least[..], 1), is_least)
    };
    space.better.iter().filter(|_| are_exact).try_for_each(|(span, rule)| evidence.better(*span, rule, finishes))
}

fn false_claim(message: &str) -> Diagnostic {
    Diagnostic::new(Code::FalseAssumption, format!("this assumption is false: {message}"))
        .help("mend the claim or remove it; `--no-assume` runs without it")
}

impl Evidence<'_> {
    fn values(&self, claim: &Node, number: u32, slots: &mut [Value]) -> Result<Value> {
        let state = self.graph.store.state(number);
        self.query.bound.load(state, slots);
        evaluate(claim, slots).map_err(|error| self.query.in_state(error, state))
    }

    /// For each state, the least of `sign` times the cost of some real way to finish. Round a cycle that
    /// keeps improving it, that is merely a very low one. Also gives whether all are the very least.
    fn finishes(&self, sign: i64) -> (Vec<i64>, bool) {
        let (graph, ends_anywhere) = (&self.graph, self.query.bound.space().goal.is_none());
        let mut finishes = vec![NEVER; graph.store.len()];
        let Ok(reversed) = graph.reversed() else { return (finishes, false) };
        let mut queue: VecDeque<u32> =
            graph.numbers().rev().filter(|&number| ends_anywhere || graph.is_goal(number)).collect();
        queue.iter().for_each(|&number| finishes[number as usize] = graph.head(number).pays.saturating_mul(sign));
        let mut waiting = vec![false; finishes.len()];
        for _ in 0..50 * EXPLORED.min(finishes.len() * finishes.len()) {
            let Some(number) = queue.pop_front() else { break };
            waiting[number as usize] = false;
            // A deadline may forbid a way that the graph shows.
            for (from, cost) in reversed.to(number).filter(|_| graph.head(number).deadline == NEVER) {
                let finish = finishes[number as usize].saturating_add(cost.saturating_mul(sign));
                if finish < finishes[from as usize] {
                    finishes[from as usize] = finish;
                    queue.extend((!std::mem::replace(&mut waiting[from as usize], true)).then_some(from));
                }
            }
        }
        (finishes, queue.is_empty())
    }

    fn each(&self, claim: &Node, finishes: &[i64], is_false: impl Fn(&Value, i64) -> bool, sign: i64) -> Result<()> {
        let mut slots = self.query.bound.slots();
        for number in self.graph.numbers().filter(|&number| finishes[number as usize] != NEVER) {
            let (value, finish) = (self.values(claim, number, &mut slots)?, finishes[number as usize]);
            if is_false(&value, finish) {
                let error =
                    false_claim(&format!("there is a way to finish that costs {}", finish.saturating_mul(sign)));
                return Err(self
                    .query
                    .in_state(error.label(claim.span, format!("this is {value:?}")), self.graph.store.state(number)));
            }
        }
        Ok(())
    }

    fn same(&self, claim: &Node) -> Result<()> {
        let (graph, mut slots) = (&self.graph, self.query.bound.slots());
        let (bound, mut firsts, mut classes) = (&self.query.bound, BTreeMap::new(), Vec::new());
        for number in 0..graph.store.len().min(4 * EXPLORED) as u32 {
            // Arrivals at different costs stay apart, whatever the claim says.
            let spent = (bound.space().tracks_spent)
                .then(|| bound.layout().decode(bound.variant.visible, graph.store.state(number)));
            classes.push(*firsts.entry((self.values(claim, number, &mut slots)?, spent)).or_insert(number));
        }
        let moves = |number: u32| {
            let links = graph.links(number).map(|link| Some((*classes.get(link.to as usize)?, link.cost, link.note)));
            links.collect::<Option<Vec<_>>>().map(|mut links| (links.sort_unstable(), links).1)
        };
        for (number, &first) in graph.numbers().zip(&classes).filter(|(number, first)| number != *first) {
            let [a, b] = [first, number].map(|number| graph.head(number));
            let difference = match () {
                _ if a.status == Status::Failed || b.status == Status::Failed => continue,
                _ if a.status != b.status => "only one of them is a goal",
                _ if (a.pays, a.deadline, a.turn) != (b.pays, b.deadline, b.turn) => {
                    "they differ in `pays`, `deadline` or `turn`"
                }
                _ if moves(first).zip(moves(number)).is_some_and(|(a, b)| a != b) => "their moves do not pair off",
                _ => continue,
            };
            let value = format!("this is {} in both", describe(&self.values(claim, number, &mut slots)?, &claim.ty));
            return Err(self.pair(
                false_claim(&format!("two states count as the same, but {difference}")).label(claim.span, value),
                first,
                number,
            ));
        }
        Ok(())
    }

    fn pair(&self, error: Diagnostic, first: u32, second: u32) -> Diagnostic {
        [first, second].iter().fold(error, |error, &number| self.query.in_state(error, self.graph.store.state(number)))
    }

    fn better(&self, span: Span, rule: &[(usize, bool)], (finishes, sign): (&[i64], i64)) -> Result<()> {
        let (graph, bound) = (&self.graph, &self.query.bound);
        if !graph.is_whole() || bound.space().deadline.is_some() {
            return Ok(());
        }
        let spent = bound.space().tracks_spent.then(|| bound.variant.visible);
        let mut groups: BTreeMap<Vec<Value>, Vec<Rival>> = BTreeMap::new();
        for number in graph.numbers() {
            let read = |variable| bound.layout().decode(variable, graph.store.state(number));
            let others =
                (0..bound.space().variables.len()).filter(|variable| rule.iter().all(|(named, _)| named != variable));
            let scores =
                rule.iter().map(|&(variable, high)| i128::from(read(variable).int()) * if high { -1 } else { 1 });
            // With `spent` in the state, the cost so far is known, and it is the total that must be no worse.
            let total = finishes[number as usize]
                .saturating_add(spent.map_or(0, |spent| read(spent).int().saturating_mul(sign)));
            groups.entry(others.map(read).collect()).or_default().push((
                number,
                scores.collect(),
                if finishes[number as usize] == NEVER { NEVER } else { total },
            ));
        }
        for group in groups.values_mut() {
            group.sort_by(|a, b| a.1.cmp(&b.1));
            for (at, (worse, scores, total)) in group.iter().enumerate() {
                let is_beaten =
                    |(_, own, own_total): &&Rival| own_total > total && own.iter().zip(scores).all(|(a, b)| a <= b);
                if let Some((better, _, own)) = group[..at].iter().rev().take(COMPARED).find(is_beaten) {
                    let fate = if *own == NEVER {
                        "cannot finish".into()
                    } else {
                        format!("finishes at {}", own.saturating_mul(sign))
                    };
                    let message = format!(
                        "the first of these states looks no worse, but it {fate} and the second at {}",
                        total.saturating_mul(sign)
                    );
                    return Err(self.pair(false_claim(&message).at(span), *better, *worse));
                }
            }
        }
        Ok(())
    }
}
