//! Compiles each kind of node.

use super::compiler::{Compiler, Exits, Flow, Stop};
use super::val::{Num, Val, element_of};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use crate::value::{Value, write_label};
use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};

fn changes(node: &Node, slot: Slot) -> bool {
    !matches!(node.kind, Kind::Attempt(_))
        && (matches!(node.kind, Kind::Assign(target, _) if target == slot)
            || node.args.iter().any(|arg| changes(arg, slot)))
}

/// Whether a node may keep a reference to a variable's value, as opposed to only looking into it.
fn copies(node: &Node, slot: Slot) -> bool {
    let looked_into = match node.kind {
        Kind::Read(read) => return read == slot,
        Kind::Call(Op::Index | Op::Get | Op::Size | Op::IndexOf) | Kind::For(_) => 0,
        Kind::Call(Op::In) => 1,
        _ => usize::MAX,
    };
    node.args.iter().enumerate().any(|(at, arg)| (at != looked_into || arg.slot().is_none()) && copies(arg, slot))
}

impl Compiler<'_> {
    pub fn eval(&mut self, node: &Node) -> Flow {
        if let Some(holds) = self.outcome_of(node) {
            return Ok(Val::int(holds.into()));
        }
        if let Some(id) = self.hoist(node) {
            return Ok(self.wrap(id));
        }
        if matches!(node.kind, Kind::Fold(_) | Kind::Function)
            && let Some(entry) = self.tabulate_node(node)?
        {
            return Ok(entry);
        }
        if matches!(node.kind, Kind::Fold(_))
            && let Some(level) = self.steady_loop(node, node.free_slots())
        {
            return self.once_in(level, (std::ptr::from_ref(node) as usize, usize::MAX), |this| this.emit_node(node));
        }
        self.emit_node(node)
    }

    pub fn emit_node(&mut self, node: &Node) -> Flow {
        let outer = std::mem::replace(&mut self.here, std::ptr::from_ref(node) as usize);
        let around = self.spot.replace(node.span);
        let value = self.emit_kind(node);
        (self.here, self.spot) = (outer, around);
        value
    }

    /// Like `eval`, for a value that is only looked into, so that a variable keeps its memory to itself.
    pub fn peek(&mut self, node: &Node) -> Flow {
        node.slot().map_or(Ok(None), |slot| Ok(Some(self.slots[slot].clone())))?.map_or_else(|| self.eval(node), Ok)
    }

    fn emit_kind(&mut self, node: &Node) -> Flow {
        let args = &node.args[..];
        match &node.kind {
            Kind::Const(value) => return Ok(self.constant(value, &node.ty)),
            Kind::Read(slot) => {
                self.slots[*slot] = self.slots[*slot].shared();
                return Ok(self.slots[*slot].clone());
            }
            Kind::Call(op) => return self.call(*op, node),
            Kind::Field(index) => {
                let value = self.eval(&args[0])?;
                return self.field(&value, *index, &args[0].ty);
            }
            Kind::Describe => {
                let (value, ty) = (self.eval(&args[0])?, args[0].ty.clone());
                return self.call_out("a label", &[(&value, &args[0].ty)], &node.ty, move |values, _| {
                    let mut text = String::new();
                    write_label(&mut text, &values[0], &ty);
                    Some(Value::text(&text))
                });
            }
            Kind::If => return self.conditional(node),
            Kind::Block | Kind::Site(_) => {
                let (mut value, mut statements) = (Val::Unset, args.iter().enumerate());
                while let Some((at, statement)) = statements.next() {
                    let checked = args.get(at + 1).and_then(|next| {
                        if let Kind::Check { variable, sets_only: false } = next.kind { Some(variable) } else { None }
                    });
                    if checked.map_or(Ok(false), |variable| self.add_and_check(statement, variable))? {
                        (value, _) = (Val::Unset, statements.next());
                        continue;
                    }
                    value = self.eval(statement)?;
                    // An int that is dropped is there for its failure, which a static value shows only once it is read.
                    if statement.ty == Type::Int && at + 1 < args.len() {
                        self.num(&value, &Type::Int)?;
                    }
                }
                return Ok(value);
            }
            Kind::Let(slot) => {
                // A value from an earlier use of the same inlined code must not be taken for an input of this one.
                self.slots[*slot] = Val::Unset;
                self.slots[*slot] = self.eval(&args[0])?;
            }
            Kind::Assign(slot, _) if self.is_unwanted(*slot) => {}
            Kind::Assign(slot, path) => self.assign(node, *slot, path)?,
            Kind::For(_) if self.loop_after_opening(node)?.is_some() => {}
            Kind::For(slot) if self.each_subset(*slot, &args[0], &args[1])?.is_some() => {}
            Kind::For(slot) if self.each_rebuilt(*slot, &args[0], &args[1])?.is_some() => {}
            Kind::For(slot) => {
                let collection = if args[0].slot().is_some_and(|slot| changes(&args[1], slot)) {
                    self.eval(&args[0])?
                } else {
                    self.peek(&args[0])?
                };
                let bounds = self.bounds_of_range(&args[0], &collection)?;
                self.in_loop(|this| this.for_each(*slot, (&collection, &args[0].ty), bounds, &args[1]))?;
            }
            Kind::While => {
                let carried = self.carried(&args[1]);
                self.repeat(&carried, &mut |this, ()| {
                    this.poll()?;
                    let goes_on = this.eval(&args[0]).and_then(|truth| this.num(&truth, &Type::Bool))?;
                    this.go_on_if(goes_on)?;
                    this.assume(&args[0], true)?;
                    this.eval(&args[1]).map(drop)
                })?
            }
            Kind::Break | Kind::Continue | Kind::Return => {
                let value = args.first().map_or(Ok(Val::Unset), |value| self.eval(value))?;
                let arrival = self.arrive(value);
                let exits = match node.kind {
                    Kind::Break => &mut self.breaks,
                    Kind::Continue => &mut self.continues,
                    _ => &mut self.returns,
                };
                if let Some(exits) = exits.last_mut() {
                    exits.arrivals.push(arrival);
                }
                return Err(Stop::Dead);
            }
            Kind::Function => {
                let scope = self.slots.clone();
                self.returns.push(Exits::default());
                let ended = self.survives(|this| this.eval(&args[0]));
                let mut arrivals = self.returns.pop().unwrap_or_default().arrivals;
                arrivals.extend(ended?.map(|value| self.arrive(value)));
                return self.merge(arrivals, &scope, &node.ty);
            }
            Kind::Fold(op) => return self.fold(*op, node),
            Kind::Yield => self.take_element(&args[0])?,
            Kind::Attempt(index) => self.attempt(*index, None, &args[0])?,
            Kind::Require => self.demand(&args[0])?,
            Kind::Check { variable, sets_only } => self.check(*variable, *sets_only)?,
            Kind::Print | Kind::Ask(_) => return Err(Stop::Refused("it prints or asks a question".into())),
        }
        Ok(Val::Unset)
    }

    /// Refuses the move unless a condition holds.
    pub fn demand(&mut self, condition: &Node) -> Flow<()> {
        if self.life.is_some() && !self.sweeps() && !self.is_foreseeable(condition) {
            let holds = self.eval(condition).and_then(|truth| self.num(&truth, &Type::Bool))?;
            return self.require(holds).map(drop);
        }
        let (next, refusal) = (self.block(), self.refusal());
        if !self.test(condition, next, refusal)?[0] {
            return Err(Stop::Dead);
        }
        self.enter(next);
        self.assume(condition, true)
    }

    /// Branches on a condition. Gives whether each of the two blocks can be reached.
    pub fn test(&mut self, node: &Node, yes: Block, no: Block) -> Flow<[bool; 2]> {
        if let Some(holds) = self.outcome_of(node) {
            self.jump(if holds { yes } else { no });
            return Ok([holds, !holds]);
        }
        if let Some([inner]) = node.call_of(Op::Not) {
            return self.test(inner, no, yes).map(|[a, b]| [b, a]);
        }
        if matches!(node.kind, Kind::If) && self.hoist(node).is_none() {
            let (branches, scope) = ([self.block(), self.block()], self.slots.clone());
            let (taken, mut reached) = (self.test(&node.args[0], branches[0], branches[1])?, [false; 2]);
            for side in (0..2).filter(|&side| taken[side]) {
                self.enter(branches[side]);
                let [a, b] = self
                    .survives(|this| {
                        this.assume(&node.args[0], side == 0).and_then(|()| this.test(&node.args[1 + side], yes, no))
                    })?
                    .unwrap_or_default();
                reached = [reached[0] || a, reached[1] || b];
                self.restore(&scope);
            }
            return Ok(reached);
        }
        let scope = self.slots.clone();
        let truth = self.survives(|this| this.eval(node).and_then(|truth| this.num(&truth, &Type::Bool)))?;
        self.restore(&scope);
        let Some(truth) = truth else { return Ok([false; 2]) };
        match truth.known() {
            Some(holds) => self.jump(if holds != 0 { yes } else { no }),
            None => self.branch(truth, yes, no),
        }
        Ok([truth.known() != Some(0), truth.known().is_none_or(|holds| holds == 0)])
    }

    /// Returns to the slots from before a condition. It can keep no reference to them, so they stay unshared.
    fn restore(&mut self, scope: &[Val]) {
        self.slots = scope.to_vec();
    }

    /// Narrows the intervals of the variables that a condition compares.
    pub fn assume(&mut self, node: &Node, holds: bool) -> Flow<()> {
        match (&node.kind, &node.args[..]) {
            (Kind::Call(Op::Not), [inner]) => self.assume(inner, !holds)?,
            (Kind::If, [a, b, c])
                if let Some(constant) = if holds { c } else { b }.value()
                    && constant.is_true() != holds =>
            {
                self.assume(a, holds)?;
                self.assume(if holds { b } else { c }, holds)?;
            }
            (Kind::Call(op), [a, b])
                if let Some(test) = super::numbers::condition(*op)
                    && a.ty.is_scalar()
                    && b.ty.is_scalar() =>
            {
                let test = if holds { test } else { test.complement() };
                for (test, own, other) in [(test, a, b), (test.swap_args(), b, a)] {
                    let other = match (other.value(), other.slot().map(|slot| &self.slots[slot])) {
                        (Some(value), _) => Interval::point(value.int()),
                        (_, Some(Val::Num(n))) => n.range,
                        _ => continue,
                    };
                    let Some(Val::Num(n)) = own.slot().map(|slot| &mut self.slots[slot]) else { continue };
                    *n = n.within(match test {
                        IntCC::Equal => other,
                        IntCC::NotEqual if other.single() == Some(n.range.high) => {
                            Interval::new(i64::MIN, n.range.high.saturating_sub(1))
                        }
                        IntCC::NotEqual if other.single() == Some(n.range.low) => {
                            Interval::new(n.range.low.saturating_add(1), i64::MAX)
                        }
                        IntCC::SignedLessThan => Interval::new(i64::MIN, other.high.saturating_sub(1)),
                        IntCC::SignedLessThanOrEqual => Interval::new(i64::MIN, other.high),
                        IntCC::SignedGreaterThan => Interval::new(other.low.saturating_add(1), i64::MAX),
                        IntCC::SignedGreaterThanOrEqual => Interval::new(other.low, i64::MAX),
                        _ => Interval::ALL,
                    });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn conditional(&mut self, node: &Node) -> Flow {
        if let (Kind::Attempt(index), true) = (&node.args[1].kind, node.args[2].is_empty()) {
            return self.attempt(*index, Some(&node.args[0]), &node.args[1].args[0]).map(|()| Val::Unset);
        }
        if let Some(value) = self.with_default(node)? {
            return Ok(value);
        }
        if let Some(value) = self.flattened(node)? {
            return Ok(value);
        }
        let (branches, scope, mut arrivals) = ([self.block(), self.block()], self.slots.clone(), Vec::new());
        let taken = self.test(&node.args[0], branches[0], branches[1])?;
        for side in (0..2).filter(|&side| taken[side]) {
            self.enter(branches[side]);
            self.restore(&scope);
            let value = self.survives(|this| {
                this.assume(&node.args[0], side == 0).and_then(|()| this.eval(&node.args[1 + side]))
            })?;
            arrivals.extend(value.map(|value| self.arrive(value)));
        }
        self.merge(arrivals, &scope, &node.ty)
    }

    /// `x ?? constant` of a scalar, with no branch.
    fn with_default(&mut self, node: &Node) -> Flow<Option<Val>> {
        let (Some([tested, none]), Some([held])) =
            (node.args[0].call_of(Op::NotEqual), node.args[1].call_of(Op::Unwrap))
        else {
            return Ok(None);
        };
        let applies = none.value().is_some_and(Value::is_none) && tested.is_same(held) && node.ty.is_scalar();
        Ok(match (held.slot().map(|slot| &self.slots[slot]), node.args[2].value().and_then(Value::scalar)) {
            (Some(Val::Maybe(is, inner)), Some(default)) if let (&Val::Num(n), true) = (&**inner, applies) => {
                Some(Val::Num(self.choose(*is, n, Num::constant(default))))
            }
            _ => None,
        })
    }

    /// The slots that a loop's body changes. Any other that it may copy into one of them is shared from now on.
    pub fn carried(&mut self, body: &Node) -> Vec<Slot> {
        let assigned =
            body.free_slots().into_iter().filter(|&slot| changes(body, slot) && self.slots[slot] != Val::Unset);
        let carried: Vec<Slot> =
            assigned.chain(self.folds.last().filter(|_| body.yields()).map(|fold| fold.slot)).collect();
        if carried.iter().any(|&slot| !self.types[slot].is_scalar()) {
            for slot in body.free_slots().into_iter().filter(|slot| !carried.contains(slot) && copies(body, *slot)) {
                self.slots[slot] = self.slots[slot].shared();
            }
        }
        carried
    }

    /// Where the ints of a range lie, which its first and its count would only tell roughly.
    fn bounds_of_range(&mut self, node: &Node, range: &Val) -> Flow<Interval> {
        let (Kind::Call(op @ (Op::Until | Op::Through)), Val::Range(first, _)) = (&node.kind, range) else {
            return Ok(Interval::ALL);
        };
        let end = self.eval(&node.args[1]).and_then(|end| self.num(&end, &Type::Int))?;
        let last = end.range.high.saturating_sub((*op == Op::Until).into());
        Ok(Interval::new(first.range.low, last.max(first.range.low)))
    }

    /// The form that a loop's variable takes.
    pub fn as_element(&mut self, item: Val, ty: &Type, bounds: Interval) -> Flow {
        Ok(match item {
            Val::Pick(table, index) if ty.is_scalar() && index.known().is_some() => Val::Num(self.entry(table, index)?),
            Val::Num(n) => Val::Num(n.within(bounds)),
            other => other,
        })
    }

    pub fn for_each(&mut self, slot: Slot, (collection, ty): (&Val, &Type), bounds: Interval, body: &Node) -> Flow<()> {
        let (carried, element) = (self.carried(body), element_of(ty));
        if self.sieved(slot, collection, body, &carried)?.is_some() {
            return Ok(());
        }
        // `for x in range if x not in set` goes straight to the bits that are clear.
        if let (Kind::If, [test, then, otherwise], Val::Static(range)) = (&body.kind, &body.args[..], collection)
            && let Some([member, set]) = test.call_of(Op::Not).and_then(|inner| inner[0].call_of(Op::In))
            && let Some(set) =
                set.slot().filter(|set| member.slot() == Some(slot) && otherwise.is_empty() && !carried.contains(set))
            && let Val::Bits(universe, held) = self.slots[set].clone()
            && self.is_range(*range)
            && self.statics.rely_on("is the same", &[*range, universe], |from| from[0] == from[1])
        {
            let all = self.bits(collection, ty, universe, held.len(), None)?;
            let clear: Vec<_> = all.into_iter().zip(held.iter()).map(|(all, &held)| self.and_not(all, held)).collect();
            return self.each_bit(&clear, &carried, &mut |this, place| {
                let place = this.placed(universe, place);
                this.slots[slot] = Val::Pick(universe, place);
                this.eval(then).map(drop)
            });
        }
        if self.filtered(slot, (collection, ty), bounds, body)?.is_some() {
            return Ok(());
        }
        self.each(collection, ty, &carried, body.size(), &mut |this, item| {
            this.slots[slot] = this.as_element(item, &element, bounds)?;
            this.eval(body).map(drop)
        })
    }
}
