//! Nodes that the interpreter works out beforehand: once if they do not depend on the state, and as a table if they
//! depend on only a few small values.

use super::compiler::{Compiler, Flow};
use super::statics::Id;
use super::val::{Num, Val};
use crate::interpret::Machine;
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::condcodes::IntCC;

/// The most rounds that the interpreter spends on one value that is worked out beforehand, and on a table's entry.
const HOISTED_FUEL: u64 = 50_000;
const ENTRY_FUEL: u64 = 2000;

/// Whether a node is a pure function of its free slots. `within` has the kinds of construct that enclose it.
fn is_closed(node: &Node, slots: &[Val], within: [bool; 3], accepts: &impl Fn(&Val) -> bool) -> bool {
    let [in_loop, in_function, in_fold] = within;
    let inside = match node.kind {
        Kind::Read(slot) => return slots[slot] == Val::Unset || accepts(&slots[slot]),
        Kind::Assign(slot, _) if slots[slot] != Val::Unset => return false,
        Kind::Break | Kind::Continue => return in_loop,
        Kind::Return if !in_function => return false,
        Kind::Yield if !in_fold => return false,
        Kind::Print | Kind::Ask(_) | Kind::Attempt(_) | Kind::Require | Kind::Check { .. } => return false,
        Kind::For(_) | Kind::While => [true, in_function, in_fold],
        Kind::Function => [in_loop, true, in_fold],
        Kind::Fold(_) => [in_loop, in_function, true],
        _ => within,
    };
    node.args.iter().all(|arg| is_closed(arg, slots, inside, accepts))
}

/// Whether a node does nothing but give a value.
pub fn is_pure(node: &Node, slots: &[Val]) -> bool {
    is_closed(node, slots, [false; 3], &|_| true)
}

fn is_listable(value: &Val) -> bool {
    !matches!(value, Val::Stored(_) | Val::Packed(_) | Val::Boxed(_) | Val::Items(_) | Val::Grid(..))
}

/// A node as a function of the values of some slots.
fn function_of(
    node: &Node,
    mut free: Vec<Slot>,
    fuel: u64,
) -> impl Fn(&[Value]) -> Option<Value> + Send + Sync + use<> {
    let mut node = node.clone();
    node.renumber(&mut |slot| {
        free.iter().position(|&other| other == slot).unwrap_or_else(|| {
            free.push(slot);
            free.len() - 1
        })
    });
    move |values| {
        let run = |slots: &mut [Value]| Machine::new(slots).run_within(&node, fuel).ok()?;
        match (values, free.len()) {
            ([only], 1) => run(&mut [only.clone()]),
            ([first, second], 2) => run(&mut [first.clone(), second.clone()]),
            _ => run(&mut [values, &Value::nones(free.len() - values.len())].concat()),
        }
    }
}

