//! Loops. A short one over a known list is unrolled. For any other, the forms of the variables that it changes
//! are guessed at its head; a wrong guess is widened, and the whole pass is made again.

use super::compiler::{Compiler, Exits, Flow, LENGTHS, Stop};
use super::numbers::{ONE, ZERO};
use super::val::{Num, Packed, Stored, Val, element_of};
use crate::analysis::Interval;
use crate::ir::Slot;
use crate::types::Type;
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

/// Unrolling stops at this many nodes of IR.
const UNROLLED: usize = 2400;
/// A list's elements seldom depend on each other, but each unrolled copy of a loop may give them another range.
const EXACT_ROUNDS: usize = 8;

pub type Body<'b, 'a, T> = &'b mut dyn FnMut(&mut Compiler<'a>, T) -> Flow<()>;

/// `grown`, with every interval that has grown from `old` pushed far enough that it soon stops.
fn widened(old: &Val, grown: &Val, rounds: usize) -> Val {
    let mut before = old.leaves().into_iter();
    let is_alike = old.leaves().len() == grown.leaves().len();
    let form = grown.map(&mut |leaf| match before.next().filter(|_| is_alike) {
        Some(old) if !old.range.covers(leaf.range) => Num { register: None, range: old.range.widened(leaf.range) },
        _ => leaf,
    });
    match (form, old) {
        // A table's size bounds its places, and the margin a cell's offsets.
        (Val::Pick(..) | Val::Cell(_), _) => grown.clone(),
        (Val::Packed(list), Val::Packed(_)) if let Val::Packed(grown) = grown => {
            Val::Packed(Packed { length: grown.length, ..list })
        }
        (Val::Stored(list), Val::Stored(old)) => {
            let element = match rounds {
                ..EXACT_ROUNDS => (*list.element).clone(),
                _ => widened(&old.element, &list.element, rounds),
            };
            Val::Stored(Compiler::stored_form(
                element,
                list.length.range.meet(LENGTHS).unwrap_or(LENGTHS),
                list.room.is_some(),
            ))
        }
        (Val::Tuple(_), Val::Tuple(old)) if let Val::Tuple(grown) = grown => {
            Val::Tuple(old.iter().zip(grown.iter()).map(|(old, part)| widened(old, part, rounds)).collect())
        }
        (Val::Items(_), Val::Items(old)) if let Val::Items(grown) = grown => {
            Val::Items(old.iter().zip(grown.iter()).map(|(old, part)| widened(old, part, rounds)).collect())
        }
        (Val::Grid(extent, _), Val::Grid(_, old)) if let Val::Grid(_, grown) = grown => {
            Val::Grid(extent, Arc::new(widened(old, grown, rounds)))
        }
        (Val::Maybe(is, _), Val::Maybe(_, old)) if let Val::Maybe(_, grown) = grown => {
            Val::Maybe(is, Arc::new(widened(old, grown, rounds)))
        }
        (form, _) => form,
    }
}

impl<'a> Compiler<'a> {
    /// Runs `body` for each number below `length`. It must change no slot.
    pub fn count(&mut self, length: Num, unrolled: usize, body: Body<'_, 'a, Num>) -> Flow<()> {
        if let Some(length) = length.known().filter(|&length| length as usize <= unrolled) {
            return (0..length).try_for_each(|index| body(self, Num::constant(index)));
        }
        self.settle()?;
        let (index, head, inside, after) = (self.variable(ZERO), self.block(), self.block(), self.block());
        self.jump(head);
        self.enter(head);
        let at = self.get(index, Interval::NATURAL);
        let goes_on = self.compare(IntCC::SignedLessThan, at, length);
        self.branch_unless(goes_on, after, inside);
        self.enter(inside);
        let at = at.within(Interval::new(0, length.range.high.max(1) - 1));
        let next = self.plus(at, ONE);
        self.set(index, next);
        let is_long = length.range.high > LENGTHS.high;
        self.survives(|this| (if is_long { this.poll() } else { Ok(()) }).and_then(|()| body(this, at)))?
            .inspect(|()| self.jump(head));
        self.enter(after);
        Ok(())
    }

