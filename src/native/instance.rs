//! The boundary with generated code: its memory, its arguments and its calls back into Rust.

use super::statics::Statics;
use super::val::{Reader, Val};
use super::{Choice, Experience, Inputs, Mode};
use crate::diagnostic::Span;
use crate::layout::Layout;
use crate::limits::{self, Guard};
use crate::search::dense::{Job, Pause};
use crate::search::probing::SKETCH;
use crate::search::recursion::{SCRAMBLE, is_direct};
use crate::search::{Batch, Found, Head};
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_jit::JITModule;
use std::sync::Arc;

/// Scratch memory, in words: at first, at the most, and what is kept past its end for reads that overshoot.
const FIRST_SCRATCH: usize = 1 << 13;
const MOST_SCRATCH: usize = 1 << 27;
const SCRATCH_MARGIN: usize = 256;
const MOST_BOXED: usize = 1 << 24;
/// Code that calls itself may take so many bytes of its thread's stack, and as many of scratch memory.
const MOST_STACK: usize = limits::STACK_BYTES / 8;
/// Code reports back once it has appended so many words.
const MOST_APPENDED: usize = 1 << 16;

/// What generated code is given. Addresses are plain numbers, as they are to it.
#[repr(C)]
#[derive(Default)]
pub struct Context {
    pub statics: usize,
    pub flag: usize,
    pub scratch: usize,
    pub scratch_end: usize,
    pub input: usize,
    pub table: usize,
    pub next: u64,
    pub end: u64,
    pub out_start: usize,
    pub out: usize,
    /// Once `out` is here, there is room for just one more successor of each choice.
    pub out_end: usize,
    pub fuel: u64,
    pub count: u64,
    pub best: i64,
    pub tie: u64,
    pub passes_goals: u64,
    pub masks: usize,
    pub cache: usize,
    pub cache_mask: u64,
    pub cache_shift: u64,
    /// By which a key is scrambled for its place in that.
    pub cache_factor: u64,
    /// For code that calls itself: its address, the state to solve, and where its callers' values end.
    pub entry: usize,
    pub state: usize,
    pub free_scratch: usize,
    pub free_pool: usize,
    host: usize,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(i64)]
pub enum Exit {
    Done,
    Goal,
    Again,
    Fault,
    ShortOfScratch,
}

type Work = Box<dyn Fn(&mut [Value], Option<&Layout>) -> Option<Value> + Send + Sync>;

pub struct CallOut {
    pub name: String,
    /// The innermost node that needs it.
    pub spot: Option<Span>,
    pub inputs: Vec<(Val, Type)>,
    /// The form of its result, unless that is boxed.
    pub flat: Option<Val>,
    pub run: Work,
}

/// Frees its machine code when it is dropped, which a bare module does not.
pub struct Code(Option<Box<JITModule>>);

impl Code {
    pub fn new(module: JITModule) -> Code {
        Code(Some(Box::new(module)))
    }

    pub fn module(&mut self) -> &mut JITModule {
        self.0.as_mut().expect("only `drop` takes the module")
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: the only pointer into the module is in the instance that owns this, and it is not running.
        self.0.take().into_iter().for_each(|module| unsafe { module.free_memory() });
    }
}

pub struct Host {
    statics: Statics,
    /// Rows of bits that the code has worked out from the statics, or 0.
    masks: Vec<u64>,
    call_outs: Vec<CallOut>,
    layout: Option<Arc<Layout>>,
    pool: Vec<Value>,
    arguments: Vec<Value>,
}

impl Host {
    pub fn new(statics: Statics, call_outs: Vec<CallOut>, layout: Option<Arc<Layout>>, masks: usize) -> Host {
        Host { statics, masks: vec![0; masks], call_outs, layout, pool: Vec::new(), arguments: Vec::new() }
    }
}

/// Compiled code, with the inputs that it was last bound to.
pub struct Instance {
    _code: Code,
    entry: unsafe extern "C" fn(*mut Context) -> Exit,
    host: Host,
    /// `None` for the code of a site.
    mode: Option<Mode>,
    choices: Arc<[Choice]>,
    scratch: Vec<u64>,
}

