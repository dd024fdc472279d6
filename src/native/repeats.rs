//! Drops each look-up in a static table, and each test, that is sure to have been made already. Cranelift keeps both.

use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Block, Function, Inst, InstBuilder, InstructionData, Type, Value};
use foldhash::HashMap;

/// Only so many of the latest copies are tried, since most lie on other branches.
const MOST_TRIED: usize = 8;

/// Whether an instruction gives the same whenever it is run on the same arguments.
fn is_repeatable(function: &Function, inst: Inst) -> bool {
    match function.dfg.insts[inst] {
        InstructionData::Load { flags, .. } => function.dfg.mem_flags[flags].readonly(),
        InstructionData::UnaryImm { .. }
        | InstructionData::Unary { .. }
        | InstructionData::Binary { .. }
        | InstructionData::IntCompare { .. }
        | InstructionData::Ternary { .. } => function.dfg.inst_results(inst).len() == 1,
        _ => false,
    }
}

pub fn drop_repeats(function: &mut Function) {
    let graph = ControlFlowGraph::with_function(function);
    let tree = DominatorTree::with_function(function, &graph);
    let mut made: HashMap<(InstructionData, Type), Vec<(Block, Value)>> = HashMap::default();
    // For each condition: the blocks that only one side of a branch on it leads to, and which side.
    let mut tested: HashMap<Value, Vec<(Block, usize)>> = HashMap::default();
    for &block in tree.cfg_rpo() {
        let holds_here = |earlier: Block| tree.block_dominates(earlier, block);
        for inst in function.layout.block_insts(block).collect::<Vec<_>>() {
            let values: Vec<Value> =
                function.dfg.inst_args(inst).iter().map(|&arg| function.dfg.resolve_aliases(arg)).collect();
            function.dfg.inst_args_mut(inst).copy_from_slice(&values);
            if let InstructionData::Brif { arg, blocks, .. } = function.dfg.insts[inst] {
                let sides = tested.entry(arg).or_default();
                if let Some(&(_, side)) =
                    sides.iter().rev().take(2 * MOST_TRIED).find(|(earlier, _)| holds_here(*earlier))
                {
                    let (call, pool) = (blocks[side], &function.dfg.value_lists);
                    let (target, arguments) = (call.block(pool), call.args(pool).collect::<Vec<_>>());
                    function.replace(inst).jump(target, &arguments);
                    continue;
                }
                let targets = blocks.map(|call| call.block(&function.dfg.value_lists));
                let is_alone = |target: &Block| targets[0] != targets[1] && graph.pred_iter(*target).nth(1).is_none();
                sides.extend(targets.into_iter().zip(0..).filter(|(target, _)| is_alone(target)));
            } else if is_repeatable(function, inst) {
                let result = function.dfg.first_result(inst);
                let copies = made.entry((function.dfg.insts[inst], function.dfg.value_type(result))).or_default();
                match copies.iter().rev().take(MOST_TRIED).find(|(earlier, _)| holds_here(*earlier)) {
                    Some(&(_, known)) => {
                        function.dfg.clear_results(inst);
                        function.dfg.change_to_alias(result, known);
                        function.layout.remove_inst(inst);
                    }
                    None => copies.push((block, result)),
                }
            }
        }
    }
}
