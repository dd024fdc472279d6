//! Domains and readers. `E` is an expression in the IR, and its value once that is known.

use super::{Extent, List, Set, Value, describe};
use crate::diagnostic::{Code, Diagnostic, Result, plural};
use crate::types::Type;

#[derive(Debug, Clone)]
pub enum Domain<E = Value> {
    /// Every value of the type.
    All(Type),
    /// The elements of a range, list or set.
    Among(E, Type),
    Set(Box<Domain<E>>),
    /// The length is an int or a range. Only a reader may leave it out, or have a separator.
    List {
        length: Option<E>,
        element: Box<Domain<E>>,
        separator: Option<String>,
    },
    /// Only a reader may leave the sizes out.
    Grid {
        sizes: Vec<E>,
        element: Box<Domain<E>>,
    },
    Perm(E, Type),
    /// A tuple or a record.
    Tuple(Vec<Domain<E>>),
    Optional(Box<Domain<E>>),
    Word,
    Line,
    Digit,
    Lines(Box<Domain<E>>),
    Many(Box<Domain<E>>),
    Like(Vec<Piece<E>>),
}

#[derive(Debug, Clone)]
pub enum Piece<E = Value> {
    Text(String, crate::diagnostic::Span),
    Hole { kept: bool, reader: Domain<E>, span: crate::diagnostic::Span },
}

impl<E> Domain<E> {
    /// The same domain with each expression replaced, in order.
    pub fn try_map<'a, F, X>(
        &'a self,
        f: &mut impl FnMut(&'a E) -> std::result::Result<F, X>,
    ) -> std::result::Result<Domain<F>, X> {
        Ok(match self {
            Domain::All(ty) => Domain::All(ty.clone()),
            Domain::Among(members, ty) => Domain::Among(f(members)?, ty.clone()),
            Domain::Perm(members, ty) => Domain::Perm(f(members)?, ty.clone()),
            Domain::Set(inner) => Domain::Set(Box::new(inner.try_map(f)?)),
            Domain::Optional(inner) => Domain::Optional(Box::new(inner.try_map(f)?)),
            Domain::Lines(inner) => Domain::Lines(Box::new(inner.try_map(f)?)),
            Domain::Many(inner) => Domain::Many(Box::new(inner.try_map(f)?)),
            Domain::List { length, element, separator } => Domain::List {
                length: length.as_ref().map(&mut *f).transpose()?,
                element: Box::new(element.try_map(f)?),
                separator: separator.clone(),
            },
            Domain::Grid { sizes, element } => Domain::Grid {
                sizes: sizes.iter().map(&mut *f).collect::<std::result::Result<_, X>>()?,
                element: Box::new(element.try_map(f)?),
            },
            Domain::Tuple(parts) => {
                Domain::Tuple(parts.iter().map(|part| part.try_map(f)).collect::<std::result::Result<_, X>>()?)
            }
            Domain::Word => Domain::Word,
            Domain::Line => Domain::Line,
            Domain::Digit => Domain::Digit,
            Domain::Like(pieces) => {
                let mapped = pieces.iter().map(|piece| match piece {
                    Piece::Text(text, span) => Ok(Piece::Text(text.clone(), *span)),
                    Piece::Hole { kept, reader, span } => {
                        Ok(Piece::Hole { kept: *kept, reader: reader.try_map(f)?, span: *span })
                    }
                });
                Domain::Like(mapped.collect::<std::result::Result<_, X>>()?)
            }
        })
    }

    pub fn map<'a, F>(&'a self, mut f: impl FnMut(&'a E) -> F) -> Domain<F> {
        let Ok(mapped) = self.try_map(&mut |part| Ok::<F, std::convert::Infallible>(f(part)));
        mapped
    }

    pub fn expressions(&self) -> Vec<&E> {
        let mut found = Vec::new();
        self.map(|part| found.push(part));
        found
    }

    /// Whether it has every value of its type.
    pub fn is_everything(&self) -> bool {
        match self {
            Domain::All(_) => true,
            Domain::Set(inner) | Domain::Optional(inner) => inner.is_everything(),
            Domain::Tuple(parts) => parts.iter().all(Domain::is_everything),
            _ => false,
        }
    }

    /// Whether it limits the elements of some set.
    pub fn has_set(&self) -> bool {
        match self {
            Domain::Set(_) => true,
            Domain::List { element, .. } | Domain::Grid { element, .. } | Domain::Optional(element) => {
                element.has_set()
            }
            Domain::Tuple(parts) => parts.iter().any(Domain::has_set),
            _ => false,
        }
    }

    /// As it is written in a program, with `show` for each expression.
    pub fn written(&self, show: &impl Fn(&E) -> String) -> String {
        let all = |parts: Vec<String>| parts.join(", ");
        match self {
            Domain::All(ty) => ty.to_string(),
            Domain::Among(members, _) => show(members),
            Domain::Perm(members, _) => format!("perm of {}", show(members)),
            Domain::Set(inner) => format!("set of {}", inner.written(show)),
            Domain::Optional(inner) => format!("({})?", inner.written(show)),
            Domain::Lines(inner) => format!("lines of {}", inner.written(show)),
            Domain::Many(inner) => format!("many {}", inner.written(show)),
            Domain::List { length: None, element, .. } => format!("list of {}", element.written(show)),
            Domain::List { length: Some(n), element, .. } => format!("list[{}] of {}", show(n), element.written(show)),
            Domain::Grid { sizes, element } if sizes.is_empty() => format!("grid of {}", element.written(show)),
            Domain::Grid { sizes, element } => {
                format!("grid[{}] of {}", all(sizes.iter().map(show).collect()), element.written(show))
            }
            Domain::Tuple(parts) => format!("({})", all(parts.iter().map(|part| part.written(show)).collect())),
            Domain::Word => "word".into(),
            Domain::Line => "line".into(),
            Domain::Digit => "digit".into(),
            Domain::Like(_) => "like \"…\"".into(),
        }
    }
}

