//! Lowers a space, once for each choice of argument types.

use super::derived::Derived;
use super::domain::Purpose;
use super::scope::{Binding, Namespace};
use super::{Checker, Owner, Role, moves};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{self, Node, Slot, SlotInfo, Variable};
use crate::syntax::ast::{self, Expr, MemberKind, Name, Pattern};
use crate::types::{Record, SpaceType, Type};
use crate::value::domain::Domain;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Default)]
pub struct OpenSpace {
    pub slots: Vec<SlotInfo>,
    pub cost: Slot,
    /// The statements that say `cost = …`.
    pub cost_settings: BTreeSet<Span>,
    pub derived: Derived,
    /// The space's copy of each slot of the main program that it reads.
    copies: BTreeMap<Slot, Slot>,
}

#[derive(Clone)]
pub struct Instance {
    pub space: Arc<ir::Space>,
    /// What fills the captures after the parameters.
    pub derived: Arc<Derived>,
    /// The slots of the main program that fill the rest.
    pub outer: Vec<Slot>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_space(&mut self, space: &'a ast::Space) {
        self.define(&space.name, Role::Space, Type::Never, Binding::Space(space, vec![]));
        if self.open_space.is_some() {
            let error =
                Diagnostic::new(Code::Misplaced, "a space cannot be declared inside a space").at(space.name.span);
            self.report(self.with_calls(error).help("work out what you need from it in a `let` above the outer space"));
        } else if space.inputs.is_empty() {
            self.instance(self.scope.height() - 1, vec![], space.name.span);
        }
    }

    /// Reads, from inside a space, a slot of the main program.
    pub(super) fn capture(&mut self, outer: Slot, span: Span) -> Node {
        let info = SlotInfo { mutable: false, ..self.slots[outer].clone() };
        if matches!(info.ty, Type::Stream(_)) {
            let error =
                Diagnostic::new(Code::Misplaced, "a space cannot read `solutions`, which searches as it is read");
            return self.fail(error.at(span).help("gather them first, with `list(…)` or `take(…)`"));
        }
        let slot = self.open_space.as_mut().map_or(outer, |space| {
            *space.copies.entry(outer).or_insert_with(|| {
                space.slots.push(info);
                space.slots.len() - 1
            })
        });
        self.read_slot(slot, span)
    }

    /// The space at `height`, given the type of each name among its parameters.
    pub(super) fn instance(&mut self, height: usize, types: Vec<Type>, used: Span) -> Option<Instance> {
        let Binding::Space(written, instances) = &self.scope.definitions[height].binding else { return None };
        if let Some((_, known)) = instances.iter().find(|(known, _)| *known == types) {
            return Some(known.clone());
        }
        let (written, calls) = (*written, self.calls.len());
        if !types.is_empty() {
            self.begin_call(&written.name, types.clone(), used);
        }
        self.open_space = Some(OpenSpace::default());
        let reach = written.members.last().map_or(written.name.span, |member| member.span.to(written.name.span));
        let mut space = self.enter(height, Owner::Member, reach, |checker| checker.space(written, &types));
        self.calls.truncate(calls);
        let OpenSpace { slots, derived, copies, .. } = self.open_space.take()?;
        space.slots = slots;
        space.captures.extend(derived.slots.iter().chain(copies.values()));
        let instance =
            Instance { space: Arc::new(space), derived: Arc::new(derived), outer: copies.into_keys().collect() };
        self.spaces.push(instance.space.clone());
        if let Binding::Space(_, instances) = &mut self.scope.definitions[height].binding {
            instances.push((types, instance.clone()));
        }
        Some(instance)
    }

    fn space(&mut self, written: &'a ast::Space, types: &[Type]) -> ir::Space {
        let declared = written.name.span;
        let parameters = || written.inputs.iter().flat_map(Pattern::names);
        self.refuse_repeats(parameters(), "parameter");
        let captures = parameters().zip(types).map(|(name, ty)| self.declare(name, Role::Bound, ty.clone())).collect();
        let [cost, odds, spent] = ["cost", "odds", "spent"].map(|name| self.new_slot(name, Type::Int, declared, true));
        self.open_space.iter_mut().for_each(|space| space.cost = cost);
        let variables = self.variables(written);
        if self.scope.find(Namespace::Value, "spent").is_none() {
            self.supply("spent", Role::Bound, spent);
        }
        let ty = SpaceType { name: written.name.text.clone(), declared, state: Type::Never, moves: vec![] };
        let mut space = ir::Space {
            id: self.spaces.len(),
            ty: Arc::new(ty),
            slots: vec![],
            captures,
            variables,
            tracks_spent: false,
            cost,
            odds,
            moves: vec![],
            goal: None,
            pays: None,
            deadline: None,
            turn: None,
            show: None,
            at_least: None,
            at_most: None,
            dead: None,
            same: None,
            better: vec![],
        };
        written.members.iter().for_each(|member| self.member(member, spent, &mut space));
        let names = written
            .members
            .iter()
            .filter_map(|member| if let MemberKind::Move(each) = &member.kind { Some(&each.name) } else { None });
        self.refuse_repeats(names, "move");
        self.require_costs(&space);
        self.warn_of_space(&space, spent);
        self.complete_type(&mut space);
        track_spent(&mut space, spent);
        moves::finish(&mut space);
        space
    }

