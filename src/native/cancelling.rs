//! Sums in which terms cancel, as the lengths of `xs[..i]` and `xs[i..]` do.

use super::compiler::Compiler;
use super::val::{Num, Val};
use crate::analysis::Interval;
use cranelift_codegen::ir::{DataFlowGraph, InstructionData, Opcode, Value, ValueDef};

const DEEPEST: usize = 10;

/// A constant, and how often each other number is added to it. All of it wraps round.
#[derive(Default)]
struct Terms(i64, Vec<(Value, i64)>);

impl Terms {
    fn add(&mut self, graph: &DataFlowGraph, value: Value, times: i64, depth: usize) {
        let made = match graph.value_def(value) {
            ValueDef::Result(inst, 0) if depth < DEEPEST => Some(graph.insts[inst]),
            _ => None,
        };
        match made {
            Some(InstructionData::UnaryImm { opcode: Opcode::Iconst, imm }) => {
                self.0 = self.0.wrapping_add(imm.bits().wrapping_mul(times));
            }
            Some(InstructionData::Binary { opcode, args })
                if let Some(sign) = match opcode {
                    Opcode::Iadd | Opcode::SaddOverflow => Some(1),
                    Opcode::Isub | Opcode::SsubOverflow => Some(-1),
                    _ => None,
                } =>
            {
                self.add(graph, args[0], times, depth + 1);
                self.add(graph, args[1], sign * times, depth + 1);
            }
            _ => match self.1.iter_mut().find(|(term, _)| *term == value) {
                Some((_, count)) => *count += times,
                None => self.1.push((value, times)),
            },
        }
    }
}

impl Compiler<'_> {
    /// The same number, with a tighter range if it is a constant, or a constant more than the length of a state's list.
    pub fn cancelled(&mut self, n: Num) -> Num {
        let (Some(register), mut terms) = (n.register, Terms::default()) else { return n };
        terms.add(&self.builder.func.dfg, register, 1, 0);
        terms.1.retain(|&(_, count)| count != 0);
        let mut variables = self.kernel.iter().flat_map(|kernel| &kernel.variables);
        let rest = match terms.1[..] {
            [] => Some(Interval::point(0)),
            [(term, 1)] => variables.find_map(|variable| match variable {
                Val::Packed(list) if list.length.register == Some(term) => Some(list.length.range),
                _ => None,
            }),
            _ => None,
        };
        match rest.map(|rest| rest.corners(Interval::point(terms.0), |a, b| a + b)) {
            Some((range, true)) => n.within(range),
            _ => n,
        }
    }
}
