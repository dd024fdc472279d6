//! Spaces in and just outside each form that has a search of its own, against the reference.

use super::dice::Dice;
use super::mazes::{GRID, maze};
use super::templates::{agree, filled};

#[test]
fn walks_that_only_go_forwards() {
    let template = format!(
        "{GRID}space s {{
          state at: ‹g.except('#')¦(0..rows, 0..cols)¦(int, int)¦(0.., 0..)¦{{p for p in g.cells() if g[p] != '#'}}› = ‹g.find('S')¦any g.cells('y')›
          move walk(d in ‹[DOWN, RIGHT]¦[UP, LEFT, (-1, -1)]¦[DOWN, (1, 1), (1, -1)]¦[RIGHT, (0, 0)]›) {{
            at ‹+¦-›= d
            require g.get(at) != none and g[at] != '#' and (d != (0, 0) or g[at] == '?')
            cost = (g[at] - ' ') % 5 - «0 2»
          }}
          goal ‹g.on_edge(at)¦g[at] == 'x'›‹¦ pays at.0›
        }}
        ‹print ways(s)¦if let path = ‹shortest¦longest›(s) {{ print path.cost‹¦, path.end.at, join(path.moves, ' ')› }}›"
    );
    agree(&template, |dice| maze(dice, &["........#xy", "....#y"], "S"), &["`at` only"]);
}

#[test]
fn ints_with_no_bounded_domain() {
    let template = "input until eof { k: int, t: int }
        space s {
          state x: ‹int¦0..¦-5..› = ‹1¦k¦k * k * k›
          state y: int = 0
          move grow { require abs(x) < ‹k¦k * k * k * k›; x = x * ‹2¦-3¦7› + 1 }
          move shrink { x /= 3; y = ‹(y + 1) % 3¦x % 2 - 1¦k * x % 1000› }
          goal x % 9 == t‹¦ and y == 0›
        }
        ‹print len(reachable(s, past_goals: false))¦if let path = shortest(s) { print path.cost, path.end.x, join(path.moves, ' ') }›";
    agree(template, |_| "«1 6» «0 8»".into(), &[]);
}

#[test]
fn tours() {
    let template = "input until eof { n: int, w: grid[8, 8] of digit }
        space s {
          state at: 0..n = ‹0¦any 0..2›
          ‹state seen: set of 0..n = {at}
          move go(to in ‹0..n¦0..n¦[x % n for x in 0..10]› if to not in seen) { seen += to§ }
          goal ‹len(seen) == n¦seen == set(0..n)¦len(seen) == n - 1¦3 in seen¦at == n - 1›\
          ¦state seen: set of 0..n = set(0..n) - at
          move go(to in seen) { seen -= to§ }
          goal len(seen) == 0›‹¦¦ and at == n - 1¦ and at % 2 == 0›‹¦ pays w[at, 0]›
        }
        print ‹ways(s)¦ways(s, modulo: 7)¦shortest(s)?.cost ?? -1¦longest(s)?.cost ?? -1›";
    let body = "; require w[at, to] > ‹-1¦2¦5¦len(seen)›; cost = ‹w[at, to]¦w[at, to] - 4¦w[at, to] * len(seen)¦(w[at, to] - 3) * 10000000000›; at = ‹to¦to¦to¦to / 2›\
        ‹¦¦; require to != n - 1 or len(seen) ‹==¦==¦>= -1 +› n›";
    agree(
        &template.replace('§', body),
        |_| format!("«2 7»\n{}", "⟦8 0123456789⟧\n".repeat(8)),
        &["new elements of a set"],
    );
}

#[test]
fn sets_written_as_bits_or_flags() {
    let template = "input until eof { n: int, w: grid[8, 8] of digit }
        fn has(mask, i) = ‹mask >> i & 1 == 1¦mask & (1 << i) != 0¦(1 << i) & mask > 0¦(mask >> i) % 2 != 0¦mask & 2 ** i != 0¦mask >> i & 1 > 1›
        let full = (1 << n) - 1
        space s {
          state at: 0..n = 0
          ‹state seen: ‹0..=full¦0..=full¦0..=full¦0..full¦1..=full› = 1
          move go(to in 0..‹n¦n¦8›) {
            ‹require not has(seen, to); seen ‹|=¦^=¦+=› 1 << to¦let bit = ‹1¦1¦3› << to; require seen & bit == 0; seen ‹|=¦+=› bit\
             ¦require not has(seen, to); seen |= 1 << ‹to¦(to + 1) % n›¦require not has(seen, at + 1); at = to; seen |= 1 << at + 1›§
          }
          goal ‹seen == full¦popcount(seen) == n - 1¦seen == full - 2¦has(seen, 2)›\
          ¦state seen: 0..1 << n = full - 1
          move go(to in 0..n if has(seen, to)) { seen ‹^= 1 << to¦-= 1 << to¦&= ~(1 << to)¦>>= 1›§ }
          goal seen == 0\
          ¦state seen: list[n] of bool = [i == 0 for i in 0..n]
          move go(to in 0..n if not seen[to]) { seen[to] = true‹¦¦¦; seen[0] = to == 1›§ }
          goal ‹all(seen)¦false not in seen¦count(not flag for flag in seen) == 1¦seen == [true for _ in 0..n]¦seen[1]\
            ¦seen == [i != 1 for i in 0..n]›\
          ¦state seen: list[n] of bool = [i > 0 for i in 0..n]
          move go(to in 0..n) { require seen[to]; seen[to] = false§ }
          goal not any(seen)›‹¦¦ and at == n - 1›
        }
        print ‹ways(s)¦ways(s, modulo: 7)¦shortest(s)?.cost ?? -1¦longest(s)?.cost ?? -1›";
    let body = "; require w[at, to] > ‹-1¦2¦5›; cost = ‹w[at, to]¦w[at, to] - 4›; at = ‹to¦to¦to / 2›";
    let case = |_: &mut Dice| format!("«3 7»\n{}", "⟦8 0123456789⟧\n".repeat(8));
    agree(&template.replace('§', body), case, &["new elements of a set"]);
}