    /// Lowers the `let` and `state` members, each of which sees those above it.
    fn variables(&mut self, written: &'a ast::Space) -> Vec<Variable> {
        let (mut variables, mut names, mut slots) = (Vec::new(), Vec::new(), BTreeSet::new());
        for member in &written.members {
            if let MemberKind::Let { pattern, domain, value } = &member.kind {
                names.extend(pattern.names());
                self.derive(pattern, domain.as_ref(), value, &slots);
            }
            let MemberKind::State { name, domain, any, start } = &member.kind else { continue };
            let declared = domain.as_ref().map(|domain| self.domain(domain, Purpose::State));
            let parts = declared.iter().flat_map(|(domain, _)| domain.expressions());
            for read in parts.flat_map(|part| part.reads_of(&slots)) {
                let error = Diagnostic::new(Code::BadDomain, "a domain cannot depend on a state variable");
                self.report(error.at(read).help("give the widest domain, and narrow it with `require` in the moves"));
            }
            let (start, ty) = self.start(start, *any, declared.as_ref().map(|(_, ty)| ty));
            let slot = self.declare(name, Role::State, ty);
            let ty = self.slots()[slot].ty.clone();
            if ty.any(&mut |part| *part == Type::Float) {
                let error = Diagnostic::new(Code::BadDomain, "a `float` cannot be part of a state").at(name.span);
                self.report(error.help("count in whole units, such as hundredths"));
            }
            self.note_compared(&ty);
            let mut start = start;
            super::typing::settle(&mut start, &if *any { Type::list(ty.clone()) } else { ty.clone() });
            let domain = declared.map_or(Domain::All(ty.clone()), |(domain, _)| domain);
            variables.push(Variable { name: name.text.clone(), span: member.span, slot, ty, domain, start, any: *any });
            names.push(name);
            slots.insert(slot);
        }
        if variables.is_empty() {
            let error = Diagnostic::new(Code::MissingMember, format!("`{}` has no state", written.name.text));
            self.report(error.at(written.name.span).help("declare what moves change, as in `state at: 0..n = 0`"));
        }
        self.refuse_repeats(names, "variable");
        variables
    }

    /// A variable's start, and the variable's type.
    fn start(&mut self, start: &'a Expr, any: bool, declared: Option<&Type>) -> (Node, Type) {
        let start = self.expr(start);
        let found = if any { self.element_of(&start) } else { start.ty.clone() };
        let Some(ty) = declared.map(|ty| ty.completed_by(&found)) else { return (start, found) };
        if !ty.accepts(&found) {
            let error = Diagnostic::new(Code::TypeMismatch, format!("to fit its domain, the start must be `{ty}`"))
                .label(start.span, format!("this gives `{found}`"))
                .help("the domain after `:` says what the variable can hold");
            let at = start.span.start as usize;
            self.report(match start.ty.element() {
                Some(each) if !any && ty.accepts(&each) && !start.ty.is_string() => {
                    error.help("to start from each of these, write `any` before them").fix(Span::new(at, at), "any ")
                }
                _ => super::advice::for_mismatch(error, &ty, &start),
            });
        }
        (start, ty)
    }

