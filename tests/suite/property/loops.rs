//! Loops that skip the values which cannot pass their tests, or that build no list.

use super::agreement::{Verdict, compare};
use super::templates::agree;

#[test]
fn tests_that_are_kept_as_rows_of_bits() {
    let template = "input until eof { n: int, w: list[9] of int }
        let cards = [(front: w[i] % 3, back: w[i] / 3) for i in 0..n]
        fn alike(i, j) = cards[i].front == cards[j].front or cards[i].back == cards[j].back
        space s {
          state left: set of ‹0..n¦0..n¦[i for i in 0..n if i != 2]› = {i for i in 0..n if i != 2}
          state last: ‹0..9 = 0¦0..9 = 1›
          state held: (0..4)? = none
          move take(i in ‹left¦left¦0..n¦[8, 7, 6, 5, 3, 3, 1, 0]› if TEST, j in left if ‹i < j¦i != j and alike(i, j)¦j >= i + last % 2›) {
            ‹¦¦let size = len(left)¦require len(left) > 2¦require w[last] > 1¦require w[last + 2] > 0›
            require i in left and ‹true¦w[j] + last != 5¦is_prime(w[i] + w[j] + 1)¦9 / (w[j] + w[i] - 17) < 9›
            left = left - i - j
            last = j
            held = if w[i] < 4 { w[i] } else { none }
          }
          goal ‹len(left) < 2¦not any(alike(i, j) for i in left for j in left if i < j)¦all(w[i] > last for i in left)¦count(w[i] == last for i in left) == 1›
        }
        print ways(s), shortest(s)?.end.last ?? -1";
    let tests = "‹true¦w[i] != last¦held == none or w[i] % 4 == held¦last == 0 or w[last - 1] <= w[i]¦i < n and (i, w[i]) != (last, 2)¦all(w[k] != w[i] + last for k in left)›";
    agree(&template.replace("TEST", tests), |_| format!("«3 9» {}", "«0 9» ".repeat(9)), &[]);
}

#[test]
fn a_test_for_every_element_of_a_set() {
    let template = "input until eof { n: int, length: int }
        space s {
          state marks: set of 0..=length = {0}
          state measured: set of ‹1¦0¦-2›..=length = {}
          move mark(x in ‹max(marks) + 1¦1›..=length‹ if x not in marks¦ if x > max(marks)›) {
            require all(‹x - m¦x - m¦m - x + length¦x + m¦x - 4 / (m - 11)› ‹not ¦not ¦›in measured for m in ‹marks¦marks¦measured›)
            measured |= {abs(x - m) for m in marks}
            marks += x
          }
          goal len(marks) == n
        }
        print ways(s)";
    agree(template, |_| "«2 4» «3 12»".into(), &[]);
}

#[test]
fn loops_over_views_of_a_list() {
    let template = "input until eof { n: int }
        space s {
          state dots: list[0..=n] of ‹0..n¦0..100000› = []
          state seen: set of (‹1¦0›..n, -n..‹n¦2›) = {}
          move place(col in 0..n if col not in dots) {
            var copy = dots
            for ‹(row, other) in enumerate(dots)¦(row, other) in enumerate(copy)¦(other, row) in zip(dots, copy)¦row in reversed(copy)› {
              let vector = (len(dots) - row % len(dots), col - dots[row % len(dots)])
              require vector not in seen
              seen += vector
              ‹¦¦copy[0] = col¦if row == 2 { break }¦dots[0] = (dots[0] + 1) % n¦copy += [1]›
            }
            dots += [col]
            cost = sum(copy)
          }
          goal len(dots) == n
        }
        print ways(s), longest(s)?.cost ?? -1";
    agree(template, |_| "«1 5»".into(), &[]);
}

#[test]
fn positions_from_a_comprehension() {
    let template = "input until eof { n: int, g: grid[30, 21] of char }
        let floor = {(r‹¦ + 1¦ - 1¦ * 5›, c) for r in 0..30 for c in 0..n if g[r, c] == '.' or r == 9 or (r + c) % 9 == 0}
        let open = ‹floor¦floor | {(30, 30)}¦floor - {(0, 0), (40, 1)}¦floor & g.cells()›
        space s {
          state at: open = any [p for p in open if p.1 == 0]
          move walk(d in DIRS4) { at += d; ‹¦require g.get(at) != '#'¦cost = 1 + int(at in floor)› }
          goal at.1 == n - 1
        }
        print len(open), max(open), shortest(s)?.cost ?? -1, len(reachable(s, past_goals: true))";
    agree(template, |_| format!("«17 21»\n{}", "⟦21 .....#⟧\n".repeat(30)), &["as a cell's number"]);
}

