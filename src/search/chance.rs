//! `expected` and `probability`. Each strongly connected part is solved exactly, after those that it leads to,
//! by improving the players' choices until neither can gain.

use super::graph::{Graph, Link};
use super::linear::{Row, solve};
use super::{Found, Halt, Player, Pulse, Status};

/// A change of choice must gain this share of the value, which rounding alone cannot.
const WORTHWHILE: f64 = 1e-13;
const ROUGH_ROUNDS: usize = 24;
const OUTSIDE: usize = usize::MAX;

struct Game<'a> {
    graph: &'a Graph,
    /// Whether values are totals. One is then infinite where play may never reach a goal.
    totals: bool,
    values: Vec<f64>,
    /// Each state's place in the part being solved.
    places: Vec<usize>,
}

/// The value of the single start, with `totals` its expected total and otherwise its chance of a goal.
pub fn value(graph: &Graph, totals: bool) -> Found<f64> {
    let is_negative = |&number: &u32| graph.links(number).any(|link| (link.note as i64) < 0);
    if let Some(number) = graph.numbers().find(is_negative) {
        return Err(Halt::Stuck(graph.store.state(number).to_vec(), "a move from this state has negative `odds`"));
    }
    let count = graph.expanded();
    let mut game = Game { graph, totals, values: vec![0.0; count], places: vec![OUTSIDE; count] };
    let mut pulse = Pulse::default();
    for_each_part(graph, |part| {
        pulse.beat(part.len(), count, 0)?;
        match *part {
            [only] if graph.links(only).all(|link| link.to != only) => game.values[only as usize] = game.plain(only),
            [only] if game.turn(only) == Player::Chance => {
                // The state's own value is still 0 here.
                let moves = graph.links(only).map(|link| (game.prospect(link), link.to == only));
                game.values[only as usize] = once_it_leaves(totals, moves);
            }
            _ => game.solve_part(part)?,
        }
        Ok(())
    })?;
    Ok(game.values[0])
}

/// A move, with the value of the state that it leads to.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub odds: u64,
    pub cost: i64,
    pub value: f64,
}

impl Prospect {
    /// The value of making the move.
    #[inline]
    fn through(self, totals: bool) -> f64 {
        self.value + if totals { self.cost as f64 } else { 0.0 }
    }
}

/// The value of a state from which play reaches no goal.
#[inline]
pub fn lost(totals: bool) -> f64 {
    if totals { f64::INFINITY } else { 0.0 }
}

/// The value of a state from those of its successors, where only a goal `pays`. Neither player chooses a total that
/// does not exist. Every search uses this, so that they all round alike.
#[inline]
pub fn plain(totals: bool, turn: Player, pays: Option<i64>, moves: impl Iterator<Item = Prospect> + Clone) -> f64 {
    let through = |each: Prospect| each.through(totals);
    let finite = moves.clone().map(through).filter(|value| value.is_finite());
    let best = match turn {
        _ if let Some(pays) = pays => Some(if totals { pays as f64 } else { 1.0 }),
        Player::Min => finite.reduce(f64::min),
        Player::Max => finite.reduce(f64::max),
        Player::Chance => {
            let drawn = moves.filter(|each| each.odds != 0);
            let odds: f64 = drawn.clone().map(|each| each.odds as f64).sum();
            (odds > 0.0).then(|| drawn.map(|each| each.odds as f64 * through(each)).sum::<f64>() / odds)
        }
    };
    best.unwrap_or(lost(totals))
}

/// The value of a state where `CHANCE` draws again and again until play moves on. Each move comes with whether it
/// stays, and one that does must have the value 0.
#[inline]
fn once_it_leaves(totals: bool, moves: impl Iterator<Item = (Prospect, bool)>) -> f64 {
    let (mut leaving, mut gain) = (0.0, 0.0);
    for (each, stays) in moves.filter(|(each, _)| each.odds != 0) {
        // Odds are never negative here, and a signed number is quicker to convert.
        let odds = each.odds as i64 as f64;
        leaving += if stays { 0.0 } else { odds };
        gain += odds * each.through(totals);
    }
    if leaving > 0.0 { gain / leaving } else { lost(totals) }
}

/// Tarjan's algorithm: a part comes after every part that it leads to.
fn for_each_part(graph: &Graph, mut visit: impl FnMut(&[u32]) -> Found<()>) -> Found<()> {
    const DONE: usize = usize::MAX;
    let mut lowest = vec![0; graph.expanded()];
    let (mut open, mut frames) = (vec![0], vec![(0u32, 0, 1)]);
    lowest[0] = 1;
    while let Some((number, next, own)) = frames.last_mut() {
        let (number, own) = (*number, *own);
        if let Some(link) = (*next < graph.links(number).len()).then(|| graph.link(number, *next)) {
            if lowest[link.to as usize] == 0 {
                open.push(link.to);
                lowest[link.to as usize] = open.len();
                frames.push((link.to, 0, open.len()));
            } else {
                *next += 1;
                lowest[number as usize] = lowest[number as usize].min(lowest[link.to as usize]);
            }
            continue;
        }
        frames.pop();
        if lowest[number as usize] == own {
            visit(&open[own - 1..])?;
            open.drain(own - 1..).for_each(|member| lowest[member as usize] = DONE);
        }
    }
    Ok(())
}

