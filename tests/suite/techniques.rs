//! Each technique on both sides of its soundness condition, against the reference.

use crate::support::{Folder, Outcome, run_with};

fn explain(source: &str, input: &str) -> String {
    Folder::with_source(source).puzzle(&["explain", "main.puz"], input).stdout
}

/// Asserts that a run with these flags succeeds, and prints what the reference does.
#[track_caller]
fn agrees(source: &str, input: &str, flags: &[&str]) -> Outcome {
    let (reference, outcome) = (run_with(source, input, &["--reference"]), run_with(source, input, flags));
    assert_eq!(reference.status, 0, "{}", reference.stderr);
    outcome.prints(&reference.stdout);
    outcome
}

mod kept_graph {
    use super::*;

    const KEPT: &str = "their graph is kept";

    /// Asks about each pair of the numbers below 24, where `k` changes now and then.
    fn check(space: &str) -> String {
        let source = format!(
            "input until eof {{ a: int, b: int, k: int }}\nspace s {{\n{space}\n}}\n\
             if let path = shortest(s) {{ print path.cost }} else {{ print \"no\" }}"
        );
        let input: String = (0..24 * 24).map(|n| format!("{} {} {}\n", n / 24, n % 24, 2 + n / 100)).collect();
        agrees(&source, &input, &["--threads", "1"]);
        explain(&source, &input)
    }

    #[test]
    fn serves_symmetric_and_one_way_moves() {
        assert!(check("state x: 0..24 = a\nmove flip(bit in [1, 2, 8]) { x = x ^ bit }\ngoal b == x").contains(KEPT));
        assert!(
            check("state x: 0..40 = a\nmove up { x = 2 * x + 1 }\nmove down { x -= 3 }\ngoal x == b").contains(KEPT)
        );
    }

    #[test]
    fn is_dropped_when_the_moves_or_the_domains_change() {
        assert!(check("state x: 0..24 = a\nmove hop { x = (x + k) % 24 }\ngoal x == b").contains(KEPT));
        assert!(check("state x: 0..22 + k = a\nmove hop(d in [7, -9]) { x += d }\ngoal x == b + 2").contains(KEPT));
    }

    #[test]
    fn hides_an_error_beyond_the_goal() {
        let space = "state x: 0..99 = a\nmove on { x += 1 + 0 / (60 - x) }\ngoal x == a + b";
        assert!(check(space).contains(KEPT));
    }

    #[test]
    fn needs_a_goal_that_fixes_every_variable() {
        let space = "state x: 0..24 = a\nstate y: 0..2 = 0\nmove hop { x = (x + 5) % 24\ny = 1 - y }\n";
        assert!(check(&format!("{space}goal x == b and y == 1")).contains(KEPT));
        assert!(check(&format!("{space}goal (y, x) == (0, b)")).contains(KEPT));
        assert!(!check(&format!("{space}goal x == b")).contains(KEPT));
        assert!(!check(&format!("{space}goal x == b + y and y == 1")).contains(KEPT));
    }
}

mod meeting {
    use super::*;

    const FORCED: &[&str] = &["--strategy", "bidirectional"];
    const ROUTE: &str = "if let path = shortest(s) { print path.cost, join(path.moves, \" \") } else { print \"no\" }";

    fn board(moves: &str) -> String {
        format!(
            "input until eof {{ a: int, b: int, k: int }}\nspace s {{\nstate at: (0..7, 0..7) = divmod(a, 7)\n\
             {moves}\ngoal at == divmod(b, 7)\n}}\n{ROUTE}"
        )
    }

    fn pairs() -> String {
        (0..49 * 49).step_by(5).map(|n| format!("{} {} 1\n", n / 49, n % 49)).collect()
    }

    #[test]
    fn keeps_the_tie_break() {
        agrees(&board("move jump(d in KNIGHT) { at += d }"), &pairs(), FORCED);
        agrees(
            &board("move a { at.0 += 2 }\nmove b { at.0 -= 2 }\nmove c(d in [k, -1]) { at.1 += d }"),
            &pairs(),
            FORCED,
        );
    }

