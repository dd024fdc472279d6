//! Lowers the questions that are asked of spaces, and `show`.

use super::scope::{Binding, Namespace};
use super::typing::has_error;
use super::{Checker, Meaning, advice, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{Ask, Kind, Narrowing, Node, Question, Space};
use crate::library::Op;
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::types::Type;
use std::sync::Arc;

type Named = [(Name, Expr)];

/// What a question is asked of.
struct Subject {
    space: Arc<Space>,
    narrowings: Vec<Narrowing>,
    /// The captures, then the bounds.
    arguments: Vec<Node>,
    lets: Vec<Node>,
}

impl<'a> Checker<'a> {
    pub(super) fn question(
        &mut self,
        question: Question,
        function: &Name,
        written: &'a [Expr],
        named: &'a Named,
        span: Span,
    ) -> Node {
        if self.open_space.is_some() {
            let error = Diagnostic::new(Code::Misplaced, "a question cannot be asked inside a space").at(span);
            let help = "ask it beforehand, in a `let` above the space; `distances` and `paths_from` answer for every state at once";
            return self.fail(self.with_calls(error).help(help));
        }
        let options: &[(&str, Type)] = match question {
            Question::Ways => &[("modulo", Type::Int)],
            _ if question.surveys() => &[("past_goals", Type::Bool)],
            _ => &[],
        };
        let (subject, option) = (self.sole_subject(function, written), self.options(function, named, options));
        let Some(Subject { space, narrowings, mut arguments, lets }) = subject else { return poisoned(span) };
        if matches!(question, Question::Shortest | Question::PathsFrom) || question.is_game() {
            self.require_member(&space, space.goal.is_some(), "goal", function);
        }
        if question.is_game() {
            self.require_member(&space, space.turn.is_some(), "turn", function);
        }
        if question.surveys()
            && named.is_empty()
            && !narrowings.contains(&Narrowing::Optimal)
            && let Some(goal) = &space.goal
        {
            let error = Diagnostic::new(
                Code::PastGoals,
                format!("`{}` needs to know whether to go on past a goal", function.text),
            );
            let help = "add `past_goals: true` to explore beyond goals, or `past_goals: false` to stop at them";
            self.report(error.at(span).label(goal.span, "the space has this goal").help(help));
        }
        arguments.extend(option.into_iter().map(|(_, value)| value));
        let (state, path) = (space.ty.state.clone(), Type::Path(space.ty.clone()));
        let ty = match question {
            Question::Shortest | Question::Longest => path.optional(),
            Question::Ways => Type::Int,
            Question::Reachable => Type::set(state),
            Question::Distances => Type::map(state, Type::Int),
            Question::Solutions => Type::Stream(Arc::new(path)),
            Question::PathsTo | Question::PathsFrom => Type::map(state, path),
            Question::Minimax => path,
            Question::Expected => Type::Float.optional(),
            Question::Probability => Type::Float,
        };
        Node::after(lets, Node::new(Kind::Ask(Arc::new(Ask { question, space, narrowings })), arguments, ty, span))
    }

    fn require_member(&mut self, space: &Space, is_there: bool, member: &str, function: &Name) {
        if is_there {
            return;
        }
        let error =
            Diagnostic::new(Code::MissingMember, format!("`{}` needs a space with a `{member}`", function.text));
        self.report(error.at(function.span).label(space.ty.declared, "this has none").help(match member {
            "goal" => "say where a path ends, as in `goal at == exit`",
            _ => "say who picks the move, as in `turn if mine { MAX } else { MIN }`",
        }));
    }

    /// The named arguments, each with its index among `known`.
    fn options(&mut self, function: &Name, named: &'a Named, known: &[(&str, Type)]) -> Vec<(usize, Node)> {
        self.refuse_repeats(named.iter().map(|(name, _)| name), "argument");
        let mut found = Vec::new();
        for (name, value) in named {
            if let Some(index) = known.iter().position(|(option, _)| *option == name.text) {
                found.push((index, self.typed(value, &known[index].1, &format!("`{}`", name.text))));
                continue;
            }
            let listed: Vec<String> = known.iter().map(|(option, _)| format!("`{option}:`")).collect();
            let help = if listed.is_empty() {
                "it takes only a space".into()
            } else {
                format!("it takes {}", listed.join(" and "))
            };
            let error =
                Diagnostic::new(Code::Arguments, format!("`{}` has no argument `{}`", function.text, name.text));
            self.report(error.at(name.span).help(help).suggest(
                name.span,
                &name.text,
                known.iter().map(|(option, _)| *option),
            ));
        }
        found
    }

    fn sole_subject(&mut self, function: &Name, written: &'a [Expr]) -> Option<Subject> {
        if let [only] = written {
            return self.subject(only.unbracketed());
        }
        let error = Diagnostic::new(Code::Arguments, format!("`{}` takes one space", function.text));
        let help = "a space takes its own arguments, as in `s(a, b)`, and an option has a name, as in `modulo: m`";
        self.report(error.at(written.get(1).map_or(function.span, |extra| extra.span)).help(help));
        None
    }

    fn subject(&mut self, expr: &'a Expr) -> Option<Subject> {
        let (name, span, written, named) = match &expr.kind {
            ExprKind::Name(name) => (name.as_str(), expr.span, &[][..], &[][..]),
            ExprKind::Call { function, arguments, named, optional: false } => {
                let name = function.text.as_str();
                if matches!(name, "optimal" | "within") && self.scope.find(Namespace::Space, name).is_none() {
                    return self.narrowed(function, arguments, named);
                }
                (name, function.span, &arguments[..], &named[..])
            }
            _ => {
                let error = Diagnostic::new(Code::TypeMismatch, "a question needs a space").at(expr.span);
                self.report(error.help("give the name of a `space`, with its arguments if it has any"));
                return None;
            }
        };
        let Some(height) = self.scope.find(Namespace::Space, name) else {
            self.report_unknown(Namespace::Space, name, span, |checker| {
                let error = Diagnostic::new(Code::UnknownName, format!("there is no space `{name}`")).at(span);
                let known = checker.scope.visible(Namespace::Space).chain(["optimal", "within"]);
                error.help("a question takes the name of a `space`").suggest(span, name, known)
            });
            return None;
        };
        self.mention(height, span, true);
        let Binding::Space(space, _) = self.scope.definitions[height].binding else { return None };
        let given = self.exprs(written);
        if !self.has_arity(&space.name, &space.inputs, &Name { text: name.into(), span }, given.len(), named) {
            return None;
        }
        let mut lets = Vec::new();
        let parts = space.inputs.iter().zip(given).flat_map(|(input, value)| self.destructure(input, value, &mut lets));
        let arguments: Vec<Node> = parts.map(|(_, part)| part).collect();
        let instance =
            self.instance(height, arguments.iter().map(|argument| argument.ty.clone()).collect(), expr.span)?;
        let arguments = self.captures(&instance, arguments, span, &mut lets);
        Some(Subject { space: instance.space, narrowings: vec![], arguments, lets })
    }

    fn narrowed(&mut self, function: &Name, written: &'a [Expr], named: &'a Named) -> Option<Subject> {
        self.symbols.uses.insert(function.span, Meaning::Library);
        let mut subject = self.sole_subject(function, written)?;
        if function.text == "optimal" {
            self.options(function, named, &[]);
            self.require_member(&subject.space, subject.space.goal.is_some(), "goal", function);
            subject.narrowings.push(Narrowing::Optimal);
            return Some(subject);
        }
        if named.is_empty() {
            let error = Diagnostic::new(Code::Arguments, "`within` needs a bound").at(function.span);
            self.report(error.help("write `within(s, cost: c)` or `within(s, moves: k)`"));
        }
        for (index, bound) in self.options(function, named, &[("cost", Type::Int), ("moves", Type::Int)]) {
            subject.narrowings.push([Narrowing::Cost, Narrowing::Moves][index]);
            subject.arguments.push(bound);
        }
        Some(subject)
    }

    pub(super) fn show(&mut self, function: &Name, arguments: Vec<Node>, named: &Named, span: Span) -> Node {
        let ([state], []) = (&arguments[..], named) else {
            let error = Diagnostic::new(Code::Arguments, "`show` takes one state").at(function.span);
            return self.fail(error.help("write, for example, `show(path.end)`"));
        };
        let picture = if let Type::Record(record) = &state.ty { record.state_of.as_ref() } else { None };
        match picture.map(|(_, picture)| picture.clone()) {
            Some(Type::Never) => Node::new(Kind::Describe, arguments, Type::string(), span),
            Some(picture) => Node::call(Op::Show, arguments, picture, span),
            None if has_error(&state.ty) => poisoned(span),
            None if state.ty == Type::Never => state.clone(),
            None => {
                let error = Diagnostic::new(Code::TypeMismatch, "`show` needs a state")
                    .label(state.span, format!("this is `{}`", state.ty));
                let is_optional = matches!(state.ty, Type::Optional(_));
                self.fail(error.help(if is_optional {
                    advice::UNWRAP
                } else {
                    "states come from questions, as in `show(path.end)`"
                }))
            }
        }
    }
}
