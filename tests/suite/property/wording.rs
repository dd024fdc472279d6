//! Names and helper functions that can be written out, and some that only look so, against the reference.

use super::templates::agree;
use crate::support::run_with;

#[test]
fn names_that_outlive_their_values() {
    let template = "input until eof { n: int, w: list[6] of int }
        fn shifted(p, by) = (p.0 + by, p.1)
        fn fits(a, b) = 0 <= a < n and 0 <= b < n
        space s {
          state x: 0..n = 0
          state y: 0..n = 1
          state row: list[2] of 0..n = [0, 0]
          move go(‹d in [-1, 1, 2]¦d in [k - x % 2 for k in 0..3 if k != y]¦(d, _) in [(k, x) for k in [1, -1]]›) {
            ‹let to = x + d¦var to = x; to += d¦let (to, _) = shifted((x, y), d)¦let to = w[x % 6] + d¦let to = d›
            let before = ‹row¦[y, x]›‹¦¦; x = y¦; y = (y + 1) % n¦; for _ in 0..2 { y = abs(to - y); x = y }›
            ‹¦require fits(to, y + d)¦require to != y and fits(y, to)¦row[0] = x›
            x = to
            ‹¦y = to¦row[1] = to¦y = before[0]¦if to > 2 { y = x - 1 }›
            cost = abs(to)
          }
          goal ‹x + 3 >= n¦fits(x + 3, y) == false¦shifted((x, y), 1) == (3, 2)¦row[1] == 2›
        }
        if let path = shortest(s) { print path.cost, len(path.moves), path.end.y, join(path.moves, ' ') }
        print len(reachable(s, past_goals: true))";
    agree(template, |_| format!("«3 7» {}", "«0 5» ".repeat(6)), &["written out"]);
}

#[test]
fn games_that_take_several_elements_at_once() {
    let template = "input until eof { n: int, w: list[8] of int }
        space s {
          state left: set of 0..n = set(0..n)
          state first: bool = true
          turn if first { MAX } else { MIN }
          move take(i in left, j in left if i < j and w[i] + w[j] < 7) {
            left = ‹left - i - j¦left - j - i¦left - i - max(left)¦left - i - j + j¦left - i - (j + 1)›
            first = not first
            cost = 0
          }
          goal not any(w[i] + w[j] < 7 for i in left for j in left if i < j) pays ‹if first { -1 } else { 1 }¦len(left) % 3›
        }
        print minimax(s).cost";
    agree(template, |_| format!("«3 8» {}", "«0 6» ".repeat(8)), &["every move advances"]);
}

#[test]
fn a_set_may_leave_its_domain_within_one_assignment() {
    let template = "input until eof { n: int }
        space s {
          state held: set of 0..n = {}
          state k: 0..=3 = 0
          move change(a in 0..=n, b in [0, n]) { held = held ‹+¦-› a ‹+¦-› ‹b¦n¦[1, 2][b]›; k += 1 }
          goal k == 3
        }
        print ways(s)";
    agree(template, |_| "«2 5»".into(), &[]);
}

#[test]
fn the_length_of_a_path_is_its_cost_only_where_every_move_costs_one() {
    for (double, goal, printed) in [("", "", "4 5 4\n"), ("; cost += 1", "", "4 5 5\n"), ("", " pays 5", "4 5 9\n")] {
        let source = format!(
            "space s {{\nstate x: 0..40 = 1\nmove double {{ x *= 2{double} }}\nmove add {{ x += 3 }}\ngoal x == 17{goal}\n}}
            let path = shortest(s)!\nprint len(path.moves), len(path.states), path.cost"
        );
        run_with(&source, "", &[]).prints(printed);
    }
}

#[test]
fn labels_and_arguments_of_every_size() {
    let template = "input until eof { n: int, w: list[4] of int }
        space s {
          state k: 0..=3 = 0
          state total: 0..5 = 0
          move pick(x in ‹w¦0..n¦k..n¦[n * 300, -n]›‹, y in [x]¦, y in \"aé\"¦, y in [true, false], z in 30..33¦, y in DIRS4›)\
            ‹¦ as \"{x}\"¦ as \"{x}/{total}\"¦ as \"{x + n}\"› { k += 1; total = (total + x) % 5 }
          goal k == 2 and total == 1
        }
        for path in take(solutions(s), 30) { print join(path.moves, ' '), sum(step.args.pick!.x for step in path.moves) }";
    agree(template, |_| "«2 6» «0 9» «-3 3» «1020 1030» «1048570 1048580»".into(), &[]);
}

#[test]
fn ranges_that_only_the_moves_tell() {
    let template = "input until eof { n: int, w: list[6] of int }
        space s {
          state k: 0..=4 = 0
          state x‹ = 0¦: 0.. = 0¦: int = 1¦: 1.. = 2¦ = w[0]¦ = any [0, 3]›
          state held‹: set of int = {}¦ = {0}¦: set of 0.. = {1}¦: set of 1.. = {2}›
          move go(i in ‹0..n¦1..len(w)›) {
            ‹x += w[i]; require x <= 2 * n¦require x + w[i] < 12 and x >= 0; x += w[i]¦x = (x + w[i]) % (n + 1)¦x |= 1 << i\
             ¦require x >> i & 1 == 0; x += 1 << i¦require x & (1 << i) != 0 or k > 1; x -= 1 << i¦x += 2 ** i¦x += w[i] - 3; require x < 6 and x > -3¦x = x * 2 - w[i]; require x in -9..9\
             ¦if x < n { x += w[i] } else { x = 0 }¦require x + i < 7; x += 3; x += i¦for _ in 0..i { x += 1; require x < 9 }›
            ‹¦require i not in held; held += i¦held += x % 5¦held += x¦held += len(held)¦held += 20 * i; held = {y for y in held if y < 50}›
            k += 1
            cost = w[i] - 2
          }
          ‹¦move rest { k += 1; cost = 0 }›
          goal k == 4‹¦ and x < 5¦ and len(held) == 2›
        }
        print ‹ways(s)¦longest(s)?.cost ?? -1¦shortest(s)?.cost ?? -1¦len(reachable(s, past_goals: false))›";
    agree(template, |_| format!("«2 6» {}", "«0 7» ".repeat(6)), &["`x` holds only ints", "`held` holds only ints"]);
}

#[test]
fn a_part_of_a_list_is_not_as_long_as_the_list() {
    let source = "input { w: list of char }
        space s {
          state at: 0..=len(w) = 0
          move take(k in 1..=3 if at + k <= len(w)) { cost = len(w[at..at + k]); at += k }
          goal at == len(w)
        }
        print shortest(s)!.cost";
    run_with(source, "abcdefg\n", &[]).prints("7\n");
}
