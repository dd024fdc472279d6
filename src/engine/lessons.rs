//! What earlier questions about a space have shown to be in vain. It only ever changes which method goes first.

use super::hoping::Observed;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

#[derive(Default)]
pub struct Lessons {
    /// Whether IDA* has met the same states too often to be tried first again.
    pub repeats_states: AtomicBool,
    /// Whether a move has cost too much for buckets.
    pub has_dear_moves: AtomicBool,
    /// How often in a row a short search has been tried in vain before a sweep.
    pub vain_tries: AtomicUsize,
    /// For how many questions in a row the inputs have shown no more progress than the code does.
    pub vain_proofs: AtomicUsize,
    /// The budget within which a memo answered the last question before rows were filled, or 0.
    pub memo_sufficed: AtomicU64,
    /// How often code that calls itself has given up, as it does at a cycle.
    pub failed_recursions: AtomicUsize,
    /// Whether this question has had to do without a fused loop, because too much was being compiled.
    pub lacks_code: AtomicBool,
    pub hope: Mutex<Observed>,
}