/// The least and the greatest length that `list[length]` allows.
pub fn length_bounds(length: &Value) -> Result<(i64, i64)> {
    match *length {
        Value::Int(n) if n < 0 => Err(Diagnostic::new(Code::BadValue, format!("a list cannot have the length {n}"))),
        Value::Int(n) => Ok((n, n)),
        _ => match *length.list() {
            List::Range(least, most) => Ok((least.max(0), most)),
            _ => Err(Diagnostic::new(Code::BadDomain, "the length of a list must be an int or a range")),
        },
    }
}

impl Domain {
    /// Turns long lists of members into sets, so that a test takes no scan.
    pub fn index_members(&mut self) -> Result<()> {
        match self {
            Domain::Among(members, _) => {
                if matches!(members, Value::List(list) if list.len() > 64 && !matches!(**list, List::Range(..))) {
                    *members = Set::collect(members.iter())?.into();
                }
                Ok(())
            }
            Domain::Set(inner) | Domain::Optional(inner) | Domain::Lines(inner) | Domain::Many(inner) => {
                inner.index_members()
            }
            Domain::List { element, .. } | Domain::Grid { element, .. } => element.index_members(),
            Domain::Tuple(parts) => parts.iter_mut().try_for_each(Domain::index_members),
            Domain::Like(pieces) => pieces.iter_mut().try_for_each(|piece| match piece {
                Piece::Hole { reader, .. } => reader.index_members(),
                Piece::Text(..) => Ok(()),
            }),
            _ => Ok(()),
        }
    }

    /// Whether `value` is in the domain. A collection of the wrong fixed size is an error.
    pub fn contains(&self, value: &Value) -> Result<bool> {
        match self {
            Domain::Among(members, _) => Ok(members.contains(value)),
            Domain::Set(inner) => all(value.iter(), |member| inner.contains(&member)),
            Domain::List { length: Some(length), element, .. } => {
                let (least, most) = length_bounds(length)?;
                if let Value::Int(fixed) = length {
                    expect_length(value, *fixed as usize)?;
                }
                Ok((least..=most).contains(&(value.size() as i64))
                    && (matches!(**element, Domain::All(_)) || all(value.iter(), |item| element.contains(&item))?))
            }
            Domain::Grid { sizes, element } if !sizes.is_empty() => {
                let (wanted, found) = (Extent::new(sizes)?, value.grid().extent);
                if wanted != found {
                    return Err(Diagnostic::new(
                        Code::BadValue,
                        format!("this grid is {found}, but its domain says {wanted}"),
                    ));
                }
                all(value.iter(), |cell| element.contains(&cell))
            }
            Domain::Perm(members, _) => {
                expect_length(value, members.size())?;
                is_permutation(value, members)
            }
            Domain::Tuple(parts) => all(parts.iter().zip(value.fields()), |(part, field)| part.contains(field)),
            Domain::Optional(inner) => Ok(value.is_none() || inner.contains(value)?),
            _ => Ok(true),
        }
    }

    /// Whether each set inside `value` has only elements of its domain.
    pub fn contains_sets(&self, value: &Value) -> Result<bool> {
        match self {
            Domain::Set(_) => self.contains(value),
            Domain::List { element, .. } | Domain::Grid { element, .. } => {
                all(value.iter(), |item| element.contains_sets(&item))
            }
            Domain::Tuple(parts) => all(parts.iter().zip(value.fields()), |(part, field)| part.contains_sets(field)),
            Domain::Optional(inner) => Ok(value.is_none() || inner.contains_sets(value)?),
            _ => Ok(true),
        }
    }

    pub fn describe(&self) -> String {
        self.written(&|value| describe(value, &Type::Never))
    }
}

/// Whether a list has the same elements as a collection of its size.
pub fn is_permutation(list: &Value, members: &Value) -> Result<bool> {
    if let (List::Bytes(_, found), Value::List(wanted)) = (list.list(), members)
        && let Some(is_one) = is_permutation_of_bytes(found, wanted)
    {
        return Ok(is_one);
    }
    let [mut wanted, mut found] = [members.to_vec()?, list.to_vec()?];
    wanted.sort_unstable();
    found.sort_unstable();
    Ok(wanted == found)
}

/// The same, if the bytes are few.
pub fn is_permutation_of_bytes(found: &[u8], wanted: &List) -> Option<bool> {
    let mut counts = (found.len() < 256).then_some([0u8; 256])?;
    for &byte in found {
        counts[usize::from(byte)] += 1;
    }
    let mut take =
        |member: usize| counts.get_mut(member).is_some_and(|count| std::mem::replace(count, count.wrapping_sub(1)) > 0);
    Some(match wanted {
        List::Bytes(_, wanted) => wanted.iter().filter(|&&member| take(member.into())).count() == wanted.len(),
        _ => wanted.iter().all(|member| member.scalar().is_some_and(|member| take(member as usize))),
    })
}

fn all<T>(items: impl Iterator<Item = T>, test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    items.map(test).find(|verdict| !matches!(verdict, Ok(true))).unwrap_or(Ok(true))
}

fn expect_length(list: &Value, wanted: usize) -> Result<()> {
    if list.size() == wanted {
        return Ok(());
    }
    let message = format!("this list has {}, but its domain says {wanted}", plural(list.size(), "element"));
    Err(Diagnostic::new(Code::BadValue, message).help("for a list whose length varies, write `list[0..=n] of …`"))
}
