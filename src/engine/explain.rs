//! The text of `puzzle explain` for one question.

use super::compiled::Purpose;
use super::plan::{OTHER_QUESTION, Strategy};
use super::query::Query;
use crate::analysis::Interval;
use crate::diagnostic::{Result, Span, plural, printable};
use crate::ir::{Kind, Question, Space};
use crate::layout::Codec;
use crate::native::{Experience, Mode};
use crate::search::marks::MARK_BITS;

fn range(interval: Interval) -> String {
    // Negating an int of any size leaves a bound just inside the range of ints.
    let low = if interval.low == -i64::MAX { i64::MIN } else { interval.low };
    match (low, interval.high) {
        (low, high) if low == high => format!("exactly {low}"),
        (i64::MIN, i64::MAX) => "anything".into(),
        (i64::MIN, high) => format!("at most {high}"),
        (low, i64::MAX) => format!("at least {low}"),
        (low, high) => format!("from {low} to {high}"),
    }
}

fn packed_as(codec: &Codec) -> &'static str {
    match codec {
        Codec::Int { .. } => "a number",
        Codec::Member { .. } => "its rank in the domain",
        Codec::Cell { .. } => "a cell's number",
        Codec::Bits { .. } => "a bit for each element",
        Codec::Tuple(_) | Codec::Optional(_) | Codec::List { .. } => "its parts side by side",
        Codec::Interned => "a number given to each value when it is first seen; a bounded domain would be quicker",
    }
}

/// The start of the code at a place in the source, on one line.
fn excerpt(space: &Space, spot: Span) -> Option<String> {
    const LONGEST: usize = 60;
    let mut found = None;
    space.code().for_each(|code| code.walk(&mut |node| found = found.or(Some(node).filter(|node| node.span == spot))));
    let text = space.printer().node(found?, 0).split_whitespace().collect::<Vec<_>>().join(" ");
    Some(text.chars().take(LONGEST).chain(text.chars().nth(LONGEST).map(|_| '…')).collect())
}

fn is_worded_anew(written: &Space, reworded: &Space) -> bool {
    let names =
        |space: &Space| space.code().map(|code| code.count(|node| matches!(node.kind, Kind::Let(_)))).sum::<usize>();
    names(written) != names(reworded)
}

