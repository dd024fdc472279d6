//! Facts proved from the IR, and the rewrites that they and the author's assumptions allow.

mod accumulator;
mod assume;
mod bounds;
mod closure;
mod collector;
mod effects;
mod given;
mod incremental;
mod loops;
mod masks;
mod moment;
mod point;
mod progress;
mod ranges;
mod rearrangement;
mod resource;
mod reversal;
mod walker;
mod wording;

pub use accumulator::{Accumulator, PACKED_LIMIT, accumulators};
pub use assume::{Assumed, Uses};
pub use bounds::{Interval, Summaries};
pub use closure::constants_put_in;
pub use collector::{Collector, collector};
pub use effects::{Facts, facts};
pub use given::{captures_of_moves, is_given};
pub use loops::{has_tame_loops, is_chain, tests_before_choosing};
pub use masks::{BitTest, only_bit};
pub use point::point_goal;
pub use progress::Progress;
pub use ranges::{ranges, unbounded};
pub use rearrangement::{Rearrangement, rearrangement};
pub use resource::{is_only_spent, resources};
pub use reversal::{Reversal, reversal};
pub use walker::{Fence, Probe, Walker, walker};
pub use wording::plainly_worded;
