//! Chooses a codec for each domain, and a place for each variable.

use super::codec::place;
use super::{Codec, Field, Frame, Scalar};
use crate::diagnostic::Result;
use crate::types::Type;
use crate::value::domain::{Domain, length_bounds};
use crate::value::{Extent, List, Set, Value};

/// A value that would take more bits than this is interned.
const WIDEST: usize = 1 << 13;
/// Ranks cost a look-up, which has to save so many bits.
const SAVED_BITS: usize = 4;
const FEW_BITS: usize = 24;
const SHORT: usize = 24;

/// The codecs that one case's domains call for.
#[derive(Default)]
pub struct Wanted {
    pub codecs: Vec<Codec>,
    pub universes: Vec<Value>,
    /// Of the variable that is being added.
    keeps_amounts: bool,
}

fn whole_range(ty: &Type) -> Option<Codec> {
    let kind = Scalar::of(ty)?;
    let (low, high) = match kind {
        Scalar::Int => (i64::MIN, i64::MAX),
        // A guess. Any other character fails to encode, and the question is asked again with a plain layout.
        Scalar::Char => (0, 255),
        Scalar::Bool => (0, 1),
    };
    Some(Codec::Int { low, high, kind })
}

/// The values of a domain in ascending order, unless there are more than `most`.
fn members(domain: &Domain, most: usize) -> Result<Option<Value>> {
    let values = match domain {
        Domain::Among(members, _) if members.size() > most => return Ok(None),
        Domain::Among(range @ Value::List(list), _) if matches!(**list, List::Range(..)) => {
            return Ok(Some(range.clone()));
        }
        Domain::Among(Value::Set(set), _) => return Ok(Some(set.listed()?.into())),
        Domain::Among(members, _) => Set::collect(members.iter())?.iter().collect(),
        Domain::All(Type::Bool) => vec![Value::Bool(false), Value::Bool(true)],
        Domain::Tuple(parts) => {
            let mut rows = vec![vec![]];
            for part in parts {
                let Some(choices) = members(part, most / rows.len().max(1))? else { return Ok(None) };
                rows = rows.iter().flat_map(|row| choices.iter().map(|last| [&row[..], &[last]].concat())).collect();
            }
            rows.into_iter().map(|row| Value::Tuple(row.into())).collect()
        }
        _ => return Ok(None),
    };
    Ok(Some(List::packed(values).into()))
}

impl Wanted {
    /// The reference's codec for a variable, which holds any value.
    pub fn add_plain(&mut self, ty: &Type) {
        self.codecs.push(whole_range(ty).filter(|_| *ty == Type::Int).unwrap_or(Codec::Interned));
    }

    /// A variable that `keeps_amounts` has its ints read off its bits, so they may not go by their ranks.
    pub fn add(&mut self, domain: &Domain, keeps_amounts: bool) -> Result<()> {
        self.keeps_amounts = keeps_amounts;
        let mut codec = self.codec(domain)?;
        if let Some(ranked) = self.ranked(domain, Type::Char, |ranked| ranked.bits() < codec.bits())? {
            codec = ranked;
        }
        if !self.keeps_amounts
            && let Some(ranked) = self.ranked(domain, Type::Int, |ranked| ranked.bits() + SAVED_BITS <= codec.bits())?
        {
            codec = ranked;
        }
        self.codecs.push(codec);
        Ok(())
    }

    /// The ends of each range that has no real end, among the first `count` variables and their fields.
    pub fn endless(&mut self, count: usize) -> impl Iterator<Item = (&mut i64, &mut i64)> {
        let fields = self.codecs[..count].iter_mut().flat_map(|codec| match codec {
            Codec::Tuple(parts) => &mut parts[..],
            _ => std::slice::from_mut(codec),
        });
        fields.filter_map(|codec| {
            if let Codec::Int { low, high: high @ i64::MAX, .. } = codec { Some((low, high)) } else { None }
        })
    }

    fn universe(&mut self, value: Value) -> usize {
        self.universes.push(value);
        self.universes.len() - 1
    }

