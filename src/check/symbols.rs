//! What each name in a file means, for editors.

use crate::diagnostic::Span;
use crate::types::Type;
use std::collections::BTreeMap;

/// Both maps are keyed by the span of a name. A function's names have the types of its first call.
#[derive(Debug, Default)]
pub struct Symbols {
    pub declarations: BTreeMap<Span, Declaration>,
    pub uses: BTreeMap<Span, Meaning>,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub role: Role,
    /// `Never` for a function or a space.
    pub ty: Type,
    /// The block, or comprehension, at whose end the name goes out of scope.
    pub block: Span,
    pub is_read: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Param,
    Input,
    Let,
    Var,
    /// Bound by a loop, by `if let`, or as the parameter of a function, space or move.
    Bound,
    State,
    Function,
    Space,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Declared(Span),
    /// A field of a value of this type.
    Field(Type),
    /// A function or question of the library.
    Library,
    /// A constant of the library, or `case`, `cost`, `odds` or `spent`.
    Predefined(Type),
}

impl Role {
    pub fn is_value(self) -> bool {
        !matches!(self, Role::Function | Role::Space)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Role::Param => "parameter",
            Role::Input => "input field",
            Role::Let | Role::Var | Role::Bound => "variable",
            Role::State => "state variable",
            Role::Function => "function",
            Role::Space => "space",
        }
    }
}