/// Gives 1 on success, with the leaves of a flat result in the words. Any other goes to `place` in the pool, and if it
/// is a list of ints, their address goes to the first word.
///
/// # Safety
/// Only generated code may call this, with its context and the leaves of the call-out's inputs.
pub unsafe extern "C" fn call_out(context: *mut Context, number: usize, words: *mut i64, place: usize) -> i64 {
    // SAFETY: `Instance::call` lent the host to this context, and nothing else uses it until the code returns.
    let Host { statics, call_outs, layout, pool, arguments, .. } = unsafe { &mut *((*context).host as *mut Host) };
    let (call, reader, mut next) = (&call_outs[number], Reader { statics: &statics.values, pool }, words.cast_const());
    arguments.clear();
    // SAFETY: the code has just stored the leaves of exactly these forms at `words`.
    arguments.extend(call.inputs.iter().map(|(form, ty)| unsafe { reader.read(form, ty, &mut next) }));
    let Some(result) = (call.run)(arguments, layout.as_deref()).filter(|_| place < MOST_BOXED) else { return 0 };
    let mut next = words;
    // SAFETY: the code's buffer has at least one word, and one for each leaf of a flat result.
    let mut put = |word: i64| unsafe {
        next.write(word);
        next = next.add(1)
    };
    if let Some(form) = &call.flat {
        form.write(&result, &mut put);
    } else {
        if let Value::List(list) = &result
            && let List::Ints(ints) = &**list
        {
            put(ints.as_ptr() as i64);
        }
        pool.resize(place, Value::None);
        pool.push(result);
    }
    1
}