    fn among(&mut self, values: &Value, ty: &Type) -> Result<Codec> {
        if let Some(kind) = Scalar::of(ty) {
            let (low, high) = match values {
                Value::List(list) if let List::Range(low, high) = **list => (low, high),
                _ => values.iter().fold((i64::MAX, i64::MIN), |(low, high), n| (low.min(n.int()), high.max(n.int()))),
            };
            return Ok(if low > high { Codec::Int { low: 0, high: 0, kind } } else { Codec::Int { low, high, kind } });
        }
        if let Value::Set(set) = values
            && let Set::Cells(cells) = &**set
        {
            return Ok(Codec::Cell { universe: self.universe(values.clone()), frame: Frame(cells.extent) });
        }
        Ok(match members(&Domain::Among(values.clone(), ty.clone()), u32::MAX as usize)? {
            Some(all) => Codec::Member { most: all.size(), universe: self.universe(all) },
            None => Codec::Interned,
        })
    }

    /// A value of this type by its rank among a few, if that `pays`.
    fn ranked(&mut self, domain: &Domain, ty: Type, pays: impl Fn(&Codec) -> bool) -> Result<Option<Codec>> {
        let letters = if matches!(domain, Domain::Among(_, own) if *own == ty) { members(domain, 256)? } else { None };
        let Some(letters) = letters else { return Ok(None) };
        let ranked = Some(Codec::Member { most: letters.size(), universe: self.universes.len() }).filter(pays);
        self.universes.extend(ranked.is_some().then_some(letters));
        Ok(ranked)
    }

    /// A list of so many elements. Chars and cells go by their ranks if only that lets it lie in one word, or if it may then
    /// index a table. Far-flung ints do if it then lies in one word.
    fn list(&mut self, (least, most): (usize, usize), elements: &Domain, extent: Option<Extent>) -> Result<Codec> {
        let (list, mut element) =
            (|element| Codec::List { least, most, element: Box::new(element), extent }, self.codec(elements)?);
        if most > WIDEST || least > most {
            return Ok(Codec::Interned);
        }
        let bits = list(element.clone()).bits();
        let pays = |ranked: usize| (bits > 64 && ranked <= 64) || (2 * ranked <= bits && ranked <= FEW_BITS);
        let ty = if let Codec::Cell { frame, .. } = element { Type::position(frame.0.rank) } else { Type::Char };
        if let Some(ranked) = self.ranked(elements, ty, |ranked| pays(list(ranked.clone()).bits()))? {
            return Ok(list(ranked));
        }
        let pays = |ranked: &Codec| ranked.bits() < element.bits() && list(ranked.clone()).bits() <= 64;
        if !self.keeps_amounts
            && let Some(ranked) = self.ranked(elements, Type::Int, pays)?
        {
            return Ok(list(ranked));
        }
        if let Codec::Int { low: 0.., high: ..=255, kind } = element
            && element.bits() * most > 64
        {
            element = Codec::Int { low: 0, high: 255, kind };
        }
        Ok(list(element))
    }

    fn codec(&mut self, domain: &Domain) -> Result<Codec> {
        let codec = match domain {
            Domain::All(Type::Optional(inner)) => {
                Codec::Optional(Box::new(self.codec(&Domain::All((**inner).clone()))?))
            }
            Domain::All(ty) if !ty.fields().is_empty() => Codec::Tuple(
                ty.fields().iter().map(|part| self.codec(&Domain::All(part.clone()))).collect::<Result<_>>()?,
            ),
            Domain::All(ty) => whole_range(ty).unwrap_or(Codec::Interned),
            Domain::Among(values, ty) => self.among(values, ty)?,
            Domain::Set(inner) => match members(inner, WIDEST)? {
                Some(all) => Codec::Bits { most: all.size(), universe: self.universe(all) },
                None => Codec::Interned,
            },
            Domain::List { length: Some(length), element, .. } => {
                let (least, most) = length_bounds(length)?;
                self.list((least as usize, most.max(0) as usize), element, None)?
            }
            Domain::Grid { sizes, element } if !sizes.is_empty() => {
                let extent = Extent::new(sizes)?;
                self.list((extent.cells(), extent.cells()), element, Some(extent))?
            }
            Domain::Perm(values, ty) => {
                self.list((values.size(), values.size()), &Domain::Among(values.clone(), ty.clone()), None)?
            }
            Domain::Tuple(parts) => Codec::Tuple(parts.iter().map(|part| self.codec(part)).collect::<Result<_>>()?),
            Domain::Optional(inner) => Codec::Optional(Box::new(self.codec(inner)?)),
            _ => Codec::Interned,
        };
        Ok(if codec.bits() > WIDEST { Codec::Interned } else { codec })
    }
}