    #[test]
    fn allows_a_start_or_a_goal_that_fails_the_guard() {
        let source = board("move walk(d in DIRS4) { at += d\nrequire (at.0 * at.0 + 3 * at.1) % 4 != 0 }");
        agrees(&source, &pairs(), FORCED);
    }

    #[test]
    fn refuses_moves_that_only_look_reversible() {
        for moves in [
            "move walk(d in [UP, DOWN, LEFT]) { at += d }",
            "move walk(d in DIRS4) { require at.0 != 3\nat += d }",
            "move walk(d in DIRS4) { at += d\nrequire at.0 != d.1 }",
            "move walk(d in DIRS4) { at += d * (1 + at.0) }",
            "move a { at.0 += 1\nrequire at.1 != 2 }\nmove b { at.0 -= 1 }",
        ] {
            let outcome = run_with(&board(moves), "0 8 1", FORCED);
            assert!(outcome.status != 0 && outcome.says("not proved to be reversible").stdout.is_empty(), "{moves}");
        }
    }

    #[test]
    fn looks_at_the_steps_of_each_case() {
        let outcome = run_with(&board("move c(d in [k, -1]) { at.1 += d }"), "0 1 1\n0 1 2", FORCED);
        assert_eq!(outcome.says("not proved to be reversible").stdout, "1 c(1)\n");
    }

    #[test]
    fn slides_tiles_unless_a_slide_has_no_way_back() {
        let tiles = |test: &str| {
            format!(
                "input until eof {{ board: perm of 0..6 }}\nspace s {{\nstate tiles: perm of 0..6 = board\n\
                 move slide(d in DIRS4) {{\nlet gap = index(tiles, 0)!\nlet (r, c) = divmod(gap, 3) + d\n\
                 require r in 0..2 and c in 0..3 and {test}\ntiles = swap(tiles, gap, 3 * r + c)\n}}\n\
                 goal tiles == [0, 1, 2, 3, 4, 5]\n}}\n{ROUTE}"
            )
        };
        let boards = "3 4 5 0 1 2\n0 2 1 3 4 5\n5 4 3 2 1 0\n1 2 0 3 4 5\n0 1 2 3 4 5\n4 5 3 1 2 0";
        agrees(&tiles("true"), boards, FORCED);
        for test in ["(gap, d) != (1, DOWN)", "tiles[0] != 4"] {
            run_with(&tiles(test), boards, FORCED).says("not proved to be reversible");
        }
    }

    #[test]
    fn is_chosen_only_where_states_are_hashed() {
        let endless = format!(
            "space s {{\nstate at = (0, 0)\nmove jump(d in KNIGHT) {{ at += d }}\ngoal at == (9, -14)\n}}\n{ROUTE}"
        );
        agrees(&endless, "", &[]);
        assert!(explain(&endless, "").contains("strategy: bidirectional"));
        assert!(explain(&board("move jump(d in KNIGHT) { at += d }"), "0 8 1").contains("strategy: bfs"));
    }
}

mod threads {
    use super::*;

    #[track_caller]
    fn on_any_number(source: &str) -> Outcome {
        let one = run_with(source, "", &["--threads", "1"]);
        assert_eq!(run_with(source, "", &["--threads", "3"]), one);
        one
    }

    /// No two paths meet, and every state with 11 digits ends one.
    fn numerals(extra: &str, question: &str) -> String {
        format!(
            "space s {{\nstate n: 0.. = 0\nstate length: 0..=11 = 0\n\
             move write(digit in 0..4) {{\nn = 4 * n + digit\nlength += 1\n{extra}\n}}\n}}\nprint {question}"
        )
    }

    #[test]
    fn share_out_subtrees() {
        on_any_number(&numerals("", "ways(s)")).prints("5592405\n");
        on_any_number(&numerals("", "ways(s, modulo: 1000)")).prints("405\n");
        assert!(explain(&numerals("", "ways(s)"), "").contains("share out the subtrees"));
    }

