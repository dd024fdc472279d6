//! The searches against brute force, and on spaces that only just fail the condition of a technique.

use super::agreement::{eager, run};
use super::{searches, seeds};
use puzzle::{Options, Puzzle, Settings, Strategy};

/// Words from each line of `explain` that names a technique.
const TECHNIQUES: [&str; 13] = [
    "only rises, and every move advances",
    "only falls, and every move advances",
    "proved: `extra` is better high",
    "assumed: `extra` is better high",
    "assumed: `dead`",
    "assumed: `same`",
    "assumed: `remaining >=`",
    "assumed: `remaining <=`",
    "shortcut: states are taken in layers",
    "shortcut: the table is filled in the order of its index",
    "shortcut: that table rolls",
    "shortcut: the memo is dropped",
    "shortcut: if the states do not fit",
];

#[test]
fn random_spaces_give_the_answers_of_brute_force() {
    let examine = |seed| searches::examine(seed).unwrap_or_else(|failure| panic!("{failure}"));
    let explained: String = seeds(0..200).map(examine).collect();
    let strategies = Strategy::ALL.into_iter().filter(|&strategy| strategy != Strategy::Bidirectional);
    let strategies = strategies.map(|strategy| format!("strategy: {}\n", strategy.name()));
    let missed: Vec<_> =
        strategies.chain(TECHNIQUES.map(String::from)).filter(|words| !explained.contains(words)).collect();
    assert!(missed.is_empty(), "no space led to {missed:?}");
}

/// `space` has the hole `§`. With `fits` in it `technique` applies; with each near miss it does not, and the answer
/// is the given one.
#[track_caller]
fn stops_short(space: &str, technique: &str, fits: &str, near_misses: &[(&str, &str)]) {
    let compile = |filling| Puzzle::compile(&space.replace('§', filling)).unwrap();
    let applies = |puzzle: &Puzzle| puzzle.explain(&Options::default(), std::io::empty()).unwrap().contains(technique);
    assert!(applies(&compile(fits)), "{fits}");
    for (filling, answer) in near_misses {
        let puzzle = compile(filling);
        assert!(!applies(&puzzle), "{filling}");
        for settings in [Settings::default(), eager()] {
            assert_eq!(run(&puzzle, "", settings, None).output.trim(), *answer, "{filling}");
        }
    }
}

#[test]
fn a_fuel_that_only_looks_dominant_is_not_pruned() {
    let space = "space s {
          state at: 0..=2 = 0
          state fuel: 0..=3 = 3
          move walk { require at == 0; at = 1 }
          move drive { require at == 0; at = 1; fuel -= 2 }
          move finish { require at == 1; §; at = 2 }
          goal at == 2
        }
        print shortest(s)?.cost ?? -1";
    let near_misses =
        [("require fuel <= 1", "2"), ("fuel += 1", "2"), ("cost += fuel", "3"), ("require fuel >= 2 * fuel - 1", "2")];
    stops_short(space, "`fuel` is better", "require fuel >= 1", &near_misses);
}

#[test]
fn a_variable_that_only_looks_monotone_proves_no_progress() {
    let space = "let steps = [2, 3, 0, -2, 0, 9]
        space s {
          state at: 0..=5 = 0
          move go { § }
          move skip { require at == 1; at += 3 }
          move leap { require at == 0; at += 3 }
          goal at == 4
        }
        print shortest(s)?.cost ?? -1";
    let near_misses = [
        ("at += steps[at]", "3"),
        ("at += 3; at %= 5", "3"),
        ("at += 1; if at == 4 { at -= 3 }", "2"),
        ("at += abs(steps[at])", "-1"),
    ];
    stops_short(space, "every move advances", "at += 1", &near_misses);
}

#[test]
fn a_step_that_goes_back_along_one_axis_proves_no_progress() {
    let space = "space s {
          state at: (0..3, 0..3) = (0, 0)
          move go(d in §) { at += d }
          goal at == (2, 2)
        }
        print shortest(s)?.cost ?? -1";
    let near_misses = [("[DOWN, (-1, 1)]", "6"), ("[DOWN, RIGHT, (0, 0)]", "4"), ("[(1, 1), UP]", "2")];
    stops_short(space, "every move advances", "[DOWN, RIGHT]", &near_misses);
}

#[test]
fn a_load_that_decides_more_than_whether_a_move_fits_is_no_accumulator() {
    let space = "space s {
          state next: 0..=3 = 0
          state load: 0..=1000 = 0
          move leave { next += 1; cost = 0 }
          move take { cost = 1; §; next += 1 }
          goal next == 3
        }
        print longest(s)!.cost";
    let near_misses = [
        ("load += 400; cost += load", "1202"),
        ("load += load + 400", "1"),
        ("require load % 800 == 0; load += 400", "1"),
        ("if load < 500 { load += 400 }", "3"),
    ];
    stops_short(space, "only added to and compared", "require load + 1 < 900; load += 400", &near_misses);
}

