//! What the moves of a space can cost, and how far they change each variable, by running them on intervals.

use super::bounds::{Bounds, Interval, Summaries};
use super::given::constant;
use super::masks::only_bit;
use super::moment::Moment;
use super::progress::{PER_CELL, Progress, forks, is_resized};
use crate::ir::{Kind, Node, Slot, Space, Variable};
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;
use crate::value::domain::Domain;

#[derive(Debug, Clone)]
pub struct Facts {
    pub cost: Interval,
    pub pays: Interval,
    pub progress: Progress,
    /// For each move, how far it changes each variable.
    pub changes: Vec<Vec<Interval>>,
    /// For each variable, where all that moves assign to it lies, if they assign anything.
    pub assigned: Vec<Option<Interval>>,
}

pub(super) struct Run<'a> {
    pub summaries: &'a mut Summaries,
    domains: Vec<Bounds>,
    cost: Option<Interval>,
    assigned: Vec<Option<Interval>>,
    /// The changes of the latest attempt. A loop is run again until its guesses hold, so that is the one that counts.
    attempt: Option<Vec<Interval>>,
    /// What the enclosing folds have yielded and the enclosing functions have returned.
    results: Vec<(bool, Bounds)>,
    /// The slots wherever a round of the enclosing loops has ended early.
    exits: Vec<Vec<Bounds>>,
    /// The slots that go through a constant collection, and those.
    listed: Vec<(Slot, Value)>,
    /// Whether comparisons narrow what is known, which takes longer.
    pub reads_limits: bool,
    /// What attempts have left in each variable, if that is wanted.
    left: Vec<Bounds>,
}

/// Without `captures`, the facts hold for every input.
pub fn facts(space: &Space, captures: Option<&[Value]>, summaries: &mut Summaries) -> Facts {
    let (mut run, mut moment) = Run::new(space, captures, summaries);
    // An int that starts at 0 or more stays so if no move assigns it less, by induction along the path. So does the cost
    // so far, if no move's is negative.
    let spent = space.tracks_spent.then(|| space.variables.len() - 1);
    let is_natural = |&index: &usize| {
        let Variable { domain, start, any, .. } = &space.variables[index];
        matches!(domain, Domain::All(Type::Int)) && !any && run.eval(start, &mut moment).interval().low >= 0
    };
    let mut natural: Vec<usize> = (0..space.visible().len()).filter(is_natural).chain(spent).collect();
    let changes: Vec<_> = loop {
        natural.iter().for_each(|&index| moment.slots[space.variables[index].slot] = Bounds::Number(Interval::NATURAL));
        let changes = space.moves.iter().map(|each| run.changes(&each.code, &moment)).collect();
        let given = |index: usize| if Some(index) == spent { run.cost } else { run.assigned[index] };
        let lost: Vec<usize> =
            natural.extract_if(.., |&mut index| given(index).is_some_and(|given| given.low < 0)).collect();
        lost.iter().for_each(|&index| moment.slots[space.variables[index].slot] = Bounds::Number(Interval::ALL));
        if lost.is_empty() {
            break changes;
        }
    };
    let pays = space.pays.as_ref().map_or(Interval::point(0), |pays| run.eval(pays, &mut moment).interval());
    let cost = run.cost.unwrap_or(Interval::point(1));
    let codes = space.moves.iter().map(|each| &each.code);
    let mut progress = Progress::of(space, codes.clone().zip(changes.iter().map(Vec::as_slice)));
    // Telling the sides of each `if` apart is too slow to do for every question.
    if progress.variables.is_empty() && captures.is_none() {
        let forks: Vec<Node> = codes.flat_map(forks).collect();
        let changes: Vec<_> = forks.iter().map(|code| run.changes(code, &moment)).collect();
        progress = Progress::of(space, forks.iter().zip(changes.iter().map(Vec::as_slice)));
    }
    if progress.variables.is_empty() {
        let moves: Vec<_> = changes.iter().map(Vec::as_slice).collect();
        progress = Progress::or_staying(space, &moves).unwrap_or(progress);
    }
    Facts { cost, pays, progress, changes, assigned: run.assigned }
}