    fn member(&mut self, member: &'a ast::Member, spent: Slot, space: &mut ir::Space) {
        let (name, place, node) = match &member.kind {
            MemberKind::Let { .. } | MemberKind::State { .. } => return,
            MemberKind::Move(written) => {
                let lowered = self.move_(written, member.span, space);
                return space.moves.push(lowered);
            }
            MemberKind::Better(names) => {
                self.refuse_repeats(names.iter().map(|(name, _)| name), "variable");
                let ranked =
                    names.iter().filter_map(|(name, high)| Some((self.ranked(name, spent, &space.variables)?, *high)));
                return space.better.push((member.span, ranked.collect()));
            }
            MemberKind::Goal { test, pays } => {
                let test = self.typed(test, &Type::Bool, "a goal");
                space.pays = pays.as_ref().map(|pays| self.typed(pays, &Type::Int, "what a goal pays"));
                ("goal", &mut space.goal, test)
            }
            MemberKind::Deadline(e) => {
                ("deadline", &mut space.deadline, self.typed(e, &Type::Int.optional(), "a deadline"))
            }
            MemberKind::Turn(e) => ("turn", &mut space.turn, self.typed(e, &Type::Player, "a turn")),
            MemberKind::Show(e) => ("show", &mut space.show, self.picture(e, spent)),
            MemberKind::AtLeast(e) => {
                ("assume remaining >=", &mut space.at_least, self.typed(e, &Type::Int, "a bound"))
            }
            MemberKind::AtMost(e) => ("assume remaining <=", &mut space.at_most, self.typed(e, &Type::Int, "a bound")),
            MemberKind::Dead(e) => ("assume dead", &mut space.dead, self.condition(e)),
            MemberKind::Same(e) => {
                let key = self.expr(e);
                self.note_compared(&key.ty);
                ("assume same", &mut space.same, key)
            }
        };
        let again = node.span;
        if let Some(first) = place.replace(node) {
            let error = Diagnostic::new(Code::Duplicate, format!("a space has only one `{name}`"));
            self.report(error.label(again, "again here").label(first.span, "first here").help(match name {
                "goal" | "assume dead" => "join them with `or` or `and`",
                "deadline" | "assume remaining >=" | "assume remaining <=" => "join them with `min` or `max`",
                _ => "remove one",
            }));
        }
    }

    fn picture(&mut self, expr: &'a Expr, spent: Slot) -> Node {
        let picture = self.expr(expr);
        if picture.reads(spent) {
            let error = Diagnostic::new(Code::Misplaced, "`show` cannot read `spent`, which is no part of a state");
            return self.fail(error.at(picture.span).help("print the path's `.cost` beside the picture"));
        }
        if picture.ty.is_string()
            || matches!(&picture.ty, Type::Grid(_, cell) if **cell == Type::Char)
            || super::typing::has_error(&picture.ty)
        {
            return picture;
        }
        let error = Diagnostic::new(Code::TypeMismatch, "`show` must give a string or a grid of chars");
        self.fail(
            error
                .label(picture.span, format!("this is `{}`", picture.ty))
                .help("put values in a string, as in \"at {x}\""),
        )
    }

    /// The index of a variable that `assume better` names. That of `spent` is one past the last.
    fn ranked(&mut self, name: &'a Name, spent: Slot, variables: &[Variable]) -> Option<usize> {
        let read = self.read(&name.text, name.span);
        let read = self.expect(read, &Type::Int, "a variable in `assume better`");
        let index =
            variables.iter().map(|variable| variable.slot).chain([spent]).position(|slot| read.slot() == Some(slot));
        if index.is_none() && read.ty != Type::Error {
            let error = Diagnostic::new(Code::Misplaced, format!("`{}` is not a state variable", name.text));
            self.report(error.at(name.span).help("`assume better` ranks the variables of the state, and `spent`"));
        }
        index
    }

    fn complete_type(&mut self, space: &mut ir::Space) {
        let (names, types) =
            space.variables.iter().map(|variable| (variable.name.clone(), variable.ty.clone())).unzip();
        let picture = space.show.as_ref().map_or(Type::Never, |show| show.ty.clone());
        let slots = self.slots();
        let parameter = |&slot: &Slot| (slots[slot].name.clone(), slots[slot].ty.clone());
        let ty = Arc::make_mut(&mut space.ty);
        ty.state = Type::Record(Arc::new(Record { names, types, state_of: Some((ty.declared, picture)) }));
        ty.moves = space
            .moves
            .iter()
            .map(|each| (each.name.clone(), Type::record(each.arguments.iter().map(parameter))))
            .collect();
    }
}

/// Makes `spent` the last variable, if anything depends on it.
fn track_spent(space: &mut ir::Space, slot: Slot) {
    let (index, span) = (space.variables.len(), space.ty.declared);
    space.tracks_spent = space.code().chain(space.moves.iter().map(|each| &each.label)).any(|node| node.reads(slot))
        || space.better.iter().any(|(_, ranked)| ranked.contains(&(index, true)));
    if space.tracks_spent {
        let (domain, start) = (Domain::All(Type::Int), Node::int(0, span));
        space.variables.push(Variable { name: "spent".into(), span, slot, ty: Type::Int, domain, start, any: false });
    } else {
        // Every claim of `better` already says "at no worse a cost".
        space.better.iter_mut().for_each(|(_, ranked)| ranked.retain(|&(variable, _)| variable != index));
        space.better.retain(|(_, ranked)| !ranked.is_empty());
    }
}
