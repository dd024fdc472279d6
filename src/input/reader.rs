//! A domain prepared for reading. What does not depend on the case is evaluated once.

use super::Evaluate;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::ir::{Node, Slot};
use crate::types::Type;
use crate::value::domain::{Domain, Piece};
use crate::value::{List, Set, Small, Value};

/// A list of members longer than this is turned into a set.
const LONGEST_SCAN: usize = 64;

/// An expression of a domain, with its latest value.
pub struct Operand<'p> {
    pub node: &'p Node,
    pub varies: bool,
    pub value: Value,
}

impl<'p> Operand<'p> {
    fn new(node: &'p Node, varying: &[Slot]) -> Operand<'p> {
        let varies = node.free_slots().iter().any(|slot| varying.contains(slot));
        Operand { node, varies, value: Value::None }
    }

    /// Whether it had to be evaluated.
    #[inline]
    fn refresh(&mut self, slots: &mut [Value], evaluate: Evaluate) -> Result<bool> {
        if !self.varies && !self.value.is_none() {
            return Ok(false);
        }
        self.value = match self.node.slot() {
            Some(slot) => slots[slot].clone(),
            None => evaluate(self.node, slots)?,
        };
        Ok(true)
    }
}

/// The values that a domain lists.
pub struct Members<'p> {
    pub listed: Operand<'p>,
    indexed: Value,
}

impl<'p> Members<'p> {
    fn new(node: &'p Node, varying: &[Slot]) -> Members<'p> {
        Members { listed: Operand::new(node, varying), indexed: Value::None }
    }

    fn refresh(&mut self, slots: &mut [Value], evaluate: Evaluate) -> Result<bool> {
        if !self.listed.refresh(slots, evaluate)? {
            return Ok(false);
        }
        // If indexing is interrupted, the operand is left to be evaluated again.
        let listed = std::mem::take(&mut self.listed.value);
        self.indexed = match &listed {
            Value::List(list) if list.len() > LONGEST_SCAN && !matches!(**list, List::Range(..)) => {
                Set::collect(list.iter())?.into()
            }
            _ => listed.clone(),
        };
        self.listed.value = listed;
        Ok(true)
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.indexed.contains(value)
    }
}

pub struct Ints<'p> {
    pub members: Option<Members<'p>>,
    /// Everything from the first to the second is a member; other ints may be too.
    pub sure: (i64, i64),
}

impl Ints<'_> {
    fn refresh(&mut self, slots: &mut [Value], evaluate: Evaluate) -> Result<()> {
        if let Some(members) = &mut self.members
            && members.refresh(slots, evaluate)?
        {
            self.sure = leading_run(&members.listed.value);
        }
        Ok(())
    }
}

pub struct Chars<'p> {
    pub members: Option<Members<'p>>,
    /// The bytes that are members by themselves: ASCII, and no white space.
    pub sure: Box<[bool; 256]>,
}

impl Chars<'_> {
    fn refresh(&mut self, slots: &mut [Value], evaluate: Evaluate) -> Result<()> {
        if let Some(members) = &mut self.members
            && members.refresh(slots, evaluate)?
        {
            self.sure.fill(false);
            let bytes = members.listed.value.iter().filter_map(|member| Some(Small::of(&member)?.1));
            bytes.filter(u8::is_ascii_graphic).for_each(|byte| self.sure[usize::from(byte)] = true);
        }
        Ok(())
    }
}

