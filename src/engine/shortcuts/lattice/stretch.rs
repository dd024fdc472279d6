//! Runs a space's code on a stretch of states at once.
//!
//! A test that changes its outcome once along the line cuts the stretch short there. Any other is worked out for each
//! state, and the move is run again for each side. Whatever else differs from state to state gives `None`.

use super::operators::{Along, Operators};
use crate::engine::bind::Bound;
use crate::interpret::Machine;
use crate::ir::{Kind, Node, Slot};
use crate::search::lanes::Lanes;
use crate::search::lattice::{Lattice, Step, Stretch};
use crate::search::{Found, Halt, Player};
use crate::types::Type;
use crate::value::Value;
use crate::value::domain::Domain;
use std::ops::Range;

/// The most rounds of loops and runs of moves for one stretch.
const FUEL: u64 = 256;

/// How the two variables give a line and a place on it.
#[derive(Clone, Copy)]
pub struct Axes {
    variables: [usize; 2],
    /// What one more of each variable adds to the line.
    signs: [i64; 2],
    /// The variable that is the place. The other has a sign.
    along: usize,
}

impl Axes {
    pub fn new(variables: [usize; 2], signs: [i64; 2]) -> Axes {
        Axes { variables, signs, along: usize::from(signs[1] == 0) }
    }

    pub fn locate(self, state: [i64; 2]) -> [i64; 2] {
        [self.signs[0] * state[0] + self.signs[1] * state[1], state[self.along]]
    }

    fn state(self, [line, place]: [i64; 2]) -> [i64; 2] {
        let other = self.signs[1 - self.along] * (line - self.signs[self.along] * place);
        if self.along == 0 { [place, other] } else { [other, place] }
    }
}

enum Exit {
    Refused,
    Return(Along),
    Unfit,
}

type Flow<T = Along> = Result<T, Exit>;

fn fit<T>(value: Option<T>) -> Flow<T> {
    value.ok_or(Exit::Unfit)
}

pub struct Runner<'a> {
    bound: &'a Bound,
    axes: Axes,
    is_game: bool,
    operators: Operators,
    slots: Vec<Along>,
    /// The states for which the code that is running counts.
    allowed: Lanes,
    /// The side that the current run of a move takes at each test that differs, and how many of them it has met.
    sides: Option<(Vec<bool>, usize)>,
    steps: Vec<Step>,
    /// The slots of the other variables, and what those hold on each line that a move has led to.
    others: Vec<Slot>,
    held: foldhash::HashMap<i64, Vec<i64>>,
    line: i64,
    fuel: u64,
}

