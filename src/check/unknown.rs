//! Explains names that are not declared.

use super::scope::Namespace;
use super::{Checker, Declaration, Meaning, advice, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::Node;
use crate::library;

/// A name that was not found. It is reported at its first use only.
pub struct Unknown<'a> {
    name: &'a str,
    namespace: Namespace,
    /// The index of its diagnostic.
    index: usize,
    is_used_again: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn unknown_value(&mut self, name: &'a str, span: Span) -> Node {
        if self.scope.find(Namespace::Space, name).is_some() {
            return self.fail(advice::space_as_value(name, span));
        }
        self.report_unknown(Namespace::Value, name, span, |checker| {
            let mut error = Diagnostic::new(Code::UnknownName, format!("there is no variable `{name}`")).at(span);
            if checker.scope.find(Namespace::Function, name).is_some()
                || library::functions().any(|entry| entry.name == name)
            {
                error = error.help(format!("`{name}` is a function: call it, as in `{name}(…)`"));
            }
            let constants = library::CONSTANTS.iter().map(|(constant, _)| *constant);
            let known = checker.scope.visible(Namespace::Value).chain(constants).chain(["true", "false", "none"]);
            advice::for_value(error.suggest(span, name, known), name, span)
        })
    }

    pub(super) fn report_unknown(
        &mut self,
        namespace: Namespace,
        name: &'a str,
        span: Span,
        explain: impl FnOnce(&Self) -> Diagnostic,
    ) -> Node {
        if let Some(earlier) = self.unknown.iter_mut().find(|other| other.name == name) {
            earlier.is_used_again |= self.diagnostics[earlier.index].span() != Some(span);
        } else if self.has_room_for(true) {
            self.unknown.push(Unknown { name, namespace, index: self.diagnostics.len(), is_used_again: false });
            self.diagnostics.push(explain(self));
        }
        poisoned(span)
    }

    /// Once the whole file is known, points to the declaration that each unknown name may have meant.
    pub(super) fn locate_unknown(&mut self) {
        for unknown in &self.unknown {
            let error = &self.diagnostics[unknown.index];
            if let Some(better) =
                self.out_of_reach(unknown, error).or_else(|| self.misspelt_declaration(unknown, error))
            {
                self.diagnostics[unknown.index] = better;
            }
        }
    }

    fn declarations_of(
        &self,
        name: &str,
        namespace: Namespace,
    ) -> impl DoubleEndedIterator<Item = (Span, &Declaration)> {
        let all = self.symbols.declarations.iter().map(|(span, declaration)| (*span, declaration));
        all.filter(move |(_, declaration)| declaration.name == name && Namespace::of(declaration.role) == namespace)
    }

    fn out_of_reach(&self, unknown: &Unknown, error: &Diagnostic) -> Option<Diagnostic> {
        let used = error.span()?;
        let mut namesakes = self.declarations_of(unknown.name, unknown.namespace);
        let (declared, _) = namesakes.rfind(|(span, other)| (*span > used) == (other.block.end > used.start))?;
        let (label, help) = match error.fix {
            _ if declared > used => ("declared here, too late", "a name must be declared above its use"),
            None => ("declared here, for one block only", "declare it outside that block"),
            Some(_) => return None,
        };
        Some(advice::instead(error.clone().label(declared, label), help))
    }

    /// If nothing uses the suggested name, the slip may be in its declaration.
    fn misspelt_declaration(&self, unknown: &Unknown, error: &Diagnostic) -> Option<Diagnostic> {
        let (used, name, suggested) = (error.span()?, unknown.name, &error.fix.as_ref()?.text);
        let (declared, _) = self
            .declarations_of(suggested, unknown.namespace)
            .rfind(|(span, other)| *span < used || other.block.to(used) == other.block)?;
        if self.symbols.uses.values().any(|meaning| *meaning == Meaning::Declared(declared)) {
            return None;
        }
        if !unknown.is_used_again {
            return Some(error.clone().label(declared, "this similar name is never used"));
        }
        let error = Diagnostic::new(Code::UnknownName, format!("`{suggested}` is declared, but `{name}` is used"));
        let error = error.label(declared, "never used").label(used, "first of several uses");
        Some(error.help(format!("did you mean to declare `{name}`?")).fix(declared, name))
    }
}