    #[test]
    fn report_the_first_error_in_the_subtrees() {
        on_any_number(&numerals("require 0 / (n % 300000 - 299999) == 0", "ways(s)")).fails(1, "zero");
    }

    #[test]
    fn do_not_split_a_count_that_may_meet_a_cycle() {
        let source = "space s {\nstate x: 1..99 = 27\nmove on { x = 2 * x % 101 }\ngoal x == 7\n}\nprint ways(s)";
        assert!(!explain(source, "").contains("share out the subtrees"));
        on_any_number(source).prints("1\n");
    }

    fn scattered(extra: &str) -> String {
        format!(
            "space s {{\nstate x: 0.. = 1\nmove mix(k in [3, 5, 7]) {{\n{extra}\nx = (x * k + 1) % 1000000007\n}}\n\
             goal x % 200000 == 12345\n}}\nprint join(shortest(s)!.moves, \" \")\n\
             print len(reachable(within(s, moves: 10), past_goals: true))"
        )
    }

    #[test]
    fn share_out_the_walks_under_a_bound() {
        let source = include_str!("../../puzzles/gallery/fifteen-puzzle.puz");
        let board = "10 1 0 2 6 4 3 7 8 5 9 11 12 13 15 14\n";
        for flags in [["--threads", "1"], ["--threads", "3"], ["--strategy", "a-star"]] {
            run_with(source, board, &flags).prints("36\n");
        }
        assert!(explain(source, board).contains("under a rising bound goes first"));
    }

    #[test]
    fn expand_a_queue_in_order() {
        assert_eq!(on_any_number(&scattered("")).status, 0);
        assert!(explain(&scattered(""), "").contains("wait in a long queue"));
    }

    #[test]
    fn hide_an_error_that_lies_further_on_in_the_queue() {
        // The states are met in numerical order.
        let tree = |bad: u32| {
            format!(
                "space s {{\nstate x: 0.. = 1\nmove grow(bit in 0..2) {{ x = 2 * x + bit + 0 / (x - {bad}) }}\n\
                 goal x >= 70000\n}}\nprint shortest(s)!.end.x"
            )
        };
        on_any_number(&tree(71000)).prints("70000\n");
        on_any_number(&tree(30000)).fails(1, "zero");
    }
}

/// Spaces of a special form, of which the general search visits far less. The wrong choice would take hours.
mod sparse_forms {
    use super::*;

    #[track_caller]
    fn prints(source: &str, expected: &str) {
        run_with(source, "", &["--memory-limit", "300M"]).prints(expected);
    }

