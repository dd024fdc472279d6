//! Comprehensions that only rearrange the fields of many tuples, which is done a column at a time.

use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::value::{List, MANY_TUPLES, Set, Value};
use std::sync::Arc;

/// The value of a node such as `[(e.from, e) for e in edges]`.
pub fn projected(node: &Node, slots: &[Value]) -> Option<Value> {
    let (Kind::Fold(op @ (Op::GatherList | Op::GatherSet)), [each]) = (&node.kind, &node.args[..]) else { return None };
    let (&Kind::For(slot), Some(over)) = (&each.kind, each.args.first()?.slot()) else { return None };
    (slots[over].size() >= MANY_TUPLES).then_some(())?;
    let statements = each.args[1].statements();
    let (last, declarations) = statements.split_last().filter(|(last, _)| matches!(last.kind, Kind::Yield))?;
    let is_plain = |node: &Node| {
        node.args.iter().all(|arg| {
            !arg.any(&mut |part| !matches!(part.kind, Kind::Read(_) | Kind::Field(_) | Kind::Call(Op::Tuple)))
        })
    };
    statements.iter().all(|statement| is_plain(statement)).then_some(())?;
    if let (Op::GatherSet, [], Value::Set(set)) = (op, declarations, &slots[over])
        && let (Set::States(table), Kind::Field(variable)) = (&**set, &last.args[0].kind)
        && last.args[0].args[0].slot() == Some(slot)
    {
        return table.values_of(*variable).ok().map(Value::from);
    }
    let list = match &slots[over] {
        Value::List(list) if matches!(**list, List::Columns(_)) => list.clone(),
        Value::Set(set) if matches!(**set, Set::States(_)) => set.listed().ok()?.into(),
        _ => return None,
    };
    let mut known = vec![(slot, &list)];
    for declaration in declarations {
        let Kind::Let(slot) = declaration.kind else { return None };
        known.push((slot, part(&declaration.args[0], &known)?));
    }

    let built = built(&last.args[0], &known)?;
    if *op == Op::GatherSet { Set::of_list(&built).ok().map(Value::from) } else { Some(Value::List(built)) }
}

fn part<'l>(node: &Node, known: &[(Slot, &'l Arc<List>)]) -> Option<&'l Arc<List>> {
    match node.kind {
        Kind::Read(read) => known.iter().rfind(|(slot, _)| *slot == read).map(|(_, list)| *list),
        Kind::Field(field) if let List::Columns(columns) = &**part(&node.args[0], known)? => columns.get(field),
        _ => None,
    }
}

fn built(node: &Node, known: &[(Slot, &Arc<List>)]) -> Option<Arc<List>> {
    match node.call_of(Op::Tuple) {
        Some(fields @ [_, ..]) => fields
            .iter()
            .map(|field| built(field, known))
            .collect::<Option<_>>()
            .map(|columns| List::Columns(columns).into()),
        _ => part(node, known).cloned(),
    }
}
