//! Lowers the top level of a file: parameters, `input` and tests.

use super::domain::Purpose;
use super::scope::{Binding, Namespace};
use super::{Checker, Role, sites};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{self, InputStep, Kind, Node, Prelude};
use crate::syntax::ast::{self, DomainKind, Item, Name, Piece};
use crate::types::Type;
use std::collections::HashMap;

/// Each parameter's height in the scope.
type Parameters<'a> = HashMap<&'a str, usize>;

impl<'a> Checker<'a> {
    pub(super) fn file(&mut self, file: &'a ast::File) -> ir::Program {
        self.scope.block = Span { start: 0, end: u32::MAX };
        let (mut prelude, mut statements, mut input) = (Vec::new(), Vec::new(), None);
        let mut parameters = Parameters::new();
        let names =
            file.items.iter().filter_map(|item| if let Item::Param { name, .. } = item { Some(name) } else { None });
        self.refuse_repeats(names, "parameter");
        for item in &file.items {
            match item {
                Item::Statement(statement) => self.statement(statement, false, &mut statements),
                Item::Param { name, domain, default } => {
                    prelude.extend(statements.drain(..).map(Prelude::Run));
                    prelude.push(self.param(name, domain, default));
                    parameters.extend(
                        self.scope.find(Namespace::Value, &name.text).map(|height| (name.text.as_str(), height)),
                    );
                }
                Item::Input { keyword, cases, fields } => {
                    prelude.extend(statements.drain(..).map(Prelude::Run));
                    input = Some(self.input(*keyword, cases, fields));
                }
                Item::Test(_) => {}
            }
        }
        self.check_unused(0);
        let tests = self.tests(file, &parameters);
        self.locate_unknown();

        let mut body = Node::statement(Kind::Block, statements, Span::default());
        let mut sites = 0;
        for step in &mut prelude {
            let (Prelude::Run(node) | Prelude::Param { default: node, .. }) = step;
            sites::mark(node, &mut sites, &mut self.slots);
        }
        sites::mark(&mut body, &mut sites, &mut self.slots);
        let (slots, spaces) = (std::mem::take(&mut self.slots), std::mem::take(&mut self.spaces));
        ir::Program {
            slots,
            prelude,
            input,
            body,
            tests,
            spaces,
            steps_read: self.routes_read.iter().filter_map(|&(space, place)| place.and(Some(space))).collect(),
            routes_read: self.routes_read.drain(..).map(|(space, _)| space).collect(),
            sites,
        }
    }

    fn param(&mut self, name: &'a Name, domain: &'a ast::Domain, default: &'a ast::Expr) -> Prelude {
        if let Some((keyword, _)) = self.input {
            let error = Diagnostic::new(Code::Misplaced, "a parameter must stand above `input`").at(name.span);
            self.report(error.label(keyword, "move it above this").help("a parameter is the same for every case"));
        }
        let default = self.expr(default);
        let field = self.field_of(name, domain, Role::Param);
        Prelude::Param { default: self.expect(default, &field.ty, "to fit its domain, the default"), field }
    }

    fn field_of(&mut self, name: &'a Name, written: &'a ast::Domain, role: Role) -> ir::Field {
        let (domain, ty) = self.domain(written, Purpose::Reading);
        let slot = self.declare(name, role, ty.clone());
        ir::Field { name: name.text.clone(), slot, ty, domain, span: name.span.to(written.span) }
    }