    #[test]
    fn a_tour_of_a_clique_is_counted_by_sets() {
        let source = "space s {
              state at: 0..1000000000 = 0
              state seen: set of 0..17 = {0}
              move go(to in 0..17 if to not in seen) { at = to; seen += to }
              goal len(seen) == 17
            }
            print ways(s)";
        prints(source, "20922789888000\n");
    }

    #[test]
    fn a_walk_does_not_list_every_path_that_ties() {
        let source = "space s {\nstate at: (int, int) = (0, 0)\nmove walk(d in DIRS4) { at += d }\ngoal at == (30, 40)\n\
        assume remaining >= manhattan(at, (30, 40))\n}\nprint len(shortest(s)!.moves)";
        prints(source, "70\n");
    }

    #[test]
    fn a_lattice_ends_where_only_a_test_of_each_state_bounds_it() {
        let source = "space s {\nstate x: 0.. = 0\nstate y: 0.. = 0\nmove right { x += 1 }\nmove up { y += 1 }\n\
        goal x * x + y * y >= 300 * 300\n}\nprint ways(s, modulo: 1000000007)";
        agrees(source, "", &[]);
    }

    #[test]
    fn a_lattice_ignores_a_long_step_that_is_never_allowed() {
        let source = "let open = [x < 0 for x in 0..=600]\nspace s {\nstate i: 0..=600 = 0\nstate j: 0..=600 = 0\nturn CHANCE\n\
        move stay { i += 1 }\nmove rise { i += 1; j += 1 }\nmove leap { require open[j]; i += 40 }\ngoal i == 600\n}\n\
        print fixed(expected(s)!, 2)";
        prints(source, "600.00\n");
    }

    #[test]
    fn a_long_rotation_stops_at_its_goal() {
        let source = "let n = 2000000
            space s {
              state row: list[n] of bool = [i == 1 for i in 0..n]
              move turn { row = row[1..] + row[..1] }
              goal row == first
            }
            print shortest(s)!.cost";
        prints(&source.replace("space s", "let first = [i == 0 for i in 0..n]\nspace s"), "1\n");
    }

    #[test]
    fn rows_are_not_filled_for_a_few_states() {
        let source = "space coins(k) {
              state sum: 0..=10 ** 8 = 0
              move pay(coin in 1..=8) { sum += coin * 10 ** 7 }
              goal sum == k * 10 ** 7
            }
            space pairs(k) {
              state at: 0..24 = 0
              state seen: set of 0..24 = {0}
              move go(to in 0..24 if to not in seen) { cost = to * k; at = to; seen += to }
              goal len(seen) == 3
            }
            print sum(ways(coins(k % 3 + 1)) + longest(pairs(k % 2))!.cost for k in 0..600)";
        prints(source, "14900\n");
    }

    #[test]
    fn short_walks_in_a_large_maze_do_not_each_pay_for_all_of_it() {
        let source = "let floor = filled((2000, 2000), '.').except('#')
            space t(from, to) {
              state at: floor = from
              move go(d in DIRS4) { at += d }
              goal at == to
            }
            print sum(shortest(t((i % 1000, 5), (i % 1000, 7)))!.cost for i in 0..100000)";
        prints(source, "200000\n");
    }
}

#[test]
fn labels_stay_right_when_code_is_replaced_in_mid_search() {
    let source = r#"input counted { k: int }
        space s {
          state a: 0..30 = 0
          state b: 0..700 = 0
          move jump(t in [(a * k + q) % 30 for q in 1..=3]) as "J" { a = t; cost += 2 }
          move up as "U" { b += 1; require len("{b * 100003 + a}") > 0 }
          move far as "F" { b += 100 }
          goal b == 699 and a == 7
        }
        let all = paths_from(s)
        print sum(count(c == 'U' for c in join(path.moves, "")) for (from, path) in all if from.b % 97 == 0)"#;
    agrees(source, "3\n3\n7\n11\n", &["--threads", "1"]);
}

#[test]
fn progress_is_proved_from_a_range_or_a_comparison() {
    let moves = [
        ("(to in at + 1..9) { at = to }", true),
        ("(to in 0..at) { at = to }", true),
        ("(to in 0..9 if to > at) { at = to }", true),
        ("(to in at..9) { let next = to + 1; at = next }", true),
        ("(to in 0..9) { require not (to <= at); at = to }", true),
        ("(to in at..9) { at = to }", false),
        ("(to in 0..9 if to >= at) { at = to }", false),
        ("(to in at + 1..9) { at = to - 1 }", false),
        ("(to in 0..9) { var next = to; require next > at; next -= 2; at = next }", false),
        ("(to in 0..9) { at -= 2; require to > at; at = to }", false),
    ];
    for (each, is_proved) in moves {
        let source = format!("space s {{\nstate at: 0..9 = 4\nmove hop{each}\n}}\nprint ways(s)");
        assert_eq!(explain(&source, "").contains("every move advances"), is_proved, "{each}");
        assert_eq!(run_with(&source, "", &[]).status == 0, is_proved, "{each}");
    }
}

mod generations {
    use super::*;

    #[test]
    fn hand_over_to_walks_where_paths_seldom_meet() {
        for threads in ["1", "3"] {
            run_with(include_str!("../../puzzles/gallery/queens.puz"), "12 0", &["--threads", threads])
                .prints("14200\n");
        }
    }

