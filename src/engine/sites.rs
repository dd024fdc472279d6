//! Loops and folds outside moves. Each is interpreted until it has done enough work to pay for compiling.
//! Native code works on copies, so wherever it gives up the interpreter can go on.

use super::Settings;
use crate::diagnostic::Result;
use crate::interpret::{Machine, evaluate};
use crate::ir::{Kind, Node, Slot, SlotInfo};
use crate::native::{self, Experience, Inputs, Instance};
use crate::value::Value;

const WARM_UP: u64 = 6000;
/// Below this many rounds a run, passing the values in and out costs more than native code saves.
const WORTH_A_CALL: u64 = 12;
const LONG_LOOP: usize = 1 << 20;

#[derive(Default)]
struct Site {
    /// The address of its node.
    node: usize,
    free: Vec<Slot>,
    /// Those of them that it changes.
    assigned: Vec<Slot>,
    /// What the interpreter has done.
    rounds: u64,
    runs: u64,
    last: Vec<Value>,
    experience: Experience,
    code: Option<Instance>,
    compiles: u64,
    refusal: Option<String>,
}

pub struct Sites {
    sites: Vec<Site>,
    jit: bool,
    is_eager: bool,
}

impl Sites {
    pub fn new(settings: &Settings) -> Sites {
        Sites { sites: Vec::new(), jit: settings.jit, is_eager: settings.eager }
    }

    pub fn report(&self) -> String {
        let refusals = self.sites.iter().filter_map(|site| site.refusal.as_ref());
        refusals.map(|reason| format!("a loop outside the spaces is interpreted, since {reason}\n")).collect()
    }

    pub fn run(&mut self, node: &Node, infos: &[SlotInfo], slots: &mut [Value]) -> Result<Value> {
        if !self.jit || node.args.is_empty() {
            return evaluate(node, slots);
        }
        if let Some(list) = super::projection::projected(node, slots) {
            return Ok(list);
        }
        let address = std::ptr::from_ref(node) as usize;
        let at = self.sites.binary_search_by_key(&address, |site| site.node).unwrap_or_else(|at| {
            let free = Vec::from_iter(node.free_slots());
            let assigned = free.iter().copied().filter(|&slot| node.assigns(slot)).collect();
            self.sites.insert(at, Site { node: address, free, assigned, ..Site::default() });
            at
        });
        let site = &mut self.sites[at];
        let is_hot = self.is_eager || site.rounds >= WARM_UP.max(WORTH_A_CALL * site.runs);
        site.runs += u64::from(!is_hot);
        if is_hot && let Some(value) = site.natively(node, infos, slots, None) {
            return Ok(value);
        }
        let fuel = if is_hot { u64::MAX } else { WARM_UP };
        match node.kind {
            Kind::While => site.repeat(node, infos, slots, fuel),
            Kind::For(slot) if matches!(node.args[0].ty, crate::types::Type::List(_)) => {
                site.for_each(node, slot, infos, slots, fuel)
            }
            Kind::For(slot) if !is_hot => site.for_each_member(node, slot, infos, slots),
            _ => {
                let is_pure = site.assigned.is_empty();
                let mut machine = Machine::new(slots);
                let finished = machine.run_within(node, if is_pure { fuel } else { u64::MAX })?;
                site.rounds += machine.rounds;
                finished.or_else(|| site.natively(node, infos, slots, None)).map_or_else(|| evaluate(node, slots), Ok)
            }
        }
    }
}

impl Site {
    fn repeat(&mut self, node: &Node, infos: &[SlotInfo], slots: &mut [Value], mut fuel: u64) -> Result<Value> {
        loop {
            let mut machine = Machine::new(slots);
            let mut goes_on = true;
            while goes_on && machine.rounds < fuel {
                goes_on = machine.run(&node.args[0])?.is_true() && machine.run_round(&node.args[1], None)?;
            }
            (self.rounds, fuel) = (self.rounds + machine.rounds, u64::MAX);
            if !goes_on || self.natively(node, infos, slots, None).is_some() {
                return Ok(Value::None);
            }
        }
    }

