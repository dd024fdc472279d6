//! The notation in which the table states types, and its matching against arguments.
//!
//! `[T]` is a list, `{T}` a set, `{K: V}` a map and `each T` any collection. A capital letter is any
//! type, the same throughout, except that `P` is a tuple of ints, `O` is a type that `<` accepts, and `K`
//! is never widened to an optional. `position` is a tuple with as many ints as the grid has dimensions.

use crate::types::Type;
use std::sync::Arc;

#[derive(Debug)]
enum Shape {
    Exact(Type),
    Variable(u8),
    Position,
    List(Box<Shape>),
    Set(Box<Shape>),
    Map(Box<Shape>, Box<Shape>),
    Grid(Box<Shape>),
    Each(Box<Shape>),
    Optional(Box<Shape>),
    Tuple(Vec<Shape>),
}

#[derive(Debug)]
pub struct Signature {
    pub text: &'static str,
    /// Each parameter's name, empty for an operator's.
    pub names: Vec<&'static str>,
    parameters: Vec<Shape>,
    result: Shape,
}

#[derive(Default)]
struct Bindings {
    variables: Vec<(u8, Type)>,
    rank: Option<usize>,
}

impl Signature {
    pub fn parse(text: &'static str) -> Signature {
        let mut rest = &text[1..];
        let (mut names, mut parameters) = (vec![], vec![]);
        while !eat(&mut rest, ") ->") && !eat(&mut rest, "…) ->") {
            let name =
                rest.split_once(':').map(|(name, _)| name).filter(|name| name.bytes().all(|b| b.is_ascii_lowercase()));
            rest = rest[name.map_or(0, |name| name.len() + 1)..].trim_start();
            names.push(name.unwrap_or(""));
            parameters.push(shape(&mut rest));
            eat(&mut rest, ",");
        }
        Signature { text, names, parameters, result: shape(&mut rest) }
    }

    /// The result's type, or the index of the first argument that does not fit.
    pub fn apply(&self, arguments: &[&Type]) -> Result<Type, usize> {
        let mut bindings = Bindings::default();
        match self.parameters.iter().zip(arguments).position(|(shape, ty)| !bindings.unify(shape, ty)) {
            Some(index) => Err(index),
            None => Ok(bindings.resolve(&self.result)),
        }
    }
}

fn eat(rest: &mut &'static str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).inspect(|after| *rest = after.trim_start()).is_some()
}

fn shape(rest: &mut &'static str) -> Shape {
    let inner = |rest: &mut &'static str| Box::new(shape(rest));
    let exact = [("int", Type::Int), ("bool", Type::Bool), ("char", Type::Char), ("float", Type::Float)];
    let found = if let Some((_, ty)) = exact.into_iter().find(|(name, _)| eat(rest, name)) {
        Shape::Exact(ty)
    } else if eat(rest, "string") {
        Shape::Exact(Type::string())
    } else if eat(rest, "position") {
        Shape::Position
    } else if eat(rest, "each") {
        Shape::Each(inner(rest))
    } else if eat(rest, "grid of") {
        Shape::Grid(inner(rest))
    } else {
        let first = rest.as_bytes()[0];
        *rest = &rest[1..];
        if first.is_ascii_uppercase() {
            Shape::Variable(first)
        } else {
            let mut parts = vec![shape(rest)];
            while eat(rest, ",") || eat(rest, ":") {
                parts.push(shape(rest));
            }
            *rest = &rest[1..];
            match (first, parts.len()) {
                (b'[', _) => Shape::List(Box::new(parts.remove(0))),
                (b'{', 1) => Shape::Set(Box::new(parts.remove(0))),
                (b'{', _) => Shape::Map(Box::new(parts.remove(0)), Box::new(parts.remove(0))),
                _ => Shape::Tuple(parts),
            }
        }
    };
    if eat(rest, "?") { Shape::Optional(Box::new(found)) } else { found }
}

impl Bindings {
    fn unify(&mut self, shape: &Shape, ty: &Type) -> bool {
        match (shape, ty) {
            (_, Type::Never | Type::Error) => true,
            (Shape::Exact(wanted), _) => wanted.accepts(ty),
            (Shape::Variable(name), _) => self.bind(*name, ty),
            (Shape::Position, _) => ty.position_rank().is_some_and(|rank| self.has_rank(rank)),
            (Shape::List(inner), Type::List(element)) | (Shape::Set(inner), Type::Set(element)) => {
                self.unify(inner, element)
            }
            (Shape::Map(k, v), Type::Map(key, value)) => self.unify(k, key) && self.unify(v, value),
            (Shape::Grid(inner), Type::Grid(rank, element)) => self.has_rank(*rank) && self.unify(inner, element),
            (Shape::Each(inner), _) => ty.element().is_some_and(|element| self.unify(inner, &element)),
            (Shape::Optional(inner), _) => self.unify(inner, ty.present()),
            (Shape::Tuple(shapes), Type::Tuple(parts)) => {
                shapes.len() == parts.len()
                    && shapes.iter().zip(parts.iter()).all(|(shape, part)| self.unify(shape, part))
            }
            _ => false,
        }
    }

    fn has_rank(&mut self, rank: usize) -> bool {
        (2..=3).contains(&rank) && *self.rank.get_or_insert(rank) == rank
    }

    fn bind(&mut self, name: u8, ty: &Type) -> bool {
        let allowed = match name {
            b'P' => ty.position_rank().is_some(),
            b'O' => matches!(ty, Type::Int | Type::Char | Type::Bool | Type::Float | Type::List(_)),
            _ => true,
        };
        let Some((_, bound)) = self.variables.iter_mut().find(|(other, _)| *other == name) else {
            self.variables.push((name, ty.clone()));
            return allowed;
        };
        let widens_key = name == b'K' && matches!(ty, Type::Optional(_)) && !matches!(bound, Type::Optional(_));
        bound.join(ty).map(|joined| *bound = joined).is_some() && allowed && !widens_key
    }

    fn resolve(&self, shape: &Shape) -> Type {
        match shape {
            Shape::Exact(ty) => ty.clone(),
            Shape::Variable(name) => {
                self.variables.iter().find(|(other, _)| other == name).map_or(Type::Never, |(_, ty)| ty.clone())
            }
            Shape::Position => Type::position(self.rank.unwrap_or(2)),
            Shape::List(inner) | Shape::Each(inner) => Type::list(self.resolve(inner)),
            Shape::Set(inner) => Type::set(self.resolve(inner)),
            Shape::Map(key, value) => Type::map(self.resolve(key), self.resolve(value)),
            Shape::Grid(inner) => Type::Grid(self.rank.unwrap_or(2), Arc::new(self.resolve(inner))),
            Shape::Optional(inner) => self.resolve(inner).optional(),
            Shape::Tuple(parts) => Type::Tuple(parts.iter().map(|part| self.resolve(part)).collect()),
        }
    }
}