#[test]
fn placings() {
    let template = "input until eof { n: int, k: int, w: grid[7, 7] of digit }
        space s {
          state row: 0..=n = 0
          state used: set of 0..n = ‹{}¦any [{0}, {1}]›
          move skip { row += 1; cost = «-1 2» }
          move put(col in 0..n if col not in used‹¦¦¦ and col + 1 not in used¦ and n - col - row not in used›) {
            require row < n and w[row, col] > «0 5»
            ‹¦¦¦require col - 1 in used or row == 0¦require row - col not in used›
            cost = w[row, col] * ‹1¦-1¦1000000000›
            used += col
            row += ‹1¦1¦1 + col % 2›
          }
          goal ‹len(used) == k¦len(used) == k and row == n¦row == n›‹¦ pays row›
        }
        print ‹ways(s)¦ways(s, modulo: ‹5¦4000000000›)¦shortest(s)?.cost ?? -1¦longest(s)?.cost ?? -1›";
    agree(template, |_| format!("«2 7» «1 4»\n{}", "⟦7 0123456789⟧\n".repeat(7)), &["new elements of a set"]);
}

#[test]
fn accumulators() {
    let template = "input until eof { n: int, cap: int, w: list[9] of int, v: list[9] of int }
        space s {
          state next: 0..=n = 0
          state load: ‹0..=cap¦0..=cap¦0..=cap¦-20..=cap¦-9..¦int› = ‹0¦0¦cap¦any [3, 0, 7]›
          move leave { require next < n; next += 1; cost = ‹0¦0¦1› }
          move take‹¦(times in 1..=2 if times < 2 or load ‹<¦>=¦!=› 9)› {
            require next < n
            ‹¦¦require load + w[next] <= cap - 2¦require cap - load > w[next] and next != 3¦require load % 3 != 1\
             ¦require load + (w[next] + 9223372036854775790) > 0›
            cost = ‹v[next]¦v[next]¦v[next] - 3¦v[next] * 1000000000¦load›
            ‹load += w[next]; next += 1¦load += w[next]; next += 1¦load -= w[next]; next += 1\
             ¦let more = w[next] - 4 + load; load = more; next += 1¦require load < 300; load += «1 6»¦load = w[next] - load; next += 1›
          }
          ‹¦¦¦move pad { require load < 300; load += «4 5»; cost = 0 }›
          ‹‹goal next == n¦goal next == n¦goal next == n and load ‹==¦<=¦>› cap / 2¦goal load == cap pays next¦goal next == n pays load›
        }
        print ‹ways(s)¦ways(s, modulo: 11)¦longest(s)?.cost ?? -1¦longest(s)?.cost ?? -1¦shortest(s)?.cost ?? -1›\
        ¦goal next == n }\nprint longest(s)?.cost ?? -1¦}\nprint ‹ways(s)¦longest(s)?.cost ?? -1››";
    let case = |dice: &mut Dice| {
        let (cap, weight) = dice.pick(&[("«8 40»", "«0 9» "), ("«8 40»", "«1 9» "), ("«100 300»", "«20 90» ")]);
        format!("«4 9» {cap} {} {}", weight.repeat(9), "«0 6» ".repeat(9))
    };
    agree(template, case, &["only added to and compared"]);
}

#[test]
fn accumulators_with_many_places() {
    let template = "input until eof { n: int, m: int, w: list[9] of int }
        space s {
          state next: 0..=n = ‹0¦0¦any [0, 1]›
          state mode: ‹0..3¦int› = 0
          state rest: ‹0..m¦0..m¦0..=m¦0..m + 3¦-1..m¦int› = ‹0¦1¦any [0, 2]›
          move take(by in ‹0..=2¦[w[next % 9], -1]›‹¦¦ if by != 1 or rest > 1›) {
            require next < n
            ‹rest = (rest + by) % m¦rest = (w[next] - by + rest) % ‹m¦m¦(m - 1)¦(-m)›¦rest += by¦rest = (rest * 2 + by) % m\
             ¦if by > 0 { rest = (rest - w[next]) % m }¦let more = rest + by; rest = more % m; require more != 3 or next > 1\
             ¦for _ in 0..2 { rest = (rest + by) % m }¦rest = (rest + by) % m; rest = (rest + 1) % m¦rest += by * 600000›
            ‹¦¦require w[next] > 3 or rest == w[next]¦require rest >= 1 and (mode == 0 or rest < 4)¦require rest < 2 or by == 0›
            cost = ‹1¦w[next] - by¦by * 1000000000›
            ‹next += 1¦next += 1; mode = (mode + by) % 3¦if mode < 2 and by == 1 { mode += 1 } else { mode = 0; next += 1 }›
          }
          ‹‹goal next == n¦goal next == n and rest == 0‹¦\nassume dead next == n and rest != 0›¦goal next > 2 and rest >= m - 2 pays mode¦goal next == n pays -mode›
        }
        print ‹ways(s)¦ways(s, modulo: ‹11¦4000000000›)¦longest(s)?.cost ?? -1¦shortest(s)?.cost ?? -1›\
        ¦}\nprint ‹ways(s)¦longest(s)?.cost ?? -1››";
    agree(template, |_| format!("«2 9» «3 20» {}", "«0 30» ".repeat(9)), &["a short row of them"]);
}