impl<'a> Run<'a> {
    /// With what the domains tell of any state.
    pub fn new<'s>(
        space: &'s Space,
        captures: Option<&[Value]>,
        summaries: &'a mut Summaries,
    ) -> (Run<'a>, Moment<'s>) {
        let changes = vec![Interval::point(0); space.variables.len()];
        let mut moment = Moment {
            slots: vec![Bounds::Anything; space.slots.len()],
            changes,
            memberships: vec![],
            limits: vec![],
            leads: vec![],
            space,
        };
        space
            .captures
            .iter()
            .zip(captures.unwrap_or(&[]))
            .for_each(|(&slot, value)| moment.slots[slot] = Bounds::of(value));
        let assigned = vec![None; space.variables.len()];
        let mut run = Run {
            summaries,
            domains: vec![],
            cost: None,
            assigned,
            attempt: None,
            results: vec![],
            exits: vec![],
            listed: vec![],
            reads_limits: false,
            left: vec![],
        };
        for variable in &space.variables {
            let domain = variable.domain.map(|part| run.eval(part, &mut moment));
            let bounds = run.summaries.domain(&domain);
            moment.slots[variable.slot] = bounds.clone();
            run.domains.push(bounds);
        }
        (run, moment)
    }

    /// What the moves that assign to each variable may leave in it, and for a set also what it may hold on the way.
    pub fn outcomes(&mut self, moment: &Moment) -> Vec<Bounds> {
        self.left = vec![Bounds::Nothing; moment.changes.len()];
        moment.space.moves.iter().for_each(|each| drop(self.eval(&each.code, &mut moment.clone())));
        std::mem::take(&mut self.left)
    }

    fn learn(&mut self, test: &Node, holds: bool, moment: &mut Moment) {
        moment.learn(test, holds);
        if self.reads_limits {
            self.learn_limits(test, holds, moment);
        }
    }

    fn changes(&mut self, code: &Node, moment: &Moment) -> Vec<Interval> {
        self.eval(code, &mut moment.clone());
        self.attempt.take().unwrap_or_else(|| vec![Interval::ALL; moment.changes.len()])
    }

    pub fn eval(&mut self, node: &Node, moment: &mut Moment) -> Bounds {
        let args = &node.args[..];
        match &node.kind {
            _ if node.ty == Type::Bool && !node.any(&mut |inner| matches!(inner.kind, Kind::Return)) => {
                return Bounds::Number(Interval::BIT);
            }
            Kind::Const(value) => return Bounds::of(value),
            Kind::Read(slot) => return moment.slots[*slot].clone(),
            Kind::Field(index) => return self.eval(&args[0], moment).field(*index),
            Kind::Call(op) => {
                let bounds = self.call(*op, node, moment);
                return moment.limited(node, bounds);
            }
            Kind::Describe | Kind::Ask(_) => return Bounds::Anything,
            Kind::Block | Kind::Site(_) => {
                return args.iter().fold(Bounds::Nothing, |_, statement| self.eval(statement, moment));
            }
            Kind::If => {
                self.eval(&args[0], moment);
                let mut other = moment.clone();
                self.learn(&args[0], true, moment);
                self.learn(&args[0], false, &mut other);
                let (a, b) = (self.eval(&args[1], moment), self.eval(&args[2], &mut other));
                self.merge(moment, &other);
                return self.summaries.join(&a, &b);
            }
            Kind::Let(slot) => {
                moment.slots[*slot] = self.eval(&args[0], moment);
                moment.leads.retain(|lead| lead.0 != *slot);
                moment.note_lead(*slot, &args[0], Interval::point(0));
            }
            Kind::Assign(slot, path) => self.assign(node, *slot, path.is_empty(), moment),
            Kind::For(slot) => {
                let collection = self.eval(&args[0], moment);
                self.listed.retain(|(other, _)| other != slot);
                let is_step = moment.space.slots[*slot].ty.position_rank().is_some() && !args[1].assigns(*slot);
                self.listed.extend(is_step.then(|| constant(&args[0], moment.space)).flatten().map(|all| (*slot, all)));
                moment.leads.retain(|lead| lead.0 != *slot);
                if let (Kind::Call(op @ (Op::Until | Op::Through)), [first, end]) = (&args[0].kind, &args[0].args[..]) {
                    moment.note_lead(*slot, first, Interval::NATURAL);
                    moment.note_lead(*slot, end, Interval::new(i64::MIN, -i64::from(*op == Op::Until)));
                }
                self.repeat(&args[1], moment, |run, moment| {
                    moment.slots[*slot] = run.summaries.element(&collection);
                    let (set, holds) =
                        args[0].call_of(Op::Difference).map_or((&args[0], true), |sets| (&sets[1], false));
                    if let Some(set) = set.slot().filter(|&set| !assigns_outside_attempt(&args[1], set)) {
                        let element = Node::read(*slot, Type::Never, node.span);
                        moment.memberships.push((element, set, holds));
                    }
                });
            }
            Kind::While => self.repeat(&args[1], moment, |run, moment| drop(run.eval(&args[0], moment))),
            Kind::Function | Kind::Fold(_) => return self.gather(node, moment),
            Kind::Return | Kind::Yield => {
                let (value, is_fold) = (self.eval(&args[0], moment), matches!(node.kind, Kind::Yield));
                if let Some((_, all)) = self.results.iter_mut().rfind(|(kind, _)| *kind == is_fold) {
                    *all = self.summaries.join(all, &value);
                }
            }
            Kind::Attempt(_) => {
                let mut inside = moment.clone();
                let space = inside.space;
                inside.slots[space.cost] = Bounds::Number(Interval::point(1));
                self.eval(&args[0], &mut inside);
                if !matches!(inside.slots[space.cost], Bounds::Nothing) {
                    let cost = inside.slots[space.cost].interval();
                    self.cost = Some(self.cost.map_or(cost, |others| others.hull(cost)));
                }
                for (left, variable) in
                    self.left.iter_mut().zip(&space.variables).filter(|(_, variable)| node.assigns(variable.slot))
                {
                    *left = self.summaries.join(left, &inside.slots[variable.slot]);
                }
                self.attempt = Some(inside.changes);
            }
            Kind::Require => self.learn(&args[0], true, moment),
            Kind::Check { variable, sets_only: false } => {
                let (place, domain) =
                    (&mut moment.slots[moment.space.variables[*variable].slot], &self.domains[*variable]);
                *place = match (&*place, domain) {
                    (Bounds::Number(a), Bounds::Number(b)) => Bounds::Number(a.meet(*b).unwrap_or(*b)),
                    (Bounds::Each(_), Bounds::Each(element))
                        if element.interval().high == i64::MAX && self.reads_limits =>
                    {
                        place.clone()
                    }
                    _ => domain.clone(),
                };
            }
            Kind::Break | Kind::Continue => self.exits.push(moment.slots.clone()),
            Kind::Check { .. } | Kind::Print => {}
        }
        Bounds::Nothing
    }

    fn merge(&mut self, moment: &mut Moment, other: &Moment) {
        moment.slots.iter_mut().zip(&other.slots).for_each(|(a, b)| *a = self.summaries.join(a, b));
        moment.changes.iter_mut().zip(&other.changes).for_each(|(a, b)| *a = a.hull(*b));
        let is_shared = |(a, set, holds): &(Node, Slot, bool)| {
            other.memberships.iter().any(|b| (b.1, b.2) == (*set, *holds) && a.is_same(&b.0))
        };
        moment.memberships.retain(is_shared);
        moment.leads.retain(|lead| other.leads.contains(lead));
        moment.limits.retain(|(a, limit)| other.limits.iter().any(|(b, same)| limit == same && a.is_same(b)));
    }

    /// Of what a loop assigns, only a sign is kept, and only if every assignment keeps it.
    fn repeat(&mut self, body: &Node, moment: &mut Moment, enter: impl Fn(&mut Self, &mut Moment)) {
        let assigned: Vec<Slot> =
            body.free_slots().into_iter().filter(|&slot| assigns_outside_attempt(body, slot)).collect();
        let is_natural = |bounds: &Bounds| matches!(bounds, Bounds::Number(interval) if interval.low >= 0);
        for &slot in &assigned {
            let natural = is_natural(&moment.slots[slot]);
            moment.slots[slot] = if natural { Bounds::Number(Interval::NATURAL) } else { Bounds::Anything };
            moment.space.variable_at(slot).inspect(|&variable| moment.changes[variable] = Interval::ALL);
            moment.forget(slot);
        }
        loop {
            let (mut after, outer) = (moment.clone(), self.exits.len());
            enter(self, &mut after);
            self.eval(body, &mut after);
            let ends: Vec<_> = self.exits.drain(outer..).chain([after.slots]).collect();
            let lost: Vec<_> = assigned
                .iter()
                .filter(|&&slot| is_natural(&moment.slots[slot]) && !ends.iter().all(|end| is_natural(&end[slot])))
                .collect();
            if lost.is_empty() {
                return;
            }
            lost.into_iter().for_each(|&slot| moment.slots[slot] = Bounds::Anything);
        }
    }

    fn assign(&mut self, node: &Node, slot: Slot, is_whole: bool, moment: &mut Moment) {
        let value = &node.args[0];
        if let Some(variable) = moment.space.variable_at(slot) {
            let known = |element: &Node| {
                moment
                    .memberships
                    .iter()
                    .find(|(x, set, _)| *set == slot && x.is_same(element))
                    .map(|&(.., holds)| holds)
            };
            let operand = value.args.get(1);
            let mask = operand.map(|operand| operand.call_of(Op::Complement).map_or(operand, |mask| &mask[0]));
            let (is_complement, is_held) =
                (operand.is_some_and(|each| each.call_of(Op::Complement).is_some()), mask.and_then(known));
            let knows = |holds| is_held == Some(holds) && !is_complement;
            let is_list_of = |ty| moment.space.slots[slot].ty == Type::list(ty) && !is_resized(moment.space, slot);
            let (has_flags, is_summed) = (is_list_of(Type::Bool), is_list_of(Type::Int) || is_list_of(Type::Bool));
            let change = match node.updates_in_place().filter(|_| is_whole || is_summed) {
                None if has_flags && let (Some(&Value::Bool(flag)), [_, place]) = (value.value(), &node.args[..]) => {
                    let changed = i64::from(known(place) == Some(!flag));
                    if flag { Interval::new(changed, 1) } else { Interval::new(-1, -changed) }
                }
                Some(op @ (Op::BitOr | Op::BitXor | Op::BitAnd)) if let Some(mask) = mask.filter(|_| is_whole) => {
                    let bits = self.eval(mask, moment).interval();
                    match (op, is_complement, is_held) {
                        _ if bits.low < 0 => Interval::ALL,
                        (Op::BitOr | Op::BitXor, false, Some(false)) => bits,
                        (Op::BitOr, false, _) => Interval::new(0, bits.high),
                        (Op::BitXor, false, Some(true)) if only_bit(mask).is_some() => bits.apply(Op::Negate, bits),
                        (Op::BitAnd, true, _) => Interval::new(-bits.high.max(1), -i64::from(is_held == Some(true))),
                        _ => Interval::ALL,
                    }
                }
                Some(op @ (Op::Add | Op::Subtract)) if value.ty == Type::Int => {
                    Interval::point(0).apply(op, self.eval(&value.args[1], moment).interval())
                }
                Some(op @ (Op::Add | Op::Subtract))
                    if value.ty.position_rank().is_some() && value.args[1].ty == value.ty =>
                {
                    Interval::point(0).apply(op, self.heading(&value.args[1], moment.space))
                }
                Some(Op::Insert) => Interval::new(knows(false).into(), 1),
                Some(Op::Remove) => Interval::new(-1, -i64::from(knows(true))),
                Some(Op::Concat) => {
                    let more = &value.args[1];
                    let least = more.call_of(Op::ListOf).map(<[Node]>::len).or(more.value().map(Value::size));
                    Interval::new(least.unwrap_or(0) as i64, i64::MAX)
                }
                Some(Op::Slice) => {
                    let skipped = self.eval(&value.args[1], moment).interval().low.max(0);
                    Interval::new(i64::MIN, -skipped)
                }
                Some(Op::Union) => Interval::NATURAL,
                Some(Op::Difference | Op::Intersection) => Interval::new(i64::MIN, 0),
                _ => Interval::ALL,
            };
            let before = moment.changes[variable];
            moment.changes[variable] = match change {
                Interval::ALL if is_whole && value.ty == Type::Int => moment.lead(value, variable),
                Interval::ALL => change,
                // Were elements to move both ways, the packed list would not follow their sum.
                _ if is_summed && change.hull(before).low < 0 && change.hull(before).high > 0 => Interval::ALL,
                _ => before.apply(Op::Add, change),
            };
        }
        let mut bounds = self.eval(value, moment);
        if let (true, Some(op @ (Op::Add | Op::Subtract)), [_, bit]) =
            (is_whole && self.reads_limits, node.updates_in_place(), &value.args[..])
            && only_bit(bit).is_some()
            && moment
                .memberships
                .iter()
                .any(|(x, set, holds)| *set == slot && x.is_same(bit) && *holds == (op == Op::Subtract))
        {
            // It only flips the bit that was tested.
            let bit = self.eval(bit, moment).interval();
            bounds = Bounds::Number(moment.slots[slot].interval().apply(Op::BitXor, bit));
        }
        if let Some(all) = moment.space.variable_at(slot).map(|variable| &mut self.assigned[variable]) {
            *all = Some(all.map_or(bounds.interval(), |all| all.hull(bounds.interval())));
        }
        moment.slots[slot] = match &node.kind {
            _ if is_whole => bounds,
            Kind::Assign(_, path)
                if path.len() == 1 && matches!(moment.space.slots[slot].ty, Type::List(_) | Type::Grid(..)) =>
            {
                self.summaries.join(&moment.slots[slot], &Bounds::Each(Box::new(bounds)))
            }
            _ => Bounds::Anything,
        };
        if let (Type::Set(_), Some(variable)) = (&value.ty, moment.space.variable_at(slot))
            && let Some(left) = self.left.get_mut(variable)
        {
            *left = self.summaries.join(left, &moment.slots[slot]);
        }
        // What was known of the new value is now known of the variable.
        let known =
            moment.memberships.iter().filter(|(element, set, _)| is_whole && *set != slot && element.is_same(value));
        let read = || Node::read(slot, Type::Never, node.span);
        let moved: Vec<_> = known.map(|&(_, set, holds)| (read(), set, holds)).collect();
        moment.forget(slot);
        moment.memberships.extend(moved);
    }

    /// Above 0 for a step that goes forwards along some axis and backwards along none, and below 0 for the reverse.
    fn heading(&self, step: &Node, space: &Space) -> Interval {
        let of = |step: &Value| {
            let longest = step.fields().iter().map(|part| part.int().saturating_abs()).max().unwrap_or(0);
            match [1, -1].map(|sign| step.fields().iter().any(|part| part.int().signum() == sign)) {
                [true, true] => Interval::ALL,
                [true, false] => Interval::new(1, longest.saturating_mul(PER_CELL)),
                [false, true] => Interval::new(-longest.saturating_mul(PER_CELL), -1),
                [false, false] => Interval::point(0),
            }
        };
        let listed = self.listed.iter().find(|(slot, _)| step.slot() == Some(*slot));
        let each = listed.and_then(|(_, steps)| steps.iter().map(|step| of(&step)).reduce(Interval::hull));
        each.or_else(|| constant(step, space).as_ref().map(of)).unwrap_or(Interval::ALL)
    }

    fn gather(&mut self, node: &Node, moment: &mut Moment) -> Bounds {
        let extra = node.args.get(1).map_or(Bounds::Nothing, |extra| self.eval(extra, moment));
        self.results.push((matches!(node.kind, Kind::Fold(_)), Bounds::Nothing));
        let last = self.eval(&node.args[0], moment);
        let all = self.results.pop().map_or(Bounds::Anything, |(_, all)| all);
        let is_natural = all.interval().low >= 0 || matches!(all, Bounds::Nothing);
        match node.kind {
            Kind::Function => self.summaries.join(&all, &last),
            Kind::Fold(Op::Len | Op::Count) => Bounds::Number(Interval::NATURAL),
            Kind::Fold(Op::Sum | Op::Product) if is_natural && node.ty == Type::Int => {
                Bounds::Number(Interval::NATURAL)
            }
            Kind::Fold(Op::Least | Op::Greatest | Op::First | Op::Only) => self.summaries.join(&all, &extra),
            Kind::Fold(Op::GatherList | Op::GatherSet | Op::GatherMap | Op::Take | Op::Present) => {
                Bounds::Each(Box::new(all))
            }
            _ => Bounds::Anything,
        }
    }

    fn call(&mut self, op: Op, node: &Node, moment: &mut Moment) -> Bounds {
        let args: Vec<Bounds> = node.args.iter().map(|arg| self.eval(arg, moment)).collect();
        let each = |element| Bounds::Each(Box::new(element));
        let interval = |index: usize| args.get(index).map_or(Interval::ALL, Bounds::interval);
        // Bounds tell only of a list's elements, unless they are those of a capture.
        let given_length = || match (&args[0], node.args[0].slot()) {
            (Bounds::Unread(Value::List(list)), Some(slot)) if moment.space.captures.contains(&slot) => {
                i64::try_from(list.len()).ok()
            }
            _ => None,
        };
        match op {
            Op::Tuple => Bounds::Fields(args),
            Op::ListOf | Op::SetOf => {
                each(args.iter().fold(Bounds::Nothing, |all, arg| self.summaries.join(&all, arg)))
            }
            Op::Unwrap | Op::PathCost | Op::Slice | Op::Swap | Op::Remove | Op::Difference | Op::Intersection => {
                args[0].clone()
            }
            Op::Sorted | Op::Reversed | Op::Repeat => args[0].clone(),
            Op::Concat | Op::Union | Op::Toggle => self.summaries.join(&args[0], &args[1]),
            Op::Insert => self.summaries.join(&args[0], &each(args[1].clone())),
            Op::Index | Op::Get if matches!(node.args[0].ty, Type::Map(..)) => {
                self.summaries.element(&args[0]).field(1)
            }
            Op::Index | Op::Get => self.summaries.element(&args[0]),
            Op::Values | Op::UnorderedValues => each(self.summaries.element(&args[0]).field(1)),
            Op::Keys => each(self.summaries.element(&args[0]).field(0)),
            Op::Zip => each(Bounds::Fields(args.iter().map(|arg| self.summaries.element(arg)).collect())),
            Op::Size if let Some(length) = given_length() => Bounds::Number(Interval::point(length)),
            Op::Enumerate => {
                let places = Interval::new(0, given_length().map_or(i64::MAX, |length| length.max(1) - 1));
                each(Bounds::Fields(vec![Bounds::Number(places), self.summaries.element(&args[0])]))
            }
            Op::Until | Op::Through => {
                let last = interval(1).high.saturating_sub((op == Op::Until).into());
                each(Bounds::Number(Interval::new(interval(0).low, last.max(interval(0).low))))
            }
            Op::Size | Op::Manhattan | Op::IndexOf | Op::Rows | Op::Cols | Op::Levels => {
                Bounds::Number(Interval::NATURAL)
            }
            Op::ToInt if node.args[0].ty == Type::Bool => Bounds::Number(Interval::BIT),
            _ if !node.ty.is_scalar() => Bounds::Anything,
            _ if args.iter().any(|arg| matches!(arg, Bounds::Nothing)) => Bounds::Nothing,
            Op::Multiply if node.args[0].is_same(&node.args[1]) => {
                let size = interval(0).apply(Op::Abs, Interval::ALL);
                Bounds::Number(size.apply(op, size))
            }
            _ => Bounds::Number(interval(0).apply(op, interval(1))),
        }
    }
}

/// An attempt works on a copy of the state, so what it assigns does not last.
fn assigns_outside_attempt(node: &Node, slot: Slot) -> bool {
    match node.kind {
        Kind::Attempt(_) => false,
        Kind::Assign(target, _) if target == slot => true,
        _ => node.args.iter().any(|arg| assigns_outside_attempt(arg, slot)),
    }
}
