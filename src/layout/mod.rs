//! States as words. A [`Shape`] packs the variables into bit fields, and serves every case whose domains fit
//! in it; a [`Layout`] is a shape together with what one case's fields refer to.

mod codec;
mod columns;
mod frame;
mod numbering;
mod order;
mod shape;

pub use codec::{Codec, Field, Scalar, offsets};
pub use frame::{Frame, MARGIN};
pub use numbering::Numbering;
pub use order::sort_states;
pub use shape::{Shape, Wanted};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::value::{Grid, List, Set, Value};
use codec::set_bits;
use foldhash::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

/// The message of the error for a state that a guessed packing cannot hold. Users never see it.
pub const MISFIT: &str = "a state does not fit its packing";

/// Numbers the values that have no packed form.
#[derive(Default)]
struct Interner {
    numbers: HashMap<AnyValue, u64>,
    values: Vec<Value>,
}

/// Values of all types share the interner, and `Value`'s own `==` expects both sides to have one type.
struct AnyValue(Value);

impl PartialEq for AnyValue {
    fn eq(&self, other: &AnyValue) -> bool {
        is_identical(&self.0, &other.0)
    }
}

impl Eq for AnyValue {}

impl std::hash::Hash for AnyValue {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

fn is_identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Tuple(_) | Value::State(_), Value::Tuple(_) | Value::State(_)) => {
            a.fields().len() == b.fields().len() && a.fields().iter().zip(b.fields()).all(|(a, b)| is_identical(a, b))
        }
        _ if std::mem::discriminant(a) != std::mem::discriminant(b) => false,
        (Value::List(a), Value::List(b)) if let (List::Bytes(kind, a), List::Bytes(other, b)) = (&**a, &**b) => {
            a == b && (kind == other || a.is_empty())
        }
        (Value::Grid(a), Value::Grid(b)) if a.extent != b.extent => false,
        (Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Grid(_), _) => {
            a.size() == b.size() && a.iter().zip(b.iter()).all(|(a, b)| is_identical(&a, &b))
        }
        _ => a == b,
    }
}

pub struct Layout {
    pub shape: Arc<Shape>,
    /// What each `Member`, `Bits` and `Cell` ranges over: an ascending list, or a set of cells.
    pub universes: Vec<Value>,
    interner: Mutex<Interner>,
}

impl Layout {
    pub fn new(shape: Arc<Shape>, universes: Vec<Value>) -> Layout {
        Layout { shape, universes, interner: Mutex::default() }
    }