#[test]
fn rearrangements() {
    let template = "input until eof { k: int, from: list[6] of char, to: list[6] of char }
        space s {
          state row: list[6] of char = from
          move mix {
            ‹row = row[k..] + row[..k]¦row = [row[(i * 5 + k) % 6] for i in 0..6]¦row = swap(reversed(row), 0, k)\
             ¦row = [row[i / 2 + 3 * (1 - i % 2)] for i in 0..6]¦row = [row[i * k % 6] for i in 0..6]\
             ¦if row[0] == 'a' { row = reversed(row) }; row = row[1..] + row[..1]¦row = row[1..] + ['a']›
            ‹¦¦row = swap(row, 1, 2)¦cost = 3¦require row[0] != row[1]›
          }
          goal row == to
        }
        print shortest(s)?.cost ?? -1";
    let case = |_: &mut Dice| "«0 5» ‹aabaab¦abaaaa¦ababab¦bbaaaa› ‹abaaba¦aaaaba¦bababa¦aaabab¦⟦6 aab⟧›".into();
    agree(template, case, &["only rearranges a list"]);
}

#[test]
fn games() {
    let template = "input until eof { n: int, w: list[40] of int }
        space s {
          state from: 0..=n = ‹0¦1›
          state to: 0..=n = n
          state is_first: bool = true
          turn if ‹(to - from) % 2 == 0¦w[from] > 0¦to > 5¦is_first¦is_first› { MAX } else { MIN }
          move left(by in 1..=‹1¦3›) {
            require from + by <= to‹¦¦¦¦ and w[from] != 9›
            cost = w[from] * ‹1¦int(is_first)›
            from += by
            is_first = not is_first
          }
          move right { ‹¦require w[to - 1] > -5;› cost = ‹-w[to - 1]¦from›; to -= 1; is_first = ‹not is_first¦not is_first¦from > 3› }
          goal from == to‹¦ pays from * 2›
        }
        print minimax(s)‹.cost¦.cost¦.end.from›";
    agree(template, |_| format!("«2 39» {}", "«-9 9» ".repeat(40)), &["a whole line of states"]);
}

#[test]
fn lattices() {
    let template =
        "input until eof { n: int, m: int, a: list[13] of int, b: list[13] of char, g: grid[13, 13] of digit }
        fn gap(x) { if x > 4 { return x - 4 }; return -x }
        space s {
          state i: ‹0..=n¦0..=n¦int¦0..› = ‹0¦0¦1¦any [0, 1]›
          state j: 0..=m = m
          ‹move across { require j > «-1 0»; cost = ‹1¦a[j]¦g[i, j]¦i * j¦gap(j - i)¦-2¦max(i, j) % 3›; j -= 1 }¦›
          move down‹¦(by in 1..=2 if by == 1 or a[j] > a[i])¦(by in [1, 3] if i + by <= n)› {
            require i < n‹¦ and b[i] != b[j]¦ and (a[j] > 0 or i != j)¦ and 2 * j - i not in 3..6¦ and abs(i + j - m) <= 3›
            cost = ‹1¦a[i] - a[j]¦if b[j] == 'a' { a[i] } else { i }¦abs(a[j]) / 2¦a[j] * 1000000000000000000\
              ¦int(not (a[j] <= j))¦sum(a[..n])¦a[i + j]¦12 / (a[j] + 9)›§
            i += 1
            ‹¦¦j -= 1¦if b[j] == 'b' { j -= 1; cost += 2 } else if a[j] < 0 { i += int(i < n) }¦j -= j / 4¦j += «1 2»›
          }
          ‹‹goal i == n¦goal i == n and j == 0¦goal i >= n or a[j] == 3¦goal i >= j or i == n›‹¦ pays j¦ pays a[j]›
          ‹}
        print ‹ways(s)¦ways(s, modulo: 7)¦longest(s)?.cost ?? -1¦shortest(s)?.cost ?? -1›\
        ¦turn if ‹(i + j) % 2 == 0¦i % 2 == 0¦i > 3› { MAX } else { MIN } }\nprint minimax(s).cost\
        ¦turn ‹CHANCE¦if i % 3 == 0 { MAX } else { CHANCE }› }\nprint fixed(‹expected(s) ?? -1.0¦probability(s)›, 14)›\
        ¦}\nprint ‹ways(s)¦longest(s)?.cost ?? -1››";
    let case =
        |_: &mut Dice| format!("«1 12» «0 12» {} ⟦13 aab⟧\n{}", "«-9 9» ".repeat(13), "⟦13 0123456789⟧\n".repeat(13));
    agree(&template.replace('§', ""), case, &["a whole line of states"]);
    let (moves, _) = template.split_once("‹‹goal").unwrap();
    let by_chance =
        "goal i == n‹¦ and j < 2¦ or a[j] == 3›\nturn CHANCE }\nprint fixed(‹expected(s) ?? -1.0¦probability(s)›, 14)";
    agree(
        &(moves
            .replace('§', "; odds = ‹2¦j¦abs(a[j])¦a[i] + 8›")
            .replace("¦any [0, 1]", "")
            .replace("; j -= 1 }¦", "; j -= 1; odds = 3 }¦")
            + by_chance),
        case,
        &["a whole line of states"],
    );
}

