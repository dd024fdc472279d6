//! Lowers assignments, and learns from them the types that empty literals left open.

use super::scope::{Binding, Definition, Namespace};
use super::typing::{has_error, settle};
use super::{Checker, Owner, Role, advice};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{Kind, Node, Slot, Step};
use crate::syntax::ast::{Expr, ExprKind, Operator};
use crate::types::{Record, Type};
use std::sync::Arc;

/// A variable, or a part of one.
struct Place {
    slot: Slot,
    declared: Option<Span>,
    /// Each step, with the type that it is taken from.
    steps: Vec<(Step, Type)>,
    keys: Vec<Node>,
    /// The node that gives what is there now.
    current: Node,
}

impl Place {
    /// The type that the whole variable has if this part has type `part`.
    fn whole_type(&self, part: &Type) -> Type {
        let mut keys = self.keys.iter().rev();
        self.steps.iter().rev().fold(part.clone(), |part, (step, container)| match (step, container) {
            (Step::Field(index), _) => {
                let mut types = container.fields().to_vec();
                types[*index] = part;
                match container {
                    Type::Record(record) => Type::Record(Arc::new(Record { types, ..(**record).clone() })),
                    _ => Type::Tuple(types.into()),
                }
            }
            (Step::Index, _) => match (container, keys.next()) {
                (Type::Map(..), Some(key)) => Type::map(key.ty.clone(), part),
                (Type::Grid(rank, _), _) => Type::Grid(*rank, Arc::new(part)),
                (Type::List(_), _) => Type::list(part),
                _ => Type::Never,
            },
        })
    }
}

impl<'a> Checker<'a> {
    pub(super) fn assign(
        &mut self,
        target: &'a Expr,
        operator: Option<Operator>,
        value: &'a Expr,
        span: Span,
        out: &mut Vec<Node>,
    ) {
        let Some(operator) = operator else {
            let value = self.expr(value);
            return self.store(target, value, span, out);
        };
        if matches!(target.unbracketed().kind, ExprKind::Tuple(_)) {
            let operands = self.exprs([target, value]);
            let value = self.operate(operator, operands, span);
            return self.store(target, value, span, out);
        }
        let (place, operand) = (self.place(target, out), self.expr(value));
        if let Some(place) = place {
            let value = self.operate(operator, vec![place.current.clone(), operand], span);
            self.write(place, value, span, out);
        }
    }

    fn store(&mut self, target: &'a Expr, value: Node, span: Span, out: &mut Vec<Node>) {
        match &target.unbracketed().kind {
            ExprKind::Name(name) if name == "_" => drop(self.reusable(value, out)),
            ExprKind::Tuple(targets) => {
                // Every part is read before any is assigned.
                let parts = match value.call_of(crate::library::Op::Tuple) {
                    Some(parts) if parts.len() == targets.len() && matches!(value.ty, Type::Tuple(_)) => {
                        value.args.into_iter().map(|part| self.snapshot(part, out)).collect()
                    }
                    _ => {
                        let whole = self.snapshot(value, out);
                        self.split(whole, targets.len(), target.span, out)
                    }
                };
                targets.iter().zip(parts).for_each(|(target, part)| self.store(target, part, span, out));
            }
            _ => {
                let Some(place) = self.place(target, out) else { return };
                if let Some(space) = self.open_space.as_mut().filter(|space| space.cost == place.slot) {
                    space.cost_settings.insert(span);
                }
                self.write(place, value, span, out);
            }
        }
    }

    fn snapshot(&mut self, value: Node, out: &mut Vec<Node>) -> Node {
        let ty = value.ty.clone();
        if value.value().is_some() { value } else { self.temporary(value, ty, out) }
    }

    fn write(&mut self, place: Place, mut value: Node, span: Span, out: &mut Vec<Node>) {
        let (known, implied) = (self.slots()[place.slot].ty.clone(), place.whole_type(&value.ty));
        let completed = known.completed_by(&implied);
        if let Some(declared) = place.declared.filter(|_| completed != known && !has_error(&completed)) {
            self.hints.insert(self.hint_key(declared), completed.clone());
            self.slots()[place.slot].ty = completed;
            self.refined = Some(declared);
        } else if !has_error(&implied) && !known.accepts(&implied) {
            let wanted = &place.current.ty;
            let (found, wanted) = if wanted.accepts(&value.ty) { (&implied, &known) } else { (&value.ty, wanted) };
            let mut error = Diagnostic::new(Code::TypeMismatch, format!("`{found}` cannot be assigned to `{wanted}`"))
                .label(value.span, format!("this is `{}`", value.ty))
                .help("a variable keeps the type that it starts with");
            if let Some(declared) = place.declared {
                error = error.label(declared, format!("declared as `{known}`"));
            }
            self.report(advice::for_mismatch(error, wanted, &value));
        }
        self.note_keys(&implied);
        settle(&mut value, &place.current.ty);
        let path = place.steps.iter().map(|(step, _)| *step).collect();
        out.push(Node::statement(
            Kind::Assign(place.slot, path),
            std::iter::once(value).chain(place.keys).collect(),
            span,
        ));
    }