    /// One round of a loop, which `continue` ends.
    fn round(&mut self, scope: &[Val], body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.continues.push(Exits::default());
        let ended = self.survives(body);
        let mut arrivals = self.continues.pop().unwrap_or_default().arrivals;
        arrivals.extend(ended?.map(|()| self.arrive(Val::Unset)));
        self.merge(arrivals, scope, &Type::Never).map(drop)
    }

    /// Leaves the innermost loop unless `condition` holds.
    pub fn go_on_if(&mut self, condition: Num) -> Flow<()> {
        let out = self.block();
        let slots = self.slots.clone();
        if condition.known().is_none_or(|holds| holds == 0)
            && let Some(exits) = self.breaks.last_mut()
        {
            exits.arrivals.push(super::merge::Arrival { block: out, slots, value: Val::Unset });
        }
        self.guard(condition, out)
    }

    fn breakable(&mut self, emit: impl FnOnce(&mut Self, &[Val]) -> Flow<()>) -> Flow<()> {
        let scope = self.slots.clone();
        self.breaks.push(Exits::default());
        let ended = self.survives(|this| emit(this, &scope));
        let mut arrivals = self.breaks.pop().unwrap_or_default().arrivals;
        arrivals.extend(ended?.map(|()| self.arrive(Val::Unset)));
        self.merge(arrivals, &scope, &Type::Never).map(drop)
    }

    /// Runs `body` until it leaves. It may change the `carried` slots.
    pub fn repeat(&mut self, carried: &[Slot], body: Body<'_, 'a, ()>) -> Flow<()> {
        self.settle()?;
        self.breakable(|this, scope| {
            let types: Vec<Type> = carried.iter().map(|&slot| this.types[slot].clone()).collect();
            let keys: Vec<_> = carried.iter().zip(&types).map(|(&slot, ty)| (this.here, slot, ty.clone())).collect();
            let values = |this: &Self| -> Vec<Val> { carried.iter().map(|&slot| this.slots[slot].clone()).collect() };
            let mut forms = Vec::new();
            for (key, value) in keys.iter().zip(values(this)) {
                let hint = this.hints.get(key).map(|(form, _)| form.clone()).unwrap_or_default();
                forms.push(this.join(&hint, &value, &key.2)?);
            }
            let head = this.block();
            let entered = this.pass(head, &values(this), &forms, &types);
            this.expected_length = None;
            entered?;
            carried.iter().zip(this.parameters(head, &forms)).for_each(|(&slot, value)| this.slots[slot] = value);
            this.enter(head);
            // What a round allocates can be reused by the next, unless it is carried over.
            let mut is_kept = false;
            forms.iter().for_each(|form| {
                form.walk(&mut |part| is_kept |= matches!(part, Val::Stored(Stored { .. }) | Val::Boxed(_)))
            });
            let marks = [this.scratch, this.pool].map(|variable| (variable, this.get(variable, Interval::ALL)));
            this.depth += 1;
            let ended = this.round(scope, |this| body(this, ()));
            this.depth -= 1;
            ended?;
            let mut fits = true;
            for ((key, form), value) in keys.into_iter().zip(&forms).zip(values(this)) {
                let grown = this.join(form, &value, &key.2)?;
                if grown != *form {
                    let rounds = this.hints.get(&key).map_or(0, |(_, rounds)| rounds + 1);
                    this.hints.insert(key, (widened(form, &grown, rounds), rounds));
                    fits = false;
                }
            }
            fits.then_some(()).ok_or(Stop::Outdated)?;
            marks.into_iter().filter(|_| !is_kept).for_each(|(variable, mark)| this.set(variable, mark));
            this.pass(head, &values(this), &forms, &types)?;
            Err(Stop::Dead)
        })
    }

