//! Lowers calls. A program's own functions are inlined, and typed anew, at each one.

use super::scope::{Binding, Namespace};
use super::typing::settle;
use super::{Checker, Context, Meaning, Owner, Role, advice, library_call, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::ir::{Kind, Node, Question};
use crate::library;
use crate::syntax::ast::{self, Expr, Name, Pattern};
use crate::types::Type;

const DEEPEST_CALLS: usize = 100;
/// Each early `return` that becomes an `If` nests the rest of the function one level deeper.
const MOST_FLATTENED_RETURNS: usize = 16;

/// A function being inlined, or a space being typed for its arguments.
pub struct Call<'a> {
    pub span: Span,
    callee: &'a Name,
    argument_types: Vec<Type>,
    /// The type and place of each `return` so far.
    pub results: Vec<Node>,
}

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        function: &'a Name,
        written: &'a [Expr],
        named: &'a [(Name, Expr)],
        optional: bool,
        span: Span,
    ) -> Node {
        let name = function.text.as_str();
        let own = self.scope.find(Namespace::Function, name);
        match own {
            Some(height) => self.mention(height, function.span, true),
            None if library_call::exists(name) || library::QUESTIONS.iter().any(|(other, ..)| *other == name) => {
                self.symbols.uses.insert(function.span, Meaning::Library);
            }
            None => return self.unknown_function(function, written, span),
        }
        if own.is_none()
            && let Some(question) = Question::named(name)
        {
            return self.question(question, function, written, named, span);
        }
        if own.is_none() && matches!(name, "optimal" | "within") {
            return self.fail(advice::space_as_value(&format!("{name}(…)"), span));
        }
        let apply =
            |checker: &mut Self, receiver: Option<Node>| {
                let rest = written[usize::from(receiver.is_some())..].iter();
                let lowered = rest.map(|argument| {
                    if own.is_some() { checker.lazy(argument) } else { checker.library_argument(name, argument) }
                });
                let arguments: Vec<Node> = receiver.into_iter().chain(lowered).collect();
                match own {
                    Some(height) => checker.inline(height, function, arguments, named, span),
                    None if name == "show" => checker.show(function, arguments, named, span),
                    None => checker.library_call(function, written, arguments, named, span),
                }
            };
        match written.first().filter(|_| optional) {
            None => apply(self, None),
            Some(receiver) => {
                let receiver = self.expr(receiver);
                self.if_present(receiver, span, |checker, present| apply(checker, Some(present)))
            }
        }
    }

    fn unknown_function(&mut self, function: &'a Name, written: &'a [Expr], call: Span) -> Node {
        let (name, span) = (function.text.as_str(), function.span);
        if self.scope.find(Namespace::Space, name).is_some() {
            return self.fail(advice::space_as_value(&format!("{name}(…)"), call));
        }
        self.report_unknown(Namespace::Function, name, span, |checker| {
            let error = Diagnostic::new(Code::UnknownName, format!("there is no function `{name}`")).at(span);
            let known =
                library::functions().map(|entry| entry.name).chain(library::QUESTIONS.iter().map(|(name, ..)| *name));
            let error = error.suggest(span, name, checker.scope.visible(Namespace::Function).chain(known));
            match checker.scope.find(Namespace::Value, name) {
                Some(_) if error.fix.is_none() => error.help(format!("`{name}` is a value; index it with `{name}[…]`")),
                _ => advice::for_function(error, function, written, call),
            }
        });
        poisoned(call)
    }

    /// Whether a function or space was given its arguments, all by position.
    pub(super) fn has_arity(
        &mut self,
        declared: &Name,
        inputs: &[Pattern],
        used: &Name,
        given: usize,
        named: &[(Name, Expr)],
    ) -> bool {
        let name = &declared.text;
        let error = match named.first() {
            Some((first, _)) => Diagnostic::new(Code::Arguments, format!("`{name}` takes no named arguments"))
                .at(first.span)
                .help("give the arguments in order, without names"),
            None if given == inputs.len() => return true,
            None => Diagnostic::new(Code::Arguments, format!("`{name}` takes {}", plural(inputs.len(), "argument")))
                .label(used.span, format!("given {given} here"))
                .help("give one argument for each parameter"),
        };
        self.report(error.label(declared.span, "declared here"));
        false
    }

    /// Runs `lower` as the body of the definition at `height`, which sees only what was declared before it.
    pub(super) fn enter<T>(
        &mut self,
        height: usize,
        owner: Owner,
        reach: Span,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let top = self.scope.height();
        self.entered.extend(self.scope.definitions[height].span);
        self.scope.hidden.push(height + 1..top);
        let context = Context { owner, as_value: false, in_loop: false, assignable_from: top, vars_from: top };
        let lowered = self.within(context, |checker| checker.scoped(reach, lower));
        self.scope.hidden.pop();
        lowered
    }

    pub(super) fn begin_call(&mut self, callee: &'a Name, argument_types: Vec<Type>, span: Span) {
        self.calls.push(Call { span, callee, argument_types, results: vec![] });
    }

    fn inline(&mut self, height: usize, used: &Name, arguments: Vec<Node>, named: &[(Name, Expr)], span: Span) -> Node {
        let Binding::Function(function) = self.scope.definitions[height].binding else { return poisoned(span) };
        let ast::Function { name, inputs, body } = function;
        if !self.has_arity(name, inputs, used, arguments.len(), named) {
            return poisoned(span);
        }
        if self.calls.iter().any(|call| call.callee.span == name.span) {
            let error = Diagnostic::new(Code::Recursion, format!("`{}` calls itself", name.text)).at(span);
            return self
                .fail(error.help("use a loop, or describe the recursion as a space and ask `ways` or `shortest`"));
        }
        if self.calls.len() >= DEEPEST_CALLS {
            let error = Diagnostic::new(Code::TooComplex, format!("calls are nested over {DEEPEST_CALLS} deep"));
            return self.give_up(error.at(span).help("merge some of these functions"));
        }
        self.begin_call(name, arguments.iter().map(|argument| argument.ty.clone()).collect(), span);
        let mut lets = Vec::new();
        let statements = self.enter(height, Owner::Function, body.span, |checker| {
            checker.refuse_repeats(inputs.iter().flat_map(Pattern::names), "parameter");
            inputs
                .iter()
                .zip(arguments)
                .for_each(|(input, argument)| checker.bind(input, Role::Bound, argument, &mut lets));
            checker.statements(&body.statements, true)
        });
        let mut results = self.calls.last_mut().map(|call| std::mem::take(&mut call.results)).unwrap_or_default();
        let ty = self.unify(&mut results, &format!("the results of `{}`", name.text));
        self.calls.pop();
        if matches!(&ty, Type::Optional(inner) if matches!(**inner, Type::Stream(_))) {
            let error = Diagnostic::new(Code::TypeMismatch, format!("`{}` gives `solutions` or `none`", name.text));
            return self.fail(error.at(name.span).help("gather the paths first, with `list(…)` or `take(…)`"));
        }
        let body = Node::statement(Kind::Block, statements, body.span);
        if !always_returns(&body) {
            let end = Span { start: body.span.end - 1, ..body.span };
            let error = Diagnostic::new(Code::MissingReturn, format!("`{}` can end without a result", name.text));
            return self.fail(
                error.label(end, "reached without a `return`").at(name.span).help("end every path with `return …`"),
            );
        }
        let value = if (1..=MOST_FLATTENED_RETURNS).contains(&results.len()) && returns_only_in_tail(&body)
            || is_if_tree(&body)
        {
            flatten(vec![body], &ty, span)
        } else {
            Node::new(Kind::Function, vec![body], ty.clone(), span)
        };
        let value = Node::after(lets, value);
        if matches!(value.kind, Kind::Block | Kind::Read(_) | Kind::If) {
            Node { span, ..value }
        } else {
            Node::new(Kind::Block, vec![value], ty, span)
        }
    }

    /// Checks the functions and spaces above `height` that nothing has used, with parameters of any type.
    pub(super) fn check_unused(&mut self, height: usize) {
        for height in (height..self.scope.height()).rev() {
            let definition = &self.scope.definitions[height];
            let Some(span) = definition.span.filter(|_| self.checks_unused && !definition.role.is_value()) else {
                continue;
            };
            if self.entered.contains(&span) {
                continue;
            }
            self.met_unused = true;
            match definition.binding {
                Binding::Function(ast::Function { name, inputs, .. }) => {
                    self.inline(height, name, vec![poisoned(span); inputs.len()], &[], span);
                }
                Binding::Space(space, _) if self.open_space.is_none() => {
                    let count = space.inputs.iter().flat_map(Pattern::names).count();
                    self.instance(height, vec![Type::Error; count], span);
                }
                _ => {}
            }
        }
    }

    /// Adds the innermost and the outermost of the calls that led to an error.
    pub(super) fn with_calls(&self, mut error: Diagnostic) -> Diagnostic {
        let mut real = self.calls.iter().filter(|call| call.span != call.callee.span);
        for call in [real.next_back(), real.next()].into_iter().flatten() {
            let types: Vec<String> = call.argument_types.iter().map(Type::to_string).collect();
            error = error.label(call.span, format!("in this call, `{}({})`", call.callee.text, types.join(", ")));
        }
        error
    }
}

