//! Drives the compiler's passes, and has Cranelift turn the result into machine code.

use super::compiler::{Compiler, Flow, Hints, Stop};
use super::instance::{Code, Context, Exit, Host, Instance};
use super::statics::Statics;
use super::val::Val;
use super::{Experience, Inputs, Mode, Options, Refusal};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot, SlotInfo, Space, Step};
use crate::library::Op;
use crate::types::Type;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, MemFlagsData};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use std::mem::offset_of;
use std::sync::{Arc, OnceLock};

const MOST_PASSES: usize = 200;
const MOST_NODES: usize = 20_000;
const MOST_INSTRUCTIONS: usize = 400_000;

fn lasting(reason: &str) -> Refusal {
    Refusal { reason: reason.into(), is_lasting: true }
}

fn this_machine() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    let choices = [
        ("opt_level", "speed"),
        ("enable_verifier", verifies),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    choices.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
    // The others lack the instructions that check for overflow.
    cfg!(any(target_arch = "x86_64", target_arch = "aarch64")).then_some(())?;
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

fn screen<'n>(code: impl Iterator<Item = &'n Node> + Clone) -> Result<(), Refusal> {
    let has =
        |test: fn(&Type) -> bool| code.clone().any(|node| node.any(&mut |inner| inner.ty.any(&mut |ty| test(ty))));
    match () {
        _ if code.clone().map(Node::size).sum::<usize>() > MOST_NODES => Err(lasting("its code is too long")),
        _ if has(|ty| *ty == Type::Float) => Err(lasting("it computes with floats")),
        _ if has(|ty| matches!(ty, Type::Stream(_))) => Err(lasting("it goes through `solutions`")),
        _ => Ok(()),
    }
}

pub fn compile_space(
    space: &Space,
    inputs: Inputs,
    experience: &Experience,
    options: Options,
) -> Result<Instance, Refusal> {
    let code: Vec<&Node> = space.code().collect();
    screen(code.iter().copied())?;
    let layout = inputs.layout.ok_or_else(|| lasting("it has no layout"))?;
    let spread = matches!(options.mode, Mode::Follow(_)).then(|| layout.shape.spread());
    let shapes = [&layout.shape, spread.as_ref().unwrap_or(&layout.shape)];
    build(&space.slots, &code, inputs, experience, Job::Space(space, shapes, options))
}

/// A `for` loop takes its collection as a last input. The result is each assigned slot's value, then the node's.
pub fn compile_site(
    node: &Node,
    slots: &[SlotInfo],
    free: &[Slot],
    inputs: Inputs,
    experience: &Experience,
) -> Result<Instance, Refusal> {
    screen([node].into_iter())?;
    let is_deep = |inner: &Node| matches!(&inner.kind, Kind::Assign(_, path) if path.iter().filter(|&step| *step == Step::Index).count() > 1);
    let changes_set = |inner: &Node| {
        matches!(inner.kind, Kind::Assign(..)) && matches!(inner.args[0].ty, Type::Set(_) | Type::Map(..))
    };
    if node.any(&mut |inner| is_deep(inner) || changes_set(inner)) {
        return Err(lasting("it changes a set, a map or a nested collection, which the interpreter does in place"));
    }
    build(slots, &[node], inputs, experience, Job::Site(node, free))
}

#[derive(Clone, Copy)]
enum Job<'a> {
    Space(&'a Space, [&'a crate::layout::Shape; 2], Options<'a>),
    Site(&'a Node, &'a [Slot]),
}

impl Compiler<'_> {
    fn site(&mut self, node: &Node, free: &[Slot]) -> Flow<()> {
        free.iter().enumerate().for_each(|(id, &slot)| self.slots[slot] = self.wrap(id));
        let scratch = self.setting(offset_of!(Context, scratch));
        self.set(self.scratch, scratch);
        self.survives(|this| {
            let value = match node.kind {
                Kind::For(slot) => this
                    .in_loop(|this| {
                        this.for_each(slot, (&Val::Static(free.len()), &node.args[0].ty), Interval::ALL, &node.args[1])
                    })
                    .map(|()| Val::Unset)?,
                _ => this.emit_node(node)?,
            };
            let assigned = free
                .iter()
                .filter(|&&slot| node.assigns(slot))
                .map(|&slot| (this.slots[slot].clone(), this.types[slot].clone()));
            let results: Vec<_> = assigned.chain([(value, node.ty.clone())]).collect();
            this.call_out(
                "",
                &results.iter().map(|(value, ty)| (value, ty)).collect::<Vec<_>>(),
                &Type::Never,
                |values, _| Op::Tuple.apply(values).ok(),
            )?;
            this.leave(Exit::Done);
            Ok(())
        })?;
        for (block, exit) in [(self.failure, Exit::Fault), (self.short_of_scratch, Exit::ShortOfScratch)] {
            self.enter(block);
            self.builder.set_cold_block(block);
            self.leave(exit);
        }
        Ok(())
    }
}