#[test]
fn estimates_that_are_sums_over_a_list() {
    let template = "input until eof { from: list[5] of int, k: int }
        space s {
          state row: list[5] of 0..=4 = ‹from¦from¦any [from, reversed(from)]›
          state hand: 0..5 = k
          move shift(d in ‹[-1, 1]¦[1, -1, 2]¦[0, 1, -1]›) {
            let before = hand
            hand += d
            ‹row = swap(row, before, hand)¦let held = row[hand]; row[hand] = row[before]; row[before] = held\
             ¦row[before] += 1; row = swap(row, before, hand); row[hand] -= 1¦if d != 2 { row = swap(row, before, hand) }›
            cost = ‹4¦4¦4 + row[hand] % 2¦4 + d * d›
          }
          ‹¦move skip(d in [-1, 1]) { hand += d; cost = «1 2» }›
          goal ‹all(row[i] == i for i in 0..5)¦row[0] == 0 and row[1] == 1 and row[2] == 2 and row[3] == 3›
          assume remaining >= ‹sum(abs(row[i] - i) for i in 0..‹5¦len(row)¦3›)¦sum(2 for (i, x) in enumerate(row) if x != i)\
            ¦sum(int(row[i] != i) for i in 1..=3 if i != hand)¦sum(int(row[row[i]] != i) for i in 0..2)›
        }
        if let path = shortest(s) { print path.cost‹¦, path.end.hand, join(path.moves, ' ')› } else { print -1 }";
    let case = |dice: &mut Dice| {
        let mut row = ["0 ", "1 ", "2 ", "3 ", "4 "];
        (0..2).for_each(|_| row.swap(dice.below(5), dice.below(5)));
        row.concat() + "«0 4»"
    };
    agree(template, case, &["only the terms that it changes"]);
}

#[test]
fn optimal_paths_and_paths_to_a_goal() {
    let template = format!(
        "{GRID}space s {{
          state at: g.except('#') = ‹g.find('S')¦any g.cells('y')›
          state facing: DIRS4 = RIGHT
          move on‹¦ as \"{{at.0}}\"› {{ at += facing; cost = ‹1¦1 + int(g[at] == 'x')¦int(g[at] != 'x')› }}
          move rotate(d in [d for d in DIRS4 if ‹d != facing¦at + d in g.except('#')›]) {{ facing = d; cost = ‹1¦3¦9000› }}
          ‹¦¦deadline 9 + at.0›
          goal g[at] == ‹'E'¦'x'›‹¦¦¦ pays at.1›
        }}
        if let path = shortest(s) {{ print path.cost‹¦, path.end.at, join(path.moves, ' ')› }}
        ‹print len(reachable(optimal(s))), ‹ways(optimal(s))¦sum(values(distances(optimal(s))))›\
        ¦for (state, path) in paths_from(s) {{ if state.at.0 == 1 {{ print ‹join(path.moves, ',')¦path.end.at, len(path.moves)› }} }}›"
    );
    agree(&template, |dice| maze(dice, &["........#xy", "...##x"], "SE"), &["read off `optimal`"]);
}

#[test]
fn functions_of_a_few_elements_of_a_list() {
    let template = "input until eof { w: list[4] of int, k: int }
        fn taken(i, n) = {w[i] + step for step in 0..=n}
        space s {
          state counts: list[3] of ‹0..=2¦-1..=2¦[0, 1, 3]¦0..=k› = [0, 1, 0]
          move change(i in 0..‹3¦3¦4›, by in [-1, 1, «2 9»]‹¦ if i < 3›) {
            require ‹all(len(taken(i, counts[i]) & taken(j, counts[j])) < 2 for j in 0..3 if j != i)\
              ¦sum(counts[i] * x for x in w if i < 3) != k¦len([x for x in [1, 2, 3] if x > counts[0] + by]) != 1›
            require i < 3
            counts[i] ‹+=¦=¦-=› by‹¦; counts[i] -= 1¦; counts[0] = counts[i]›
          }
        }
        print len(reachable(s)), sum(values(distances(s)))";
    agree(template, |_| format!("{}«1 3»", "«0 9» ".repeat(4)), &[]);
}