    fn place(&mut self, target: &'a Expr, out: &mut Vec<Node>) -> Option<Place> {
        let (mut place, step, current) = match &target.unbracketed().kind {
            ExprKind::Name(name) => return self.variable(name, target.unbracketed().span),
            ExprKind::Index(whole, key) if !matches!(key.kind, ExprKind::Range { .. }) => {
                let (place, key) = (self.place(whole, out), self.expr(key));
                let (mut place, key) = (place?, self.reusable(key, out));
                place.keys.push(key.clone());
                let current = self.operate("[]", vec![place.current.clone(), key], target.span);
                (place, Step::Index, current)
            }
            ExprKind::Select { from, field, optional: false } => {
                let place = self.place(from, out)?;
                let current = self.field(place.current.clone(), field, target.span);
                match current.kind {
                    _ if current.ty == Type::Error => return None,
                    _ if place.current.ty == Type::Never => {
                        // The place is in a collection that is always empty, so reading it is the run-time error.
                        self.reusable(current, out);
                        return None;
                    }
                    Kind::Field(index) => (place, Step::Field(index), current),
                    _ => {
                        return self.refuse(
                            Diagnostic::new(Code::Immutable, format!("`.{}` can only be read", field.text))
                                .at(field.span)
                                .help("only the fields of a tuple or record can be assigned"),
                        );
                    }
                }
            }
            _ => {
                let error = Diagnostic::new(Code::Immutable, "this cannot be assigned").at(target.span);
                return self.refuse(error.help("assign to a variable, or to an element or field of one"));
            }
        };
        place.steps.push((step, std::mem::replace(&mut place.current, current).ty));
        (place.current.ty != Type::Error).then_some(place)
    }

    fn refuse(&mut self, error: Diagnostic) -> Option<Place> {
        self.report(error);
        None
    }

    fn variable(&mut self, name: &'a str, span: Span) -> Option<Place> {
        let Some(height) = self.scope.find(Namespace::Value, name) else {
            if crate::library::constant(name).is_some() {
                return self.refuse(
                    Diagnostic::new(Code::Immutable, format!("`{name}` is a constant"))
                        .at(span)
                        .help("declare a `var` for it"),
                );
            }
            let reported = self.diagnostics.len();
            self.unknown_value(name, span);
            if let Some(error) = self
                .diagnostics
                .get_mut(reported)
                .filter(|error| error.fix.is_none() && !matches!(name, "cost" | "odds"))
            {
                error.help = Some(format!("declare it first: `let {name} = …`, or `var {name} = …` if it changes"));
            }
            return None;
        };
        self.mention(height, span, false);
        let Definition { binding: Binding::Value { slot, .. }, role, span: declared, .. } =
            self.scope.definitions[height]
        else {
            return None;
        };
        let (reason, help) = match (role, self.context.owner) {
            (Role::Var | Role::State, _) if self.is_frozen(height, span) => {
                ("is declared above `input`", "cases are independent; declare it below `input`")
            }
            (Role::Var | Role::State, _) if height >= self.context.assignable_from => {
                return Some(Place {
                    slot,
                    declared,
                    steps: vec![],
                    keys: vec![],
                    current: self.read_slot(slot, span),
                });
            }
            (_, Owner::Move) if height < self.context.vars_from => {
                ("is not part of the state", "make it a `state` of this space")
            }
            (_, Owner::Function) if height < self.context.vars_from => {
                ("is outside this function", "a function is pure: return the new value")
            }
            (Role::Var | Role::State, _) => (
                "is outside this block, which gives a value",
                "move the assignment to an `if` that is a statement of its own",
            ),
            _ if declared.is_none() && name == "spent" => {
                ("is the cost so far", "to set what this move costs, write `cost = …`")
            }
            (Role::Let, Owner::Move) if declared.is_some_and(|name| !self.let_keywords.contains_key(&name)) => {
                ("is a `let` of the space", "make it a `state` instead")
            }
            (Role::Let, _) => ("is declared with `let`", "declare it with `var` instead"),
            _ => ("is a constant", "copy it into a `var` first"),
        };
        let error = Diagnostic::new(Code::Immutable, format!("`{name}` cannot be assigned, since it {reason}"))
            .at(span)
            .help(help);
        let keyword =
            declared.and_then(|name| self.let_keywords.get(&name)).filter(|_| height >= self.context.assignable_from);
        let error = keyword.into_iter().fold(error, |error, &keyword| error.fix(keyword, "var"));
        self.refuse(declared.into_iter().fold(error, |error, span| error.label(span, "declared here")))
    }
}
