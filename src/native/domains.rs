//! Checks of a state variable's domain, and what is known of a value that has passed one.

use super::compiler::{Compiler, Flow};
use super::lists::MOST_ITEMS;
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Cell, Num, Packed, Stored, Val, element_of};
use crate::analysis::{Interval, constants_put_in};
use crate::layout::Codec;
use crate::types::Type;
use crate::value::domain::{Domain, length_bounds};
use crate::value::{List, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

impl Compiler<'_> {
    pub fn check(&mut self, variable: usize, sets_only: bool) -> Flow<()> {
        let Some(kernel) = &self.kernel else { return self.fail() };
        let (domain, (codec, _), slot) = (
            kernel.domains[variable].clone(),
            &kernel.shape.variables[variable],
            kernel.space.variables[variable].slot,
        );
        let (value, ty) = (self.slots[slot].clone(), self.types[slot].clone());
        if sets_only {
            return match self.has_only_own_sets(codec, &value) {
                true => Ok(()),
                false => self.check_by_library(&domain, &value, &ty, true),
            };
        }
        if !matches!(value, Val::Packed(Packed { permutes: Some(permuted), .. }) if permuted == variable)
            && !self.is_handed_over(&value, variable)
        {
            let domain = self.left_to_check(domain, variable);
            self.slots[slot] = self.confine(&domain, codec, &value, &ty)?;
        }
        Ok(())
    }

    /// Whether every set in a value is bits over the universe of its codec, and so has only elements of its domain.
    fn has_only_own_sets(&self, codec: &Codec, value: &Val) -> bool {
        match (codec, value) {
            (&Codec::Bits { universe, .. }, &Val::Bits(own, _)) => own == self.universe(universe),
            (_, Val::Grid(_, cells)) => self.has_only_own_sets(codec, cells),
            (Codec::List { element, .. }, Val::Items(items)) => {
                items.iter().all(|item| self.has_only_own_sets(element, item))
            }
            (Codec::List { element, .. }, Val::Stored(list)) => self.has_only_own_sets(element, &list.element),
            (Codec::Tuple(codecs), Val::Tuple(parts)) => {
                codecs.iter().zip(parts.iter()).all(|(codec, part)| self.has_only_own_sets(codec, part))
            }
            (codec, _) => matches!(codec, Codec::Int { .. } | Codec::Cell { .. }),
        }
    }

    /// A variable's domain, without that of its elements if those are sure to be in it.
    fn left_to_check(&mut self, mut domain: Domain<Id>, variable: usize) -> Domain<Id> {
        if let Domain::List { element, .. } | Domain::Grid { element, .. } = &mut domain
            && let Domain::Among(members, ty) = &**element
            && let Some(constants) = self.kernel.as_ref().and_then(|kernel| constants_put_in(kernel.space, variable))
        {
            let has_all = move |from: &[Value]| constants.iter().all(|constant| from[0].contains(constant));
            if self.statics.rely_on(&format!("has the constants of {variable}"), &[*members], has_all) {
                **element = Domain::All(ty.clone());
            }
        }
        domain
    }

    /// Whether a number is what a variable with the same domain and codec held before the move.
    fn is_handed_over(&mut self, value: &Val, variable: usize) -> bool {
        let (Some(kernel), Val::Num(Num { register: Some(_), .. })) = (&self.kernel, value) else { return false };
        let Some(other) = kernel.variables.iter().position(|before| before == value) else { return false };
        match [variable, other].map(|each| (&kernel.domains[each], &kernel.shape.variables[each].0)) {
            [(&Domain::Among(a, _), codec), (&Domain::Among(b, _), other)] if codec.covers(other) => {
                self.are_the_same(a, b)
            }
            _ => false,
        }
    }

    fn are_the_same(&mut self, a: Id, b: Id) -> bool {
        self.statics.rely_on("is surely the same", &[a, b], |from| from[0].is_surely(&from[1]))
    }

    fn check_by_library(&mut self, domain: &Domain<Id>, value: &Val, ty: &Type, sets_only: bool) -> Flow<()> {
        let (parts, domain): (Vec<Val>, _) =
            (domain.expressions().into_iter().map(|&id| Val::Static(id)).collect(), domain.clone());
        let inputs: Vec<_> = [(value, ty)].into_iter().chain(parts.iter().map(|part| (part, &Type::Never))).collect();
        let holds = self.call_out("a domain", &inputs, &Type::Bool, move |values, _| {
            let mut parts = values[1..].iter().cloned();
            let domain = domain.map(|_| parts.next().unwrap_or_default());
            if sets_only { domain.contains_sets(&values[0]) } else { domain.contains(&values[0]) }.ok().map(Value::Bool)
        })?;
        self.insist(holds.leaves()[0])
    }

    /// Requires `condition`. If the move may run on without it, `safe` then stands in for `n`.
    fn required(&mut self, condition: Num, n: Num, safe: Num) -> Flow<Num> {
        Ok(if self.require(condition)? { self.choose(condition, n, safe) } else { n })
    }

    fn insist(&mut self, condition: Num) -> Flow<()> {
        self.guard(condition, self.refusal())
    }

    /// The least and the greatest of a fixed domain of scalars, and whether it has every one between.
    fn scalar_bounds(&self, domain: &Domain<Id>) -> Option<(Interval, bool)> {
        let (Domain::Among(id, ty) | Domain::Perm(id, ty)) = domain else { return None };
        let members = Some(&self.statics.values[*id])
            .filter(|members| self.statics.is_fixed(*id) && ty.is_scalar() && members.size() <= 256)?;
        let distinct: std::collections::BTreeSet<i64> = members.iter().map(|member| member.int()).collect();
        let range = Interval::new(*distinct.first()?, *distinct.last()?);
        Some((range, range.size() == distinct.len()))
    }

    /// A value that was read from a state, with what its domain adds to what its codec says.
    pub fn trusted(&self, domain: &Domain<Id>, value: Val, variable: Option<usize>) -> Val {
        let element = match domain {
            Domain::List { element, .. } | Domain::Grid { element, .. } => element,
            _ => domain,
        };
        match (value, self.scalar_bounds(element)) {
            (Val::Grid(extent, cells), _) => Val::Grid(extent, Arc::new(self.trusted(domain, (*cells).clone(), None))),
            (Val::Packed(list), _) if matches!(domain, Domain::Perm(..)) => {
                Val::Packed(Packed { permutes: variable, ..list })
            }
            (Val::Stored(list), Some((range, _))) if list.is_bytes => {
                Val::Stored(Stored { element: Arc::new(Val::Num(Num { register: None, range })), ..list })
            }
            (value, _) => value,
        }
    }

    /// Refuses the move unless the value is in the domain. Gives it in the form nearest to its codec.
    pub fn confine(&mut self, domain: &Domain<Id>, codec: &Codec, value: &Val, ty: &Type) -> Flow {
        Ok(match (domain, codec) {
            _ if domain.is_everything() => value.clone(),
            _ if matches!(value, Val::Boxed(_)) && !ty.is_scalar() => {
                self.check_by_library(domain, value, ty, false).map(|()| value.clone())?
            }
            (Domain::Among(members, _), Codec::Int { low, high, .. }) => {
                let n = self.num(value, ty)?;
                let is_inside = match self.scalar_bounds(domain) {
                    Some((range, true)) => Some(self.lies_in(n, range)),
                    _ if matches!(*value, Val::Pick(table, _) if self.are_the_same(table, *members)) => Some(ONE),
                    _ => self.contains(&Val::Static(*members), &Type::list(ty.clone()), &Val::Num(n), ty)?,
                };
                // The codec of an endless range may be a guess, which is tested when the value is packed.
                let has_end = |from: &[Value]| !matches!(&from[0], Value::List(list) if matches!(**list, List::Range(_, i64::MAX)));
                let packed = if self.statics.rely_on("has an end", &[*members], has_end) {
                    Interval::new(*low, *high)
                } else {
                    Interval::ALL
                };
                let range = self.scalar_bounds(domain).map_or(packed, |(range, _)| range);
                let safe = if range.covers(n.range) { n } else { Num::constant(range.low) };
                Val::Num(self.required(is_inside.unwrap_or(ZERO), n, safe)?.within(range))
            }
            (_, Codec::Member { universe, .. }) => {
                let universe = self.universe(*universe);
                let (place, is_there) = self.locate(universe, value, ty)?;
                let place = self.required(is_there, place, ZERO)?;
                Val::Pick(universe, self.placed(universe, place))
            }
            (_, Codec::Cell { universe, frame }) => {
                let is_there = self.in_cells(self.universe(*universe), value, ty)?;
                match value {
                    // The frame's margin makes it safe to look up, member or not.
                    Val::Cell(cell)
                        if (cell.set, cell.frame) == (self.universe(*universe), *frame) && self.life.is_some() =>
                    {
                        self.require(is_there)?;
                        Val::Cell(Arc::new(Cell { is_checked: true, ..(**cell).clone() }))
                    }
                    _ => {
                        self.insist(is_there)?;
                        let number = self.number_in(*frame, value, ty)?;
                        self.member_cell(self.universe(*universe), *frame, number)
                    }
                }
            }
            (_, Codec::Bits { universe, most }) => {
                let (universe, refusal) = (self.universe(*universe), self.refusal());
                Val::Bits(universe, self.bits(value, ty, universe, most.div_ceil(64).max(1), Some(refusal))?.into())
            }
            (Domain::Tuple(domains), Codec::Tuple(codecs)) => {
                let parts = self.parts(value, ty)?.into_iter().zip(domains.iter().zip(codecs)).zip(ty.fields());
                Val::Tuple(
                    parts
                        .map(|((part, (domain, codec)), ty)| self.confine(domain, codec, &part, ty))
                        .collect::<Flow<_>>()?,
                )
            }
            (Domain::Optional(domain), Codec::Optional(codec)) => {
                let (is, inner) = self.present(value, ty)?;
                self.either(is, &mut |this| this.confine(domain, codec, &inner, ty.present()), &Val::None, ty)?
            }
            (Domain::List { length: Some(length), element, .. }, Codec::List { element: codec, .. }) => {
                let (list, actual) = self.open(value, ty)?;
                self.confine_length(*length, actual)?;
                self.confine_elements(element, codec, &list, actual, &element_of(ty))?
            }
            (Domain::Grid { element, .. }, Codec::List { element: codec, extent: Some(extent), .. })
                if self.extent(value) == Some(*extent) =>
            {
                let (cells, count) = self.open(value, ty)?;
                Val::Grid(*extent, Arc::new(self.confine_elements(element, codec, &cells, count, &element_of(ty))?))
            }
            (Domain::Perm(members, _), Codec::List { .. }) if self.is_short_and_distinct(*members) => {
                let (universe, count) = (self.distinct(*members)?, self.size_of(*members));
                let ((list, length), refusal) = (self.open(value, ty)?, self.refusal());
                let is_as_long = self.compare(IntCC::Equal, length, count);
                self.expect(is_as_long)?;
                if let Val::Packed(packed) = &list
                    && let Some(has_all) = self.has_each(packed, *members)
                {
                    return self.require(has_all).map(|_| list);
                }
                let seen = self.bits(&list, ty, universe, 1, Some(refusal))?[0];
                let seen = self.popcount(seen);
                let has_all = self.compare(IntCC::Equal, seen, count);
                self.insist(has_all).map(|()| list)?
            }
            _ => self.check_by_library(domain, value, ty, false).map(|()| value.clone())?,
        })
    }

    pub fn confine_length(&mut self, length: Id, actual: Num) -> Flow<()> {
        let is_exact = matches!(self.statics.values[length], Value::Int(_));
        for (name, test, end) in
            [("least", IntCC::SignedGreaterThanOrEqual, 0), ("most", IntCC::SignedLessThanOrEqual, 1)]
        {
            let bound = self.derived(name, &[length], move |from| {
                length_bounds(&from[0]).ok().map(|ends| Value::Int([ends.0, ends.1][end]))
            })?;
            let bound = self.static_word(bound, 0, Interval::ALL);
            let holds = self.compare(test, actual, bound);
            if is_exact { self.expect(holds)? } else { self.insist(holds)? }
        }
        Ok(())
    }

    /// Whether a packed list has each of as many distinct members, if there is a word with a bit for each field's value.
    fn has_each(&mut self, list: &Packed, members: Id) -> Option<Num> {
        let (length, bits, low) = (list.length.known().filter(|_| list.bits <= 6)? as usize, list.bits, list.low);
        let from = Vec::from_iter([members].into_iter().chain(list.letters));
        let wanted = self.statics.derive(&format!("codes {bits} {low}"), &from, move |from| {
            let code = |member: Value| Packed::code_of(&member, bits, low, from.get(1));
            from[0].iter().try_fold(0, |all, member| Some(all | 1 << code(member)?)).map(Value::Int)
        })?;
        let seen = (0..length).fold(ZERO, |seen, index| {
            let code = self.extract(list.word, (index * bits).into(), bits);
            let bit = self.left(ONE, code);
            self.or(seen, bit)
        });
        let wanted = self.static_word(wanted, 0, Interval::ALL);
        Some(self.compare(IntCC::Equal, seen, wanted))
    }

    fn is_short_and_distinct(&mut self, members: Id) -> bool {
        let test = |from: &[Value]| {
            from[0].size() <= 64 && from[0].iter().collect::<std::collections::BTreeSet<_>>().len() == from[0].size()
        };
        self.statics.rely_on("is short and distinct", &[members], test)
    }

    fn confine_elements(&mut self, domain: &Domain<Id>, codec: &Codec, list: &Val, length: Num, ty: &Type) -> Flow {
        let known = match list {
            Val::Packed(list) if list.letters.is_none() => Some(list.elements),
            Val::Stored(Stored { element, .. }) if let Val::Num(n) = **element => Some(n.range),
            _ => None,
        };
        let fits_by_form = match (list, codec) {
            (Val::Packed(list), &Codec::Member { universe, .. }) => list.letters == Some(self.universe(universe)),
            (Val::Stored(list), &Codec::Member { universe, .. }) => {
                matches!(*list.element, Val::Pick(table, _) if table == self.universe(universe))
            }
            (Val::Stored(list), Codec::Bits { .. }) => self.has_only_own_sets(codec, &list.element),
            _ => false,
        };
        if fits_by_form || domain.is_everything() {
            return Ok(list.clone());
        }
        let is_sure =
            matches!((self.scalar_bounds(domain), known), (Some((range, true)), Some(known)) if range.covers(known));
        match (list, length.known()) {
            _ if is_sure => {}
            (Val::Items(_), Some(length)) => {
                let items = self.items(list, length as usize, ty)?;
                return items
                    .iter()
                    .map(|item| self.confine(domain, codec, item, ty))
                    .collect::<Flow<_>>()
                    .map(Val::Items);
            }
            _ => {
                // The list is kept as it is, so a bad element must end the move at once.
                self.settle()?;
                let life = self.life.take();
                let checked = self.count(
                    length,
                    if matches!(list, Val::Packed(_)) { MOST_ITEMS } else { 2 },
                    &mut |this, index| {
                        let item = this.element(list, index, ty)?;
                        this.confine(domain, codec, &item, ty).map(drop)
                    },
                );
                self.life = life;
                checked?;
            }
        }
        Ok(match (list, codec) {
            (Val::Packed(list @ Packed { letters: None, .. }), &Codec::Int { low, high, .. }) => Val::Packed(Packed {
                elements: list.elements.meet(Interval::new(low, high)).unwrap_or(ONE.range),
                ..*list
            }),
            _ => list.clone(),
        })
    }
}
