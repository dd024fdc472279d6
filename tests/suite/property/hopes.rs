//! Searches that go by what they have seen and not by a proof, on inputs that bear that out and inputs that do not.

use super::agreement::{Verdict, compare};
use super::templates::agree;

const HOPED: &str = "keeps to some order";

#[test]
fn an_order_that_moves_mostly_keep_to() {
    let template = "input until eof { n: int, odd: int }
        space s {
          state a: 0..=n = 0
          OTHER
          move on(k in 1..=‹2¦3›) {
            a = ‹min(n, a + k)¦max(a + 1, k * k)¦a + k¦if a == odd { a + 40 * k } else { max(a + k, 0) }›
            cost = ‹k¦a % 4¦a * 7 % 5 - 1¦5000 * k›
          }
          ‹¦¦move back { require a == odd; a = max(a - 3, 0); cost = 1 }¦move stay { require a == odd; cost = ‹0¦1¦-1› }›
          goal a ‹==¦>=› n ‹¦pays a % 3›
        }
        print ‹ways(s)¦ways(s, modulo: 97)¦longest(s)?.cost ?? -1¦shortest(s)?.cost ?? -1¦shortest(s)?.cost ?? -1›";
    let with = |domain: &str, starts: &str, change: &str| {
        let variable =
            format!("state b: {domain} = any [{starts}]\nmove other {{ require a < n - 1; {change}; cost = 2 }}");
        template.replace("OTHER", &variable)
    };
    for template in [
        with("0..7", "6, 3", "b = b / 2; a = max(a, 0) + int(b == 0)"),
        with("set of 0..3", "{0, 1, 2}", "require len(b) > 0; b -= {min(b), max(b)}"),
    ] {
        agree(&template, |_| "«3 24» «0 70»".into(), &[HOPED]);
    }
}