fn always_returns(statement: &Node) -> bool {
    let args = &statement.args;
    match statement.kind {
        Kind::Return => true,
        Kind::Block => statement.ty == Type::Error || args.iter().any(always_returns),
        Kind::If => args[1..].iter().all(always_returns),
        Kind::While => args[0].value().is_some_and(|test| test.is_true()) && !breaks(&args[1]),
        _ => false,
    }
}

fn breaks(statement: &Node) -> bool {
    matches!(statement.kind, Kind::Break)
        || matches!(statement.kind, Kind::Block | Kind::If) && statement.args.iter().any(breaks)
}

fn may_return(statement: &Node) -> bool {
    match statement.kind {
        Kind::Return => true,
        Kind::Block => statement.args.iter().any(may_return),
        Kind::If | Kind::For(_) | Kind::While => statement.args[1..].iter().any(may_return),
        _ => false,
    }
}

/// Whether the code after each `return` can move into a single other branch.
fn returns_only_in_tail(statement: &Node) -> bool {
    let args = &statement.args;
    match statement.kind {
        Kind::Block => args.iter().all(returns_only_in_tail),
        Kind::If if may_return(statement) => {
            args[1..].iter().any(always_returns) && args[1..].iter().all(returns_only_in_tail)
        }
        Kind::For(_) | Kind::While => !may_return(statement) && !always_returns(statement),
        _ => true,
    }
}