    #[test]
    fn count_too_many_ways_only_if_they_reach_a_goal() {
        let source = |goal| {
            format!(
                "space s {{\nstate time: 0..=99 = 0\nstate x: 0..1 << 40 = 0\n\
             move on(twin in 0..2) {{ require x == 0; time += 1 }}\nmove off {{ x = 1 + time; time += 1 }}\n\
             goal {goal}\n}}\nprint ways(s)"
            )
        };
        agrees(&source("x == 4 and time == 4"), "", &[]).prints("15\n");
        run_with(&source("time == 99"), "", &[]).fails(1, "too large");
    }

    #[test]
    fn report_a_cycle_behind_a_variable_that_only_looks_like_a_clock() {
        let source = "space s {\nstate time: 0..99 = 0\nmove tick { time = if time == 50 { 20 } else { time + 1 } }\n\
                      move leave { require time == 30; time = 98 }\ngoal time == 98\n}\nprint ways(s)";
        assert!(explain(source, "").contains("only one generation"));
        run_with(source, "", &[]).fails(1, "cycle");
    }
}

#[test]
fn detours_keep_the_tie_break_or_give_way_in_a_large_maze() {
    let source = include_str!("../../puzzles/gallery/labyrinth.puz");
    for walls in [0.1, 0.3, 0.38] {
        let mut random = fastrand::Rng::with_seed(7);
        let mut cells: Vec<char> = (0..260 * 260).map(|_| if random.f64() < walls { '#' } else { '.' }).collect();
        (cells[240 * 260 + 9], cells[20 * 260 + 230]) = ('A', 'B');
        let input: String = cells.chunks(260).flat_map(|row| row.iter().chain(&['\n'])).collect();
        agrees(source, &format!("260 260\n{input}"), &[]);
        assert!(explain(source, &format!("260 260\n{input}")).contains("the wrong way"));
    }
}

#[test]
fn best_paths_are_retraced_whatever_the_number_of_steps() {
    for spread in [5, 4000] {
        let source = format!(
            "space s {{\nstate x: 0..9000 = 0\nmove hop(k in 1..=3) {{ x += 1 + x * k % {spread}; cost = 1 + k % 2 }}\n\
             goal x > 8900\n}}\nprint ways(optimal(s), modulo: 1009), len(reachable(optimal(s))), len(shortest(s)!.moves)"
        );
        agrees(&source, "", &[]);
    }
}

#[test]
fn shuffles_of_compound_elements_are_not_taken_for_reversible() {
    let words = r#"["a", "bb", "ccc", "dddd", "e", "ff", "ggg", "hhhh", "i", "jj"]"#;
    let by_length = format!(
        r#"space s {{
          state ws: perm of {words} = {words}
          move exchange(i in 0..9 if len(ws[i]) <= len(ws[i + 1])) {{ ws = swap(ws, i, i + 1) }}
          goal ws == ["ccc", "bb", "a", "dddd", "ff", "e", "hhhh", "ggg", "jj", "i"]
        }}
        print shortest(s)?.cost ?? -1"#
    );
    agrees(&by_length, "", &[]).prints("6\n");
    let rows = "space s {
          state rows: list[3] of list[3] of 0..9 = [[0, 1, 2], [3, 4, 5], [6, 7, 8]]
          move flip(i in 0..3) { rows[i] = reversed(rows[i]) }
          move exchange(i in 0..2) { rows = swap(rows, i, i + 1) }
          goal rows == [[8, 7, 6], [3, 4, 5], [2, 1, 0]]
        }
        print shortest(s)!.cost";
    agrees(rows, "", &[]).prints("5\n");
}