    fn for_each(
        &mut self,
        node: &Node,
        slot: Slot,
        infos: &[SlotInfo],
        slots: &mut [Value],
        mut fuel: u64,
    ) -> Result<Value> {
        let (list, mut next) = (evaluate(&node.args[0], slots)?, 0);
        loop {
            let mut machine = Machine::new(slots);
            while next < list.size() && machine.rounds < fuel {
                next = if machine.run_round(&node.args[1], Some((slot, list.list().at(next))))? {
                    next + 1
                } else {
                    usize::MAX
                };
            }
            (self.rounds, fuel) = (self.rounds + machine.rounds, u64::MAX);
            if next >= list.size()
                || self.natively(node, infos, slots, Some(list.list().slice(next..list.size()).into())).is_some()
            {
                return Ok(Value::None);
            }
        }
    }

    /// What remains of a set, a map or a grid is none itself, so only a whole loop is handed over.
    fn for_each_member(&mut self, node: &Node, slot: Slot, infos: &[SlotInfo], slots: &mut [Value]) -> Result<Value> {
        let collection = evaluate(&node.args[0], slots)?;
        if collection.size() as u64 >= WARM_UP
            && (self.runs == 1 || !node.any(&mut |inner| matches!(inner.kind, Kind::Break)))
            && self.natively(node, infos, slots, Some(collection.clone())).is_some()
        {
            return Ok(Value::None);
        }
        let mut machine = Machine::new(slots);
        for member in collection.iter() {
            if !machine.run_round(&node.args[1], Some((slot, member)))? {
                break;
            }
        }
        self.rounds += machine.rounds;
        Ok(Value::None)
    }

    /// For a `for` loop, `rest` is what remains of its collection.
    fn natively(&mut self, node: &Node, infos: &[SlotInfo], slots: &mut [Value], rest: Option<Value>) -> Option<Value> {
        if self.refusal.is_some() {
            return None;
        }
        let rest = match node.kind {
            Kind::For(_) => Some(rest.or_else(|| evaluate(&node.args[0], slots).ok())?),
            _ => None,
        };
        let values: Vec<Value> = self.free.iter().map(|&slot| slots[slot].clone()).chain(rest).collect();
        // After many small runs, nothing is likely to stay the same for the next.
        self.experience.varying.resize(values.len(), self.runs > 1 && self.last.is_empty());
        self.experience
            .varying
            .iter_mut()
            .zip(values.iter().zip(&self.last))
            .for_each(|(varies, (now, before))| *varies |= !now.is_surely(before));
        let inputs = Inputs { captures: &values, rest: &[], layout: None };
        if !self.code.as_mut().is_some_and(|code| code.bind(inputs, &mut self.experience)) {
            self.compiles += 1;
            let compiled = native::compile_site(node, infos, &self.free, inputs, &self.experience);
            self.code = compiled.map_err(|refusal| self.refusal = Some(refusal.reason)).ok();
            if self.compiles > 12 {
                self.refusal = Some("its values keep changing in kind".into());
            }
        }
        self.last = values;
        let results = self.code.as_mut()?.evaluate();
        // Code holds on to its inputs, and compiling it again is nothing beside a loop over so many.
        let each = if let Kind::Fold(_) = node.kind { &node.args[0] } else { node };
        if matches!(each.kind, Kind::For(_))
            && each.args[0]
                .slot()
                .is_some_and(|over| slots[over].size() > LONG_LOOP && !matches!(slots[over], Value::List(_)))
        {
            (self.code, self.compiles) = (None, 0);
            self.last.clear();
        }
        let Some(mut results) = results else {
            self.refusal = Some("native code gave up on it".into());
            return None;
        };
        let value = results.pop();
        self.assigned.iter().zip(results).for_each(|(&slot, result)| slots[slot] = result);
        value
    }
}