    /// Runs `body`, of about `size` nodes, for each element of a collection.
    pub fn each(
        &mut self,
        collection: &Val,
        ty: &Type,
        carried: &[Slot],
        size: usize,
        body: Body<'_, 'a, Val>,
    ) -> Flow<()> {
        let element = element_of(ty);
        if let Val::Bits(universe, words) = collection {
            return self.each_bit(words, carried, &mut |this, place| {
                let place = this.placed(*universe, place);
                body(this, Val::Pick(*universe, place))
            });
        }
        let unboxed = self.unboxed(collection, ty)?;
        let (list, length) = self.open(unboxed.as_ref().unwrap_or(collection), ty)?;
        let is_short =
            |&length: &i64| length <= 1 || (length <= 32 && length as usize * size * self.copies <= UNROLLED);
        if let Some(length) = length.known().filter(is_short) {
            let copies = self.copies;
            self.copies *= length.max(1) as usize;
            let ended = self.breakable(|this, scope| {
                (0..length).try_for_each(|index| {
                    this.round(scope, |this| {
                        this.element(&list, Num::constant(index), &element).and_then(|item| body(this, item))
                    })
                })
            });
            self.copies = copies;
            return ended;
        }
        let list = match &list {
            Val::Items(_) => {
                let form = Self::stored_form(self.element_form(&list, &element)?, length.range, false);
                Val::Stored(self.copy(&list, &form, ZERO, &Type::list(element.clone()))?)
            }
            _ => list,
        };
        // A loop in a long one is short or polls itself, so the flag is read at least once in a few million steps.
        let (index, is_long) = (
            self.variable(ZERO),
            length.range.high > LENGTHS.high || (length.range.high > 64 && self.kernel.is_none()),
        );
        if !is_long && length.range.high > 1 << 16 && self.depth > 0 {
            self.poll()?;
        }
        self.settle()?;
        self.expected_length = Some(self.extreme(crate::library::Op::Min, length, Num::constant(1024)));
        self.repeat(carried, &mut |this, ()| {
            let at = this.get(index, Interval::NATURAL);
            let goes_on = this.compare(IntCC::SignedLessThan, at, length);
            this.go_on_if(goes_on)?;
            let at = at.within(Interval::new(0, length.range.high.max(1) - 1));
            let next = this.plus(at, ONE);
            this.set(index, next);
            if is_long {
                this.poll()?;
            }
            let item = this.element(&list, at, &element)?;
            body(this, item)
        })
    }

    /// Runs `body` for the place of each set bit, lowest first.
    pub fn each_bit(&mut self, words: &[Num], carried: &[Slot], body: Body<'_, 'a, Num>) -> Flow<()> {
        let (rest, base) = (self.variable(words[0]), self.variable(ZERO));
        let spilled = (words.len() > 1).then(|| self.stack(words.len()));
        spilled.inspect(|&spilled| {
            words.iter().enumerate().for_each(|(index, &word)| self.store(spilled, 8 * index, 8, word))
        });
        let bases = Interval::new(0, 64 * (words.len() as i64 - 1));
        self.repeat(carried, &mut |this, ()| {
            if let Some(spilled) = spilled {
                let (head, empty, found) = (this.block(), this.block(), this.block());
                this.jump(head);
                this.enter(head);
                let word = this.get(rest, Interval::ALL);
                this.branch(word, found, empty);
                this.enter(empty);
                let before = this.get(base, bases);
                let (next, goes_on) = (
                    this.plus(before, Num::constant(64)),
                    this.compare(IntCC::SignedLessThan, before, Num::constant(bases.high)),
                );
                this.go_on_if(goes_on)?;
                let offset = this.right(next, Num::constant(3));
                let address = this.plus(spilled, offset);
                let word = this.load(address, 0, 8, Interval::ALL);
                this.set(base, next);
                this.set(rest, word);
                this.jump(head);
                this.enter(found);
            }
            let word = this.get(rest, Interval::ALL);
            this.go_on_if(if spilled.is_some() { ONE } else { word })?;
            let (bit, below, base) = (this.lowest_bit(word), this.minus(word, ONE), this.get(base, bases));
            let (left, place) = (this.and(word, below), this.plus(base, bit));
            this.set(rest, left);
            body(this, place)
        })
    }
}