impl Game<'_> {
    fn turn(&self, number: u32) -> Player {
        self.graph.head(number).turn
    }

    /// The moves that can be made: `CHANCE` never draws one with no odds.
    fn moves(&self, number: u32) -> impl Iterator<Item = Link> + Clone {
        let is_drawn = self.turn(number) == Player::Chance;
        self.graph.links(number).filter(move |link| !is_drawn || link.note != 0)
    }

    fn through(&self, link: Link) -> f64 {
        self.prospect(link).through(self.totals)
    }

    fn prospect(&self, link: Link) -> Prospect {
        Prospect { odds: link.note, cost: link.cost, value: self.values[link.to as usize] }
    }

    fn plain(&self, number: u32) -> f64 {
        let head = self.graph.head(number);
        let prospects = self.graph.links(number).map(|link| self.prospect(link));
        plain(self.totals, head.turn, (head.status == Status::Goal).then_some(head.pays), prospects)
    }

    fn solve_part(&mut self, part: &[u32]) -> Found<()> {
        part.iter().enumerate().for_each(|(place, &number)| self.places[number as usize] = place);
        let mut choices = vec![0; part.len()];
        let mut live = self.live(part, &mut choices, false);
        let may_end = live.clone();
        if !self.totals {
            self.guess(part, &mut choices, &may_end);
        }
        loop {
            if !self.totals || part.iter().any(|&number| self.turn(number) == Player::Max) {
                live = self.live(part, &mut choices, true);
            }
            self.evaluate(part, &choices, &live)?;
            while self.improve(part, &mut choices, &live, Player::Min) {
                self.evaluate(part, &choices, &live)?;
            }
            let movable = if self.totals { &live } else { &may_end };
            if !self.improve(part, &mut choices, movable, Player::Max) {
                break;
            }
        }
        part.iter().for_each(|&number| self.places[number as usize] = OUTSIDE);
        Ok(())
    }

    /// Any choices will do to begin with for a probability, and those that suit rough values need little improving.
    fn guess(&mut self, part: &[u32], choices: &mut [usize], may_end: &[bool]) {
        if part.iter().any(|&number| self.turn(number) != Player::Chance) {
            for &number in (0..ROUGH_ROUNDS).flat_map(|_| part.iter().rev()) {
                self.values[number as usize] = self.plain(number);
            }
            self.improve(part, choices, may_end, Player::Min);
            self.improve(part, choices, may_end, Player::Max);
        }
    }

    /// The states that are not lost, with choices that lead them out of the part. Once `max_has_chosen`, the
    /// choices of `MAX` are fixed and, for a probability, `MIN` stays in wherever it can.
    fn live(&self, part: &[u32], choices: &mut [usize], max_has_chosen: bool) -> Vec<bool> {
        let mut users = vec![Vec::new(); part.len()];
        for (place, &number) in part.iter().enumerate() {
            self.moves(number)
                .filter(|link| self.places[link.to as usize] != OUTSIDE)
                .for_each(|link| users[self.places[link.to as usize]].push(place));
        }
        let mut allowed = vec![true; part.len()];
        loop {
            let mut live = vec![false; part.len()];
            let mut waiting: Vec<usize> = (0..part.len()).collect();
            while let Some(place) = waiting.pop() {
                let number = part[place];
                let is = |inside: &[bool], link: Link| match self.places[link.to as usize] {
                    OUTSIDE => self.values[link.to as usize] != lost(self.totals),
                    other => inside[other],
                };
                let mut moves = self.moves(number);
                let leads_out = match self.turn(number) {
                    _ if live[place] || !allowed[place] => false,
                    Player::Chance => {
                        moves.clone().any(|link| is(&live, link))
                            && (!self.totals || moves.all(|link| is(&allowed, link)))
                    }
                    Player::Max if max_has_chosen => is(&live, self.graph.link(number, choices[place])),
                    Player::Min if max_has_chosen && !self.totals => moves.all(|link| is(&live, link)),
                    _ => moves.position(|link| is(&live, link)).inspect(|&choice| choices[place] = choice).is_some(),
                };
                if leads_out {
                    live[place] = true;
                    waiting.extend(&users[place]);
                }
            }
            if !self.totals || live == allowed {
                return live;
            }
            allowed = live;
        }
    }

    fn evaluate(&mut self, part: &[u32], choices: &[usize], live: &[bool]) -> Found<()> {
        part.iter().for_each(|&number| self.values[number as usize] = lost(self.totals));
        let row = |(place, &number): (usize, &u32)| {
            let mut row = Row::default();
            let is_drawn = self.turn(number) == Player::Chance;
            for (_, link) in self
                .moves(number)
                .enumerate()
                .filter(|&(choice, _)| live[place] && (is_drawn || choice == choices[place]))
            {
                let (weight, other) = (if is_drawn { link.note as f64 } else { 1.0 }, self.places[link.to as usize]);
                if other != OUTSIDE && live[other] {
                    *row.weights.entry(other).or_insert(0.0) += weight;
                    row.gain += if self.totals { weight * link.cost as f64 } else { 0.0 };
                } else {
                    row.leaving += weight;
                    row.gain += weight * self.through(link);
                }
            }
            row
        };
        let solved = solve(part.iter().enumerate().map(row).collect())?;
        for (&number, value) in part.iter().zip(solved).filter(|(_, value)| value.is_finite()) {
            self.values[number as usize] = value;
        }
        Ok(())
    }

    fn improve(&self, part: &[u32], choices: &mut [usize], movable: &[bool], player: Player) -> bool {
        let sign = if player == Player::Max { 1.0 } else { -1.0 };
        let mut changed = false;
        for (place, &number) in
            part.iter().enumerate().filter(|&(place, &number)| movable[place] && self.turn(number) == player)
        {
            let mut best = self.through(self.graph.link(number, choices[place]));
            for (choice, value) in self.moves(number).map(|link| self.through(link)).enumerate() {
                if value.is_finite()
                    && best.is_finite()
                    && sign * (value - best) > WORTHWHILE * value.abs().max(best.abs())
                {
                    (choices[place], best, changed) = (choice, value, true);
                }
            }
        }
        changed
    }
}
