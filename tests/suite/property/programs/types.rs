//! The types of generated expressions, and how a program prints a value of each.

use super::super::dice::Dice;

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Int,
    Bool,
    Char,
    Pair(Box<Type>, Box<Type>),
    /// With the fields `a` and `b`.
    Record(Box<Type>, Box<Type>),
    Optional(Box<Type>),
    List(Box<Type>),
    Set(Box<Type>),
    Grid(Box<Type>),
    Map(Box<Type>, Box<Type>),
}

impl Type {
    pub fn position() -> Type {
        Type::Pair(Type::Int.into(), Type::Int.into())
    }

    pub fn list(self) -> Type {
        Type::List(self.into())
    }

    pub fn set(self) -> Type {
        Type::Set(self.into())
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Type::Optional(_))
    }

    pub fn random(dice: &mut Dice, depth: usize) -> Type {
        let mut part = || Box::new(Type::random(dice, depth.saturating_sub(1)));
        let (first, second) = if depth == 0 { (Type::Int.into(), Type::Int.into()) } else { (part(), part()) };
        match dice.below(if depth == 0 { 7 } else { 20 }) {
            0..4 => Type::Int,
            4 => Type::Char,
            5 => Type::position(),
            6 => Type::Bool,
            7..12 => Type::List(first),
            _ if first.is_optional() => Type::Pair(first, second),
            12..15 => Type::Set(first),
            15 => Type::Optional(first),
            16 => Type::Pair(first, second),
            17 => Type::Record(first, second),
            18 => Type::Grid(first),
            _ => Type::Map(first, second),
        }
    }

    /// The first and the second type that this is made of.
    pub fn parts(&self) -> (Type, Type) {
        match self {
            Type::Int | Type::Bool | Type::Char => (self.clone(), self.clone()),
            Type::Pair(a, b) | Type::Record(a, b) | Type::Map(a, b) => (*a.clone(), *b.clone()),
            Type::Optional(a) | Type::List(a) | Type::Set(a) | Type::Grid(a) => (*a.clone(), *a.clone()),
        }
    }

    /// Types that hold one another, so that values are often copied from variable to variable.
    pub fn family(dice: &mut Dice) -> Vec<Type> {
        let element = dice.pick(&[Type::Int, Type::Int, Type::Char, Type::position(), Type::Int.list()]);
        let whole = dice.pick(&[Type::List, Type::List, Type::List, Type::Set, Type::Grid])(element.clone().into());
        let holders = [
            whole.clone().list(),
            whole.clone().list(),
            Type::Optional(whole.clone().into()),
            Type::Pair(whole.clone().into(), Type::Int.into()),
            element,
        ];
        vec![whole.clone(), whole, dice.pick(&holders)]
    }

    /// A small int expression that depends on all of `value`, and that native code works out by itself.
    pub fn hashed(&self, value: &str) -> String {
        let (each, (a, b)) = (format!("e{}", format!("{self:?}").len()), self.parts());
        let two = |x, y| format!("({} * 7 + {})", a.hashed(&format!("{value}.{x}")), b.hashed(&format!("{value}.{y}")));
        let all = |element: &Type| format!("sum({} ** 2 % 997 for {each} in {value})", element.hashed(&each));
        match self {
            Type::Int => format!("({value} % 991)"),
            Type::Bool => format!("int({value})"),
            Type::Char => format!("({value} - ' ')"),
            Type::Pair(..) => two("0", "1"),
            Type::Record(..) => two("a", "b"),
            Type::Optional(_) => format!("(if let {each} = {value} {{ {} }} else {{ 5 }})", a.hashed(&each)),
            Type::List(_) => {
                format!("sum((k + 1) * {} % 997 for k in 0..len({value}) for {each} in [{value}[k]])", a.hashed(&each))
            }
            Type::Set(_) | Type::Grid(_) => all(&a),
            Type::Map(a, b) => all(&Type::Pair(a.clone(), b.clone())),
        }
    }

    /// A string expression that shows all of `value`.
    pub fn shown(&self, value: &str) -> String {
        let (each, (a, b)) = (format!("e{}", value.len() + format!("{self:?}").len()), self.parts());
        let two = |x: &str, y: &str| {
            format!("\"({{{}}}, {{{}}})\"", a.shown(&format!("{value}.{x}")), b.shown(&format!("{value}.{y}")))
        };
        let all = |element: &Type| format!("\"[{{join([{} for {each} in {value}], ' ')}}]\"", element.shown(&each));
        match self {
            Type::Int | Type::Bool | Type::Char => format!("\"{{{value}}}\""),
            Type::Pair(..) => two("0", "1"),
            Type::Record(..) => two("a", "b"),
            Type::Optional(_) => {
                format!("(if {value} == none {{ \"-\" }} else {{ {} }})", a.shown(&format!("{value}!")))
            }
            Type::List(_) | Type::Set(_) => all(&a),
            Type::Grid(_) => format!("\"{{{value}.cols}}\" + {}", all(&a)),
            Type::Map(a, b) => all(&Type::Pair(a.clone(), b.clone())),
        }
    }
}
