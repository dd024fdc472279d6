//! Lowers `xs[i]`, slices and `x.field`.

use super::{Checker, Meaning, advice, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{Kind, Node};
use crate::library::{self, Op};
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::types::Type;

/// The name and type of each field that a value of type `ty` has.
pub fn fields_of(ty: &Type) -> Vec<(String, Type)> {
    match ty {
        Type::Tuple(parts) => parts.iter().enumerate().map(|(index, part)| (index.to_string(), part.clone())).collect(),
        Type::Record(record) => record.names.iter().cloned().zip(record.types.iter().cloned()).collect(),
        _ => computed_fields(ty).into_iter().map(|(op, ty)| (op.name().to_string(), ty)).collect(),
    }
}

fn computed_fields(ty: &Type) -> Vec<(Op, Type)> {
    match ty {
        Type::Grid(rank, _) => [Op::Levels, Op::Rows, Op::Cols][3 - rank..].iter().map(|&op| (op, Type::Int)).collect(),
        Type::Path(space) => vec![
            (Op::PathCost, Type::Int),
            (Op::PathStart, space.state.clone()),
            (Op::PathEnd, space.state.clone()),
            (Op::PathStates, Type::list(space.state.clone())),
            (Op::PathMoves, Type::list(Type::Move(space.clone()))),
        ],
        Type::Move(space) => vec![
            (Op::MoveName, Type::string()),
            (Op::MoveLabel, Type::string()),
            (Op::MoveCost, Type::Int),
            (Op::MoveBefore, space.state.clone()),
            (Op::MoveAfter, space.state.clone()),
            (
                Op::MoveArguments,
                Type::record(space.moves.iter().map(|(name, ty)| (name.clone(), ty.clone().optional()))),
            ),
        ],
        _ => vec![],
    }
}

/// Where states of one variable are the keys of `collection`, that variable's value stands for the state.
pub fn as_key(key: Node, collection: &Type) -> Node {
    let (Type::Set(wanted) | Type::Map(wanted, _)) = collection else { return key };
    let Type::Record(state) = &**wanted else { return key };
    match &state.types[..] {
        [only] if state.state_of.is_some() && !key.ty.is_vague() && only.accepts(&key.ty) => {
            let (ty, span) = (Type::record([(state.names[0].clone(), key.ty.clone())]), key.span);
            Node::call(Op::Tuple, vec![key], ty, span)
        }
        _ => key,
    }
}

/// Whether `expr` is `a?.b`, or fields of that: `none` then passes through the rest of the chain.
fn is_optional_chain(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Select { from, optional, .. } if *optional || is_optional_chain(from))
}

impl<'a> Checker<'a> {
    pub(super) fn index(&mut self, collection: &'a Expr, key: &'a Expr, span: Span) -> Node {
        let collection = self.expr(collection);
        if let ExprKind::Range { start, end, inclusive } = &key.unbracketed().kind
            && !matches!(collection.ty, Type::Map(..))
        {
            return self.slice(collection, start.as_deref(), end.as_deref(), *inclusive, span);
        }
        let key = as_key(self.expr(key), &collection.ty);
        self.operate("[]", vec![collection, key], span)
    }

    fn slice(
        &mut self,
        list: Node,
        start: Option<&'a Expr>,
        end: Option<&'a Expr>,
        inclusive: bool,
        span: Span,
    ) -> Node {
        let [start, end] =
            [start, end].map(|bound| bound.map(|bound| self.typed(bound, &Type::Int, "a slice's bound")));
        if !matches!(list.ty, Type::List(_)) && !list.ty.is_vague() {
            let error = Diagnostic::new(Code::TypeMismatch, "only a list can be sliced");
            let help =
                if matches!(list.ty, Type::Optional(_)) { advice::UNWRAP } else { "make it one with `list(…)`" };
            return self.fail(error.label(list.span, format!("this is `{}`", list.ty)).help(help));
        }
        let mut lets = Vec::new();
        let list = if end.is_none() { self.reusable(list, &mut lets) } else { list };
        let end = match end {
            Some(last) if inclusive => Node::call(Op::Add, vec![last, Node::int(1, span)], Type::Int, span),
            Some(end) => end,
            None => Node::call(Op::Size, vec![list.clone()], Type::Int, span),
        };
        let ty = list.ty.clone();
        Node::after(lets, Node::call(Op::Slice, vec![list, start.unwrap_or(Node::int(0, span)), end], ty, span))
    }

    pub(super) fn select(&mut self, from: &'a Expr, field: &Name, optional: bool, span: Span) -> Node {
        let whole = self.expr(from);
        if optional || is_optional_chain(from) {
            return self.if_present(whole, span, |checker, present| checker.field(present, field, span));
        }
        self.field(whole, field, span)
    }

    pub(super) fn field(&mut self, whole: Node, field: &Name, span: Span) -> Node {
        if whole.ty == Type::Error {
            return poisoned(span);
        }
        if whole.ty == Type::Never {
            return whole;
        }
        self.symbols.uses.entry(field.span).or_insert_with(|| Meaning::Field(whole.ty.clone()));
        let index = match &whole.ty {
            Type::Tuple(parts) => field.text.parse().ok().filter(|&index| index < parts.len()),
            Type::Record(record) => record.names.iter().position(|name| *name == field.text),
            _ => None,
        };
        if let Some(index) = index {
            let ty = whole.ty.fields()[index].clone();
            return Node::new(Kind::Field(index), vec![whole], ty, span);
        }
        let Some((op, ty)) = computed_fields(&whole.ty).into_iter().find(|(op, _)| op.name() == field.text) else {
            return self.fail(unknown_field(&whole, field));
        };
        let extra = match &whole.ty {
            Type::Path(space) if op != Op::PathCost => {
                self.routes_read.push((space.declared, (op != Op::PathEnd).then_some(span)));
                None
            }
            Type::Move(space) if op == Op::MoveArguments => Some(Node::int(space.moves.len() as i64, span)),
            _ => None,
        };
        Node::call(op, std::iter::once(whole).chain(extra).collect(), ty, span)
    }
}

fn unknown_field(whole: &Node, field: &Name) -> Diagnostic {
    let name = field.text.as_str();
    let fields = fields_of(whole.ty.present());
    let names = || fields.iter().map(|(name, _)| name.as_str());
    if names().any(|other| other == name) {
        let end = whole.span.end as usize;
        return Diagnostic::new(Code::TypeMismatch, format!("this may be `none`, which has no `.{name}`"))
            .label(whole.span, format!("this is `{}`", whole.ty))
            .help(format!("handle `none` with `if let` or `?.{name}`, or write `!.{name}` if it cannot happen"))
            .fix(Span::new(end, end), "!");
    }
    let error = Diagnostic::new(Code::UnknownField, format!("`{}` has no field `{name}`", whole.ty)).at(field.span);
    if library::functions().any(|entry| entry.name == name) {
        return error.help(format!("`{name}` is a function: write `.{name}()`")).fix(field.span, format!("{name}()"));
    }
    let listed = names().take(12).map(|name| format!("`.{name}`")).collect::<Vec<_>>().join(", ");
    let error = match whole.ty {
        Type::List(_) | Type::Set(_) | Type::Map(..) if matches!(name, "length" | "size") => {
            error.help("write `len(xs)`")
        }
        Type::List(_) if name.parse::<usize>().is_ok() => error.help(format!("index a list with `xs[{name}]`")),
        _ if fields.is_empty() => error.help("only tuples, records, grids, paths and moves have fields"),
        _ => error.help(format!("it has {listed}")),
    };
    error.suggest(field.span, name, names())
}