#[test]
fn a_loop_is_not_run_in_a_state_that_no_path_reaches() {
    for halving in ["while m % 2 == 0 { m /= 2; k += 1 }", "for i in 0..(2 - min(n, 2)) ** 60 { k = (k + i) % 9 + 1 }"]
    {
        let source = format!(
            "space g {{
              state n: 0..=30000 = 30000
              state mine: bool = true
              turn if mine {{ MAX }} else {{ MIN }}
              move take(k in 1..=3 if k < n) {{ n -= k; mine = not mine; cost = 0 }}
              move twos {{
                var (m, k) = (n, 1)
                {halving}
                let by = max(1, min(k, 20))
                require by < n
                n -= by; mine = not mine; cost = 1
              }}
              goal n == 1 pays if mine {{ -1 }} else {{ 1 }}
            }}
            print minimax(g).cost"
        );
        agrees(&source, "", &[]);
    }
}

#[test]
fn a_set_is_tested_against_very_many_only_until_it_meets_one() {
    let source = "space s {
          state held: set of 0..16 = {0}
          move add(k in 0..16) { require any(len((held + k) & {i % 16}) > 0 for i in 0..10 ** 11); held += k }
        }
        print len(reachable(s))";
    run_with(source, "", &[]).prints("32768\n");
}

#[test]
fn the_input_may_prove_that_progress_is_steady() {
    let source = "input { step: int }
        space s {
          state i: 0..=9 = 0
          state j: 0..=9 = 0
          move down { i += 1 }
          move right { j += 1 }
          move both { i += 1; j += step }
        }
        print ways(s)";
    assert!(explain(source, "1").contains("`j` only rises"));
    assert!(explain(source, "-1").contains("or else stays while `j` rises"));
}

#[test]
fn a_near_goal_is_found_before_a_large_table_is_swept() {
    for (goal, cost) in [("r == 10 and c == 20", "47\n"), ("r == 300 and c == 900", "1800\n")] {
        let source = format!(
            "space s {{
              state r: 0..1000000 = 0
              state c: 0..1000 = 0
              move right(k in 1..=3 if r <= 300) {{ c += k; cost = k + 1 }}
              move down {{ require r < 300; r += 1; cost = 2 }}
              goal {goal}
            }}
            print shortest(s)!.cost"
        );
        assert!(explain(&source, "").contains("looks for a near goal"));
        run_with(&source, "", &[]).prints(cost);
    }
}

#[test]
fn a_table_rolls_with_a_position() {
    for (steps, start) in [("DOWN, RIGHT", "(0, 0)"), ("UP, LEFT", "(59, 69)"), ("(2, 1), (1, 2), (0, 5)", "(0, 1)")] {
        let source = format!(
            "input {{ g: grid[60, 70] of 0..=100 }}
            space s {{
              state at: g.cells() = {start}
              state rest: 0..20 = 0
              move step(d in [{steps}]) {{ at += d; rest = (rest + g[at]) % 20; cost = rest }}
            }}
            print ways(s, modulo: 1000003), longest(s)!.cost"
        );
        let input: String = (0..4200).map(|cell| format!("{} ", cell * cell % 101)).collect();
        agrees(&source, &input, &[]);
        assert!(explain(&source, &input).contains("that table rolls"));
    }
}

#[test]
fn a_game_is_cut_short_only_by_the_best_outcome() {
    for (question, is_cut) in [("minimax(s).cost", true), ("join(minimax(s).moves, \" \")", false)] {
        let source = format!(
            "space s {{
              state piles: list[3] of 0..9 = [5, 7, 8]
              state mine: bool = true
              turn if mine {{ MAX }} else {{ MIN }}
              move take(i in 0..3, k in 1..=piles[i]) {{ piles[i] -= k; mine = not mine; cost = 0 }}
              goal sum(piles) < 3 pays if piles[0] == 1 {{ 0 }} else if mine {{ -1 }} else {{ 1 }}
            }}
            print {question}"
        );
        agrees(&source, "", &[]);
        assert_eq!(explain(&source, "").contains("looks no further"), is_cut);
    }
}

mod progress_in_the_packed_state {
    use super::*;

