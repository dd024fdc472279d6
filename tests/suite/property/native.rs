//! Native code against the interpreter, on random programs.

use super::agreement::{Verdict, compare, eager};
use super::dice::Dice;
use super::{programs, seeds, shrink::shrink};

fn difference(source: &str, input: &str) -> Option<String> {
    match std::panic::catch_unwind(|| compare(source, input)) {
        Ok(Verdict::Differs(difference)) => Some(difference),
        Ok(_) => None,
        Err(_) => Some("a panic".into()),
    }
}

#[track_caller]
fn agrees(source: &str, input: &str) {
    assert_eq!(compare(source, input), Verdict::SameOutput);
}

/// Runs `body` as native code, with `fresh` standing for a list that it has just made. It should add to `total`.
#[track_caller]
fn agrees_in_a_loop(body: &str) {
    let body = body.replace("fresh", "[i + k for k in 0..n + i % 2]");
    agrees(&format!("input {{ n: int }}\nvar total = 0\nfor i in 0..100 {{ {body} }}\nprint total"), "5");
}

#[test]
fn a_row_taken_from_a_list_is_a_copy() {
    agrees_in_a_loop("var rows = [fresh, [i]]; var row = rows[0]; row[0] = 77; total += rows[0][0]");
    agrees_in_a_loop("let rows = repeat([fresh], 2); var row = rows[0]; row[0] = 77; total += rows[1][0]");
}

#[test]
fn a_list_copied_in_a_loop_is_a_copy() {
    agrees_in_a_loop("var a = fresh; let c = fresh; var b = c; for _ in 0..n { b = a }; a[0] = 77; total += b[0]");
    agrees_in_a_loop("var a = fresh; let all = [a for _ in 0..n + i % 2]; a[0] = 77; total += all[0][0]");
}

#[test]
fn a_loop_that_picks_among_tables_is_compiled() {
    let source =
        "input { n: int }\nvar best = [n]\nfor i in 0..99 { if i % n == 3 { best = [n, n] } }\nprint len(best)";
    let options = puzzle::Options { settings: eager(), ..Default::default() };
    let report = puzzle::Puzzle::compile(source).unwrap().explain(&options, "5".as_bytes()).unwrap();
    assert!(!report.contains("interpreted"), "{report}");
}

#[test]
fn a_range_domain_may_start_with_a_bracket() {
    agrees("space s { state x: (1 - 3)..=2 = 0; move down { x -= 1 } }\nprint len(reachable(s))", "");
}

#[test]
fn lists_inside_a_long_list_are_read_from_their_own_bits() {
    let source = "space s {
          state piles: list[0..=4] of list[0..=2] of [\"a\", \"b\", \"c\"] = [[\"a\"], [\"b\", \"c\"], [\"c\"]]
          move rotate { piles = piles[1..] + piles[..1] }
        }
        for it in reachable(s) { print join([join(pile, \"\") for pile in it.piles], \" \") }";
    agrees(source, "");
}

#[test]
fn a_cell_is_looked_for_among_optional_positions() {
    let source = "let g = to_grid([\"....\", \"....\", \"....\"], '.')
        space s {
          state at: g.cells() = (0, 0)
          state n: 0..9 = 0
          move walk(d in DIRS4) { at += d; n += int([at, none][0] in [none, (1, 1), (0, 1), (0, 0)]) }
        }
        print len(reachable(s))";
    agrees(source, "");
}

#[test]
fn random_programs_run_as_in_the_interpreter() {
    let (seeds, mut finished) = (seeds(0..300), 0);
    for seed in seeds.clone() {
        let (source, input) = programs::generate(Dice::new(seed, &[]));
        match std::panic::catch_unwind(|| compare(&source, &input)) {
            Ok(Verdict::SameOutput) => finished += 1,
            Ok(Verdict::SameError | Verdict::TooLarge) => {}
            Ok(Verdict::Rejected(error)) => panic!("seed {seed}: {error}"),
            Ok(Verdict::Differs(_)) | Err(_) => {
                let small = shrink(&source, |source| difference(source, &input).is_some());
                panic!(
                    "seed {seed}: {}\n{small}\non the input\n{input}",
                    difference(&small, &input).unwrap_or_default()
                );
            }
        }
    }
    assert!(2 * finished > seeds.count(), "only {finished} programs ran to their end");
}