pub enum Reader<'p> {
    Int(Ints<'p>),
    Char(Chars<'p>),
    Digit,
    Bool,
    Float,
    Word,
    Line,
    Among(Box<Reader<'p>>, Members<'p>),
    Optional(Box<Reader<'p>>),
    Tuple(Vec<Reader<'p>>),
    List { length: Option<Operand<'p>>, element: Box<Reader<'p>>, separator: Option<&'p str> },
    Set(Box<Reader<'p>>),
    Perm(Box<Reader<'p>>, Operand<'p>),
    Grid { sizes: Vec<Operand<'p>>, element: Box<Reader<'p>> },
    Lines(Box<Reader<'p>>),
    Many(Box<Reader<'p>>),
    Like(Vec<Part<'p>>),
}

pub enum Part<'p> {
    Text(&'p str, Span),
    Hole { kept: bool, reader: Reader<'p>, span: Span },
}

impl<'p> Reader<'p> {
    /// `varying` are the slots that change from case to case.
    pub fn new(domain: &'p Domain<Node>, varying: &[Slot]) -> Result<Reader<'p>> {
        let boxed = |inner: &'p Domain<Node>| Reader::new(inner, varying).map(Box::new);
        let operand = |node: &'p Node| Operand::new(node, varying);
        Ok(match domain {
            Domain::All(ty) => Reader::of_type(ty)?,
            Domain::Among(node, ty) => Reader::of_type(ty)?.among(Members::new(node, varying)),
            Domain::Perm(node, ty) => {
                Reader::Perm(Box::new(Reader::of_type(ty)?.among(Members::new(node, varying))), operand(node))
            }
            Domain::Set(element) => Reader::Set(boxed(element)?),
            Domain::List { length, element, separator } => Reader::List {
                length: length.as_ref().map(operand),
                element: boxed(element)?,
                separator: separator.as_deref().map(str::trim).filter(|text| !text.is_empty()),
            },
            Domain::Grid { sizes, element } => {
                Reader::Grid { sizes: sizes.iter().map(operand).collect(), element: boxed(element)? }
            }
            Domain::Tuple(parts) => {
                Reader::Tuple(parts.iter().map(|part| Reader::new(part, varying)).collect::<Result<_>>()?)
            }
            Domain::Optional(inner) => Reader::Optional(boxed(inner)?),
            Domain::Word => Reader::Word,
            Domain::Line => Reader::Line,
            Domain::Digit => Reader::Digit,
            Domain::Lines(element) => Reader::Lines(boxed(element)?),
            Domain::Many(element) => Reader::Many(boxed(element)?),
            Domain::Like(pieces) => {
                let parts = pieces.iter().map(|piece| match piece {
                    Piece::Text(text, span) => Ok(Part::Text(text, *span)),
                    Piece::Hole { kept, reader, span } => {
                        Ok(Part::Hole { kept: *kept, reader: Reader::new(reader, varying)?, span: *span })
                    }
                });
                Reader::Like(parts.collect::<Result<_>>()?)
            }
        })
    }

    fn of_type(ty: &Type) -> Result<Reader<'p>> {
        let boxed = |inner: &Type| Reader::of_type(inner).map(Box::new);
        Ok(match ty {
            Type::Int | Type::Never => Reader::Int(Ints { members: None, sure: (i64::MIN, i64::MAX) }),
            Type::Char => {
                let sure = Box::new(std::array::from_fn(|byte| (byte as u8).is_ascii_graphic()));
                Reader::Char(Chars { members: None, sure })
            }
            Type::Bool => Reader::Bool,
            Type::Float => Reader::Float,
            Type::List(_) if ty.is_string() => Reader::Word,
            Type::List(element) => Reader::List { length: None, element: boxed(element)?, separator: None },
            Type::Set(element) => Reader::Set(boxed(element)?),
            Type::Grid(2, element) => Reader::Grid { sizes: vec![], element: boxed(element)? },
            Type::Optional(inner) => Reader::Optional(boxed(inner)?),
            Type::Tuple(_) | Type::Record(_) => {
                Reader::Tuple(ty.fields().iter().map(Reader::of_type).collect::<Result<_>>()?)
            }
            _ => return Err(Diagnostic::new(Code::BadDomain, format!("a value of type `{ty}` cannot be read"))),
        })
    }

    fn among(mut self, listed: Members<'p>) -> Reader<'p> {
        match &mut self {
            Reader::Int(Ints { members, .. }) | Reader::Char(Chars { members, .. }) => *members = Some(listed),
            _ => return Reader::Among(Box::new(self), listed),
        }
        self
    }

    /// Brings the operands up to date with the fields read so far.
    pub fn refresh(&mut self, slots: &mut [Value], evaluate: Evaluate) -> Result<()> {
        match self {
            Reader::Int(ints) => ints.refresh(slots, evaluate)?,
            Reader::Char(chars) => chars.refresh(slots, evaluate)?,
            Reader::Among(inner, members) => {
                members.refresh(slots, evaluate)?;
                inner.refresh(slots, evaluate)?;
            }
            Reader::List { length: Some(operand), element, .. } | Reader::Perm(element, operand) => {
                operand.refresh(slots, evaluate)?;
                element.refresh(slots, evaluate)?;
            }
            Reader::Grid { sizes, element } => {
                for size in sizes {
                    size.refresh(slots, evaluate)?;
                }
                element.refresh(slots, evaluate)?;
            }
            Reader::List { element: inner, .. }
            | Reader::Optional(inner)
            | Reader::Set(inner)
            | Reader::Lines(inner)
            | Reader::Many(inner) => inner.refresh(slots, evaluate)?,
            Reader::Tuple(parts) => parts.iter_mut().try_for_each(|part| part.refresh(slots, evaluate))?,
            Reader::Like(parts) => parts.iter_mut().try_for_each(|part| match part {
                Part::Hole { reader, .. } => reader.refresh(slots, evaluate),
                Part::Text(..) => Ok(()),
            })?,
            _ => {}
        }
        Ok(())
    }

    /// An empty list in the storage that suits these elements, with room for `expected` if that is little.
    pub fn empty_list(&self, expected: usize) -> List {
        let capacity = expected.min(4096);
        match self {
            Reader::Char(_) => List::Bytes(Small::Char, Vec::with_capacity(capacity)),
            Reader::Digit | Reader::Int(Ints { sure: (0.., ..=255), .. }) => {
                List::Bytes(Small::Int, Vec::with_capacity(capacity))
            }
            Reader::Int(_) => List::Ints(Vec::with_capacity(capacity)),
            _ => List::default(),
        }
    }
}

/// The consecutive ints with which a collection starts.
fn leading_run(members: &Value) -> (i64, i64) {
    if let Value::List(list) = members
        && let List::Range(first, last) = **list
    {
        return (first, last);
    }
    let mut ints = members.iter().filter_map(|member| member.scalar());
    let Some(first) = ints.next() else { return (1, 0) };
    let further = ints.zip(1..=255).take_while(|&(next, step)| first.checked_add(step) == Some(next)).count();
    (first, first + further as i64)
}
