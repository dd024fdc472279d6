//! The functions that take a collection one element at a time, and so never need a bare comprehension built.

use super::numbers::arithmetic;
use super::{Op, bad_value, count};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::types::Type;
use crate::value::{List, Map, Set, Value, describe};

pub struct Fold {
    op: Op,
    result: Value,
    seen: usize,
    wanted: usize,
    has_default: bool,
}

impl Fold {
    /// `ty` is the result's type, and `extra` the count of `take` or the default of `min` and `max`.
    pub fn new(op: Op, ty: &Type, extra: Option<Value>) -> Result<Fold> {
        let wanted = match (op, &extra) {
            (Op::Take, Some(n)) => count(n, "take")?,
            (Op::First, _) => 1,
            _ => usize::MAX,
        };
        let has_default = extra.is_some();
        let unit = i64::from(op == Op::Product);
        let result = match (op, ty) {
            (Op::Sum | Op::Product, Type::Float) => Value::Float(unit as f64),
            (Op::Sum, Type::Tuple(parts)) => Value::position(&vec![0; parts.len()]),
            (Op::Sum | Op::Product | Op::Len | Op::Count, _) => Value::Int(unit),
            (Op::All | Op::Any, _) => Value::Bool(op == Op::All),
            (Op::GatherList | Op::Take | Op::Present, _) => List::default().into(),
            (Op::GatherSet, _) => Set::default().into(),
            (Op::GatherMap | Op::Tally, _) => Map::default().into(),
            _ => extra.into(),
        };
        Ok(Fold { op, result, seen: 0, wanted, has_default })
    }

    /// Whether no further element can change the result.
    pub fn is_done(&self) -> bool {
        self.seen >= self.wanted
    }

    pub fn push(&mut self, value: Value) -> Result<()> {
        let result = &mut self.result;
        match self.op {
            Op::Len => *result = Value::Int(result.int() + 1),
            Op::Count => *result = Value::Int(result.int() + value.int()),
            Op::Sum => *result = arithmetic(result, &value, i64::checked_add, |x, y| x + y)?,
            Op::Product => *result = arithmetic(result, &value, i64::checked_mul, |x, y| x * y)?,
            Op::All | Op::Any if value != *result => (*result, self.wanted) = (value, 0),
            Op::Least if self.seen == 0 || value < *result => *result = value,
            Op::Greatest if self.seen == 0 || value > *result => *result = value,
            Op::Only if self.seen > 0 => {
                let [first, second] = [&*result, &value].map(|value| describe(value, &Type::Never));
                let error = bad_value(format!("`only` found more than one element: {first} and {second}"));
                return Err(error.help("use `first` if any of them will do"));
            }
            Op::First | Op::Only => *result = value,
            Op::Present if value.is_none() => {}
            Op::GatherList | Op::Take | Op::Present => result.list_mut().push(value)?,
            Op::GatherSet => result.set_mut().insert(value)?,
            Op::GatherMap => {
                drop(result.map_mut().tree()?.insert(value.fields()[0].clone(), value.fields()[1].clone()))
            }
            Op::Tally => {
                let tally = result.map_mut().tree()?.entry(value).or_insert(Value::Int(0));
                *tally = Value::Int(tally.int() + 1);
            }
            _ => {}
        }
        self.seen += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<Value> {
        let help = match self.op {
            Op::GatherSet if self.result.set().has_many_positions() => {
                return Set::of_list(&List::collect(self.result.iter())?).map(Value::from);
            }
            _ if self.seen > 0 || self.has_default => return Ok(self.result),
            Op::Least | Op::Greatest => "give a `default:` for that case",
            Op::Only => "`first` gives `none` in that case",
            _ => return Ok(self.result),
        };
        Err(Diagnostic::new(Code::NoValue, format!("`{}` found no elements", self.op.name())).help(help))
    }
}