impl Instance {
    pub(super) fn new(
        code: Code,
        entry: *const u8,
        host: Host,
        choices: Arc<[Choice]>,
        mode: Option<Mode>,
    ) -> Instance {
        // SAFETY: `module::build` made the function with this signature, and it returns only values of `Exit`.
        let entry = unsafe { std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut Context) -> Exit>(entry) };
        Instance { _code: code, entry, host, mode, choices, scratch: vec![0; FIRST_SCRATCH] }
    }

    /// Takes new inputs, with a layout of the same shape. Gives whether the code fits them.
    pub fn bind(&mut self, inputs: Inputs, experience: &mut Experience) -> bool {
        self.host.layout = inputs.layout.cloned();
        // With AVX-512, even an empty fill is slow, as its dangling pointer is on no mapped page.
        if !self.host.masks.is_empty() {
            self.host.masks.fill(0);
        }
        self.host.statics.bind(inputs, experience)
    }

    /// The choices that the notes of edges refer to, from 1.
    pub fn choices(&self) -> Arc<[Choice]> {
        self.choices.clone()
    }

    pub fn calls_library(&self) -> bool {
        !self.host.call_outs.is_empty()
    }

    /// What the code leaves to the interpreter's library.
    pub fn call_outs(&self) -> Vec<(&str, Option<Span>)> {
        let mut calls = Vec::new();
        for call in self.host.call_outs.iter().map(|call| (call.name.as_str(), call.spot)) {
            calls.extend(Some(call).filter(|call| !calls.contains(call)));
        }
        calls
    }

    /// Gives [`Exit::ShortOfScratch`] only once it has made more.
    ///
    /// # Safety
    /// The context's buffers must be those that the code's mode expects, and stay alive.
    unsafe fn call(&mut self, context: &mut Context) -> Exit {
        context.statics = self.host.statics.words.as_ptr() as usize;
        context.masks = self.host.masks.as_mut_ptr() as usize;
        context.flag = Guard::with_current(|guard| guard.flag().as_ptr() as usize);
        context.scratch = self.scratch.as_mut_ptr() as usize;
        (context.entry, context.free_scratch) = (self.entry as usize, context.scratch);
        context.scratch_end = context.scratch + 8 * (self.scratch.len() - SCRATCH_MARGIN);
        context.host = std::ptr::from_mut(&mut self.host) as usize;
        // SAFETY: the fields above are valid for the call, and the caller vouches for the rest. The code checks
        // every index that its intervals and its statics' recipes do not prove to be in range.
        let exit = unsafe { (self.entry)(context) };
        if exit != Exit::ShortOfScratch {
            return exit;
        }
        let most = if let Some(Mode::Recur(_)) = self.mode { MOST_STACK / 8 } else { MOST_SCRATCH };
        let more = (self.scratch.len() < most).then(|| limits::filled(0, 8 * self.scratch.len()).ok()).flatten();
        more.map_or(Exit::Fault, |more| (self.scratch = more, exit).1)
    }

    /// Lets the code append rows of `row` words to `out`: at least `wanted` words of them, and about `most` at most.
    ///
    /// # Safety
    /// As for [`Instance::call`]. The code must leave `out` at the end of what it has written.
    unsafe fn call_into(
        &mut self,
        context: &mut Context,
        out: &mut Vec<u64>,
        row: usize,
        [wanted, most]: [usize; 2],
        is_input: bool,
    ) -> Exit {
        let slack = (self.choices.len() + 1) * row;
        if limits::reserve(out, wanted + slack).is_err() {
            return Exit::Fault;
        }
        let start = out.as_mut_ptr() as usize;
        (context.out_start, context.out) = (start, start + 8 * out.len());
        context.out_end = start + 8 * (out.capacity() - slack).min(out.len() + wanted.max(most));
        context.input = if is_input { start } else { context.input };
        // SAFETY: the code tests `out_end` before each state and after each successor in a loop, so it writes at
        // most `slack` words past it. It writes every word that is later read.
        unsafe {
            let exit = self.call(context);
            out.set_len((context.out - start) / 8);
            exit
        }
    }

    fn width(&self) -> usize {
        self.host.layout.as_ref().map_or(1, |layout| layout.shape.width)
    }

    /// A table whose entries are each a key and one more word. A factor of 1 leaves a short key as it is.
    fn lend_cache(&self, context: &mut Context, cache: &mut [u64]) {
        let (width, bits) =
            self.host.layout.as_ref().map_or((1, 64), |layout| (layout.shape.key_width, layout.shape.key_bits));
        let entries = 1 << (cache.len() / (width + 1)).ilog2();
        (context.cache, context.cache_mask) = (cache.as_mut_ptr() as usize, entries as u64 - 1);
        (context.cache_factor, context.cache_shift) =
            if is_direct(bits, entries) { (1, 0) } else { (SCRAMBLE, context.cache_mask.leading_zeros().into()) };
    }

    /// Appends the successors of states to the batch, up to the first at which the code faults. Gives their number.
    pub fn expand(&mut self, states: &[u64], passes_goals: bool, batch: &mut Batch) -> Found<usize> {
        assert_eq!(self.mode, Some(Mode::Edges));
        let (width, first) = (self.width(), batch.heads.len());
        let count = if states.len() == width { 1 } else { states.len() / width };
        batch.heads.resize(first + count, Head::OPEN);
        let mut context = Context {
            input: states.as_ptr() as usize,
            end: count as u64,
            passes_goals: passes_goals.into(),
            table: batch.heads[first..].as_mut_ptr() as usize,
            ..Context::default()
        };
        let mut wanted = 64;
        loop {
            // SAFETY: the code is for `Mode::Edges`, and there is a head for each state.
            let exit =
                unsafe { self.call_into(&mut context, &mut batch.words, width + 2, [wanted, MOST_APPENDED], false) };
            let done = first + context.next as usize;
            batch.words.truncate(done.checked_sub(1).map_or(0, |last| batch.heads[last].end as usize));
            if matches!(exit, Exit::Done | Exit::Fault) {
                batch.heads.truncate(done);
                return Ok(context.next as usize);
            }
            wanted = limits::collection_size(2 * wanted.max(batch.words.len()) as u128)?;
        }
    }

    pub fn run(&mut self, job: Job) -> Pause {
        assert_eq!(self.mode, Some(Mode::of(&job)));
        let keys = self
            .host
            .layout
            .as_ref()
            .and_then(|layout| 1usize.checked_shl(layout.shape.first_bits as u32))
            .unwrap_or(usize::MAX);
        let (mut context, row) = (Context::default(), self.width() + 2);
        let is_repeatable = matches!(job, Job::Flood { .. } | Job::Relax { .. } | Job::Recur { .. });
        let most = if let Job::Flood { cursor, .. } = &job { cursor.fuel as usize } else { MOST_APPENDED };
        let (cursor, out, row, wanted, is_input) = match job {
            Job::Flood { marks, queue, cursor, .. } => {
                context.table = marks[..keys].as_mut_ptr() as usize;
                (cursor, Some(queue), 1, 256, true)
            }
            Job::Relax { marks, bucket, improved, cursor, .. } => {
                (context.table, context.input, context.end) =
                    (marks[..keys].as_mut_ptr() as usize, bucket.as_ptr() as usize, bucket.len() as u64);
                (cursor, Some(improved), 2, 256, false)
            }
            Job::Sweep { table, reached, cursor, .. } => {
                assert!(reached.is_empty() || 64 * reached.len() == table.len());
                context.input = reached.as_mut_ptr() as usize;
                (context.table, context.end) = (table.as_mut_ptr() as usize, keys as u64);
                (cursor, None, 0, 0, false)
            }
            Job::Reach { reached, cursor } => {
                (context.input, context.end) = (reached[..keys.div_ceil(64)].as_mut_ptr() as usize, keys as u64);
                (cursor, None, 0, 0, false)
            }
            Job::Back { reached, table, cursor, .. } => {
                (context.input, context.end) = (reached[..keys.div_ceil(64)].as_ptr() as usize, keys as u64);
                context.table = table.as_mut_ptr() as usize;
                (cursor, None, 0, 0, false)
            }
            Job::Follow { starts: states, cursor, .. } | Job::Spot { states, cursor } => {
                (context.input, context.end) = (states.as_ptr() as usize, (states.len() / self.width()) as u64);
                (cursor, None, 0, 0, false)
            }
            Job::Recur { state, table, cursor, .. } => {
                self.lend_cache(&mut context, table);
                context.state = state[..self.width()].as_ptr() as usize;
                context.end = (std::ptr::from_ref(&context) as usize).saturating_sub(MOST_STACK) as u64;
                (cursor, None, 0, 0, false)
            }
            Job::Probe { stack, notes, cache, bound, cursor, .. } => {
                self.lend_cache(&mut context, cache);
                let notes = &mut notes[..SKETCH + (bound as usize + 2) * (row - 1)];
                (context.table, context.end) = (notes.as_mut_ptr() as usize, bound as u64);
                (cursor, Some(stack), row, 1 << 13, true)
            }
            Job::Spread { states, successors, cursor } => {
                (context.input, context.end) = (states.as_ptr() as usize, (states.len() / self.width()) as u64);
                (cursor, Some(successors), row, 1 << 13, false)
            }
            Job::Walk { stack, cursor, .. } | Job::Seek { stack, cursor } => (cursor, Some(stack), row, 1 << 13, true),
        };
        (context.next, context.fuel, context.count, context.best, context.tie) =
            (cursor.next, cursor.fuel, cursor.count, cursor.best, cursor.tie);
        // SAFETY: the buffers are those of the code's mode. Marks and bits cover every key, a sweep's index is masked
        // by the size in its mode, the keys that are queued come from this layout, and a path is no longer than its bound.
        let exit = unsafe {
            match out {
                Some(out) => self.call_into(&mut context, out, row, [wanted, most], is_input),
                None => self.call(&mut context),
            }
        };
        (cursor.next, cursor.fuel, cursor.count, cursor.best, cursor.tie) =
            (context.next, context.fuel, context.count, context.best, context.tie);
        match exit {
            Exit::Done => Pause::Done,
            Exit::Goal => Pause::Goal,
            Exit::Again => Pause::Again,
            Exit::ShortOfScratch if is_repeatable => Pause::Again,
            _ => Pause::Fault,
        }
    }

    /// Runs the code of a site.
    pub fn evaluate(&mut self) -> Option<Vec<Value>> {
        loop {
            // SAFETY: the code of a site uses no buffer but its scratch memory.
            match unsafe { self.call(&mut Context::default()) } {
                Exit::ShortOfScratch => {}
                exit => {
                    let results =
                        self.host.pool.pop().filter(|_| exit == Exit::Done).map(|results| results.fields().to_vec());
                    self.host.pool.clear();
                    return results;
                }
            }
        }
    }
}
