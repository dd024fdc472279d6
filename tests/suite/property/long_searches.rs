//! Searches that change their method once they have run for a while.

use super::templates::agree;
use crate::support::run_with;

#[test]
fn the_depth_of_a_goal_among_hashed_states() {
    let template = "input until eof { a: int, b: int }
        space s {
          state x: 0..‹1 << 22¦1 << 26¦1 << 40› = a
          ‹¦state y: 0..1 << 50 = 0; move mark { y = x % 3 }¦state y: list[3] of 0..1 << 33 = [0, 1, 2]; move mark { y[x % 2] = x % 3 }›
          move hop(k in [3, 5]) { x = (x * k + 1) % ‹701¦1009› * 4001 ‹¦¦+ 0 / (x + b - 9999999 - 4001)› }
          goal x ‹==¦>› b ‹¦¦+ 0 / (x - b - 4001)›
          ‹¦¦deadline 6›
        }
        print shortest(‹s¦s¦within(s, moves: a % 9)¦within(s, cost: a % 9 - 1)›)?.cost ?? -1";
    agree(template, |_| "«0 99» ‹4001¦2804701¦400100¦9999999¦0›".into(), &["no state is numbered"]);
}

#[test]
fn a_goal_that_waits_in_a_long_queue() {
    let template = "input until eof { a: int, b: int }
        space s {
          state x: 0..‹20011¦1 << 30› = a
          ‹¦¦state fuel: 0..=9 = 9; move jump { fuel -= 2; x = (x + 7) % 20011 }›
          move hop(k in 2..6) { x = (x * k + 1) % 20011 }
          goal x % ‹3001¦997› == b
          ‹¦¦deadline 5 + x % 3›
        }
        let found = shortest(‹s¦s¦within(s, moves: 4 + a % 4)›)
        print found?.cost ?? -1‹¦, join(found?.moves ?? [], \" \")›";
    agree(template, |_| "«0 99» «0 999»".into(), &["states are tested for a goal"]);
}

#[test]
fn floods_within_a_bound() {
    let template = "input until eof { a: int, most: int }
        space s {
          state x: 0..3001 = a
          move hop(k in 2..4) { x = (x * k + 1) % 3001; cost = ‹1¦3¦0› }
          goal x % 211 == 5 ‹¦¦pays 1›
          ‹¦¦deadline 7 + x % 3›
        }
        let all = distances(WITHIN, past_goals: ‹true¦false›)
        print len(all), count(d % 2 == 0 for d in values(all)), len(reachable(WITHIN, past_goals: false))
        print shortest(WITHIN)?.cost ?? -1‹¦, join(shortest(WITHIN)?.moves ?? [], \" \")›";
    let within = "‹within(s, moves: most)¦within(s, cost: most)¦within(within(s, cost: 9), moves: most)›";
    agree(&template.replace("WITHIN", within), |_| "«0 99» «-1 12»".into(), &[]);
}

#[test]
fn dear_moves_over_a_table_of_marks() {
    let template = "input until eof { n: int, w: list[7] of int }
        space s {
          state x: 0..n = 0
          move hop(k in 0..7) { x = (x * 3 + k * k) % n; cost = w[k] * ‹5000¦400000¦90000000› }
          goal x == 77
        }
        print shortest(s)?.cost ?? -1, sum(values(distances(s, past_goals: true))), len(distances(s, past_goals: true))";
    agree(template, |_| format!("«60 900» {}", "«0 9» ".repeat(7)), &[]);
}

#[test]
fn solutions_after_a_long_search() {
    let template = "input until eof { n: int, m: int }
        space s {
          state xs‹¦: list[0..=n] of 0..n› = [0]
          state turns: 0..2 = 0
          move place(x in 0..n if x not in xs) {
            require (xs[len(xs) - 1] * 3 + x) % m != 0 ‹¦¦and 1 / (x + 30 - sum(xs) * 2) < 9›
            xs += [x]
            cost = x % 3
          }
          ‹¦¦move turn { require len(xs) == 2 and turns == 0; turns = 1 - turns; cost = 0 }¦move again { require len(xs) == 3; xs += xs[..1]; cost = 1 }›
          goal ‹len(xs) == n and xs[n - 1] == 1 and xs[n - 2] == 2¦len(xs) == n¦len(xs) > 4 and xs[4] + xs[1] == n + 2¦len(xs) > n›
        }
        for path in take(solutions(‹s¦s¦s¦within(s, moves: 9)›), 150) { print path.cost, join(path.moves, \" \") }";
    agree(template, |_| "«5 8» «3 6»".into(), &["runs ahead"]);
}

#[test]
fn branch_and_bound_with_and_without_repeats() {
    let template = "input until eof { w: list[10] of int }
        space s {
          state i: 0..=10 = 0
          state load: 0.. = 0
          move skip { i += 1; cost = 0 }
          move take(k in 1..=‹1¦2›) { require i < 10; load = ‹load + k * w[i] % 3¦load * 3 + k›; cost = w[i] * k - load % 4; i += 1 }
          ‹¦goal i == 10¦goal i == 10 and load % 5 == 0 pays load % 3›
          assume remaining <= ‹18¦99› * (10 - i) + 2
        }
        print longest(s)?.cost ?? -1";
    agree(template, |_| "«-5 9» ".repeat(10), &[]);
}

#[test]
fn estimates_within_a_bound() {
    let template = "input until eof { given: perm of 0..5, most: int }
        space s {
          state xs: perm of 0..5 = given
          move swap(i in 0..4) { xs = swap(xs, i, i + 1); cost = ‹1¦2¦1 + i % 2› }
          goal xs == [0, 1, 2, 3, 4] ‹¦¦pays xs[1]›
          assume remaining >= sum(abs(xs[i] - i) for i in 0..5) / 2
        }
        if let path = shortest(‹within(s, moves: most)¦within(s, cost: most)¦within(within(s, cost: 9), moves: most)›) {
          print path.cost‹¦, join(path.moves, \" \")›
        } else { print \"no\" }";
    agree(template, |_| "‹0 1 2 3 4¦4 3 2 1 0¦1 0 3 4 2¦2 4 0 1 3¦3 1 4 0 2› «-1 11»".into(), &["assumed: `remaining"]);
}

#[test]
fn chance_that_may_change_nothing() {
    let template = "input until eof { n: int, m: int }
        space s {
          state a: 0..=n = 0
          state b: 0..=m = m
          ‹¦¦state seen: set of 0..2 = {}; move see(k in 0..2) { seen += k; cost = 2 }¦state odd = false; move flip { odd = not odd; cost = 0 }›
          turn ‹CHANCE¦CHANCE¦if a == 2 { MAX } else { CHANCE }¦if b == 1 { MIN } else { CHANCE }›
          move find(x in [false, true], y in [false, true]) {
            odds = (if x { n - a } else { a }) * (if y { b } else { m - b ‹¦¦+ 1› })
            a += int(x)
            b -= int(y)
            cost = ‹1¦a % 3›
          }
          goal ‹a == n and b == 0¦a == n¦a + b == 4›
        }
        print fixed(expected(s) ?? -1.0, 9), fixed(probability(s), 9)";
    agree(template, |_| "«1 12» «1 12»".into(), &["or changes nothing", "a whole line of states"]);
}

#[test]
fn the_values_of_one_variable() {
    let template = "input until eof { g: grid[20, 21] of char }
        space s {
          state at: ‹g.cells()¦g.cells()¦(0..20, 0..21)› = (9, 9)
          state dir: DIRS4 = UP
          state phase = 0
          move go(d in [dir, turn_left(dir)]) { require g.get(at + d) == '.'; at += d; dir = d; phase = (phase + ‹1¦2›) % ‹2¦3› }
        }
        let all = reachable(‹s¦within(s, moves: 12)›)
        let cells = {x.at for x in all}
        print len(cells), min(cells), (3, 4) in cells, len({x.dir for x in all}), sum({x.phase for x in all})";
    agree(template, |_| "⟦21 ......#⟧\n".repeat(20), &[]);
}

#[test]
fn ints_as_masks() {
    let template = "input until eof { n: int, w: list[6] of int }
        space s {
          state held: ‹0..64¦0..64¦int¦-64..64› = ‹0¦0¦63¦5¦63›
          state last: -1..6 = -1
          move take(i in ‹0..n¦1..n›) {
            let bit = ‹1 << i¦1 << i¦3 << i >> 2›
            ‹require held >> i & 1 == 0¦require held >> i & 1 == 1¦require held & (1 << i) == 0¦require held & bit == 0¦require held & bit != 0¦require held >> i & 1 != 0›
            ‹held |= 1 << i¦held ^= 1 << i¦held &= ~(1 << i)¦held |= bit¦held ^= bit¦held &= ~bit›
            cost = w[i] + last * i + 5
            last = i
          }
          goal ‹popcount(held) == 3¦held == 0¦held > 40›
        }
        print shortest(s)?.cost ?? -1, len(reachable(s, past_goals: true))
        if case == 5 { print longest(s)?.cost ?? -1, ways(s) }";
    agree(template, |_| format!("«3 6» {}", "«0 9» ".repeat(6)), &["every move advances"]);
}

#[test]
fn lists_whose_sum_shows_progress() {
    let template = "input until eof { given: list[3] of int, w: list[7] of int }
        space s {
          state piles‹: list[3] of 0..6¦: list[3] of 0..1 << 30¦: list[3] of -1..1 << 12¦› = given
          ‹¦state taken: 0..1 << 33 = 0; move count { require taken < 2; taken += 1; cost = 1 }›
          move take(i in 0..3, k in 1..=2) {
            require piles[i] >= k
            ‹piles[i] -= k¦piles[i] -= k¦require i < 2; piles[i] -= k; piles[i + 1] += k - 1¦require i < 2; piles[i] -= k; piles[i + 1] += k¦piles[i] = piles[i] / 2›
            cost = w[(sum(piles) + i) % 7]
          }
          ‹goal sum(piles) < 2¦goal piles[0] == 0 pays piles[2]¦›
        }
        print longest(s)?.cost ?? -99, ways(s‹¦, modulo: 7¦, modulo: 1›)";
    agree(template, |_| "«0 5» ".repeat(3) + &"«-4 9» ".repeat(7), &["every move advances", "are hashed together"]);
}

#[test]
fn ints_that_stay_natural_or_are_only_spent() {
    let template = "input until eof { fuel: int, g: grid[4, 5] of int }
        space s {
          state at: g.cells() = (0, 0)
          state left‹¦: 0..=fuel¦: -3..=fuel› = fuel
          state pace = ‹2¦fuel - 3›
          move go(d in ‹DIRS4¦[DOWN, RIGHT]›) {
            at += d
            ‹left -= g[at]¦left -= g[at]; left -= 1¦left -= g[at] - g[at - d] + 1¦left -= abs(g[at])›
            require left >= 0
            ‹¦pace = min(pace, g[at] + 1)¦pace = max(pace - 1, -1)›
            cost = ‹1¦1¦pace›
          }
          goal at == (3, 4)
        }
        print shortest(within(s, moves: 12))?.cost ?? -1
        print shortest(s)?.cost ?? -1";
    let case = |_: &mut _| format!("«2 12» {}‹0¦0¦0¦-1› {}", "«0 2» ".repeat(2), "«1 2» ‹0¦1› ".repeat(8) + "0");
    agree(template, case, &["is better high", "a move costs at least 0"]);
}

#[test]
fn paths_that_meet_only_late_or_in_a_few_states() {
    let template = "input until eof { a: int, b: int }
        space s {
          state x: 0..‹1 << 40¦1 << 14› = a
          state sink: 0..1 << 30 = 0
          move grow(k in 0..3) { require sink == 0 and x < 5000; x = ‹x * 3 + k¦(x * 3 + k) % 4001¦x * 2 + k› }
          ‹¦move fall(k in 0..3) { require x % 500 == 7 or sink > 0; x = 0; sink = 1 + (sink + k) % 2 }›
          goal x == b
        }
        print shortest(s)?.cost ?? -1";
    agree(template, |_| "«1 3» ‹«3000 4000»¦«9000 20000»›".into(), &[]);
}

#[test]
fn paths_that_all_meet_after_one_wide_layer() {
    let source = "space s {\nstate x: 0..=10 ** 12 = 0\nmove add(c in 1..=4000) { x += c }\ngoal x == 8001\n}\nprint shortest(s)!.cost";
    run_with(source, "", &["--memory-limit", "100M", "--threads", "1"]).prints("3\n");
}

#[test]
fn costs_of_many_ints_that_moves_look_up() {
    let template = "input until eof { n: int }
        space far { state x: ‹0¦-7¦-9000›..n = 3; move hop(by in [2, 6]) { x += by; cost = ‹1¦by * 9000¦x % 5 - 1› } }
        let costs = distances(far)
        space s { state y: -20..n + 20 = 0; move on(by in [1, -3]) { y += by; cost = abs(costs.get(y) ?? 7) + int(y in costs) } }
        print sum(values(distances(s)))";
    agree(template, |_| "«400 900»".into(), &[]);
}

#[test]
fn many_questions_that_differ_in_their_starts() {
    let template = "input until eof { w: list[12] of int }
        space s(a, b) {
          state i: 0..=‹12¦12¦12 - b % 2› = a
          state first: bool = b % 2 == 0
          turn if first { MAX } else { MIN }
          move take(x in 1..=‹3¦3¦2 + b % 2› if i + x <= 12) {
            ‹cost = 0¦cost = sum(w[i..i + x]) * int(first)¦cost = w[i]; require cost != 4 or x == 1¦cost = b›
            i += x
            first = not first
          }
          goal i >= 11‹¦ pays int(first)¦ pays w[i - 1] % 3¦ pays a % 2›
        }
        for a in 0..11 {
          for b in 0..3 { print ‹minimax(s(a, b)).cost¦join(minimax(s(a, b)).moves, ' ')¦ways(s(a, b), modulo: 5 + b)¦longest(s(a, b))?.cost ?? -1› }
        }";
    agree(template, |_| "«0 9» ".repeat(12), &["differ only in their starts"]);
}

#[test]
fn states_that_are_the_same_only_within_one_question() {
    let template = "input until eof { k: int }
        space s {
          state left: 0..=14 = 14
          state most: 1..=5 = k
          move take(x in 1..=most) { left -= x }
          goal left == 0
          assume same left
        }
        print ways(s)";
    agree(template, |_| "«1 5»".into(), &[]);
}

#[test]
fn sums_of_slices_of_a_list_that_becomes_a_vast_range() {
    let source = "input until eof { n: int }
        let xs = if n < 999 { [x % 7 for x in 0..4000] } else { 0..n }
        space s { state i: 0..3000 = 0; move on { cost = sum(xs[i..i + 2]); i += 1 }; goal i == 2999 }
        print shortest(s)!.cost";
    let input = "1\n2\n3\n1000000000000\n";
    run_with(source, input, &["--threads", "1"]).prints(&run_with(source, input, &["--reference"]).stdout);
}