#[derive(Debug)]
pub struct Shape {
    /// Each variable's codec and the offset of its first bit.
    pub variables: Vec<(Codec, usize)>,
    /// Words in a state.
    pub width: usize,
    /// The leading words that tell states apart.
    pub key_width: usize,
    /// How many bits of those words are in use.
    pub key_bits: usize,
    /// How many bits the first group takes.
    pub first_bits: usize,
}

impl Shape {
    /// Packs each group of variables into words of its own, in the order given. The first `key_groups` are the key.
    pub fn new(codecs: Vec<Codec>, groups: &[Vec<usize>], key_groups: usize) -> Shape {
        let mut variables: Vec<_> = codecs.into_iter().map(|codec| (codec, 0)).collect();
        let (mut width, mut key_width, mut key_bits, mut first_bits) = (0, 0, 0, 0);
        for (index, group) in groups.iter().enumerate() {
            let mut used = 64 * width;
            for &variable in group {
                let (codec, at) = &mut variables[variable];
                *at = place(used, codec.bits());
                used = *at + codec.bits();
            }
            width = used.div_ceil(64).max(width + 1);
            first_bits = if index == 0 { used } else { first_bits };
            if index < key_groups {
                (key_width, key_bits) = (width, if index == 0 { used } else { 64 * width });
            }
        }
        Shape { variables, width, key_width, key_bits, first_bits }
    }

    /// The same variables, each in words of its own.
    pub fn spread(&self) -> Shape {
        let groups: Vec<_> = (0..self.variables.len()).map(|variable| vec![variable]).collect();
        Shape::new(self.variables.iter().map(|(codec, _)| codec.clone()).collect(), &groups, groups.len())
    }

    /// Whether it holds these codecs without wasting much.
    pub fn suits(&self, wanted: &[Codec]) -> bool {
        self.variables.iter().zip(wanted).all(|((codec, _), wanted)| codec.covers(wanted)) && {
            let have: usize = self.variables.iter().map(|(codec, _)| codec.bits()).sum();
            let need: usize = wanted.iter().map(Codec::bits).sum();
            have <= (need + 4).max(16) || (need > 26 && have <= 4 * need.next_multiple_of(64))
        }
    }

    /// Whether each list that is wanted in one short length has no other here. Code for such a list needs no loop.
    pub fn has_exact_lengths(&self, wanted: &[Codec]) -> bool {
        self.variables.iter().zip(wanted).all(|pair| match pair {
            ((Codec::List { least, most, .. }, _), &Codec::List { least: length @ ..=SHORT, most: same, .. }) => {
                length != same || least == most
            }
            _ => true,
        })
    }

    /// The bits of the variables that fall. With those flipped, a move that makes progress raises a state of one word.
    pub fn flips(&self, progress: &[(usize, bool)]) -> u64 {
        let falling = progress.iter().filter(|(_, rises)| !rises).flat_map(|&(variable, _)| self.fields(variable));
        falling.fold(0, |flips, field| flips | field.mask() << field.at)
    }

    /// A variable's bits, a word at a time.
    pub fn fields(&self, variable: usize) -> Vec<Field> {
        let (codec, at) = &self.variables[variable];
        (0..codec.bits()).step_by(64).map(|done| Field { at: at + done, bits: (codec.bits() - done).min(64) }).collect()
    }
}
