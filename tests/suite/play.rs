//! `puzzle play`, driven through its standard input.

use crate::support::Folder;

const STAIRS: &str = "space stairs {
  state n: 0..=5 = any [0, 3]
  move up(by in 1..=3 if by != 3) {
    n += by
    require n != 1
  }
  move down { n -= 1 }
  deadline if n == 5 { 5 } else { none }
  goal n == 5
}
print shortest(stairs)?.cost ?? -1
";

/// The reply to the last of the commands.
fn reply(source: &str, commands: &str) -> String {
    let outcome = Folder::with_source(source).puzzle(&["play", "main.puz"], format!("{commands}\nquit\nnot read"));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let last = outcome.stdout.strip_suffix("> quit\n").unwrap().rsplit("\n> ").next().unwrap();
    last.split_once('\n').unwrap().1.to_string()
}

#[track_caller]
fn says(source: &str, commands: &str, phrases: &[&str]) {
    let reply = reply(source, commands);
    assert!(phrases.iter().all(|phrase| reply.contains(phrase)), "{reply}");
}

#[test]
fn moves_are_made_by_number_or_label_and_taken_back() {
    let expected = "after 1 move at cost 1: n = 2
    1  up(1)  [cost 1]  n = 3
    2  up(2)  [cost 1]  n = 4
    3  down  [cost 1]  n = 1
";
    for commands in ["1", "up( 2 )", "1\ndown\nundo", "1\n1\n1\nundo 2"] {
        assert_eq!(reply(STAIRS, commands), expected, "{commands}");
    }
    assert_eq!(reply(STAIRS, "1\ndown\npath"), "    1  up(2)  [cost 1]\n    2  down  [cost 1]\n");
    assert_eq!(reply(STAIRS, "undo"), "there is no move to take back\n");
    says(STAIRS, "7", &["`7` is neither a command nor an available move"]);
}

#[test]
fn a_path_ends_at_a_goal() {
    assert_eq!(
        reply(STAIRS, "start 2\nup(2)"),
        "after 1 move at cost 1: n = 5\nthis is a goal, and the path costs 1\n"
    );
    assert_eq!(reply(STAIRS, "start 3"), "this space has 2 starts\n");
}

#[test]
fn why_points_at_what_refuses_a_move() {
    let both = "  up(1): a `require` fails (line 5)\n  down: `n` would leave its domain (line 7)\n";
    assert_eq!(reply(STAIRS, "why"), both);
    says(STAIRS, "why up(1)", &["main.puz:5:", "this is false"]);
    says(STAIRS, "down", &["`down` is refused", "main.puz:7:", "the domain is given here"]);
    says(STAIRS, "why up(3)", &["main.puz:3:", "filters leave it out"]);
    says(STAIRS, "why up(2)", &["is available"]);
    says(STAIRS, "1\ndown\nup(1)\nup(1)\nwhy up(2)", &["arrives at cost 5", "main.puz:8:", "this is 5 there"]);
}

#[test]
fn the_best_move_allows_for_the_cost_so_far() {
    assert_eq!(reply(STAIRS, "1\nbest"), "the best move is 1, `up(1)`: it finishes in 2 moves at cost 3\n");
    assert_eq!(reply(STAIRS, "1\ndown\nup(1)\nbest"), "no goal can be reached from here\n");
}

#[test]
fn the_bounds_of_the_question_apply() {
    for (bound, reason) in [("moves: 3", "`within` allows only 3 moves"), ("cost: 3", "`within` allows 3")] {
        let source = STAIRS.replace("(stairs)", &format!("(within(stairs, {bound}))"));
        says(&source, "1\n1\n1\nwhy up(1)", &[reason]);
        says(&source, "1\ndown\nbest", &["no goal can be reached"]);
    }
}

#[test]
fn the_best_move_suits_the_question() {
    let game = "space s {
          state n: 0..=2 = 0
          turn MAX
          move up(by in [2, 1]) { n += by }
          goal n == 2
        }
        print ";
    says(&format!("{game}shortest(s)!.cost"), "best", &["`up(2)`"]);
    says(&format!("{game}longest(s)!.cost"), "best", &["`up(1)`"]);
    says(&format!("{game}minimax(s).cost"), "best", &["`up(1)`"]);
    says(&format!("{game}fixed(probability(s), 1)"), "best", &["no single best path"]);
}

#[test]
fn an_error_in_a_state_does_not_end_the_session() {
    let source = "space s { state n: 0..9 = 0; move up(d in 1..=2) { require 4 / (2 - n) > 0; n += d }; goal n == 1 }
        print shortest(s)!.cost";
    says(source, "up(2)", &["division by zero"]);
    says(source, "up(2)\nundo", &["n = 0"]);
}

#[test]
fn the_input_comes_from_a_file() {
    let folder = Folder::with_source("input { k: int }\nspace s { state n = k }\nprint ways(s)");
    folder.puzzle(&["play", "main.puz"], "1").fails(2, "put the puzzle's input in a file");
    folder.write("input.txt", "7");
    let outcome = folder.puzzle(&["play", "main.puz", "input.txt"], b"\xff\n");
    assert!(outcome.status == 0 && outcome.stdout.contains("n = 7"), "{outcome:?}");
}