    #[test]
    fn is_not_read_from_the_rank_of_a_set() {
        let counted = "space s {
              state held: subsets(0..8, 0..=8) = {}
              state k: 0..=200 = 0
              move one(d in 0..8 if d not in held) { held += d }
              move two(d in 1..3) { k += d }
              goal len(held) == 8 and k == 200
            }
            print ways(s, modulo: 1000003)";
        agrees(counted, "", &[]).prints("703526\n");
        let drawn = "space s {
              state held: subsets(0..13, 0..=13) = {}
              turn CHANCE
              move one(d in 0..13) { held += d }
              goal len(held) == 13
            }
            print fixed(expected(s)!, 4)";
        agrees(drawn, "", &[]).prints("41.3417\n");
    }

    #[test]
    fn is_not_read_from_the_rank_of_a_string() {
        let source = "input { w: word }
            let tails = {w[i..] for i in 0..=len(w)}
            space s {
              state t: tails = w
              state fuel: 0..=100 = 100
              move one { require len(t) > 0; t = t[1..]; cost = 1 }
              move two { require len(t) > 1; t = t[2..]; fuel -= 3; cost = 5 }
              goal len(t) == 0
            }
            print longest(s)!.cost";
        let word: String = ('A'..='Z').chain('a'..='z').collect();
        agrees(source, &word, &[]).prints("130\n");
    }
}