impl<'a> Runner<'a> {
    pub fn new(bound: &'a Bound, axes: Axes, start: &[i64], is_game: bool) -> Runner<'a> {
        let others = (0..start.len()).filter(|variable| !axes.variables.contains(variable));
        let (others, held) = others.map(|variable| (bound.space().variables[variable].slot, start[variable])).unzip();
        let line = axes.locate(axes.variables.map(|variable| start[variable]))[0];
        let (slots, allowed) = (bound.slots().into_iter().map(Along::of).collect(), Lanes::Same(1));
        Runner {
            bound,
            axes,
            is_game,
            operators: Operators::default(),
            slots,
            allowed,
            sides: None,
            steps: Vec::new(),
            others,
            held: [(line, held)].into_iter().collect(),
            line,
            fuel: 0,
        }
    }

    fn run(&mut self, line: i64, place: i64) -> Flow<Stretch> {
        let space = self.bound.space();
        let (first, step) = (self.axes.state([line, place]), self.axes.state([0, 1]));
        (0..2).for_each(|at| {
            self.slots[space.variables[self.axes.variables[at]].slot] = Along::Line(first[at], step[at])
        });
        (self.allowed, self.fuel, self.line) = (Lanes::Same(1), FUEL, line);
        self.restore_others()?;
        let is_goal = self.member(&space.goal)?;
        let pays = if is_goal.is(0) { Lanes::Same(0) } else { self.member(&space.pays)? };
        let turn = if self.is_game && !is_goal.is(1) { self.member(&space.turn)? } else { Lanes::Same(0) };
        let turn = fit(Player::ALL.into_iter().find(|&player| turn.is(player as i64)))?;
        self.steps.clear();
        if !is_goal.is(1) {
            self.allowed = self.allowed.and(&is_goal, false, self.operators.count());
            space.moves.iter().try_for_each(|each| self.eval(&each.code).map(drop))?;
        }
        let ends = if space.goal.is_some() { is_goal } else { fit((!self.is_game).then_some(Lanes::Same(1)))? };
        Ok(Stretch { length: self.operators.length, ends, pays, turn, steps: std::mem::take(&mut self.steps) })
    }

    fn restore_others(&mut self) -> Flow<()> {
        for (index, &slot) in self.others.iter().enumerate() {
            self.slots[slot] = Along::Line(fit(self.held.get(&self.line))?[index], 0);
        }
        Ok(())
    }

    /// Notes what the other variables hold so many lines further on, which must be what any other move left there.
    fn note_others(&mut self, lines: i64) -> Flow<()> {
        if self.others.is_empty() {
            return Ok(());
        }
        let now = self.others.iter().map(|&slot| if let Along::Line(n, 0) = self.slots[slot] { Some(n) } else { None });
        let now: Vec<i64> = fit(now.collect())?;
        fit((*self.held.entry(self.line + lines).or_insert_with(|| now.clone()) == now).then_some(()))
    }

    fn member(&mut self, node: &Option<Node>) -> Flow<Lanes> {
        node.as_ref().map_or(Ok(Lanes::Same(0)), |node| self.lanes(node))
    }

    fn lanes(&mut self, node: &Node) -> Flow<Lanes> {
        let value = self.eval(node)?;
        fit(self.operators.lanes(&value))
    }

    fn burn(&mut self) -> Flow<()> {
        fit(self.fuel.checked_sub(1)).map(|left| self.fuel = left)
    }

    #[inline]
    fn eval(&mut self, node: &Node) -> Flow {
        match &node.kind {
            Kind::Const(value) => Ok(Along::of(value.clone())),
            Kind::Read(slot) => Ok(self.slots[*slot].clone()),
            _ => self.compound(node),
        }
    }

    fn compound(&mut self, node: &Node) -> Flow {
        let args = &node.args[..];
        match &node.kind {
            Kind::Call(op) if let [a, b] = args => {
                let pair = [self.eval(a)?, self.eval(b)?];
                return fit(self.operators.apply(*op, &pair, node));
            }
            Kind::Call(op) => {
                let values = args.iter().map(|arg| self.eval(arg)).collect::<Flow<Vec<_>>>()?;
                return fit(self.operators.apply(*op, &values, node));
            }
            Kind::Field(index) => return fit(self.eval(&args[0])?.field(*index)),
            Kind::If => return self.conditional(node),
            Kind::Block => return args.iter().try_fold(Along::NOTHING, |_, statement| self.eval(statement)),
            Kind::Let(slot) => self.slots[*slot] = self.eval(&args[0])?,
            Kind::Assign(slot, path) if path.is_empty() => self.slots[*slot] = self.eval(&args[0])?,
            Kind::For(slot) => self.for_each(*slot, &args[0], &args[1])?,
            Kind::Function => {
                return self
                    .eval(&args[0])
                    .or_else(|exit| if let Exit::Return(value) = exit { Ok(value) } else { Err(exit) });
            }
            Kind::Return => return Err(Exit::Return(self.eval(&args[0])?)),
            Kind::Fold(_) => return self.plainly(node),
            Kind::Attempt(_) => self.attempt(&args[0])?,
            Kind::Require => self.lanes(&args[0]).and_then(|holds| self.require(&holds, true))?,
            Kind::Check { variable, .. } => {
                let value = &self.slots[self.bound.space().variables[*variable].slot];
                let holds = match &self.bound.packing.domains[*variable] {
                    Domain::All(_) => true,
                    Domain::Among(range, _) => fit(self.operators.lies_in(value, range))?,
                    _ => return Err(Exit::Unfit),
                };
                self.require(&Lanes::Same(holds.into()), true)?;
            }
            _ => return Err(Exit::Unfit),
        }
        Ok(Along::NOTHING)
    }

    /// By the interpreter, if the node reads nothing that differs.
    fn plainly(&mut self, node: &Node) -> Flow {
        let mut slots = Value::nones(self.slots.len());
        for slot in node.free_slots() {
            slots[slot] = fit(self.slots[slot].same(&self.bound.space().slots[slot].ty))?;
        }
        fit(Machine::new(&mut slots).run_within(node, FUEL).ok().flatten()).map(Along::of)
    }

    fn for_each(&mut self, slot: Slot, collection: &Node, body: &Node) -> Flow<()> {
        let Along::Value(collection) = self.eval(collection)? else { return Err(Exit::Unfit) };
        fit((!matches!(collection, Value::Stream(_))).then_some(()))?;
        collection.iter().try_for_each(|element| {
            self.slots[slot] = Along::of(element);
            self.burn().and_then(|()| self.eval(body)).map(drop)
        })
    }

    fn require(&mut self, test: &Lanes, wanted: bool) -> Flow<()> {
        match test {
            Lanes::Same(truth) if (*truth != 0) != wanted => return Err(Exit::Refused),
            Lanes::Same(_) => {}
            _ => self.allowed = self.allowed.and(test, wanted, self.operators.count()),
        }
        Ok(())
    }

    fn conditional(&mut self, node: &Node) -> Flow {
        let (test, [_, yes, no]) = (self.lanes(&node.args[0])?, &node.args[..]) else { return Err(Exit::Unfit) };
        if let Lanes::Same(truth) = test {
            return self.eval(if truth != 0 { yes } else { no });
        }
        if node.ty.is_scalar() && !node.any(&mut |inner| matches!(inner.kind, Kind::Return | Kind::Assign(..))) {
            let (yes, no) = (self.lanes(yes)?, self.lanes(no)?);
            return Ok(Along::Each(test.choose(&yes, &no, self.operators.count())));
        }
        let Some((sides, met)) = &mut self.sides else {
            // Outside a move's body, only the filter of its parameters.
            fit((matches!(yes.kind, Kind::Attempt(_)) && no.is_empty() && node.ty == Type::Never).then_some(()))?;
            let outer = self.allowed.clone();
            self.require(&test, true).and_then(|()| self.eval(yes))?;
            self.allowed = outer;
            return Ok(Along::NOTHING);
        };
        sides.resize(sides.len().max(*met + 1), true);
        let side = sides[std::mem::replace(met, *met + 1)];
        self.require(&test, side).and_then(|()| self.eval(if side { yes } else { no }))
    }

    /// Adds a step for each way through a move's body.
    fn attempt(&mut self, body: &Node) -> Flow<()> {
        let (space, outer, mut sides) = (self.bound.space(), self.allowed.clone(), Vec::new());
        let variables = self.axes.variables.map(|at| space.variables[at].slot);
        let before = variables.map(|slot| self.slots[slot].clone());
        loop {
            self.burn()?;
            (self.slots[space.cost], self.slots[space.odds], self.sides) =
                (Along::Line(1, 0), Along::Line(1, 0), Some((sides, 0)));
            let ended = self.eval(body);
            sides = self.sides.take().unwrap_or_default().0;
            let after = [0, 1].map(|at| std::mem::replace(&mut self.slots[variables[at]], before[at].clone()));
            let allowed = std::mem::replace(&mut self.allowed, outer.clone());
            match ended {
                Ok(_) => {
                    let [lines, places] =
                        self.axes.locate([fit(after[0].ahead_of(&before[0]))?, fit(after[1].ahead_of(&before[1]))?]);
                    self.note_others(lines)?;
                    let cost = fit(self.operators.lanes(&self.slots[space.cost]))?;
                    let odds = fit(self.operators.lanes(&self.slots[space.odds]))?;
                    self.steps.push(Step { lines, places, cost, odds, allowed });
                }
                Err(Exit::Refused) => {}
                Err(_) => return Err(Exit::Unfit),
            }
            self.restore_others()?;
            let Some(last) = sides.iter().rposition(|&side| side) else { return Ok(()) };
            sides.truncate(last);
            sides.push(false);
        }
    }
}

impl Lattice for Runner<'_> {
    fn stretch(&mut self, line: i64, places: Range<i64>, is_filled: bool) -> Found<Stretch> {
        (self.operators.length, self.operators.is_filled) = ((places.end - places.start) as usize, is_filled);
        self.run(line, places.start).map_err(|_| Halt::Declined)
    }

    fn is_eager(&self) -> bool {
        self.bound.variant.settings.eager
    }
}