#[test]
fn games_in_an_order_that_moves_mostly_keep_to() {
    let template = "input until eof { n: int, odd: int }
        space s {
          state left: 0..=n = n
          state phase: [\"a\", \"b\", \"c\"] = \"a\"
          turn if phase == \"a\" { MAX } else { ‹MIN¦MAX› }
          move take(k in 1..=2) {
            left = ‹max(0, left - k)¦left / (k + 1)¦if left == odd { 0 } else { max(0, left - k) }¦left - 1›
            phase = if phase == \"a\" { \"b\" } else { \"a\" }
            cost = left % 3
          }
          ‹¦¦¦move back { require left == odd and phase == \"b\"; left += 1; cost = 0 }¦move stay { require left == odd; cost = 1 }›
          goal left == 0 pays int(phase == \"b\")
        }
        print minimax(s).cost";
    agree(template, |_| "«3 70» «0 200»".into(), &[HOPED]);
    let chance = template.replace("{ ‹MIN¦MAX› }", "{ CHANCE }").replace("{ MAX }", "{ ‹CHANCE¦MIN› }");
    let odds = "fixed(expected(s) ?? -1.0, 7), fixed(probability(s), 7)";
    agree(&chance.replace("minimax(s).cost", odds), |_| "«3 70» «0 90»".into(), &[HOPED]);
}

#[test]
fn chance_that_may_not_circle() {
    let template = "input until eof { n: int, odd: int }
        space s {
          state x‹: 0..=n¦› = n
          state tries: 0..3 = 0
          turn if x % 3 == 0 { ‹CHANCE¦MIN¦MAX› } else { CHANCE }
          move drop(k in 1..=3) { x ‹= x * k / (k + 1)¦= x * k / (k + 1)¦-= min(x, 1)›; odds = ‹1¦k›; cost += k }
          ‹¦¦move back { require x == odd; x = n }¦move stay { require x == odd }¦move spin { tries = (tries + 1) % 3 }›
          goal x ‹== 0¦== 2› ‹¦pays tries›
        }
        print fixed(expected(s) ?? -1.0, 7), fixed(probability(s), 7)";
    agree(template, |_| "«3 70» «0 90»".into(), &["solves each state from its successors"]);
}

#[test]
fn costs_that_nothing_bounds() {
    let template = "input until eof { n: int, odd: int, w: list[7] of int }
        space s {
          state x: 0..n = 0
          move hop(k in 0..3) {
            x = (x * 3 + k * k + 1) % n
            var left = w[x % 7]
            while left > 0 {
              left -= 1
              ‹¦¦if x == odd { cost -= 3; break }¦if left == 2 { break }¦if x == odd { cost -= 2; continue }›
              cost += ‹1¦left¦if x == odd { 900 } else { 2 }›
            }
          }
          goal x == 17 ‹¦¦pays w[0] - 4›
          ‹¦¦deadline 30›
        }
        print shortest(s)?.cost ?? -1, ‹sum(values(distances(s, past_goals: true)))¦len(shortest(s)?.moves ?? [])¦0›";
    agree(
        template,
        |_| format!("«20 300» «0 900» {}", "«0 9» ".repeat(7)),
        &["a cost may be negative", "buckets are tried"],
    );
}

#[test]
fn subtrees_that_may_hold_a_cycle() {
    let template = "input until eof { n: int, odd: int }
        space s {
          state path: 0..1 << 40 = 1
          move grow(k in 0..3) { require path < n; path = path * 3 + k; cost = k }
          move again { require path == odd; path = ‹path / 3¦path / 27¦path¦1¦n * 5¦n * 5›; cost = 1 }
          goal path >= n and path % ‹2¦7¦1000› == 1
        }
        print ‹ways(s)¦longest(s)?.cost ?? -1¦join(longest(s)?.moves ?? [], \" \")›";
    agree(template, |_| "«2000 9000» «3000 60000»".into(), &[]);
}

#[test]
fn tables_of_which_little_is_reached() {
    let template = "input until eof { n: int, m: int }
        space s {
          state step: 0..=n = ‹0¦n›
          state xs: list[2] of 0..=m = [0, 0]
          state left: 0..600 = 599
          move one { step += 1; xs[0] += 1; xs[1] = 0; left = (left * 7 + 1) % ‹5¦600› }
          move other { step += ‹1¦2›; xs[1] += 1; xs[0] = 0; cost += left % 3 }
          goal step == n
        }
        print ‹ways(s, modulo: 1000003)¦longest(s)?.cost ?? -1¦shortest(s)?.cost ?? -1¦len(longest(s)?.moves ?? [])›";
    agree(&template.replace("‹0¦n›", "0"), |_| "«5 40» «1 9»".into(), &["that table rolls"]);
    let falling = template.replace("‹0¦n›", "n").replace("step +=", "step -=").replace("step == n", "step == 0");
    agree(&falling, |_| "«5 40» «1 9»".into(), &["that table rolls"]);
}

#[test]
fn a_list_whose_elements_only_grow() {
    let template = "input until eof { n: int }
        space s {
          state xs: list[3] of 0..=n = [1, 0, ‹0¦2›]
          turn CHANCE
          move add(i in 0..3) { odds = xs[i] + 1; xs[i] += ‹1¦1 + i¦3 - i¦1 + xs[0] % 2›; cost = i }
          goal max(xs) >= n - 2
        }
        print fixed(expected(s)!, 7), ways(s, modulo: 1009), longest(s)!.cost";
    agree(template, |_| "«5 18»".into(), &[]);
}

#[test]
fn one_path_that_may_come_round() {
    let template = "input until eof { a: int, m: int }
        space s {
          state x: 0..‹5000¦1 << 40› = a
          state phase: 0..3 = 0
          move on { x = (x * x + ‹1¦phase¦a›) % m; phase = (phase + ‹0¦1›) % 3; ‹¦cost = x % 3¦require x != 7¦cost = 5 / (x - 9) + 6› }
          goal x % 97 == 5 ‹¦pays phase›
        }
        print shortest(s)?.cost ?? -1, shortest(s) == none‹¦, len(shortest(s)?.states ?? []), shortest(s)?.end.x ?? -1›";
    agree(template, |_| "«0 99» «2 4000»".into(), &["until it ends or comes round"]);
}

#[test]
fn a_recursion_that_may_go_too_deep_or_round() {
    let template = "input until eof { n: int, odd: int }
        space s {
          state left: 0..‹=n¦1 << 40› = n
          ‹¦state trail = [0]; move note { require len(trail) < 2 and left > n - 3; trail += [left]; cost = 1 }›
          state mine = true
          turn if mine { MAX } else { MIN }
          move take(k in 1..=3 if k <= left) { left = max(left - k, 0); mine = not mine; cost = ‹0¦0¦k % 2› }
          ‹¦¦move back { require left == odd; left += ‹0¦2›; cost = 1 }›
          goal left == 0 pays ‹int(mine)¦int(mine) - 1 + n % 2›
        }
        print ‹minimax(s).cost¦join(minimax(s).moves[..1], \"\")¦ways(s, modulo: 1009)¦longest(s)!.cost›";
    agree(
        template,
        |_| {
            "‹«3 40»¦«3 40»¦«900 3000»¦«3 40»¦«3 40»¦«3 40»¦«3 40»¦«3 40»¦«3 40»¦«3 40»¦«3 40»¦60000› ‹70000¦70000¦70000¦70000¦«0 30»›".into()
        },
        &[],
    );
}

#[test]
fn tours_whose_tables_have_gaps() {
    let template = "input until eof { n: int, w: list[8] of int }
        let gap = {(a, b): w[a] * w[b] % 7 - a for a in 0..n for b in 0..n if a != b ‹¦¦¦and a + b != 11›}
        space s {
          state at: 0..n = ‹0¦0¦any 0..2›
          state left: set of 0..n = set(0..n) - at
          move go(to in left) { cost = gap[(at, to)]; at = ‹to¦to¦to / 2 * 2›; left -= to }
          goal len(left) == ‹0¦0¦1› ‹¦pays gap[(at, 0)]›
        }
        print ‹shortest¦longest›(s)?.cost ?? -1, ways(s)";
    agree(template, |_| format!("«3 7» {}", "«0 9» ".repeat(8)), &[]);
}

#[test]
fn no_hope_runs_a_loop_that_never_ends_beyond_the_goal() {
    let source = "let step = [1, 2, 3, -1]
        fn odd_part(x) { var v = x; while v % 2 == 0 { v /= 2 }; return v }
        space s {
          state a: 0..100 = 0
          move on(k in 0..3) { a += step[(k + a) % 3]; cost = 5000 + odd_part(90 - a) % 7 }
          goal a >= 20 and a % 7 == 0
        }
        print shortest(s)!.cost";
    assert_eq!(compare(source, ""), Verdict::SameOutput);
}

#[test]
fn a_memo_is_not_shared_between_a_route_and_a_cost() {
    let source = "let w = [i * 7919 % 13 + 1 for i in 0..103]
        space s(from) {
          state at: 0..=100 = from
          move go(d in 1..=3) { cost = w[at + d]; at += d }
          goal at == 100
        }
        for k in 0..20 { print longest(s(k))!.states[1].at, longest(s(k + 1))!.cost }";
    assert_eq!(compare(source, ""), Verdict::SameOutput);
}

#[test]
fn the_best_of_each_kind_in_a_layer() {
    let template = "input until eof { end: int, w: list[6] of int }
        space s {
          state left: set of 0..6 = set(0..6)
          state time: 0..1 << 40 = ‹0¦any [0, 2]›
          move watch(i in left) { time = min(end, time ‹+ w[i]¦/ 3 * 3 + w[i] + 2¦* 2 + w[i]›); left -= i }
          ‹¦move forget { require len(left) < 2; left = set(0..6) }›
          goal time >= end
          assume better high time
        }
        print shortest(s)?.cost ?? -1";
    agree(template, |_| format!("«2 60» {}", "«0 9» ".repeat(6)), &[]);
}

#[test]
fn solutions_of_a_space_that_may_have_cycles() {
    let template = "input until eof { n: int, odd: int }
        space s {
          state x: 0..4000 = 1
          move grow(k in 0..‹2¦3›) { x = if x < n { 3 * x + k } else { 4000 } }
          ‹¦move back { require x == odd; x = ‹x / 3¦x / 9¦1¦x› }¦move sink { require x % 97 == odd % 97; x = 3990 + (x + 1) % 3 }›
          goal x ‹== odd + 200¦% 331 == 330¦== 3 * odd + 2¦== 0›
        }
        for path in solutions(s) { print path.cost, path.end.x }";
    agree(template, |_| "«200 1200» «20 900»".into(), &[]);
}
