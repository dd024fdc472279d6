//! Static types, and the one relation on them: [`Type::join`].

use crate::diagnostic::Span;
use std::fmt;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    /// Has no values: the elements of `[]`, what `none` holds, and the result of a statement.
    Never,
    /// Stands for an expression whose error is already reported. It fits everywhere.
    Error,
    Int,
    Bool,
    Char,
    Float,
    /// `MIN`, `MAX` or `CHANCE`.
    Player,
    Tuple(Arc<[Type]>),
    Record(Arc<Record>),
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    /// Two or three dimensions.
    Grid(usize, Arc<Type>),
    Optional(Arc<Type>),
    /// The lazy result of `solutions`.
    Stream(Arc<Type>),
    Path(Arc<SpaceType>),
    Move(Arc<SpaceType>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Record {
    pub names: Vec<String>,
    pub types: Vec<Type>,
    /// For a state: where its space is declared, and the type of its `show`.
    pub state_of: Option<(Span, Type)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SpaceType {
    pub name: String,
    pub declared: Span,
    pub state: Type,
    /// Each move's name, and the record of its parameters.
    pub moves: Vec<(String, Type)>,
}

impl Type {
    pub fn list(element: Type) -> Type {
        Type::List(Arc::new(element))
    }

    pub fn set(element: Type) -> Type {
        Type::Set(Arc::new(element))
    }

    pub fn map(key: Type, value: Type) -> Type {
        Type::Map(Arc::new(key), Arc::new(value))
    }

    pub fn string() -> Type {
        Type::list(Type::Char)
    }

    pub fn position(rank: usize) -> Type {
        Type::Tuple(vec![Type::Int; rank].into())
    }

    pub fn record(fields: impl IntoIterator<Item = (String, Type)>) -> Type {
        let (names, types) = fields.into_iter().unzip();
        Type::Record(Arc::new(Record { names, types, state_of: None }))
    }

    /// Optionals do not nest.
    pub fn optional(self) -> Type {
        match self {
            Type::Optional(_) | Type::Error => self,
            _ => Type::Optional(Arc::new(self)),
        }
    }

    /// The type without its `?`.
    pub fn present(&self) -> &Type {
        match self {
            Type::Optional(inner) => inner,
            _ => self,
        }
    }

    /// Whether nothing can be said of its values, so that no error should be reported about them.
    pub fn is_vague(&self) -> bool {
        matches!(self, Type::Never | Type::Error)
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Type::Int | Type::Bool | Type::Char | Type::Player)
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Type::List(element) if **element == Type::Char)
    }

    /// The number of parts, if this is a tuple of ints.
    pub fn position_rank(&self) -> Option<usize> {
        match self {
            Type::Tuple(parts) if parts.iter().all(|part| *part == Type::Int || part.is_vague()) => Some(parts.len()),
            _ => None,
        }
    }

    /// The parts of a tuple or record; empty for any other type.
    pub fn fields(&self) -> &[Type] {
        match self {
            Type::Tuple(parts) => parts,
            Type::Record(record) => &record.types,
            _ => &[],
        }
    }

    /// What iterating gives, for a collection.
    pub fn element(&self) -> Option<Type> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Grid(_, element) | Type::Stream(element) => {
                Some((**element).clone())
            }
            Type::Map(key, value) => Some(Type::Tuple([(**key).clone(), (**value).clone()].into())),
            Type::Never | Type::Error => Some(self.clone()),
            _ => None,
        }
    }

    /// Whether `test` holds for this type or any inside it.
    pub fn any(&self, test: &mut impl FnMut(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::List(inner) | Type::Set(inner) | Type::Grid(_, inner) => inner.any(test),
                Type::Optional(inner) | Type::Stream(inner) => inner.any(test),
                Type::Map(key, value) => key.any(test) || value.any(test),
                _ => self.fields().iter().any(|field| field.any(test)),
            }
    }

    /// The narrowest type that accepts the values of both.
    pub fn join(&self, other: &Type) -> Option<Type> {
        let inner = |a: &Type, b: &Type| a.join(b).map(Arc::new);
        let pairwise = |a: &[Type], b: &[Type]| -> Option<Vec<Type>> {
            if a.len() == b.len() { a.iter().zip(b).map(|(a, b)| a.join(b)).collect() } else { None }
        };
        Some(match (self, other) {
            (Type::Error, _) | (_, Type::Error) => Type::Error,
            (Type::Never, known) | (known, Type::Never) => known.clone(),
            (Type::Optional(_), _) | (_, Type::Optional(_)) => self.present().join(other.present())?.optional(),
            (Type::Tuple(a), Type::Tuple(b)) => Type::Tuple(pairwise(a, b)?.into()),
            (Type::Record(a), Type::Record(b)) if a.names == b.names => Type::Record(Arc::new(Record {
                names: a.names.clone(),
                types: pairwise(&a.types, &b.types)?,
                state_of: a.state_of.clone().filter(|_| a.state_of == b.state_of),
            })),
            (Type::List(a), Type::List(b)) => Type::List(inner(a, b)?),
            (Type::Set(a), Type::Set(b)) => Type::Set(inner(a, b)?),
            (Type::Map(k, v), Type::Map(l, w)) => Type::Map(inner(k, l)?, inner(v, w)?),
            (Type::Grid(rank, a), Type::Grid(other_rank, b)) if rank == other_rank => Type::Grid(*rank, inner(a, b)?),
            _ if self == other => self.clone(),
            _ => return None,
        })
    }

    /// Whether a `found` may be used where this is wanted.
    pub fn accepts(&self, found: &Type) -> bool {
        let has_error = |ty: &Type| ty.any(&mut |part| *part == Type::Error);
        self.join(found).is_some_and(|joined| joined == *self || has_error(&joined))
    }

    /// This type with its gaps, from `[]` or `none`, filled in from `other`.
    pub fn completed_by(&self, other: &Type) -> Type {
        let inner = |a: &Type, b: &Type| Arc::new(a.completed_by(b));
        let pairwise = |a: &[Type], b: &[Type]| a.iter().zip(b).map(|(a, b)| a.completed_by(b)).collect::<Vec<_>>();
        match (self, other) {
            (_, Type::Error) => self.clone(),
            (Type::Never, _) => other.clone(),
            (Type::Optional(a), _) => a.completed_by(other.present()).optional(),
            _ if self.fields().len() != other.fields().len() => self.clone(),
            (Type::Tuple(a), Type::Tuple(b)) => Type::Tuple(pairwise(a, b).into()),
            (Type::Record(a), Type::Record(b)) => {
                Type::Record(Arc::new(Record { types: pairwise(&a.types, &b.types), ..(**a).clone() }))
            }
            (Type::List(a), Type::List(b)) => Type::List(inner(a, b)),
            (Type::Set(a), Type::Set(b)) => Type::Set(inner(a, b)),
            (Type::Map(k, v), Type::Map(l, w)) => Type::Map(inner(k, l), inner(v, w)),
            (Type::Grid(rank, a), Type::Grid(_, b)) => Type::Grid(*rank, inner(a, b)),
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Never | Type::Error => f.write_str("_"),
            Type::Int => f.write_str("int"),
            Type::Bool => f.write_str("bool"),
            Type::Char => f.write_str("char"),
            Type::Float => f.write_str("float"),
            Type::Player => f.write_str("player"),
            Type::Tuple(parts) => write!(f, "({})", parts.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")),
            Type::Record(record) => {
                let fields = record.names.iter().zip(&record.types).map(|(name, ty)| format!("{name}: {ty}"));
                let kind = if record.state_of.is_some() { "state " } else { "" };
                write!(f, "{kind}({})", fields.collect::<Vec<_>>().join(", "))
            }
            Type::List(_) if self.is_string() => f.write_str("string"),
            Type::List(element) => write!(f, "list of {element}"),
            Type::Set(element) => write!(f, "set of {element}"),
            Type::Map(key, value) => write!(f, "map from {key} to {value}"),
            Type::Grid(2, element) => write!(f, "grid of {element}"),
            Type::Grid(rank, element) => write!(f, "{rank}-dimensional grid of {element}"),
            Type::Optional(inner) => match &**inner {
                Type::Never => f.write_str("none"),
                Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Grid(..) | Type::Path(_) | Type::Move(_)
                    if !inner.is_string() =>
                {
                    write!(f, "({inner})?")
                }
                _ => write!(f, "{inner}?"),
            },
            Type::Stream(element) => write!(f, "lazy list of {element}"),
            Type::Path(space) => write!(f, "path in {}", space.name),
            Type::Move(space) => write!(f, "move in {}", space.name),
        }
    }
}