impl Query<'_> {
    pub fn explanation(&self) -> Result<String> {
        let (strategy, reason) = self.plan()?;
        let (space, shape, uses) = (self.bound.space(), &self.bound.layout().shape, self.bound.variant.uses);
        let mut lines = vec![
            format!("question: {}({})", self.question().name(), space.name()),
            format!("strategy: {}", strategy.name()),
        ];
        lines.push(format!("  why: {reason}"));
        let table = if shape.key_bits <= MARK_BITS || self.sweeps(strategy) {
            "a table indexed by the state, once enough are reached"
        } else {
            "a hash table"
        };
        let more = match shape.width - shape.key_width {
            0 => String::new(),
            more => format!(", and {} that a state carries along", plural(more, "word")),
        };
        let (bits, words) = (plural(shape.key_bits, "bit"), plural(shape.key_width, "word"));
        lines.push(format!("  layout: {bits} in {words}{more}; {table}"));
        for (variable, (codec, _)) in space.variables.iter().zip(&shape.variables) {
            lines.push(format!("    {}: {}, as {}", variable.name, plural(codec.bits(), "bit"), packed_as(codec)));
        }
        if self.bound.packing.guess.is_some() {
            lines.push(
                "    this is a guess where a domain has no bounds; if a state does not fit, the search starts again"
                    .into(),
            );
        }
        lines.push(format!("  proved: a move costs {}", range(self.facts.cost)));
        lines.extend(self.bound.packing.proved.iter().map(|&(variable, ints)| {
            format!("  proved: `{}` holds only ints that are {}", space.variables[variable].name, range(ints))
        }));
        let named = |parts: &[(usize, bool)], words: [&str; 2]| {
            let part = |&(variable, up): &(usize, bool)| {
                format!("`{}` {}", space.variables[variable].name, words[usize::from(up)])
            };
            parts.iter().map(part).collect::<Vec<_>>().join(" and ")
        };
        let progress = &self.facts.progress;
        if !progress.variables.is_empty() {
            let weightiest_first: Vec<_> =
                progress.variables.iter().rev().map(|&way| named(&[way], ["falls", "rises"])).collect();
            let ways = match progress.is_steady {
                true => named(&progress.variables, ["only falls", "only rises"]),
                false => weightiest_first.join(", or else stays while "),
            };
            lines.push(format!(
                "  proved: {ways}, and every move advances{}",
                if progress.may_stay { " or changes nothing" } else { "" }
            ));
        }
        if !self.dominance().is_empty() {
            let is_claimed = !space.better.is_empty() && self.shared.settings.assume && !self.waits_for_worse;
            let source = if is_claimed { "assumed" } else { "proved" };
            lines.push(format!(
                "  {source}: {}, so states that are beaten can be dropped",
                named(self.dominance(), ["is better low", "is better high"])
            ));
        }
        if self.waits_for_worse {
            lines.push("  not used: `better`, since a path may have to wait for a state that is worse".into());
        }
        if self.bound.variant.is_reworded && is_worded_anew(&self.request.ask.space, &self.bound.variant.original) {
            lines.push(
                "  reworded: helper functions and short names are written out, for the proofs to see through".into(),
            );
        }
        let assumed =
            [(uses.dead, "dead"), (uses.same, "same"), (uses.at_least, "remaining >="), (uses.at_most, "remaining <=")];
        lines.extend(assumed.iter().filter(|(is_used, _)| *is_used).map(|(_, name)| format!("  assumed: `{name}`")));
        lines.extend(self.shortcuts(strategy).into_iter().map(|shortcut| format!("  shortcut: {shortcut}")));
        lines.extend(self.back_end().into_iter().map(|line| format!("  code: {line}")));
        let objections = Strategy::ALL.into_iter().filter_map(|other| Some((other, self.objection(other)?)));
        let relevant = objections.filter(|(_, objection)| *objection != OTHER_QUESTION);
        lines.extend(relevant.map(|(other, objection)| format!("  declined {}: {objection}", other.name())));
        Ok(printable(&lines.join("\n")) + "\n")
    }

    fn shortcuts(&self, strategy: Strategy) -> Vec<&'static str> {
        let unpruned = self.unpruned_rows();
        let whole = unpruned.as_ref().unwrap_or(self);
        let in_layers = strategy == Strategy::Dp && self.takes_layers();
        let all = [
            (in_layers, "states are taken in layers of equal progress, and each layer is freed once it is expanded"),
            (
                self.sweeps(strategy) && !in_layers,
                "the table is filled in the order of its index, unless few states are reached",
            ),
            (
                self.takes_strata(strategy) && !in_layers,
                "while enough paths meet, states of equal progress are hashed together, and freed once they are expanded",
            ),
            (
                strategy == Strategy::Dp && !self.sweeps(strategy) && !in_layers,
                "the memo is dropped at depths where it seldom hits",
            ),
            (
                self.sweeps(strategy) && !in_layers && self.window().is_some(),
                "that table rolls: it holds only the layers that a move can reach",
            ),
            (
                self.budget_for_near_goal(strategy).is_some(),
                "a short search, cheapest first, looks for a near goal before that",
            ),
            (
                self.extremes().is_some(),
                "there are few outcomes, so a player who has found one that is good enough looks no further",
            ),
            (
                self.bound.variant.uses.at_most && !in_layers,
                "a path is dropped once it cannot beat the best so far, even with all that may remain",
            ),
            (
                self.may_hope() && matches!(strategy, Strategy::Dijkstra | Strategy::Exhaustive),
                "if a sample of the moves keeps to some order of the states, a table is filled in it while every move does",
            ),
            (
                self.hopes_for_small_costs(strategy) && !self.needs_route(),
                "nothing bounds the cost of a move, but buckets are tried for as long as it is small",
            ),
            (
                strategy == Strategy::Exhaustive
                    && !self.costs_rise()
                    && (self.question() == Question::Shortest || self.question().surveys()),
                "states are taken cheapest first until a move turns out to cost less than nothing",
            ),
            (
                strategy == Strategy::Bfs
                    && self.question() == Question::Shortest
                    && self.bound.space().deadline.is_none(),
                "while the queue grows fast, states are tested for a goal as they join it",
            ),
            (self.keeps_earliest(strategy), "arriving later is never better, so `spent` does not tell states apart"),
            (
                self.follows_chain(strategy),
                "a state has at most one successor, so the path is followed with no table until it ends or comes round",
            ),
            (self.sweeps_odds(), "play cannot circle, so a table is filled backwards in the order of its index"),
            (
                self.recurs_for_odds() && !self.sweeps_odds(),
                "native code solves each state from its successors, with a memo, unless it finds that play can circle",
            ),
            (
                self.keeps_graph(strategy),
                "the goal is one state, so while the moves stay the same their graph is kept for later questions",
            ),
            (
                self.likely_clocks(strategy).next().is_some(),
                "while a variable counts the moves and enough paths meet, only one generation of states is kept",
            ),
            (
                matches!(strategy, Strategy::Dp | Strategy::Exhaustive)
                    && self.question().is_by_worth()
                    && self.may_recall(),
                "a memo is kept for later questions that differ only in their starts",
            ),
            (self.can_split_count(strategy), "if the memo does little, spare threads share out the subtrees"),
            (
                strategy == Strategy::Bfs && self.needs_only_depth() && self.bound.layout().shape.key_bits > MARK_BITS,
                "only the cost is read, so no state is numbered and only the latest layers are kept whole",
            ),
            (
                strategy == Strategy::Bfs && self.needs_only_depth() && self.bound.layout().shape.key_bits > MARK_BITS,
                "while a sample shows that few paths meet, the other states are not looked up",
            ),
            (
                self.question() == Question::Solutions
                    && self.bound.space().goal.is_some()
                    && !self.is_narrowed()
                    && !self.is_limited(),
                "while remembering dead ends saves little, one piece of native code runs ahead of the search",
            ),
            (
                self.question() == Question::Solutions && !self.request.reads_steps,
                "at most the cost and the end of a path are read, so no other state of it is kept",
            ),
            (
                strategy == Strategy::Bfs && self.needs_only_depth() && self.is_limited(),
                "the states of the last layer within the bound are only tested for a goal",
            ),
            (
                strategy == Strategy::Bfs && self.can_expand_ahead() && self.bound.layout().shape.key_bits > MARK_BITS,
                "spare threads expand the states that wait in a long queue",
            ),
            (
                self.collector(strategy).is_some() || self.unpruned_collector(strategy).is_some(),
                "moves only take new elements of a set, so they are listed once, and many sets are solved at a time or stranded elements noticed",
            ),
            (
                whole.accumulator(strategy).is_some(),
                "one int is only added to and compared, so a move is applied to a whole row of its values at once",
            ),
            (
                whole.rolling_accumulator(strategy).is_some(),
                "native code finds each move once for all values of one int, and a short row of them is shifted at a time",
            ),
            (
                whole.is_lattice(strategy),
                "moves change two ints by steady amounts, so a whole line of states is solved at once",
            ),
            (
                self.rearranges(strategy),
                "the one move only rearranges a list, so the cycles of that permutation give the number of moves",
            ),
            (
                self.probes(strategy),
                "a depth-first walk under a rising bound goes first, for as long as it seldom meets a state twice",
            ),
            (
                self.shares_optimal(strategy),
                "the answer is read off `optimal` of this space, which the program needs anyway",
            ),
            (
                self.bound.variant.is_incremental,
                "the estimate is a sum over a list, so a move works out only the terms that it changes",
            ),
            (strategy == Strategy::AStar, "if the states do not fit in memory, `ida-star` takes over"),
        ];
        all.into_iter()
            .filter_map(|(applies, text)| applies.then_some(text))
            .chain(self.ways_to_walk(strategy))
            .collect()
    }

    fn back_end(&self) -> Vec<String> {
        let bound = &self.bound;
        if !bound.variant.settings.jit {
            return vec!["interpreted, as the flags ask".into()];
        }
        let purpose = Purpose { style: self.expander().style, mode: Mode::Edges, tabulates_inputs: false };
        match bound.compile(purpose, &Experience::default()) {
            Err(refusal) => vec![format!("interpreted, since {}", refusal.reason)],
            Ok(instance) => {
                let calls = instance.call_outs().into_iter().map(|(what, spot)| {
                    let place = spot.and_then(|spot| excerpt(bound.space(), spot)).map(|code| format!(", in `{code}`"));
                    format!("{what} calls the interpreter's library{}", place.unwrap_or_default())
                });
                std::iter::once("native, once the interpreter has worked for about as long as compiling takes".into())
                    .chain(calls)
                    .collect()
            }
        }
    }
}