#[test]
fn a_walk_that_remembers_where_it_came_from_is_no_maze() {
    let space = "let g = to_grid([\"S.x\", \"x.E\"], ' ')
        space s {
          state at: g.cells() = g.find('S')
          move walk(d in DIRS4) { § }
          goal g[at] == 'E'
        }
        print shortest(s)?.cost ?? -1";
    let near_misses = [
        ("if g[at] == '.' { cost += 5 }; at += d", "8"),
        ("at += d; if d == RIGHT { cost += 1 }", "5"),
        ("at += d; require at.1 % 5 != 1", "-1"),
    ];
    stops_short(space, "cells that look alike", "at += d; if g[at] == '.' { cost += 5 }", &near_misses);
}

#[test]
fn a_move_that_looks_at_other_elements_is_no_collector() {
    let space = "space s {
          state done: set of 0..4 = {}
          move finish(job in 0..4 if job not in done) { §; done += job }
          goal len(done) == 4
        }
        print ways(s)";
    let near_misses = [("require job == 0 or job - 1 in done", "1"), ("require sum(done) < 5", "12")];
    stops_short(space, "new elements of a set", "require job != len(done)", &near_misses);
}

#[test]
fn a_move_that_looks_at_an_element_is_no_rearrangement() {
    let space = "space s {
          state row: list[3] of 0..3 = [0, 1, 2]
          move turn { § }
          goal row == [2, 0, 1]
        }
        print shortest(s)?.cost ?? -1";
    let near_misses = [("row = [(x + 1) % 3 for x in row]", "2"), ("row = swap(row, 0, row[2])", "-1")];
    stops_short(space, "only rearranges", "row = row[1..] + row[..1]", &near_misses);
}

#[test]
fn a_move_that_brings_in_an_element_is_no_rearrangement() {
    let space = "space s { state xs: list[2] of 0..5 = [3, 4]\nmove m { § }\ngoal xs == [0, 4] }\nprint shortest(s)?.cost ?? -1";
    stops_short(
        space,
        "only rearranges",
        "xs = reversed(xs)",
        &[("xs[0] = 0", "1"), ("xs = [0, 4]", "1"), ("xs = [1, 0]", "-1")],
    );
}

#[test]
fn a_move_that_only_looks_reversible_is_not_searched_backwards() {
    // From 6 the way back is one step, but the way there is round the ring.
    let source = "space s {
          state at: 0..8 = 7
          move step(d in [-1, 1]) { require at != 7 or d == 1; at = (at + d) % 8 }
          goal at == 6
        }
        print shortest(s)!.cost";
    let puzzle = Puzzle::compile(source).unwrap();
    assert_eq!(run(&puzzle, "", eager(), None).output, "7\n");
    let forced = run(&puzzle, "", Settings { strategy: Some(Strategy::Bidirectional), ..eager() }, None);
    assert!(forced.error.is_some_and(|error| error.message.contains("refused")));
}

#[track_caller]
fn prints(source: &str, expected: &str) {
    let puzzle = Puzzle::compile(source).unwrap();
    for settings in [Settings::default(), Settings { check_claims: true, ..eager() }] {
        assert_eq!(run(&puzzle, "", settings, None).to_string(), format!("{expected:?}"));
    }
}

#[test]
fn a_route_keeps_to_its_own_side_of_a_mirror() {
    let source = "space s {
          state at: 0..=2 = 0
          state side: bool = false
          move dear { require at == 0; cost = 5; at = 1; side = not side }
          move cheap { cost = 1; at += 1 }
          goal at == 2
          assume same at
        }
        print join(shortest(s)!.moves, ' '), shortest(s)!.end.side";
    prints(source, "cheap cheap false\n");
}

#[test]
fn a_bound_on_moves_holds_with_negative_costs() {
    let source = "space s { state at: 0..9 = 0; move on { cost = -1; at += 1 } }
        print len(reachable(within(s, moves: 2))), len(distances(within(s, moves: 2)))";
    prints(source, "3 3\n");
}

#[test]
fn mirror_images_need_not_have_spent_the_same() {
    let source = "space s {
          state at: -2..=2 = 0
          move step(d in [-1, 1]) { require spent < 3; at += d }
          goal abs(at) == 2
          assume same abs(at)
        }
        print ways(s)";
    prints(source, "2\n");
}

#[test]
fn a_claim_is_not_refuted_by_totals_that_grow_without_end() {
    let source = "space s {
          state at: 0..2 = 0
          state fuel: 0..=1 = 1
          move round { cost = 3 + at; at = 1 - at }
          move burn { cost = 1; fuel -= 1 }
          assume better high fuel
        }
        print longest(within(s, cost: 9))!.cost";
    prints(source, "8\n");
}

#[test]
fn an_entry_of_an_unsorted_table_keeps_its_value_where_branches_meet() {
    let source = "let rows = [[20, 20], [3, 5], [3, 5], [3, 5]]
        var total = 0
        for x in 0..40 {
          let some = if x % 2 == 0 { [] } else { rows }
          total += sum(sum(row) for row in some)
        }
        print total";
    prints(source, "1280\n");
}

#[test]
fn branch_and_bound_reports_a_cycle_that_it_meets() {
    let source = "space s {
          state at: 0..3 = 0
          move go(d in [1, -1]) { cost = -1; at += d }
          goal at == 2
          assume remaining <= 0
        }
        print longest(s)!.cost";
    let ending = run(&Puzzle::compile(source).unwrap(), "", Settings::default(), None);
    assert!(ending.error.is_some_and(|error| error.message.contains("cycle")));
}
