//! The rules of the language that the checker decides, seen through what programs print.

use crate::support::run;

/// The ways from 0 to a goal, in a space of `x: 0..3` and `seen: set of 0..3` with this one move.
fn moves_available(body: &str) -> String {
    let source = format!(
        "let table = [1, 1, 1]
        space s {{
          state done: bool = false
          state x: 0..3 = 0
          state seen: set of 0..3 = {{}}
          state bags: list[1] of set of 0..3 = [{{}}]
          move m {{ done = true; {body} }}
          goal done
        }}
        print ways(s)"
    );
    let outcome = run(&source, "");
    if outcome.status == 0 { outcome.stdout.trim().into() } else { format!("status {}", outcome.status) }
}

#[test]
fn a_variable_is_checked_once_nothing_later_can_assign_it() {
    assert_eq!(moves_available("x += 5; require table[x] == 1"), "0");
    assert_eq!(moves_available("x += 5; x %= 3"), "1");
    assert_eq!(moves_available("x += 5; require table[x] == 1; x = 0"), "status 1");
    assert_eq!(moves_available("(x, done) = (7, true)"), "0");
}

#[test]
fn each_branch_is_judged_on_its_own() {
    assert_eq!(moves_available("x += 5; if x == 5 { x = 0 } else { require table[x] == 1 }"), "1");
    assert_eq!(moves_available("x += 5; if x == 4 { x = 0 } else { require table[x] == 1 }"), "0");
    assert_eq!(moves_available("x += 5; if x == 4 { x = 0 }"), "0");
    assert_eq!(moves_available("if x == 0 { x = 9 } else { x = 8 }; if x == 8 { x = 0 }"), "0");
}

#[test]
fn what_a_loop_assigns_is_checked_after_it() {
    assert_eq!(moves_available("for step in [9, -8] { x += step }"), "1");
    assert_eq!(moves_available("while true { x += 9; break }"), "0");
    assert_eq!(moves_available("x = 9; for _ in 0..0 { x = 0 }"), "0");
}

#[test]
fn a_set_refuses_a_stranger_at_once() {
    assert_eq!(moves_available("seen += 5; seen -= 5"), "0");
    assert_eq!(moves_available("bags[0] += 5; bags[0] -= 5"), "0");
    assert_eq!(moves_available("for i in [5] { seen += i; seen -= i }"), "0");
    assert_eq!(moves_available("seen += 2; bags[0] += 2"), "1");
}

#[test]
fn empty_literals_take_their_types_from_later_assignments() {
    let source = "var words = []
        var doubled = []
        var best = none
        var index = {:}
        for word in [\"a\", \"b\"] {
          if len(words) > 0 { doubled += [words[0] + words[0]] }
          words += [word]
          best = max(best ?? 0, len(words))
          index[word] = []
          index[word] += [1.5]
        }
        print join(doubled, \",\"), best!, fixed(sum(index[\"b\"]), 1)";
    run(source, "").prints("aa 2 1.5\n");
}

#[test]
fn each_call_has_its_own_types() {
    let source = "fn twice(x) {
          var all = []
          all += [x, x]
          return all
        }
        print join(twice(1), \"\"), twice('a')";
    run(source, "").prints("11 aa\n");
}

#[test]
fn a_function_sees_the_names_above_it() {
    let source = "let n = 1
        fn f() = n
        let n = 2
        fn g(n) = f() * 10 + n
        let count = count(x > 1 for x in 0..4)
        print f(), g(3), n, count";
    run(source, "").prints("1 13 2 2\n");
}

#[test]
fn a_function_returns_from_anywhere() {
    let source = "fn early(x) {
          if x < 0 { return none }
          if let y = [5].get(x) { return y }
          let z = x * 2
          if z > 9 { if z > 99 { return 100 } } else { return z }
          return 10
        }
        fn search(x) {
          var n = 0
          while true {
            if n * n >= x { return n }
            n += 1
          }
        }
        print join([early(x) ?? -1 for x in [-1, 0, 1, 5, 50]], \" \"), search(17)";
    run(source, "").prints("-1 5 2 10 100 5\n");
}

#[test]
fn a_tuple_is_read_before_it_is_assigned() {
    let source = "var (a, b) = (1, 2)
        (a, b) = (b, a)
        var p = (3, 4)
        (p.1, p.0) = p
        (a, b) += (10, 20)
        print a, b, p";
    run(source, "").prints("12 21 (4, 3)\n");
}

#[test]
fn operators_skip_what_they_do_not_need() {
    let source = "let xs = [(at: (1, 2))]
        print 1 < 0 < 1 / 0, false and 1 / 0 == 0, 1 ?? (1 / 0), xs.get(1)?.at.0 ?? -1, xs.get(0)?.at.1 ?? -1";
    run(source, "").prints("false false 1 -1 2\n");
}

#[test]
fn open_ranges_serve_loops_slices_and_zip() {
    run(
        "print first(n for n in 3.. if n % 7 == 0)!, 5 in 2.., \"abc\"[1..], zip(1.., \"ab\")[1], -9223372036854775808",
        "",
    )
    .prints("7 true bc (2, b) -9223372036854775808\n");
}

#[test]
fn the_names_of_the_language_yield_to_the_authors() {
    let source = "let (line, odds, spent) = (1, 2, 3)
        input { text: line }
        space s {
          state x: 0..=9 = 0
          move m { x += odds + spent + line }
        }
        print text, len(reachable(s))";
    run(source, "a b\n").prints("a b 2\n");
}

#[test]
fn a_space_takes_patterns_and_is_typed_at_each_use() {
    let source = "space walk((from, to)) {
          state at: from..=to = from
          move step(by in [1], _ in [0]) { at += by }
          goal at == to
        }
        let path = shortest(walk(('a', 'c')))!
        print shortest(walk((1, 4)))!.cost, show(path.end), path.moves[0], path.moves[0].args.step!.by
        print distances(walk((1, 4)), past_goals: true)[3], (at: 2) in reachable(walk((1, 4)), past_goals: true)";
    run(source, "").prints("3 (at: c) step(1) 1\n2 true\n");
}

#[test]
fn paths_of_equal_cost_differ_by_their_routes() {
    let source = "space s {
          state x: 0..=1 = 0
          move a { x += 1 }
          move b { x += 1 }
          goal x == 1
        }
        print len(set(solutions(s)))";
    run(source, "").prints("2\n");
}

#[test]
fn code_that_nothing_uses_does_not_run() {
    run("fn _idle(x) {\n  space _s(y) {\n    state a = x + y\n  }\n  return x.field\n}\nprint 1", "").prints("1\n");
}

#[test]
fn none_can_stand_for_a_state_of_one_optional_variable() {
    run("space s {\n  state x: (0..2)? = none\n  move m { x = 1 }\n}\nprint distances(s)[none], distances(s)[1]", "")
        .prints("0 1\n");
}