#[test]
fn long_tests_of_a_short_list() {
    let template = "input until eof { n: int, banned: word }
        fn has(s) = any(s[i..i + 2] == ‹banned¦\"AG\"› for i in 0..=len(s) - 2)
        space s {
          state written: 0..=n = 0
          state tail: list[‹2¦3›] of \"ACGT\" = repeat(\"T\", SIZE)
          move write(letter in ‹\"ACGT\"¦\"GAAT\"› if ‹not has(tail + [letter])¦has(sorted(tail) + [letter]) != (letter > 'C')¦all(c != letter or 4 / (written - 5) < 2 for c in tail)›) {
            tail = tail[1..] + [letter]
            written += 1
          }
          goal written == n ‹¦and tail[0] in {tail[1], 'A'}›
        }
        print ways(s)";
    for size in ["2", "3"] {
        agree(&template.replace("‹2¦3›", size).replace("SIZE", size), |_| "«1 7» ⟦2 ACG⟧".into(), &[]);
    }
}

#[test]
fn slices_that_are_looked_up_in_a_set() {
    let template = "input until eof { words: list[4] of word, text: word }
        let known = ‹set(words)¦{\"a\", \"ab\", \"bba\"}¦set(words) | {\"\"}›
        space s {
          state done: 0..=len(text) = 0
          move lay(end in done + 1..=len(text) if text[‹done¦done¦end - 1›..end] in known) { done = end }
          goal done == len(text)
        }
        print ways(s)";
    agree(template, |_| "⟦1 ab⟧ ⟦2 ab⟧ ⟦«1 3» ab⟧ ⟦«1 9» ab⟧ ⟦«1 80» ab⟧".into(), &[]);
}

#[test]
fn a_kept_test_within_a_kept_test() {
    let source = "let colour = [0, 1, 2, 0, 1, 2, 3, 3, 4, 4]
        space s {
          state taken: set of 0..10 = {}
          move take(x in 0..10 if all(colour[k] != colour[x] for k in taken)) { taken += x }
          goal len(taken) == 5
        }
        print ways(s)";
    assert_eq!(compare(source, ""), Verdict::SameOutput);
}

#[test]
fn a_test_that_never_ends_where_there_is_no_choice() {
    let source = "fn odd_part(x) { var v = x; while v % 2 == 0 { v /= 2 }; return v }
        space s {
          state at: 0..=300 = 300
          move split(d in 0..at) { require odd_part(at) == 1; at = d }
          move down { at -= 1 }
        }
        print len(reachable(s))";
    assert_eq!(compare(source, ""), Verdict::SameOutput);
}

#[test]
fn subsets_of_sizes_that_depend_on_the_state() {
    let template = "input until eof { n: int, k: int }
        space s {
          state left: set of 0..n = set(0..n)
          state factor: ‹[1, 2, 600, 4000]¦{1, 2, 600, 4000, k}¦1..=4000› = 1
          move take(some in subsets(left, ‹[min(k, len(left))]¦[1, len(left)]¦1..=min(k, len(left))¦len(left) - 1..len(left) + k›)) {
            require len(some) > 0
            left -= some
            factor = [1, 2, 600, 4000, 7][(factor + sum(some)) % 5]
          }
          goal len(left) == 0
        }
        print ways(s), shortest(s)?.end.factor ?? -1";
    agree(template, |_| "«1 6» «1 7»".into(), &["as its rank"]);
}

#[test]
fn first_statements_that_need_no_later_parameter() {
    let template = "input until eof { n: int, w: list[4] of int }
        space s {
          state a: 0..n = 0
          state b: 0..5 = 0
          state log: list[0..=2] of 0..9 = []
          move step(da in -1..=1, db in ‹0..3¦0..b¦w›, dc in ‹[0, 1]¦0..a›) {
            ‹¦require a + b != 3;¦let old = a;¦log += [b];¦cost += 1;› a += da
            ‹¦require w[a] != 2;¦require 6 / (a + 1 - b % 2) != 2;¦if a > 1 { require b > 0 };› b ‹+= db¦= (b + db) % 7¦+= db - 1›
            ‹¦require a != b;¦a += dc;¦a -= dc;¦log = [dc];› cost += dc
          }
        }
        print len(reachable(s)), sum(values(distances(s)))";
    agree(template, |_| "«2 5» «0 3» «0 3» «0 3» «0 3»".into(), &[]);
}

#[test]
fn values_that_differ_from_each_of_a_packed_list() {
    let template = "input until eof { n: int }
        space s {
          state xs: list[0..=3] of 0..n = []
          state step: 0..=4 = 0
          move add(x in 0..n) { ‹¦require all(y != x for y in xs);¦require not any(x == y for y in xs);› xs += [x] }
          move on { step += 1 + count(‹all(y != x for y in xs)¦any(y == x for y in xs)› for x in 0..n) % 2 }
        }
        print ways(s)";
    agree(template, |_| "«2 5»".into(), &[]);
}

#[test]
fn counts_of_the_values_that_pass() {
    let template = "input until eof { n: int, w: list[6] of int }
        space s {
          state used: set of 0..n = {}
          move take(v in 0..n if v not in used) {
            used += v
            let y = w[v]
            require count(‹u <= y¦w[u] == w[v]¦u + 1 in used¦u not in used¦6 / (w[u] + 1 - y % 2) > 2¦u < y and w[u] > 1› for u in ‹used¦0..n¦0..v›) ‹<= 2¦!= 1›
          }
          goal len(used) >= n - 1
        }
        print ways(s)";
    agree(template, |_| format!("«3 6» {}", "«0 5» ".repeat(6)), &[]);
}

#[test]
fn the_last_layer_under_a_bound_is_only_tested() {
    let template = "input until eof { n: int, wanted: int }
        space s {
          state x: 0..2 ** 40 = 1
          ‹¦state y: 0..2 ** 40 = 0›
          move on(k in 0..6) { x = (x * 7 + k) % ‹1000003¦4001› }
          goal x ‹== wanted¦% 1500 == wanted % 1500¦== wanted or 5 / (x - 2900) == 7›
        }
        print shortest(‹within(s, moves: n)¦within(s, cost: n)¦within(s, cost: n)¦optimal(within(s, cost: n))›)?.cost ?? -1";
    agree(template, |_| "«3 5» «300 20000»".into(), &["last layer within the bound"]);
}
