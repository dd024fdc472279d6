//! Native code does what the interpreter does, on a well-typed program whose choices the bytes steer.
#![no_main]

#[path = "../../tests/suite/property/agreement.rs"]
mod agreement;
#[path = "../../tests/suite/property/dice.rs"]
mod dice;
#[path = "../../tests/suite/property/programs/mod.rs"]
mod programs;

use agreement::Verdict;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (source, input) = programs::generate(dice::Dice::new(0, bytes));
    if let Verdict::Differs(what) | Verdict::Rejected(what) = agreement::compare(&source, &input) {
        panic!("{what}\n{source}\non the input\n{input}");
    }
});