#[test]
fn loops_over_many_states() {
    let template = format!(
        "{GRID}space s {{
          state ‹at: g.cells()¦at: (0..rows, 0..cols)¦at: {{p for p in g.cells() if p != (99, 0)}}¦at› = g.find('S')
          state ‹n: -2..=1 = 0¦n: int = 0¦n = 1›
          state ‹word: list[2] of \"ab\" = \"ab\"¦word = \"ab\"¦word = \"abc\"›
          move walk(d in [DOWN, RIGHT, UP]) {{ at += d; require g.get(at) != none; n = (n + 3) % 4 - 2 }}
          move flip {{ word = ‹reversed(word)¦word[1..] + word[..1]¦if starts_with(word, \"ab\") {{ \"bb\" }} else {{ word }}› }}
          ‹¦¦show word›
        }}
        print sum(i * (x.at.0 + 3 * x.n + index(x.word, 'b')!) for (i, x) in enumerate(list(reachable(s))))
        print sum(x.at.1 * x.n for x in reachable(s)), ‹first(x.at for x in reachable(s) if x.n == 0) ?? (0, 0)¦[x.n for x in reachable(s)][1]›
        var seen = {{‹(x.n, x.at)¦(x.at.1, x.at)¦(x.n - 1, x.at)› for x in reachable(s)‹¦ if x.at.0 != 1›}}
        print len(seen), (0, (2, 0)) in seen, min(seen).1, len(seen & {{(1, (0, 1))}})
        seen ‹+¦-›= (1, (0, 1))
        print len(seen), max(seen).1"
    );
    agree(&template, |dice| maze(dice, &["."], "S"), &[]);
}

#[test]
fn many_short_rows() {
    let template = "input until eof { k: int, given: list[270] of list[k] of int }
        var rows = ‹given¦[[x * 100 for x in row] for row in given]¦given[..260] + [[1, 2, 3, 4]] + given[..9]¦sorted(given)›
        ‹¦rows[3][0] = 7¦rows += [[5, 5, 5]]›
        let gains = rows
        space s {
          state day: 0..=270 = 0
          state last: -1..3 = -1
          move pick(x in 0..len(gains[day]) if x != last) { cost = gains[day][x]; last = x; day += 1 }
          goal day == 270
        }
        print longest(s)!.cost, len(set(rows)), rows[258] in given, sum(max(row) for row in rows)";
    let case = |dice: &mut Dice| {
        let width = dice.pick(&[2, 3]);
        format!("{width} {}", dice.pick(&["«0 9» ", "«-300 300» "]).repeat(270 * width))
    };
    agree(template, case, &[]);
}

#[test]
fn costs_that_depend_on_what_is_spent() {
    let template = "input until eof { n: int, cap: int, w: list[8] of int }
        space s {
          state left: set of 0..n = set(0..n)
          move board(who in left) {
            let room = cap - spent % cap
            cost = w[who] + if w[who] > room { room } else { 0 }
            left -= who
          }
          goal len(left) == ‹0¦1›‹¦ pays spent / 2›
          ‹assume better low spent¦assume better low spent¦›
        }
        print shortest(s)!.cost";
    agree(template, |_| format!("«2 7» «9 20» {}", "«1 9» ".repeat(8)), &["in the order of its index"]);
}

#[test]
fn sieved_loops() {
    let template = "input until eof { n: int }
        space s {
          state a: set of 0..n = {}
          state b: set of «-3 0»..2 * n = {1}
          state c: set of -n..n = {}
          move put(x in ‹0¦0¦-1¦1›..n if x not in a‹¦ and x + 1 not in b›) {
            let row = len(a)
            ‹¦¦require x % 4 != 3¦require 6 / (x - row + 2) != 1›
            require ‹row + x¦x - 2¦70 - x¦2 * x› not in b and ‹row - x¦x - row¦-x› not in c
            ‹¦¦require 1 + row - x in b or x > 2¦require x + 1 - x in b¦require -(x - 4) ‹not ¦›in b›
            a += x
            b += row + x
            c += row - x
          }
          ‹goal len(a) == n - 1¦›
        }
        print ways(s)";
    agree(template, |_| "«2 6»".into(), &[]);
}

#[test]
fn graphs_of_many_records() {
    let template = "input until eof { n: int, edges: list[300] of (from: int, to: int, price: int) }
        var kept = ‹edges¦edges[..290]¦[e for e in edges if e.price != 1 or e.to > 2]¦sorted(edges)¦reversed(edges)›
        ‹¦kept[7] = kept[0]¦kept[9].price = 2¦kept += edges[..3]›
        let out = group(0..=n, [(e.from % n, ‹e¦(to: e.to, price: e.price)›) for e in kept])
        space s {
          state at: 0..=n = ‹0¦any [1, 0]›
          move fly(e in out[at]) { at = e.to; cost = ‹e.price¦e.price * 10000¦e.price + 1› }
          goal at ‹==¦>=› n - «1 3»‹¦ pays at % 3›
        }
        print len(out[1]), out[2] == out[3], kept[5] in edges, index(kept, edges[200]) ?? -1, len(set(kept)), max(kept).to
        print len(reachable(optimal(s))), shortest(optimal(s))?.cost ?? -1, sum(values(distances(optimal(s))))
        ‹print ways(optimal(s))¦for (state, path) in paths_to(optimal(s)) { print state.at, len(path.moves) }›";
    agree(
        template,
        |_| format!("‹«40 90»¦«40 90»¦«260 300»› {}", "«0 999» «0 90» ‹«1 3»¦«1 3»¦«0 9»› ".repeat(300)),
        &[],
    );
}

#[test]
fn distances_read_at_any_position() {
    let template = format!(
        "{GRID}space s {{
          state at: g.except('#') = g.find('S')
          move walk(d in DIRS4) {{ at += d‹¦¦; cost = 2¦; cost = 1 + int(g[at] == 'x')› }}
        }}
        let all = distances(s)
        print sum(‹(all.get(x.at + j) ?? 77) - far¦int(x.at + 3 * j in all)› for (x, far) in all for j in KNIGHT)"
    );
    agree(&template, |dice| maze(dice, &["........#x", "..#x"], "S"), &[]);
}

