//! Lists the start states of a space.

use super::bind::Bound;

use crate::diagnostic::{Code, Diagnostic};
use crate::layout::Codec;
use crate::limits;
use crate::search::{Found, Halt};
use crate::value::domain::{Domain, is_permutation_of_bytes};
use crate::value::{List, Value, describe};

impl Bound {
    pub fn starts(&self) -> Found<Vec<u64>> {
        self.starts_from(0, &mut self.slots())
    }

    /// The words of every choice of the variables from `first` on.
    fn starts_from(&self, first: usize, slots: &mut [Value]) -> Found<Vec<u64>> {
        let (space, width) = (self.space(), self.layout().shape.width);
        let mut common = vec![0; width];
        for (index, variable) in space.variables.iter().enumerate().skip(first) {
            let value = self.variant.start_of(index, slots)?;
            if !variable.any {
                self.place(index, &value, &mut common)?;
                slots[variable.slot] = value;
                continue;
            }
            let (mut all, mut own, mut tails) = (Vec::new(), common.clone(), None);
            limits::reserve(&mut all, limits::collection_size(value.size() as u128)? * width)?;
            if let Some(own) = self.packed_at_once(index, &value) {
                let tails = self.starts_from(index + 1, slots)?;
                limits::reserve(&mut all, value.size().saturating_mul(tails.len()))?;
                let own = own.into_iter().map(|own| common[0] | own << self.layout().shape.variables[index].1);
                match tails[..] {
                    [tail] => all.extend(own.map(|own| own | tail)),
                    _ => own.for_each(|own| all.extend(tails.iter().map(|tail| own | tail))),
                }
                return Ok(all);
            }
            for choice in value.iter() {
                own.copy_from_slice(&common);
                self.place(index, &choice, &mut own)?;
                slots[variable.slot] = choice;
                if tails.is_none() || self.variant.is_read_later[index] {
                    limits::poll()?;
                    tails = Some(self.starts_from(index + 1, slots)?);
                }
                let tails = tails.as_deref().unwrap_or_default();
                limits::reserve(&mut all, tails.len())?;
                tails
                    .chunks_exact(width)
                    .for_each(|tail| all.extend(tail.iter().zip(&own).map(|(tail, own)| tail | own)));
            }
            return Ok(all);
        }
        Ok(common)
    }

    /// The packed numbers of a range of starts, or of many permutations, if all are in the domain.
    fn packed_at_once(&self, index: usize, starts: &Value) -> Option<Vec<u64>> {
        let (shape, Value::List(starts)) = (&self.layout().shape, starts) else { return None };
        let (codec, at) = &shape.variables[index];
        (shape.width == 1 && *at < 64 && !self.variant.is_read_later[index]).then_some(())?;
        limits::admit::<u64>(starts.len()).ok()?;
        match (&**starts, &self.packing.domains[index], codec) {
            (&List::Range(first, last), Domain::Among(Value::List(allowed), _), &Codec::Int { low, high, .. })
                if let List::Range(least, most) = **allowed =>
            {
                let fits = least.max(low) <= first && first <= last && last <= most.min(high);
                fits.then(|| (0..starts.len() as u64).map(|offset| first.abs_diff(low) + offset).collect())
            }
            (List::Rows(flat, width), Domain::Perm(Value::List(members), _), _)
                if let List::Bytes(_, flat) = &**flat =>
            {
                let pack = codec.byte_packer().filter(|_| members.len() == *width)?;
                flat.chunks_exact(*width)
                    .map(|row| is_permutation_of_bytes(row, members)?.then(|| pack(row))?)
                    .collect()
            }
            _ => None,
        }
    }

    pub fn expect_in_domain(&self, index: usize, value: &Value) -> Found<()> {
        let (variable, domain) = (&self.space().variables[index], &self.packing.domains[index]);
        let is_hidden = index >= self.variant.visible;
        if !is_hidden && !domain.contains(value).map_err(|error| error.or_at(variable.start.span))? {
            let error = Diagnostic::new(Code::BadStart, format!("`{}` starts outside its domain", variable.name))
                .label(variable.start.span, format!("this gives {}", describe(value, &variable.ty)))
                .note(format!("the domain is {}", domain.describe()))
                .help("widen the domain, or test the start before asking");
            return Err(error.into());
        }
        Ok(())
    }

    fn place(&self, index: usize, value: &Value, words: &mut [u64]) -> Found<()> {
        self.expect_in_domain(index, value)?;
        let (codec, at) = &self.layout().shape.variables[index];
        self.layout().write(codec, *at, value, words)?.ok_or(Halt::Declined)
    }
}