    fn interner(&self) -> MutexGuard<'_, Interner> {
        limits::lock(&self.interner)
    }

    pub fn intern(&self, value: &Value) -> Result<u64> {
        limits::collection_size(value.size() as u128)?;
        let (mut interner, key) = (self.interner(), AnyValue(value.clone()));
        if let Some(&number) = interner.numbers.get(&key) {
            return Ok(number);
        }
        let number = interner.values.len() as u64;
        if interner.numbers.len() == interner.numbers.capacity() {
            limits::admit::<[Value; 4]>(interner.numbers.len())?;
        }
        limits::push(&mut interner.values, value.clone())?;
        interner.numbers.insert(key, number);
        Ok(number)
    }

    pub fn has_interned(&self) -> bool {
        !self.interner().values.is_empty()
    }

    pub fn interned(&self, number: u64) -> Value {
        self.interner().values[number as usize].clone()
    }

    /// Appends the words of a state. Variables that are left out are zero bits.
    pub fn encode(&self, variables: &[Value], out: &mut Vec<u64>) -> Result<()> {
        let start = out.len();
        limits::reserve(out, self.shape.width)?;
        out.resize(start + self.shape.width, 0);
        for ((codec, at), value) in self.shape.variables.iter().zip(variables) {
            if self.write(codec, *at, value, &mut out[start..])?.is_none() {
                out.truncate(start);
                return Err(Diagnostic::new(Code::BadValue, MISFIT));
            }
        }
        Ok(())
    }

    /// Gives `None` for a value that does not fit.
    pub fn write(&self, codec: &Codec, at: usize, value: &Value, words: &mut [u64]) -> Result<Option<()>> {
        let number = match codec {
            Codec::Int { low, high, .. } => {
                value.scalar().filter(|n| (*low..=*high).contains(n)).map(|n| n.abs_diff(*low))
            }
            Codec::Member { universe, .. } => self.universes[*universe].list().rank(value).map(|rank| rank as u64),
            Codec::Cell { universe, frame } => {
                self.universes[*universe].contains(value).then(|| frame.index(value) as u64)
            }
            Codec::Interned => Some(self.intern(value)?),
            Codec::Bits { universe, .. }
                if let Value::Set(set) = value
                    && let Set::Chosen(own, bits) = &**set
                    && std::ptr::eq(&**own, self.universes[*universe].list()) =>
            {
                Some(*bits)
            }
            Codec::Bits { universe, .. } => {
                let members = self.universes[*universe].list();
                let mut set = |bit: usize| words[(at + bit) / 64] |= 1 << ((at + bit) % 64);
                return Ok(value.iter().try_for_each(|member| members.rank(&member).map(&mut set)));
            }
            Codec::Optional(_) if value.is_none() => return Ok(Some(())),
            Codec::Optional(inner) => {
                Field { at: at + inner.bits(), bits: 1 }.write(words, 1);
                return self.write(inner, at, value, words);
            }
            Codec::Tuple(_) | Codec::List { .. } if value.is_none() => None,
            Codec::Tuple(parts) => {
                for ((part, offset), field) in parts.iter().zip(offsets(parts)).zip(value.fields()) {
                    if self.write(part, at + offset, field, words)?.is_none() {
                        return Ok(None);
                    }
                }
                return Ok(Some(()));
            }
            Codec::List { .. }
                if let (Some(pack), Value::List(list)) = (codec.byte_packer(), value)
                    && let List::Bytes(_, bytes) = &**list =>
            {
                pack(bytes)
            }
            Codec::List { least, most, element, extent } => {
                let list = if extent.is_some() { &value.grid().cells } else { value.list() };
                if !(*least..=*most).contains(&list.len()) || extent.is_some_and(|extent| extent != value.grid().extent)
                {
                    return Ok(None);
                }
                if let Some(length) = codec.length_field(at) {
                    length.write(words, list.len() as u64);
                }
                let stride = codec.stride();
                if let List::Bytes(_, bytes) = list
                    && stride == 8
                    && codec.is_bytes()
                {
                    for (word, chunk) in words[at / 64..].iter_mut().zip(bytes.chunks(8)) {
                        *word |= chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
                    }
                    return Ok(Some(()));
                }
                for (index, item) in list.iter().enumerate() {
                    if self.write(element, at + index * stride, &item, words)?.is_none() {
                        return Ok(None);
                    }
                }
                return Ok(Some(()));
            }
        };
        Ok(number.map(|number| set_bits(words, at, number)))
    }

    pub fn decode(&self, variable: usize, words: &[u64]) -> Value {
        let (codec, at) = &self.shape.variables[variable];
        self.read(codec, *at, words)
    }

    pub fn read(&self, codec: &Codec, at: usize, words: &[u64]) -> Value {
        let number = || Field { at, bits: codec.bits() }.read(words);
        match codec {
            Codec::Int { low, kind, .. } => kind.value(low.wrapping_add(number() as i64)),
            Codec::Member { universe, .. } => self.universes[*universe].list().at(number() as usize),
            Codec::Cell { frame, .. } => frame.position(number() as usize),
            Codec::Interned => self.interned(number()),
            Codec::Bits { universe, .. } => {
                Set::of_bits(&self.universes[*universe], |index| words[at / 64 + index] >> (at % 64)).into()
            }
            Codec::Optional(inner) => match (Field { at: at + inner.bits(), bits: 1 }).read(words) {
                0 => Value::None,
                _ => self.read(inner, at, words),
            },
            Codec::Tuple(parts) => Value::Tuple(
                parts.iter().zip(offsets(parts)).map(|(part, offset)| self.read(part, at + offset, words)).collect(),
            ),
            Codec::List { most, element, extent, .. } => {
                let length = codec.length_field(at).map_or(*most, |field| field.read(words) as usize);
                let stride = codec.stride();
                let cells =
                    List::packed((0..length).map(|index| self.read(element, at + index * stride, words)).collect());
                match *extent {
                    Some(extent) => Grid { extent, cells }.into(),
                    None => cells.into(),
                }
            }
        }
    }
}
