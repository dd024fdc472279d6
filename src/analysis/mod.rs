//! Facts proved from the IR, and the rewrites that they and the author's assumptions allow.

mod accumulator;
mod assume;
mod bounds;
mod collector;
mod effects;
mod given;
mod incremental;
mod moment;
mod point;
mod progress;
mod rearrangement;
mod resource;
mod reversal;
mod walker;

pub use accumulator::{Accumulator, accumulators};
pub use assume::{Assumed, Uses};
pub use bounds::{Interval, Summaries};
pub use collector::{Collector, collector};
pub use effects::{Facts, facts};
pub use given::{captures_of_moves, is_given};
pub use point::point_goal;
pub use rearrangement::{Rearrangement, rearrangement};
pub use resource::resources;
pub use reversal::{Reversal, reversal};
pub use walker::{Probe, Walker, walker};

use crate::ir::{Kind, Space};

/// Whether a state has at most one successor: there is one move, and it has no parameters.
pub fn is_chain(space: &Space) -> bool {
    fn has_choice(node: &crate::ir::Node) -> bool {
        match node.kind {
            Kind::Attempt(_) => false,
            Kind::For(_) => true,
            _ => node.args.iter().any(has_choice),
        }
    }
    matches!(&space.moves[..], [only] if !has_choice(&only.code))
}