    fn input(&mut self, keyword: Span, cases: &'a ast::Cases, fields: &'a [ast::Field]) -> ir::Input {
        if let Some((first, _)) = self.input {
            let error = Diagnostic::new(Code::Duplicate, "a file has only one `input`").label(keyword, "again here");
            self.report(
                error.label(first, "first here").help("put all the fields in one; `lines of` and `many` read sections"),
            );
        }
        let above = self.input.get_or_insert((keyword, self.scope.height())).1;
        let (mut steps, mut names) = (Vec::new(), Vec::new());
        for field in fields {
            match (&field.name, &field.domain.kind) {
                (Some(name), _) => {
                    names.push(name);
                    steps.push(InputStep::Field(self.field_of(name, &field.domain, Role::Input)));
                }
                (None, DomainKind::Like(pieces)) => {
                    // The first text of a pattern skips white space, even if it is empty.
                    if matches!(pieces.first(), Some(Piece::Hole(_))) {
                        steps.push(InputStep::Text(String::new(), field.domain.span));
                    }
                    steps.extend(pieces.iter().enumerate().map(|(index, piece)| match piece {
                        Piece::Text(text, span) => InputStep::Text(text.clone(), *span),
                        Piece::Hole((name, domain)) => {
                            names.push(name);
                            let next = if let Some(Piece::Text(text, _)) = pieces.get(index + 1) {
                                Some(text.clone())
                            } else {
                                None
                            };
                            InputStep::Hole(self.field_of(name, domain, Role::Input), next)
                        }
                    }))
                }
                (None, _) => {}
            }
        }
        self.refuse_repeats(names, "field");
        let cases = match cases {
            ast::Cases::One => ir::Cases::One,
            ast::Cases::Counted => ir::Cases::Counted,
            ast::Cases::UntilEof => ir::Cases::UntilEof,
            ast::Cases::Until(condition) => self.terminator(condition, &steps),
        };
        let case_number = self.new_slot("case", Type::Int, keyword, false);
        if self.scope.find(Namespace::Value, "case").is_none_or(|height| height < above) {
            self.supply("case", Role::Input, case_number);
        }
        ir::Input { keyword, cases, steps, case_number }
    }

    fn terminator(&mut self, condition: &'a ast::Expr, steps: &[InputStep]) -> ir::Cases {
        let errors = self.diagnostics.len();
        let condition = self.condition(condition);
        let read = condition.free_slots();
        let is_named = |step: &InputStep| matches!(step, InputStep::Field(field) | InputStep::Hole(field, _) if read.contains(&field.slot));
        let last = steps.iter().rposition(is_named);
        if last.is_none() && self.diagnostics.len() == errors && !condition.any(&mut |node| node.ty == Type::Error) {
            let error =
                Diagnostic::new(Code::Misplaced, "this condition names no field of the input").at(condition.span);
            self.report(error.help("test a field, as in `until n == 0`, or write `until eof`"));
        }
        ir::Cases::Until { condition, after: last.map_or(0, |index| index + 1) }
    }

    fn tests(&mut self, file: &'a ast::File, parameters: &Parameters) -> Vec<ir::Test> {
        // Settings are worked out before the program runs, so they see none of its names.
        self.scope.hidden.push(0..self.scope.height());
        let tests = file.items.iter().filter_map(|item| if let Item::Test(test) = item { Some(test) } else { None });
        let lower = |test: &'a ast::Test| {
            self.refuse_repeats(test.settings.iter().map(|(name, _)| name), "parameter");
            ir::Test {
                name: test.name.text.clone(),
                span: test.name.span,
                settings: test
                    .settings
                    .iter()
                    .filter_map(|(name, value)| self.setting(name, value, parameters))
                    .collect(),
                input: test.input.clone(),
                output: test.output.text.clone(),
                output_span: test.output.span,
            }
        };
        tests.map(lower).collect()
    }

    fn setting(&mut self, name: &'a Name, value: &'a ast::Expr, parameters: &Parameters) -> Option<(ir::Slot, Node)> {
        let Some(&height) = parameters.get(name.text.as_str()) else {
            self.report_unknown(Namespace::Value, &name.text, name.span, |_| {
                Diagnostic::new(Code::UnknownName, format!("there is no parameter `{}`", name.text))
                    .at(name.span)
                    .help("a test can set only what `param` declares")
                    .suggest(name.span, &name.text, parameters.keys().copied())
            });
            return None;
        };
        self.mention(height, name.span, false);
        let Binding::Value { slot, .. } = self.scope.definitions[height].binding else { return None };
        let ty = self.slots[slot].ty.clone();
        Some((slot, self.typed(value, &ty, &format!("the parameter `{}`", name.text))))
    }
}
