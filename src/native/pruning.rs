//! Drops the loads whose values are never used, all of which Cranelift would keep.

use cranelift_codegen::entity::EntitySet;
use cranelift_codegen::ir::{Function, Inst, Opcode};

fn has_effect(opcode: Opcode) -> bool {
    opcode.is_terminator() || opcode.is_call() || opcode.can_store() || opcode.can_trap() || opcode.other_side_effects()
}

pub fn drop_unused(function: &mut Function) {
    let Function { stencil, .. } = function;
    let (dfg, layout) = (&stencil.dfg, &mut stencil.layout);
    let all: Vec<Inst> = layout.blocks().flat_map(|block| layout.block_insts(block)).collect();
    let mut pending: Vec<Inst> = all.iter().copied().filter(|&inst| has_effect(dfg.insts[inst].opcode())).collect();
    let mut used = EntitySet::new();
    while let Some(inst) = pending.pop() {
        if used.insert(inst) {
            pending.extend(dfg.inst_values(inst).filter_map(|value| dfg.value_def(dfg.resolve_aliases(value)).inst()));
        }
    }
    all.into_iter().filter(|&inst| !used.contains(inst)).for_each(|inst| layout.remove_inst(inst));
}