#[test]
fn code_that_faults_in_every_state_is_replaced_in_mid_search() {
    let source = "space s {
          state row: list[14] of \"a#z\" = \"aaaaaaaaaaaaaa\"
          move put(i in 0..12, c in \"zb\" + [row[13] + 2]) as \"{c}\" { row[i] = c }
          goal count(c == 'z' for c in row) == 12
        }
        let ways = paths_from(s)
        print len(ways), join(ways[\"azazazazazazaa\"].moves, \"\")";
    agrees(source, "", &[]).prints("4096 zzzzzz\n");
}

mod earliest_arrival {
    use super::*;

    const EARLIEST: &str = "`spent` does not tell states apart";
    const WAITS: &str = "may have to wait for a state that is worse";

    #[track_caller]
    fn check(members: &str, cost: &str) -> String {
        let source =
            format!("space s {{\nstate at: 0..6 = 0\n{members}\ngoal at == 5\n}}\nprint shortest(s)?.cost ?? -1");
        run_with(&source, "", &[]).prints(&format!("{cost}\n"));
        explain(&source, "")
    }

    #[test]
    fn ends_where_no_goal_is_reached() {
        let walk = |cost: &str| {
            format!("move walk(d in [-1, 1]) {{ at += d; require at < 4; cost = {cost} }}\nassume better low spent")
        };
        assert!(check(&walk("(-spent) % 7 + 2"), "-1").contains(EARLIEST));
        assert!(check(&walk("if spent < 9 { ceil_div(9 - spent, 2) * 2 + 1 } else { 1 }"), "-1").contains(EARLIEST));
    }

    #[test]
    fn takes_a_cheaper_arrival_that_is_found_later() {
        let moves = "move hop(d in [-1, 2, 1]) { at += d; cost = (-spent) % 3 + d * d * d * d * d * d }";
        assert!(check(&format!("{moves}\nassume better low spent"), "13").contains(EARLIEST));
    }

    #[test]
    fn is_not_enough_where_a_path_waits() {
        for (moves, cost) in [
            ("move wait { cost = 1 }\nmove go { at += 1; cost = if spent < 3 { 99 } else { 1 } }", "8"),
            ("move walk(d in [-1, 1]) { require at < 4 or spent >= 9; at += d }", "11"),
            ("move walk(d in [0, 1] if d == 0 or spent % 3 == 2) { at += d }", "15"),
        ] {
            assert!(check(&format!("{moves}\nassume better low spent"), cost).contains(WAITS));
        }
    }

    #[test]
    fn more_of_something_is_not_enough_where_it_can_be_dropped_for_free() {
        let space = |drop: &str, go: &str| {
            format!(
                "state load: 0..=5 = 5\nmove drop {{ load -= 1; cost = {drop} }}\nmove go {{ {go}; at += 1; cost = 1 }}\nassume better high load"
            )
        };
        assert!(check(&space("0", "require load <= 2"), "5").contains(WAITS));
        assert!(check(&space("0", "load += 2"), "5").contains(WAITS));
        assert!(!check(&space("1", "require load >= 2"), "5").contains(WAITS));
        let round_trip = "state load: 0..=5 = 5\nstate out = false\nassume better high load
            move away { load -= int(out); out = not out; cost = 0 }\nmove go { at += 1; cost = 1 + load }";
        assert!(check(round_trip, "5").contains(WAITS));
    }
}

#[test]
fn a_range_that_is_chosen_compared_or_repeated_is_never_written_out() {
    for cost in [
        "int(k in [0..j * 100000000, 0..k * 1000][k % 2])",
        "int(k in if k % 2 == 0 { 0..j * 100000000 } else { [j, k] })",
        "int(min(0..2 ** 40 + k, 0..2 ** 40 + 5 * j) == 0..2 ** 40 + 5)",
        "len(repeat([0..k * 100000], 1 + k % 30)[0]) % 7",
    ] {
        let space = format!("state k: 0..=n = 0\nmove go(j in 1..3) {{ k += j; cost = {cost} }}\ngoal k == n");
        agrees(&format!("input {{ n: int }}\nspace s {{\n{space}\n}}\nprint shortest(s)!.cost"), "30000", &[]);
    }
}

#[test]
fn a_test_that_may_fail_is_not_sieved_away() {
    let source = "space s {
          state k: 0..=100000 = 0
          state marks: set of 0..5 = {0, 1}
          move go(q in 0..4 + k / 90000 if 6 / len(q..4) >= 0 and q in marks) { k += 1; marks ^= {2} }
          goal k == 100000
        }
        print shortest(s)?.cost ?? -1";
    run_with(source, "", &[]).fails(1, "division_by_zero");
}

#[test]
fn one_long_loop_over_cells_changes_a_grid() {
    let source = "input { n: int }
        var levels = filled((n, n + 1), 1)
        for (r, c) in levels.cells() {
          if r > 0 and c > 0 { levels[r, c] = (levels[r - 1, c] * 7 + levels[r, c - 1]) % 1009 }
          if r == n - 2 { break }
        }
        print sum(levels), len(levels.cells(1)), sum(r * c for (r, c) in levels.except(1))";
    for n in ["9", "120"] {
        agrees(source, n, &[]);
    }
}

#[test]
fn a_loop_changes_a_list_in_a_record() {
    let source = "input { n: int }
        var toy = (pieces: [0, 1, 2, 3], turns: 0)
        let first = toy
        for i in 0..n {
          let before = toy
          toy.pieces[i % 4] = (before.pieces[(i + 1) % 4] * 3 + i) % 1009
          toy.turns += before.pieces[i % 4]
        }
        print join(toy.pieces, ' '), toy.turns, join(first.pieces, ' ')";
    agrees(source, "30000", &[]);
    let long = source.replace("[0, 1, 2, 3]", "repeat([1], n)").replace("join(first.pieces, ' ')", "first.turns");
    let long = long.replace("let before = toy", "").replace("before", "toy").replace("join(toy.pieces, ' ')", "0");
    assert!(explain(&long, "30000").contains("native code gave up on it"));
    agrees(&long, "30000", &[]);
}

#[test]
fn solutions_keep_only_their_ends_unless_more_is_read() {
    for read in ["path.end.x", "path.end.x, path.start.x", "path.end.x, path == best", "path.states[1].x"] {
        let source = format!(
            "space s {{\nstate x: 0..9 = 0\nmove up(k in 1..=2) {{ x += k }}\ngoal x >= 6\n}}
            let best = first(solutions(s))!\nfor path in solutions(s) {{ print path.cost, {read}, best.cost }}"
        );
        assert_eq!(explain(&source, "").contains("no other state of it is kept"), read == "path.end.x");
        let printed = run_with(&source, "", &[]).stdout;
        let whole = run_with(&format!("{source}\nprint best.moves[0].name"), "", &[]).stdout;
        assert_eq!(format!("{printed}up\n"), whole);
    }
}