/// Whether every `return` is the last thing in its block already, so that flattening adds no depth.
fn is_if_tree(statement: &Node) -> bool {
    match (&statement.kind, statement.args.split_last()) {
        (Kind::Return, _) => true,
        (Kind::Block, Some((last, before))) => {
            !before.iter().any(|other| may_return(other) || always_returns(other)) && is_if_tree(last)
        }
        (Kind::If, _) => statement.args[1..].iter().all(is_if_tree),
        _ => false,
    }
}

/// The value that statements return, as an expression. `pending` holds them last first.
fn flatten(mut pending: Vec<Node>, ty: &Type, span: Span) -> Node {
    let mut before = Vec::new();
    while let Some(mut statement) = pending.pop() {
        match statement.kind {
            Kind::Return => {
                let mut value = statement.args.remove(0);
                settle(&mut value, ty);
                return Node::after(before, value);
            }
            Kind::Block => pending.extend(statement.args.into_iter().rev()),
            Kind::If if may_return(&statement) => {
                for branch in statement.args.split_off(1) {
                    let mut path = if always_returns(&branch) { vec![] } else { std::mem::take(&mut pending) };
                    path.push(branch);
                    statement.args.push(flatten(path, ty, span));
                }
                return Node::after(before, Node { ty: ty.clone(), ..statement });
            }
            _ => before.push(statement),
        }
    }
    poisoned(span)
}