impl Compiler<'_> {
    /// The node as a static value, if it depends on nothing else.
    pub fn hoist(&mut self, node: &Node) -> Option<Id> {
        let is_static = |value: &Val| {
            matches!(value, Val::Static(_) | Val::None) || matches!(value, Val::Num(n) if n.known().is_some())
        };
        if node.args.is_empty() || node.ty == Type::Never || !is_closed(node, &self.slots, [false; 3], &is_static) {
            return None;
        }
        // The outermost loops of a site are what it is compiled for.
        if self.kernel.is_none()
            && self.depth == 0
            && node.any(&mut |inner| matches!(inner.kind, Kind::For(_) | Kind::While))
        {
            return None;
        }
        let free: Vec<Slot> = node.free_slots().into_iter().collect();
        let from = free
            .iter()
            .map(|&slot| self.as_static(&self.slots[slot].clone(), &self.types[slot].clone()))
            .collect::<Option<Vec<_>>>()?;
        // Arithmetic on a case's numbers is quicker done natively than once more for each question.
        let is_light = |node: &Node| {
            !node.any(&mut |inner| {
                !inner.ty.is_scalar() || matches!(inner.kind, Kind::Call(Op::Power | Op::Divide | Op::Modulo))
            })
        };
        // Only the code of moves makes tables over a range.
        let is_light_range = self.kernel.is_none()
            && matches!(node.kind, Kind::Call(Op::Until | Op::Through))
            && node.args.iter().all(|end| end.ty == Type::Int && is_light(end));
        if (is_light(node) || is_light_range) && !from.iter().all(|&id| self.statics.is_fixed(id)) {
            return None;
        }
        self.statics.derive(&format!("node {node:p}"), &from, function_of(node, free, HOISTED_FUEL))
    }

    /// The value of a node for each entry of a table in a slot, if it depends on nothing else but static values.
    pub fn table_over(&mut self, table: Id, slot: Slot, node: &Node, name: &str) -> Option<Id> {
        let others: Vec<Slot> = node.free_slots().into_iter().filter(|&other| other != slot).collect();
        let statics =
            others.iter().map(|&other| self.as_static(&self.slots[other].clone(), &self.types[other].clone()));
        let from: Vec<Id> = [Some(table)].into_iter().chain(statics).collect::<Option<_>>()?;
        // Making it anew for each question pays only if that is long, as one that fills a table is.
        let is_worth_it = self.tabulates_inputs || self.sweeps() || from.iter().all(|&id| self.statics.is_fixed(id));
        (is_worth_it && is_pure(node, &self.slots)).then_some(())?;
        let function = function_of(node, [vec![slot], others].concat(), ENTRY_FUEL);
        self.statics.derive(name, &from, move |from| {
            let mut values = from.to_vec();
            let entries = from[0].iter().map(|entry| (values[0] = entry, function(&values)).1);
            Some(List::packed(entries.collect::<Option<_>>()?).into())
        })
    }

    /// The value of a look-up whose key is a plain variable or constant, and is proved to be in range.
    fn element_if_any(&mut self, look_up: &Node) -> Flow<Option<Val>> {
        let (list, key) = (self.peek(&look_up.args[0])?, self.eval(&look_up.args[1])?);
        if !matches!(list, Val::Packed(_) | Val::Stored(_) | Val::Items(_)) {
            return Ok(None);
        }
        let ((list, length), index) = (self.open(&list, &look_up.args[0].ty)?, self.num(&key, &Type::Int)?);
        let is_inside = self.compare(IntCC::UnsignedLessThan, index, length);
        let is_sure = is_inside.known() == Some(1) || matches!(key, Val::Pick(table, _) if self.indexes(table, length));
        if !is_sure {
            return Ok(None);
        }
        let index = self.bounded(index, length)?;
        self.element(&list, index, &look_up.ty).map(Some)
    }

    /// Whether every entry of a table is a place in a list of this length.
    fn indexes(&mut self, table: Id, length: Num) -> bool {
        let least = length.range.low;
        self.statics.rely_on(&format!("is below {least}"), &[table], move |from| {
            from[0].list().ends().is_none_or(|(low, high)| low >= 0 && high < least)
        })
    }

    /// Puts a new slot in place of each look-up of a scalar in a list that no table could go by.
    fn take_out_elements(&self, node: &mut Node, elements: &mut Vec<Node>) {
        let is_outer =
            |key: &Node| key.value().is_some() || key.slot().is_some_and(|slot| self.slots[slot] != Val::Unset);
        match node.call_of(Op::Index) {
            Some([list, key])
                if node.ty.is_scalar()
                    && list.slot().is_some_and(|slot| !is_listable(&self.slots[slot]))
                    && is_outer(key) =>
            {
                let place = elements.iter().position(|known| known.is_same(node)).unwrap_or(elements.len());
                elements.extend((place == elements.len()).then(|| node.clone()));
                *node = Node::new(Kind::Read(self.slots.len() + place), vec![], node.ty.clone(), node.span);
            }
            _ => node.args.iter_mut().for_each(|arg| self.take_out_elements(arg, elements)),
        }
    }

    pub fn tabulate_node(&mut self, node: &Node) -> Flow<Option<Val>> {
        self.tabulate_as(node, node)
    }

    /// For a node that has only just been made, and so goes by the address of another that has no table of its own.
    pub fn tabulate_as(&mut self, original: &Node, known_as: &Node) -> Flow<Option<Val>> {
        if self.kernel.is_none() || !is_pure(original, &self.slots) {
            return Ok(None);
        }
        let (mut node, mut elements) = (original.clone(), Vec::new());
        self.take_out_elements(&mut node, &mut elements);
        let free: Vec<Slot> = node.free_slots().into_iter().collect();
        let is_fixed = |value: &Val| {
            self.tabulates_inputs || !matches!(value, Val::Static(id) | Val::Pick(id, _) if !self.statics.is_fixed(*id))
        };
        let mut values: Vec<_> =
            free.iter().filter_map(|&slot| Some((self.slots.get(slot)?.clone(), self.types[slot].clone()))).collect();
        if !values.iter().all(|(value, _)| is_listable(value) && is_fixed(value)) || elements.len() > 2 {
            return Ok(None);
        }
        for element in &elements {
            // The node itself may test the index first.
            let Some(value) = self.element_if_any(element)? else { return Ok(None) };
            values.push((value, element.ty.clone()));
        }
        let node = &node;
        let (function, spent) = (function_of(node, free, ENTRY_FUEL), std::sync::atomic::AtomicBool::new(false));
        // One entry that is too slow or fails makes the whole table not worth having.
        let entry = move |values: &mut [Value]| match spent.load(std::sync::atomic::Ordering::Relaxed) {
            true => None,
            false => function(values).or_else(|| (spent.store(true, std::sync::atomic::Ordering::Relaxed), None).1),
        };
        self.tabulate(
            &format!("whole {known_as:p}"),
            &values.iter().map(|(value, ty)| (value, ty)).collect::<Vec<_>>(),
            &node.ty,
            entry,
        )
    }
}
