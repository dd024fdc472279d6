//! Seeded random tests. `SEEDS=1000..9000 cargo test --test suite property` tries other seeds.

mod agreement;
mod collections;
mod dice;
mod forms;
mod hopes;
mod long_searches;
mod loops;
mod mazes;
mod native;
mod programs;
mod searches;
mod shrink;
mod strategies;
mod templates;
mod wording;

use std::ops::Range;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return usual };
    let (first, end) = range.split_once("..").expect("SEEDS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}
