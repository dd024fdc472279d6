//! Finds the grid that a walk is on, and checks that its moves stay there.

use super::walk::Walk;
use crate::analysis::{Fence, Probe};
use crate::engine::bind::Bound;
use crate::layout::{Codec, MARGIN, Numbering};
use crate::library::Op;
use crate::value::domain::Domain;
use crate::value::{CellSet, Extent, List, Set, Value};

pub(super) struct Ground {
    pub numbering: Numbering,
    /// What has that extent: the domain if it is a set of cells, and otherwise something that the code probes.
    pub source: Value,
}

impl Ground {
    /// The cells of the domain, unless that takes in the whole grid.
    pub fn cells(&self) -> Option<&CellSet> {
        cell_set(&self.source).filter(|_| self.numbering.is_direct())
    }
}

pub(super) fn cell_set(value: &Value) -> Option<&CellSet> {
    let Value::Set(set) = value else { return None };
    if let Set::Cells(cells) = &**set { Some(cells) } else { None }
}

/// Of a grid, a set of its cells, or a list of rows as far as its first row shows.
fn extent_of(value: &Value) -> Option<Extent> {
    match value {
        Value::Grid(grid) => Some(grid.extent),
        Value::List(rows) if !rows.is_empty() => {
            Extent::new(&[rows.len(), rows.at(0).size()].map(|size| Value::Int(size as i64))).ok()
        }
        _ => cell_set(value).map(|cells| cells.extent),
    }
}

/// The cells of a grid or a list of rows, if it has this extent.
pub(super) fn cells_in(value: &Value, extent: Extent) -> Option<std::borrow::Cow<'_, List>> {
    (extent_of(value)? == extent).then_some(())?;
    let Value::List(rows) = value else { return Some(std::borrow::Cow::Borrowed(&value.grid().cells)) };
    if let List::Rows(flat, _) = &**rows {
        return Some(std::borrow::Cow::Borrowed(flat));
    }
    rows.iter().all(|row| row.size() == extent.cols()).then_some(())?;
    Op::Flatten.apply(&mut [value.clone()]).ok().map(|flat| std::borrow::Cow::Owned(flat.list().clone()))
}

/// The least and the greatest value that a domain allows on an axis, if it allows all between.
fn ends(domain: &Domain, axis: usize) -> Option<[i64; 2]> {
    match domain {
        Domain::All(_) => Some([i64::MIN, i64::MAX]),
        Domain::Tuple(parts) => ends(&parts[axis], 0),
        Domain::Among(Value::List(range), _) if let List::Range(least, most) = **range => Some([least, most]),
        _ => None,
    }
}

impl Walk {
    pub(super) fn ground(&self, bound: &Bound) -> Option<Ground> {
        let (layout, at) = (bound.layout(), &self.walker.at);
        let source = match layout.shape.variables[at[0]].0 {
            Codec::Cell { universe, .. } => layout.universes[universe].clone(),
            _ => self.walker.probes.iter().find_map(|probe| match probe {
                // One that is worked out anew for each question would always pass for a new maze.
                Probe::Holds(node) | Probe::Among(node) if node.slot().is_none() => None,
                Probe::Holds(node) => bound.given(node),
                Probe::Among(node) => bound.given(node).filter(|set| cell_set(set).is_some()),
                _ => None,
            })?,
        };
        Some(Ground { numbering: Numbering::new(&layout.shape, at, extent_of(&source)?)?, source })
    }

    /// The steps as distances in the frame, if just those that would leave the ground are refused whatever it holds.
    pub(super) fn steps(&self, bound: &Bound, ground: &Ground) -> Option<Vec<isize>> {
        let (Numbering { frame, extent, .. }, mut offsets, mut may_leave) = (&ground.numbering, Vec::new(), false);
        let (is_direct, at) = (ground.numbering.is_direct(), &self.walker.at);
        for way in &self.walker.ways {
            let steps = way.steps.value().cloned().or_else(|| bound.given(&way.steps))?;
            let limit = |fence: &Fence| Some(bound.given(&fence.limit)?.scalar()?.saturating_add(fence.beyond));
            let limits: Vec<i64> = way.fences.iter().map(limit).collect::<Option<_>>()?;
            (way.checks_early || !is_direct).then_some(())?;
            for step in steps.list().iter() {
                let mut offset = 0;
                for (axis, (by, &size)) in step.fields().iter().map(Value::int).zip(extent.visible()).enumerate() {
                    (by.unsigned_abs() <= MARGIN as u64).then_some(())?;
                    offset += by as isize * frame.strides()[3 - extent.rank + axis] as isize;
                    if is_direct && limits.is_empty() {
                        continue;
                    }
                    let last = size as i64 - 1;
                    let domain = match is_direct {
                        true => [0, last],
                        false => ends(&bound.packing.domains[at[axis.min(at.len() - 1)]], axis)?,
                    };
                    let [mut least, mut most] = if way.checks_early { domain } else { [i64::MIN, i64::MAX] };
                    for (fence, limit) in way.fences.iter().zip(&limits).filter(|(fence, _)| fence.axis == axis) {
                        let limit = limit.saturating_add(if fence.is_before_step { by } else { 0 });
                        if fence.is_upper { most = most.min(limit) } else { least = least.max(limit) }
                    }
                    let allows_all = least.max(domain[0]) <= by.max(0) && most.min(domain[1]) >= last + by.min(0);
                    allows_all.then_some(())?;
                    may_leave |= least.max(by) < 0 || most.min(last + by) > last;
                }
                offsets.push(offset);
            }
        }
        (!may_leave || self.is_refused_outside(bound, *extent)?).then_some(offsets)
    }

    /// Whether the gate refuses every cell off the grid. One stands for all if its probes only find nothing there.
    fn is_refused_outside(&self, bound: &Bound, extent: Extent) -> Option<bool> {
        for probe in &self.walker.probes[..self.walker.gate_probes] {
            match probe {
                Probe::Holds(_) => {}
                Probe::Among(set) if cell_set(&bound.given(set)?).is_some_and(|set| set.extent == extent) => {}
                _ => return None,
            }
        }
        let outside = Value::Tuple(vec![Value::Int(-1); extent.rank].into());
        Some(self.run(&self.walker.gate, bound, &mut bound.slots(), outside)?.is_none())
    }
}
