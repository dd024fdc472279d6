//! Values along a stretch of states, and the operators on them. Each gives `None` where it might fail in any state.

use crate::ir::Node;
use crate::layout::Scalar;
use crate::library::Op;
use crate::search::lanes::Lanes;
use crate::types::Type;
use crate::value::{List, Value};
use std::rc::Rc;

/// No number that differs along a stretch is further from 0 than this, so that two can be added.
const LARGEST: u64 = 1 << 61;
const MOST_COLUMNS: usize = 16;

#[derive(Clone)]
pub enum Along {
    /// A scalar in the first state, and how much more it is in each next one.
    Line(i64, i64),
    Each(Lanes),
    Tuple(Rc<[Along]>),
    /// Anything else, which is the same in every state.
    Value(Value),
}

impl Along {
    pub const NOTHING: Along = Along::Value(Value::None);

    #[inline]
    pub fn of(value: Value) -> Along {
        value.scalar().map_or(Along::Value(value), |n| Along::Line(n, 0))
    }

    /// The value, if it is the same in every state.
    pub fn same(&self, ty: &Type) -> Option<Value> {
        match self {
            Along::Line(n, 0) => Some(Scalar::of(ty.present())?.value(*n)),
            Along::Value(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub fn field(&self, index: usize) -> Option<Along> {
        match self {
            Along::Tuple(parts) => Some(parts[index].clone()),
            Along::Value(tuple) if !tuple.is_none() => Some(Along::of(tuple.fields()[index].clone())),
            _ => None,
        }
    }

    /// The difference, if it is small and the same in every state.
    pub fn ahead_of(&self, other: &Along) -> Option<i64> {
        let (Along::Line(a, step), Along::Line(b, other)) = (self, other) else { return None };
        a.checked_sub(*b).filter(|lead| step == other && lead.unsigned_abs() < 1 << 30)
    }
}

/// The scalars of a list or a grid, forwards and backwards.
struct Column {
    of: Value,
    numbers: [Rc<Vec<i64>>; 2],
    largest: u64,
}

#[derive(Default)]
pub struct Operators {
    /// How many states the stretch has. It only shrinks, so what is worked out stays true.
    pub length: usize,
    pub is_filled: bool,
    columns: Vec<Column>,
}

impl Operators {
    /// How many lanes are worked out.
    pub fn count(&self) -> usize {
        if self.is_filled { self.length } else { 0 }
    }

    pub fn lanes(&self, value: &Along) -> Option<Lanes> {
        match *value {
            Along::Line(n, 0) => Some(Lanes::Same(n)),
            Along::Line(first, step) => {
                let largest = first.unsigned_abs().max(self.last(first, step).unsigned_abs());
                Some(Lanes::each((0..self.count() as i64).map(|place| first + place * step).collect(), largest))
            }
            Along::Each(ref lanes) => Some(lanes.clone()),
            _ => None,
        }
    }

    fn last(&self, first: i64, step: i64) -> i64 {
        first + step * (self.length as i64 - 1)
    }

    fn line(&self, first: i128, step: i128) -> Option<Along> {
        let fits =
            step == 0 || (step.abs() < 1 << 31 && first.abs() + step.abs() * self.length as i128 <= LARGEST.into());
        Some(Along::Line(first.try_into().ok().filter(|_| fits)?, step as i64))
    }

    /// Whether a line is below 0, once the stretch is cut where that changes.
    fn is_negative(&mut self, first: i128, step: i128) -> bool {
        if step != 0 && (first < 0) == (step > 0) {
            let (distance, step) = (if first < 0 { -first - 1 } else { first }, step.abs());
            if distance < step * self.length as i128 {
                self.length = (distance / step) as usize + 1;
            }
        }
        first < 0
    }

    pub fn lies_in(&mut self, value: &Along, range: &Value) -> Option<bool> {
        let (&Along::Line(first, step), Value::List(range)) = (value, range) else { return None };
        let List::Range(least, most) = **range else { return None };
        let [first, step, least, most] = [first, step, least, most].map(i128::from);
        Some(!self.is_negative(first - least, step) && !self.is_negative(most - first, -step))
    }

    pub fn apply(&mut self, op: Op, args: &[Along], node: &Node) -> Option<Along> {
        if let [Along::Line(a, rise), Along::Line(b, other)] = *args
            && matches!(node.ty, Type::Int | Type::Bool)
            && let Some(result) = self.on_lines(op, [a, rise].map(i128::from), [b, other].map(i128::from))
        {
            return Some(result);
        }
        if let Some(mut values) =
            args.iter().zip(&node.args).map(|(value, arg)| value.same(&arg.ty)).collect::<Option<Vec<_>>>()
        {
            return op.apply(&mut values).ok().map(Along::of);
        }
        match (op, args) {
            (Op::Tuple, _) => Some(Along::Tuple(args.into())),
            (Op::Index, [Along::Value(from), key]) if node.ty.is_scalar() => self.look_up(from, key),
            (Op::In, [member, Along::Value(range)]) => {
                self.lies_in(member, range).map(|holds| Along::Line(holds.into(), 0))
            }
            _ if !matches!(node.ty, Type::Int | Type::Bool) => None,
            (Op::ToInt, [truth]) if node.args[0].ty == Type::Bool => Some(truth.clone()),
            (Op::Negate, &[Along::Line(first, step)]) => self.line(-i128::from(first), -i128::from(step)),
            (Op::Abs, &[Along::Line(first, step)]) => {
                let [first, step] = [first, step].map(i128::from);
                self.on_lines(Op::Max, [first, step], [-first, -step])
            }
            (Op::Negate, [a]) => self.on_lanes(Op::Subtract, &Lanes::Same(0), &self.lanes(a)?).map(Along::Each),
            (_, [a, ..]) if args.len() <= 2 => {
                self.on_lanes(op, &self.lanes(a)?, &self.lanes(args.last()?)?).map(Along::Each)
            }
            _ => None,
        }
    }

    fn on_lines(&mut self, op: Op, [a, rise]: [i128; 2], [b, other]: [i128; 2]) -> Option<Along> {
        let (lead, gain, truth) = (a - b, rise - other, |holds: bool| Some(Along::Line(holds.into(), 0)));
        match op {
            Op::Add => self.line(a + b, rise + other),
            Op::Subtract => self.line(lead, gain),
            Op::Multiply if rise == 0 || other == 0 => self.line(a * b, a * other + b * rise),
            Op::Modulo if other == 0 && b > 0 && (rise == 0 || rise % b == 0) => {
                Some(Along::Line((a as i64).rem_euclid(b as i64), 0))
            }
            Op::Less | Op::AtLeast => truth(self.is_negative(lead, gain) == (op == Op::Less)),
            Op::Greater | Op::AtMost => truth(self.is_negative(-lead, -gain) == (op == Op::Greater)),
            Op::Equal | Op::NotEqual => {
                truth((self.is_negative(lead, gain) || self.is_negative(-lead, -gain)) == (op == Op::NotEqual))
            }
            Op::Min | Op::Max if self.is_negative(lead, gain) == (op == Op::Min) => self.line(a, rise),
            Op::Min | Op::Max => self.line(b, other),
            _ => None,
        }
    }

    /// A unary operator ignores `b`.
    fn on_lanes(&self, op: Op, a: &Lanes, b: &Lanes) -> Option<Lanes> {
        let (count, [x, y]) = (self.count(), [a.largest(), b.largest()]);
        let fitting = |largest: Option<u64>| largest.filter(|&largest| largest <= LARGEST);
        Some(match (op, b) {
            (Op::Add, _) => a.zip(b, count, fitting(x.checked_add(y))?, |a, b| a + b),
            (Op::Subtract, _) => a.zip(b, count, fitting(x.checked_add(y))?, |a, b| a - b),
            (Op::Multiply, _) => a.zip(b, count, fitting(x.checked_mul(y))?, |a, b| a * b),
            (Op::Divide, Lanes::Same(1..)) => a.zip(b, count, x, i64::div_euclid),
            (Op::Modulo, Lanes::Same(1..)) => a.zip(b, count, y, i64::rem_euclid),
            (Op::Abs, _) => a.zip(b, count, fitting(Some(x))?, |a, _| a.abs()),
            (Op::Min, _) => a.zip(b, count, x.max(y), i64::min),
            (Op::Max, _) => a.zip(b, count, x.max(y), i64::max),
            (Op::Not, _) => a.zip(b, count, 1, |a, _| a ^ 1),
            (Op::Equal, _) => a.zip(b, count, 1, |a, b| (a == b).into()),
            (Op::NotEqual, _) => a.zip(b, count, 1, |a, b| (a != b).into()),
            (Op::Less, _) => a.zip(b, count, 1, |a, b| (a < b).into()),
            (Op::AtLeast, _) => a.zip(b, count, 1, |a, b| (a >= b).into()),
            (Op::Greater, _) => return self.on_lanes(Op::Less, b, a),
            (Op::AtMost, _) => return self.on_lanes(Op::AtLeast, b, a),
            _ => return None,
        })
    }

    fn look_up(&mut self, from: &Value, key: &Along) -> Option<Along> {
        let along = |key: &Along, size: usize| match *key {
            Along::Line(first, step)
                if [first, self.last(first, step)].iter().all(|&end| (end as u64) < size as u64) =>
            {
                Some((first, step))
            }
            _ => None,
        };
        let (list, (first, step)) = match (from, key) {
            (Value::List(list), _) => (&**list, along(key, list.len())?),
            (Value::Grid(grid), Along::Tuple(parts)) => {
                let index = parts.iter().zip(grid.extent.visible()).try_fold((0, 0), |(first, step), (part, &size)| {
                    along(part, size).map(|part| (first * size as i64 + part.0, step * size as i64 + part.1))
                });
                (&grid.cells, index?)
            }
            _ => return None,
        };
        let (count, is_worth_copying) = (self.count() as i64, list.len() <= 64 * self.count());
        if step.abs() == 1
            && let Some(Column { numbers, largest, .. }) = self.column(from, list, is_worth_copying)
        {
            let (numbers, first) =
                if step == 1 { (&numbers[0], first as usize) } else { (&numbers[1], list.len() - 1 - first as usize) };
            return Some(Along::Each(Lanes::Each { numbers: numbers.clone(), first, largest: *largest }));
        }
        let places = (0..count).map(|place| (first + place * step) as usize);
        let numbers: Vec<i64> = match list {
            List::Bytes(_, bytes) => places.map(|place| bytes[place].into()).collect(),
            _ => places.map(|place| list.at(place).int()).collect(),
        };
        let largest = numbers.iter().fold(0, |all, n| all | n.unsigned_abs());
        Some(Along::Each(Lanes::each(numbers, largest)))
    }

    fn column(&mut self, of: &Value, list: &List, may_copy: bool) -> Option<&Column> {
        if let Some(known) = self.columns.iter().position(|column| column.of.is_surely(of)) {
            return Some(&self.columns[known]);
        }
        (may_copy && self.columns.len() < MOST_COLUMNS).then_some(())?;
        let (forwards, (low, high)) = (list.ints().into_owned(), list.ends()?);
        let backwards = forwards.iter().rev().copied().collect();
        let largest = low.unsigned_abs().max(high.unsigned_abs());
        self.columns.push(Column { of: of.clone(), numbers: [Rc::new(forwards), Rc::new(backwards)], largest });
        self.columns.last()
    }
}
