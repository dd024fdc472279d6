//! Blocks of statements, one to a line, and functions made of them.

use super::types::Type;
use super::{Function, Generator, Variable, forms};

/// What a statement may do where it stands.
#[derive(Clone, Default)]
pub struct Place {
    pub depth: usize,
    pub in_loop: bool,
    pub in_move: bool,
    /// Whether there is a variable `digest`, in which a block leaves a trace of its own variables.
    pub has_digest: bool,
    pub returns: Option<Type>,
}

impl Generator {
    pub fn declare(&mut self, is_mutable: bool) {
        let ty = if !self.family.is_empty() {
            self.dice.pick(&self.family)
        } else if self.dice.one_in(2) {
            let known = self.dice.below(self.scope.len());
            self.scope[known.max(self.dice.below(self.scope.len()))].ty.clone()
        } else {
            let depth = self.dice.pick(&[0, 1, 1, 2]);
            Type::random(&mut self.dice, depth)
        };
        let (name, value) = (self.name("v"), self.value(&ty));
        self.line(format!("{} {name} = {value}", if is_mutable { "var" } else { "let" }));
        self.scope.push(Variable { name, ty, is_mutable });
    }

    pub fn statements(&mut self, place: &Place) {
        if place.has_digest && place.depth == 1 && self.dice.one_in(5) {
            return self.aliasing(place);
        }
        let (outer, most) = (self.scope.len(), if place.depth < 2 && !self.family.is_empty() { 8 } else { 3 });
        (0..=self.dice.below(most)).for_each(|_| self.statement(place));
        for Variable { name, ty, .. } in self.scope.clone().into_iter().skip(outer).filter(|_| place.has_digest) {
            self.line(format!("digest = (digest * 31 + {}) % 1009", ty.hashed(&name)));
        }
    }

    fn block(&mut self, head: String, bound: Option<Variable>, place: &Place) {
        let outer = self.scope.len();
        self.scope.extend(bound);
        self.line(head + " {");
        self.statements(&Place { depth: place.depth + 1, ..place.clone() });
        self.scope.truncate(outer);
        self.line("}");
    }

    fn statement(&mut self, place: &Place) {
        match self.dice.below(if place.depth < 3 { 16 } else { 11 }) {
            0 | 1 => {
                let is_mutable = self.dice.one_in(2);
                self.declare(is_mutable);
            }
            2 => self.leave(place),
            3 | 4 if !self.family.is_empty() => self.declare(true),
            3..11 => self.change_something(),
            11 => {
                let (ty, name) = (self.familiar_type(), self.name("x"));
                let optional = self.value(&Type::Optional(ty.clone().into()));
                self.block(format!("if let {name} = {optional}"), Some(Variable::constant(&name, ty)), place);
            }
            12 | 13 => {
                let head = self.form("if $b");
                self.block(head, None, place);
                if self.dice.one_in(2) {
                    self.lines.pop();
                    self.block("} else".into(), None, place);
                }
            }
            _ => self.repetition(place),
        }
    }

    fn leave(&mut self, place: &Place) {
        let condition = self.value(&Type::Bool);
        let exit = match &place.returns {
            Some(ty) if self.dice.one_in(2) => format!("return {}", self.value(ty)),
            _ if place.in_loop => self.dice.pick(&["break", "continue"]).into(),
            _ if place.in_move => return self.line(format!("require {condition}")),
            _ => return,
        };
        self.line(format!("if {condition} {{ {exit} }}"));
    }

    pub fn repetition(&mut self, place: &Place) {
        let (place, name) = (&Place { in_loop: true, ..place.clone() }, self.name("x"));
        let counter = Some(Variable::constant(&name, Type::Int));
        match self.dice.below(5) {
            0 => {
                let limit = self.form("$n + 2");
                self.line(format!("var {name} = 0"));
                let head = self.lines.len();
                self.block(format!("while {name} < {limit}"), counter, place);
                self.lines.insert(head + 1, format!("{name} += 1"));
            }
            1 | 2 => {
                let ranges = ["0..3", "-1..=$n", "$n..6", "0..n", "0..40"];
                let range = self.dice.pick(&ranges[..if place.depth == 0 { 5 } else { 3 }]);
                let range = self.form(range);
                self.block(format!("for {name} in {range}"), counter, place);
            }
            _ => {
                let ty = self.familiar_type();
                let collection = if self.dice.one_in(3) { ty.clone().set() } else { ty.clone().list() };
                let collection = self.value(&collection);
                self.block(format!("for {name} in {collection}"), Some(Variable::constant(&name, ty)), place);
            }
        }
    }

    fn change_something(&mut self) {
        let mutable: Vec<_> = self.scope.iter().filter(|variable| variable.is_mutable).cloned().collect();
        if mutable.is_empty() {
            return self.declare(true);
        }
        let recent = &mutable[self.dice.below(mutable.len())..];
        let (Variable { name, ty, .. }, other) = (self.dice.pick(recent), self.dice.pick(&mutable));
        if other.ty == ty && other.name != name && self.dice.one_in(3) {
            return self.line(format!("({name}, {0}) = ({0}, {name})", other.name));
        }
        self.change(&name, &ty);
    }

    pub fn change(&mut self, target: &str, ty: &Type) {
        if matches!(ty, Type::Pair(..)) && self.dice.one_in(2) {
            return self.change(&format!("{target}.0"), &ty.parts().0);
        }
        if matches!(ty, Type::List(_)) && self.dice.one_in(2) {
            let index = self.form("$i");
            self.line(format!("if len({target}) > 0 {{"));
            let at = self.name("x");
            self.line(format!("let {at} = {index} % len({target})"));
            self.change(&format!("{target}[{at}]"), &ty.parts().0);
            return self.line("}");
        }
        let (form, depth) = (self.dice.pick(forms::changes(ty)), self.dice.below(self.depth + 1));
        match self.fill(form, ty, target, depth) {
            Some(change) if !self.dice.one_in(3) => self.line(change),
            _ => {
                let value = self.value(ty);
                self.line(format!("{target} = {value}"));
                if matches!(ty, Type::List(_)) {
                    self.line(format!("if len({target}) > 90 {{ {target} = {target}[..5] }}"));
                }
            }
        }
    }

    pub fn function(&mut self) {
        let (name, outer) = (self.name("f"), self.scope.len());
        let parameters = [self.familiar_type(), self.familiar_type().list()];
        let result = if self.dice.one_in(2) { Type::Int } else { self.dice.pick(&parameters) };
        self.line(format!("fn {name}(one, many) {{"));
        self.scope
            .extend(["one", "many"].into_iter().zip(parameters.clone()).map(|(name, ty)| Variable::constant(name, ty)));
        self.declare(true);
        let place = Place { depth: 1, returns: Some(result.clone()), ..Place::default() };
        self.statements(&place);
        self.repetition(&place);
        let value = self.value(&result);
        self.line(format!("return {value}"));
        self.line("}");
        self.scope.truncate(outer);
        self.functions.push(Function { name, parameters, result });
    }
}
