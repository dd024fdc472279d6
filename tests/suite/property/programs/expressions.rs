//! Fills the holes of forms. Every compound expression is bracketed, so precedence never matters.

use super::types::Type;
use super::{Generator, Variable, forms};
use std::str::Chars;

#[rustfmt::skip]
pub const EDGES: [i64; 14] = [
    i64::MAX, i64::MAX - 1, -i64::MAX, i64::MIN, 1 << 62, -(1 << 62), 1 << 32, (1 << 32) - 1, 1 << 31, (1 << 31) - 1,
    -(1 << 31), -(1 << 31) - 1, 3_037_000_500, 65_536,
];

pub fn literal(n: i64) -> String {
    match n {
        i64::MIN => format!("({} - 1)", n + 1),
        _ if n < 0 => format!("({n})"),
        _ => n.to_string(),
    }
}

impl Generator {
    pub fn expression(&mut self, ty: &Type, depth: usize) -> String {
        if self.family.first() == Some(ty) && self.dice.one_in(3) {
            let form = self.dice.pick(forms::COPIES);
            if let Some(text) = self.fill(form, ty, "", 0) {
                return format!("({text})");
            }
        }
        if depth > 0 && !self.dice.one_in(5) {
            for _ in 0..4 {
                let family = self.dice.pick(&forms::compound(ty));
                let form = self.dice.pick(family);
                if let Some(text) = self.fill(form, ty, "", depth - 1) {
                    return format!("({text})");
                }
            }
        }
        let callable: Vec<_> = self.functions.iter().filter(|function| function.result == *ty).cloned().collect();
        if depth > 0 && !callable.is_empty() {
            let function = self.dice.pick(&callable);
            let [a, b] = function.parameters.map(|ty| self.expression(&ty, depth - 1));
            return format!("{}({a}, {b})", function.name);
        }
        match self.variable(ty) {
            Some(name) if !self.dice.one_in(if *ty == Type::Int || self.family.contains(ty) { 3 } else { 10 }) => name,
            _ if *ty == Type::Int && self.has_edges && self.dice.one_in(4) => literal(self.dice.pick(&EDGES)),
            _ => {
                let form = self.dice.pick(forms::simple(ty));
                let text = self.fill(form, ty, "", 0).expect("simple forms need nothing");
                if form.contains('$') { format!("({text})") } else { text }
            }
        }
    }

    /// Later variables are likelier, since they are the ones that change.
    fn variable(&mut self, ty: &Type) -> Option<String> {
        let fitting: Vec<_> = self.scope.iter().rev().filter(|variable| variable.ty == *ty).collect();
        let newest = self.dice.below(fitting.len().max(1)) + 1;
        fitting.get(self.dice.below(newest)).map(|variable| variable.name.clone())
    }

    /// A type that is likely to have a variable, or a collection, in scope.
    pub fn familiar_type(&mut self) -> Type {
        let newest = self.dice.below(self.scope.len()) + 1;
        let ty = self.scope[self.scope.len() - 1 - self.dice.below(newest)].ty.clone();
        let ty = if self.dice.one_in(4) { ty } else { ty.parts().0 };
        if ty.is_optional() { ty.parts().0 } else { ty }
    }

    /// `None` if the form does not suit the types or the variables at hand.
    pub fn fill(&mut self, form: &str, ty: &Type, subject: &str, depth: usize) -> Option<String> {
        if form.starts_with('!') && !(self.is_reckless && self.dice.one_in(3)) {
            return None;
        }
        let (other, bound) = (self.familiar_type(), self.name("x"));
        let (mut rest, mut text, mut subject) =
            (form.trim_start_matches('!').chars(), String::new(), subject.to_owned());
        while let Some(mark) = rest.next() {
            match mark {
                '#' => text += &bound,
                '`' => {
                    if rest.as_str().starts_with('=') {
                        rest.next();
                    } else {
                        let wanted = self.hole(&mut rest, ty, &other)?;
                        subject = self.variable(&wanted)?;
                    }
                    text += &subject;
                }
                '$' | '@' => {
                    let (is_small, outer) = (rest.as_str().starts_with('n'), self.scope.len());
                    let wanted = self.hole(&mut rest, ty, &other)?;
                    if mark == '@' {
                        self.scope.push(Variable::constant(&bound, other.clone()));
                    }
                    text += &if is_small { self.small(depth) } else { self.expression(&wanted, depth) };
                    self.scope.truncate(outer);
                }
                _ => text.push(mark),
            }
        }
        Some(text)
    }

    fn small(&mut self, depth: usize) -> String {
        match self.dice.below(3) {
            0 => self.dice.below(5).to_string(),
            1 => format!("({} & 3)", self.expression(&Type::Int, depth)),
            _ => format!("({} % {})", self.expression(&Type::Int, depth), self.dice.between(2, 6)),
        }
    }

    fn hole(&mut self, rest: &mut Chars, own: &Type, other: &Type) -> Option<Type> {
        let letter = rest.next()?;
        let is_set = letter == 's' || (letter == 'e' && self.dice.one_in(3));
        let mut part = || self.hole(rest, own, other).filter(|ty| !ty.is_optional()).map(Box::new);
        Some(match letter {
            'i' | 'n' => Type::Int,
            'b' => Type::Bool,
            'c' => Type::Char,
            'p' => Type::position(),
            'T' => own.clone(),
            'A' => own.parts().0,
            'B' => own.parts().1,
            'U' => other.clone(),
            _ if is_set => Type::Set(part()?),
            'l' => self.hole(rest, own, other).filter(|ty| ty != own || !ty.is_optional())?.list(),
            'e' => Type::List(part()?),
            'o' => Type::Optional(part()?),
            'g' => Type::Grid(part()?),
            'm' => Type::Map(part()?, part()?),
            't' => Type::Pair(part()?, part()?),
            'r' => Type::Record(part()?, part()?),
            _ => unreachable!("no type is called {letter}"),
        })
    }

    /// Fills a form that needs no variable.
    pub fn form(&mut self, form: &str) -> String {
        let depth = self.dice.below(self.depth + 1);
        self.fill(form, &Type::Int, "", depth).expect("the form needs nothing")
    }

    pub fn value(&mut self, ty: &Type) -> String {
        let depth = self.dice.below(self.depth + 1) + self.dice.below(2);
        self.expression(ty, depth)
    }
}
