//! Comprehensions that make a set from a set of bits, by tables of what each element leads to.

use super::compiler::{Compiler, Flow};
use super::numbers::ZERO;
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node};
use crate::value::List;

impl Compiler<'_> {
    /// `{f(x) for x in set}`, a byte of the set at a time, by a table of the image of every byte.
    pub fn image_of_set(&mut self, body: &Node) -> Flow<Option<Val>> {
        let (Kind::For(slot), [set, each]) = (&body.kind, &body.args[..]) else { return Ok(None) };
        let (Some(Val::Bits(universe, words)), Kind::Yield) =
            (set.slot().map(|set| self.slots[set].clone()), &each.kind)
        else {
            return Ok(None);
        };
        let (&[word], size) = (&words[..], self.statics.values[universe].size()) else { return Ok(None) };
        let place = self.blank(&Val::Num(Num { register: None, range: Interval::new(0, 63) })).leaves()[0];
        self.slots[*slot] = Val::Pick(universe, place);
        let image = self.tabulate_node(&each.args[0]);
        self.slots[*slot] = Val::Unset;
        let Some(Val::Pick(image, at)) = image? else { return Ok(None) };
        if at != place || !self.statics.is_fixed(image) || self.statics.root(image) != self.statics.root(universe) {
            return Ok(None);
        }
        let target = self.distinct(image)?;
        let table = self.derived("images of bytes", &[image, target], |from| {
            let bits: Vec<i64> =
                from[0].iter().map(|member| Some(1 << from[1].list().rank(&member)?)).collect::<Option<_>>()?;
            let of_byte = |bits: &[i64], byte: usize| {
                bits.iter().enumerate().fold(0, |all, (at, bit)| if byte >> at & 1 == 1 { all | bit } else { all })
            };
            Some(
                List::Ints(bits.chunks(8).flat_map(|bits| (0..256).map(move |byte| of_byte(bits, byte))).collect())
                    .into(),
            )
        })?;
        let all = (0..size.div_ceil(8)).fold(Num::constant(0), |all, index| {
            let byte = self.extract(word, (8 * index).into(), 8);
            let row = self.plus(byte, (256 * index).into());
            let bits = self.read_column(table, row, 8, Interval::ALL);
            self.or(all, bits)
        });
        Ok(Some(Val::Bits(target, [all].into())))
    }

    /// One with further loops, as `{p + d for p in set for d in DIRS4 if open[p + d]}` has.
    pub fn union_of_images(&mut self, fold: &Node) -> Flow<Option<Val>> {
        let [Node { kind: Kind::For(slot), args: walk, .. }] = &fold.args[..] else { return Ok(None) };
        let Some(Val::Bits(universe, words)) = walk[0].slot().map(|set| self.slots[set].clone()) else {
            return Ok(None);
        };
        if !walk[1].any(&mut |node| matches!(node.kind, Kind::For(_))) {
            return Ok(None);
        }
        let (image, scope) =
            (Node::new(fold.kind.clone(), vec![walk[1].clone()], fold.ty.clone(), fold.span), self.slots.clone());
        let image_at = |this: &mut Self, element: Val| {
            this.slots[*slot] = element;
            let set = this.tabulate_as(&image, &walk[1]);
            this.slots.clone_from(&scope);
            set
        };
        let mut target = None;
        self.aside(|this| {
            let element = this.any_of(&Val::Static(universe));
            if let Some(set @ Val::Pick(..)) = image_at(this, element)? {
                let whole = if walk[0].ty == fold.ty { Val::Bits(universe, words.clone()) } else { set.clone() };
                target = this.shared_universe(&whole, &set, &fold.ty)?;
            }
            Ok(Val::Unset)
        })?;
        let Some((target, count)) = target else { return Ok(None) };
        let union: Vec<_> = (0..count).map(|_| self.variable(ZERO)).collect();
        self.each_bit(&words, &[], &mut |this, place| {
            let element = this.in_range(&Val::Static(universe), place);
            let Some(set) = image_at(this, element)? else { return this.fail() };
            for (&word, more) in union.iter().zip(this.bits(&set, &fold.ty, target, count, None)?) {
                let before = this.get(word, Interval::ALL);
                let after = this.or(before, more);
                this.set(word, after);
            }
            Ok(())
        })?;
        Ok(Some(Val::Bits(target, union.into_iter().map(|word| self.get(word, Interval::ALL)).collect())))
    }
}