fn build(
    slots: &[SlotInfo],
    code: &[&Node],
    inputs: Inputs,
    experience: &Experience,
    job: Job,
) -> Result<Instance, Refusal> {
    static ISA: OnceLock<Option<OwnedTargetIsa>> = OnceLock::new();
    let isa = ISA.get_or_init(this_machine).clone().ok_or_else(|| lasting("this processor is not supported"))?;
    let mut is_assigned = vec![false; slots.len()];
    code.iter().for_each(|node| {
        node.walk(&mut |inner| {
            if let Kind::Assign(slot, _) = inner.kind {
                is_assigned[slot] = true
            }
        })
    });
    let mut machine = Code::new(JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names())));
    let (module, mut statics, mut hints) = (machine.module(), Statics::new(inputs, experience), Hints::default());
    for _ in 0..MOST_PASSES {
        let (mut context, mut workspace) = (module.make_context(), FunctionBuilderContext::new());
        let mut signature = module.make_signature();
        signature.params.push(AbiParam::new(I64));
        signature.returns.push(AbiParam::new(I64));
        context.func.signature = signature.clone();
        signature.params.extend([AbiParam::new(I64); 3]);
        let mut builder = FunctionBuilder::new(&mut context.func, &mut workspace);
        let [entry, fault, short_of_scratch] = [(); 3].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let (pointer, zero) = (builder.block_params(entry)[0], builder.ins().iconst(I64, 0));
        let environment =
            builder.ins().load(I64, MemFlagsData::trusted(), pointer, offset_of!(Context, statics) as i32);
        let [scratch, pool] = [(); 2].map(|()| builder.declare_var(I64));
        builder.def_var(pool, zero);
        statics.forget_needs();
        let mut compiler = Compiler {
            call_out_signature: builder.import_signature(signature),
            builder,
            statics: &mut statics,
            hints: &mut hints,
            tabulates_inputs: matches!(job, Job::Space(.., options) if options.tabulates_inputs),
            takes_chances: !experience.has_faulted_often,
            slots: vec![Val::Unset; slots.len()],
            types: slots.iter().map(|slot| slot.ty.clone()).collect(),
            is_assigned: is_assigned.clone(),
            breaks: Vec::new(),
            continues: Vec::new(),
            returns: Vec::new(),
            folds: Vec::new(),
            loops: Vec::new(),
            kernel: None,
            call_outs: Vec::new(),
            choices: Vec::new(),
            here: 0,
            copies: 1,
            depth: 0,
            context: pointer,
            environment,
            scratch,
            pool,
            expected_length: None,
            failure: fault,
            faults: 0,
            spot: None,
            life: None,
            retreat: None,
            detours: Vec::new(),
            settled: Vec::new(),
            masks: 0,
            exclusion: None,
            short_of_scratch,
        };
        let emitted = match job {
            Job::Space(space, shape, options) => compiler.space(space, shape, options),
            Job::Site(node, free) => compiler.site(node, free),
        };
        match emitted {
            Err(Stop::Refused(reason)) => return Err(Refusal { reason, is_lasting: false }),
            Err(Stop::Outdated) => continue,
            _ => {}
        }
        let Compiler { mut builder, call_outs, choices, masks, .. } = compiler;
        if builder.func.dfg.num_insts() > MOST_INSTRUCTIONS {
            return Err(lasting("its code is too long"));
        }
        builder.seal_all_blocks();
        builder.finalize(module.target_config());
        super::repeats::drop_repeats(&mut context.func);
        super::pruning::drop_unused(&mut context.func);

        let failed = |error: cranelift_module::ModuleError| {
            debug_assert!(false, "{error:?}");
            lasting(&format!("code cannot be generated here: {error}"))
        };
        let id = module.declare_anonymous_function(&context.func.signature).map_err(failed)?;
        module.define_function(id, &mut context).map_err(failed)?;
        module.finalize_definitions().map_err(|error| lasting(&format!("code cannot be run here: {error}")))?;
        let entry = module.get_finalized_function(id);
        let mode = if let Job::Space(.., options) = job { Some(options.mode) } else { None };
        statics.finish();
        let host = Host::new(statics, call_outs, inputs.layout.cloned(), masks);
        return Ok(Instance::new(machine, entry, host, Arc::from(choices), mode));
    }
    Err(lasting("the forms of its variables do not settle"))
}