#[test]
fn graphs_of_many_names() {
    let template = "input until eof { edges: list[600] of (from: word, to: word) }
        let names = {e.from for e in edges} | {e.to for e in edges}
        let out = group(‹names¦reversed(list(names))›, [(e.from, ‹e¦(to: e.to, from: e.from)›) for e in edges])
        space s {
          state at: names = ‹edges[0].from¦any [e.to for e in edges[..200]]›
          move fly(e in out[at]) { at = e.to }
        }
        print len(names), len(reachable(s)), max(x.at for x in reachable(s)), \"abc\" in out";
    agree(template, |_| "⟦3 abcdefg⟧ ⟦3 abcdefg⟧\n".repeat(600), &[]);
}

#[test]
fn one_errand_in_a_maze() {
    let template = format!(
        "{GRID}space s {{
          state at: g.except('#') = ‹g.find('S')¦g.find('S')¦any g.cells(\"Sy\")›
          move walk(d in ‹DIRS4¦[RIGHT, DOWN, LEFT, UP, DOWN]¦[LEFT, UP, RIGHT, DOWN]¦[RIGHT, DOWN, UP]¦DIRS4 + [(1, 1), (-1, -1)]›) {{
            at += d
            ‹¦¦cost = 3¦require g[at] != 'x'¦cost = 1 + int(g[at] == 'x')›
          }}
          goal ‹g[at] == 'E'¦at == g.find('E')¦g[at] == 'E'¦g[at] in \"Ey\"›
        }}
        if let path = shortest(s) {{ print path.cost‹¦, join(path.moves, ' ')› }} else {{ print \"no\" }}"
    );
    agree(&template, |dice| maze(dice, &["......#x", "...#", "..#", "............#xy"], "SE"), &["the wrong way"]);
    let tower = "input until eof { g: grid[3, 4, 20] of char }
        space s {
          state at: g.except('#') = g.find('S')
          move walk(d in ‹DIRS6¦reversed(DIRS6)¦DIRS6[1..]›) { at += d }
          goal g[at] == 'E'
        }
        if let path = shortest(s) { print join(path.moves, ' ') } else { print \"no\" }";
    let case = |dice: &mut Dice| {
        let mut cells = filled("⟦240 ..#⟧", dice).into_bytes();
        let start = dice.below(240);
        (cells[start], cells[(start + 1 + dice.below(239)) % 240]) = (b'S', b'E');
        cells.chunks(20).map(|row| String::from_utf8_lossy(row) + "\n").collect()
    };
    agree(tower, case, &["the wrong way"]);
}

#[test]
fn counts_with_and_without_a_clock() {
    let template = "input until eof { n: int, k: int }
        space s {
          state time: 0..=n = ‹0¦0¦any 0..2›
          state x: 0.. = ‹1¦any [1, 2, 1]›
          state held: set of 0..6 = {0, 1, 2, 3}
          move mix(by in 0..3) {
            x = (3 * x + by) % ‹k¦211›
            time = ‹time + 1¦time + 1¦time + 1 + by / 2¦if x == 7 { 0 } else { time + 1 }¦min(time + 1, n)¦time›
          }
          ‹¦¦move jump(a in held if a + 1 in held and a + 2 not in held) { held -= {a, a + 1}; held += a + 2; time += 1 }›
          ‹goal time == n¦goal time > 2 and x % 3 == 0¦›
        }
        print ways(s‹¦, modulo: 1¦, modulo: 11¦, modulo: 4000000000000000000›)";
    agree(template, |_| "«2 7» «2 40»".into(), &["only one generation"]);
}

#[test]
fn tours_of_a_board_that_follow_a_plan() {
    let template = "input until eof { rows: int, cols: int, plan: word }
        let board = {(r, c) for r in 0..rows for c in 0..cols}
        let finish = (rows - 1, 0)
        space s {
          state at: board = (0, 0)
          state free: set of board = board - at
          move walk((letter, d) in zip(\"UDLR\", DIRS4) if at + d in free) {
            require plan[‹len(free)¦len(board) - len(free) - 1›] in [letter, '?']
            ‹¦¦¦require at + 2 * d not in free or len(free) != 5›
            at += d
            free -= at
          }
          goal len(free) == 0‹¦ and at == finish›
          ‹¦assume dead len(free) > 0 and all(at + d not in free for d in DIRS4)›
        }
        print ways(s)";
    agree(template, |_| "«2 5» «2 4» ⟦20 ????????????????????UDLR⟧".into(), &["new elements of a set"]);
}

#[test]
fn folds_that_a_loop_repeats() {
    let template = "input until eof { n: int, sizes: list[3] of int }
        fn covered(piece, at) = {at + i for i in 0..sizes[piece]}
        space s {
          state places: list[3] of 0..7 = [0, 3, 6]
          move slide(piece in 0..n, by in ‹-2..=2¦[1, -1]¦1..=n›) {
            ‹¦¦places[0] = 0¦require by != 1›
            let own = covered(piece, places[piece] + by)
            require ‹all(len(own & covered(o, places[o])) == 0 for o in 0..n if o != piece)\
              ¦not any(covered(o, places[o]) & own != {} for o in 0..n if o != piece)\
              ¦any(len(own & covered(o, places[o])) > 0 for o in 0..n)\
              ¦all(len(own & covered(o, places[o] + by)) == 0 for o in 0..n if o != piece)\
              ¦all(len(own & covered(o, places[o])) > 0 for o in 0..n if o > piece)\
              ¦len(own & {p for o in 0..n if o != piece for p in covered(o, places[o])}) == 0›
            cost = ‹1¦sum(places[o] for o in 0..n) % 3 + 1¦[p + piece for p in places if p > 2 or piece < 9][1] + 1›
            var copy = [p for p in places]
            for i in 0..n { copy[i] += sum(c % 2 for c in ‹copy¦places›) }
            places[piece] += by
            cost += (sum(p for p in places) + copy[2]) % 2
          }
        }
        print len(reachable(s)), sum(values(distances(s)))";
    agree(template, |_| "«2 3» «1 3» «1 3» «1 3»".into(), &[]);
}

#[test]
fn long_columns_and_many_short_strings() {
    let template = "input until eof { pairs: list[600] of (a: int, b: int), words: list[300] of word }
        var kept = ‹pairs¦pairs[3..]¦[p for p in pairs if p.a % 7 != 0]›
        var texts = ‹words¦sorted(words)¦words + [\"é\"] + words[..9]›
        ‹¦kept[9].a = 1 << 40¦kept += [(a: 1 << 33, b: 2)]¦kept += pairs›
        ‹¦texts[4][0] = 'z'¦texts += [\"abc\"]›
        let by_b = group(0..=300, [(p.b % 301, p) for p in kept])
        print sum(p.a - p.b for p in kept), max(kept).a, len(set(kept)), sum(p.a for p in by_b[kept[280].b % 301])
        print len(set(texts)), index(texts, words[299])!, min(texts), count(t[1] == 'a' for t in words)";
    let case = |dice: &mut Dice| {
        let pairs = "«-400 400» «0 999» ".repeat(299);
        let late = dice.pick(&["5", "2147483647", "2147483648", "-2147483649"]);
        format!("300 300 {pairs}{late} 1 {pairs}{}", dice.pick(&["⟦3 abc⟧ ", "⟦3 abc⟧‹¦¦d› "]).repeat(300))
    };
    agree(template, case, &[]);
}

#[test]
fn variables_that_start_afresh() {
    let template = "input until eof { n: int, w: grid[7, 7] of digit }
        space s {
          state col: 0..=n = 0
          state row: 0..=n = ‹0¦any 0..2›
          state held: 0..3 = 0
          ‹move along(by in 1..=2) { col += by; § }
           move down { row += ‹1¦1¦w[row, col] % 2›; col = ‹0¦col / 2›; § }\
          ¦move on(x in 0..2) { § if col + x < n { col += ‹1¦1¦x› } else { col = 0; row += ‹1¦1¦x› } }›
          ‹¦move shed { cost = 1; held -= 1 }¦move shed { cost = 1; held -= 1 }¦move shed { cost = 1; held = 0 }›
          goal row == n‹¦ pays col›
        }
        print ‹ways(s)¦ways(s, modulo: 5)¦shortest(s)?.cost ?? -1¦longest(s)?.cost ?? -1¦longest(s)?.end.col ?? -1›";
    let body = "cost = w[row, col]‹¦ - 4›; held = ‹held¦(held + w[row, col]) % 3›;";
    agree(
        &template.replace('§', body),
        |_| format!("«1 6»\n{}", "⟦7 0123456789⟧\n".repeat(7)),
        &["or else stays while"],
    );
}

#[test]
fn games_of_chance_that_only_go_on_or_stay() {
    let template = "input until eof { n: int }
        space s {
          state ones: 0..=2 * n = n
          state twos: 0..=n = n / 2
          state spare: 0..=2 = 2
          turn ‹CHANCE¦CHANCE¦if ones % 3 == 0 { MAX } else { CHANCE }¦if twos == 1 { MIN } else { CHANCE }›
          ‹¦move stay { odds = ‹n - twos¦0¦ones - 1›; cost = «0 2» }›
          move one { cost = 1; odds = ones; ones -= 1 }
          move two { odds = twos; twos -= 1; ones += 1; cost = 3 }
          move redo { cost = 1; odds = ‹1¦0›; spare -= 1; twos = n / 3; ‹¦¦¦spare = 2› }
          goal ones + twos == ‹0¦1›‹¦ pays spare›
        }
        print fixed(‹expected(s) ?? -1.0¦probability(s)›, 15)";
    agree(template, |_| "«1 9»".into(), &["play cannot circle"]);
}

#[test]
fn games_with_few_outcomes() {
    let template = "input until eof { k: int, takes: list[3] of int }
        space s {
          state left: 0..=k = k
          state first: bool = true
          turn if first { MAX } else { MIN }
          move take(a in takes) { ‹¦¦require left != k - 1 or not first;› left -= max(a, 1); first = not first; cost = ‹0¦0¦0¦a % 2› }
          goal left < min(takes) pays ‹if first { -1 } else { 1 }¦left % 3¦int(first) + left % 2›
        }
        print minimax(s).cost";
    agree(template, |_| "‹«5 60»¦«1500 2500»› «1 4» «2 9» «2 9»".into(), &[]);
}

#[test]
fn toggles_and_shuffles() {
    let toggles = "input until eof { a: int, b: int, flips: list[4] of int }
        space s {
          state lit: set of 0..30 = {a % 5, b % 7}
          state x: 0..‹16¦11› = a % 8
          move press(f in flips) { lit ^= {f % 5, f % 7}; ‹¦x ^= f % 16¦x = x ^ (x + 1) % 4¦require f != x›  }
          ‹¦move poke { x ^= 3 }¦move drop { lit -= 2 }›
          goal ‹len(lit) == 0¦lit == {1, 2}› and x == b % 4
        }
        if let path = shortest(s) { print path.cost‹¦, join(path.moves, ' ')› } else { print \"no\" }";
    agree(toggles, |_| "«0 40» ".repeat(6), &["strategy: bidirectional"]);
    let shuffles = "input until eof { given: list[5] of int }
        space s {
          state xs: list[5] of 0..999 = given
          move flip(k in 2..=‹5¦4›) { xs = ‹reversed(xs[..k]) + xs[k..]¦swap(xs, 0, k - 1)¦xs[1..k] + [xs[0]] + xs[k..]› }
          ‹¦¦move copy { xs[0] = xs[1] }¦move set { xs[2] = 1 }¦move test { require xs[0] > 2; xs = reversed(xs) }›
          goal xs == sorted(given)
        }
        if let path = shortest(s) { print path.cost‹¦, join(path.moves, ' ')› } else { print \"no\" }";
    agree(shuffles, |_| "«0 5» ".repeat(5), &["strategy: bidirectional"]);
    let bounded = shuffles.replace("shortest(s)", "shortest(within(s, ‹moves¦cost›: given[0] - given[1] % 2))");
    agree(&bounded, |_| "«0 5» ".repeat(5), &["strategy: bidirectional"]);
}

#[test]
fn short_values_that_are_looked_up_or_sorted() {
    let template = "input until eof { banned: list[40] of word, far: list[3] of int }
        let dead = set(banned)
        let prices = {w: len(w) + 1 for w in banned}
        let pairs = {(w[0], far[len(w) % 3] * 100003) for w in banned}
        space s {
          state code: list[‹3..=3¦2..=4¦3..=11›] of \"abc\" = \"aaa\"
          move spin(i in 0..3, c in \"abc\") {
            code[i] = c
            require ‹code not in dead¦code[1..] not in dead¦[c, code[0]] not in dead¦(c, far[i] * 100003) not in pairs¦sorted(code) not in dead›
            cost = prices.get(code) ?? 1
          }
          ‹¦move grow { cost = 1; require len(code) == 3 and code[0] == 'b'; code += \"c\" }›
        }
        print len(reachable(s)), sum(values(distances(s)))";
    let case = |_: &mut Dice| {
        "‹⟦2 abcz⟧¦⟦3 abcd⟧¦⟦4 abc⟧¦⟦12 ab⟧› ".repeat(12) + &"zzz ".repeat(28) + "«-999 999» «0 9» «0 9999»"
    };
    agree(template, case, &[]);
    let blocks = "input until eof { n: int, given: list[n] of (0..2, -2..=1) }
        space s {
          state xs: list[‹n¦0..=9›] of (0..2, -2..=1) = sorted(given)
          move slide(i in 0..len(xs) if xs[i].0 == 1) { xs[i].1 += 1; xs = ‹sorted(xs)¦reversed(sorted(xs))[..len(xs)]¦sorted(set(xs)) + xs[len(set(xs))..]› }
        }
        print len(reachable(s)), sum(x.xs[1].1 * x.xs[0].0 + x.xs[n - 1].1 for x in reachable(s))";
    agree(
        blocks,
        |dice| {
            let n = dice.pick(&[2, 3, 6, 7]);
            format!("{n} {}", "‹0¦0¦1› «-2 1» ".repeat(n))
        },
        &[],
    );
}

#[test]
fn games_without_a_table() {
    let template = "input until eof { given: list[3] of int, w: list[5] of int }
        space s {
          state piles: list[3] of 0..6 = given
          state first: bool = true
          turn if first { MAX } else { MIN }
          move take(i in 0..3, k in 1..=piles[i]) { piles[i] -= k; first = ‹not first¦k == 2›; cost = ‹0¦0¦0¦k % 2› }
          ‹¦¦deadline if piles[0] == 1 and piles[1] > 1 { -1 } else { 0 }›
          goal sum(piles) < 3 pays ‹if first { -1 } else { 1 }¦w[piles[0] + int(first)]¦piles[1] % 3 + 4¦7›
        }
        print minimax(s).cost";
    agree(template, |_| format!("«2 5» «2 5» «0 5» {}", "«-3 3» ".repeat(5)), &["looks no further"]);
}

#[test]
fn a_modulus_that_falls_below_the_domain_in_a_later_case() {
    let template = "input until eof { m: int, first: int }
        space s {
          state k: 0..=4 = 0
          state x: 0..7 = first
          move go(i in 1..4) { x = (x + i) % ‹m¦(m + i - 1)¦[m, m + 1, m][i - 1]›; k += 1 }
          goal k == 4 and x < 5
        }
        print ways(s)";
    agree(template, |_| "‹7¦8¦9¦2› «4 6»".into(), &[]);
}
