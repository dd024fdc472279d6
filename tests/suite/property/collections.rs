//! The packed forms of lists, grids and sets, with and without domains.

use super::dice::Dice;
use super::templates::agree;

const GUESS: &str = "this is a guess";

#[test]
fn strings_of_a_few_letters() {
    let template = "input until eof { given: word, mark: char, wanted: word }
        space s {
          state row‹: list[12] of \".BW\"¦: list[12] of \".BWx\" + [mark]¦: list[10..=13] of \".BWx\"¦› = given + \"..\"
          move shift(i in 0..3‹¦ if row[i] != '.'¦ if row[i + 1] in \"Bx\"›) {
            ‹row = row.swap(i, index(row, '.') ?? 0)¦row = row[..i] + row[i + 1..] + [row[i]]¦row[i] = mark¦row[i] = 'x'\
             ¦row[i] = if row[0] == 'B' { 'W' } else { '.' }¦let held = row[i]; row[i] = '*'; require count(c == '*' for c in row) == 1; row[i] = row[9]; row[9] = held\
             ¦require row[i] < 'W'; row[i] = row[i] + 21¦row = row[1..] + row[..1]¦require 'x' not in row; row = row[..i] + \"x\" + row[i + 1..]›
          }
          move flip { ‹row = row.swap(0, 9)¦row[1] = row[2]¦require len(row) == 12 and row[0] == 'W'; row = row[..11]¦row = row[2..3] + row[..2] + row[3..]› }
          goal ‹row == wanted + \"..\"¦row[..2] == wanted[..2]¦index(row, mark) == 2¦starts_with(row, \"..\")›
        }
        ‹print shortest(s)?.cost ?? -1¦let all = reachable(s, past_goals: true); print len(all), min(x.row for x in all), max(x.row for x in all)›";
    agree(template, |_| "⟦10 BBBBBBW⟧ ‹x¦B¦W¦?› ⟦10 BBBBBBW⟧".into(), &[GUESS]);
}

#[test]
fn lists_cut_up_and_joined() {
    let template = "input until eof { n: int, given: list[n] of int }
        space s {
          state xs‹: list[n] of 0..4¦: list[0..=n] of 0..4¦: list[0..=16] of 0..16¦: list[n] of int¦¦: perm of given› = given
          move cut(i in 0..len(xs), j in i..=len(xs) if ‹true¦xs[i] > 0¦j == len(xs) or xs[j] != xs[i]›) {
            xs = ‹xs[..i] + xs[j..] + xs[i..j]¦xs[j..] + xs[..j]¦xs[..i] + [xs[i] % 2] + xs[i + 1..]¦xs[..i] + [3] + xs[i + 1..]\
             ¦(xs + xs)[i..i + len(xs)]¦[xs[i]] + xs[..i] + xs[i + 1..]¦xs[..i] + [4 * (i % 2)] + xs[i + 1..]›
          }
          ‹¦¦move drop { require len(xs) == n; xs = xs[1..] + xs[..1] }›
        }
        let all = reachable(s)
        print len(all), sum(index(x.xs, 3) ?? 7 for x in all), count(2 in x.xs for x in all)";
    agree(
        template,
        |dice| {
            let n = dice.between(1, 4) as usize;
            format!("{n} {}", "«0 3» ".repeat(n))
        },
        &[GUESS],
    );
}

#[test]
fn collections_with_no_domain() {
    let template = "input until eof { g: grid[3, 4] of 0..=3, n: int }
        space s {
          state step: 0..=3 = 0
          ‹state x = g; move change(p in g.cells(1)) { step += 1; x[p] = ‹0¦x[p] + 1¦x[p] * 200¦x[p] - 2¦x[p] * 1000000› }\
           ¦state x = g.cells(2); move change(p in x, d in DIRS4) { step += 1; ‹¦require g.get(p + d) != none;› x = x - p + (p + d) }\
           ¦state x = {n}; move change(k in 1..3) { step += 1; x += ‹k¦-k¦k * 1000 * step¦max(x) + k› }\
           ¦state x: set of int = {}; move change(k in 0..3 if k * n not in x) { step += 1; x += k * n }\
           ¦state x = {'a'}; move change(c in \"bZ!\") { step += 1; x += c }\
           ¦state x = [n]; move change(k in 0..4 if k not in x) { step += 1; x += ‹[k]¦[k, -k]¦repeat([k], 30)¦[k * 100]› }\
           ¦state x = [[1, n], [2], [0]]; move change(i in 0..3, j in 0..3 if len(x[i]) > 0) { step += 1; x[j] += [x[i][0]]; x[i] = x[i][1..] }\
           ¦state x = [(0, 0), (n, 1)]; move change(i in 0..2, d in DIRS4) { step += 1; x[i] += ‹d¦300 * d› }\
           ¦state x = (n, \"ab\"); move change(c in \"abé\") { step += 1; x = (x.0 * 9, x.1[1..] + [c]) }›
          goal step == 3
        }
        let all = reachable(s, past_goals: true)
        print len(all), len({each.x for each in all}), ways(s), shortest(s)?.cost ?? -1";
    agree(template, |_| "«0 3» ".repeat(12) + "«0 9»", &[]);
}

#[test]
fn elements_that_need_no_check() {
    let template = "input until eof { g: grid[8, 9] of \".#O\", mark: char }
        space s {
          state board: grid[8, 9] of \".#O\" = g
          state held: \".O@\" = ‹'.'¦'@'›
          move put(p in [(0, 0), (0, 1), (7, 8)], c in ‹\".O\"¦\".@\"¦[mark]›) {
            ‹var piece = board[p]¦var piece = c¦var piece = held¦var piece = '#'›
            ‹¦¦if p.1 == 1 { piece = ‹'O'¦'@'¦mark› }›
            board[p] = ‹'.'¦board[1, 1]›
            board[4, p.1] = piece
          }
          goal 'O' not in board or index(list(board), '#') == 36
        }
        print len(reachable(s, past_goals: true))";
    agree(template, |_| "⟦9 .......#O⟧\n".repeat(8) + "‹O¦@›", &[]);
}

#[test]
fn folds_over_a_set() {
    let template = "input until eof { n: int, w: list[20] of int }
        space s {
          state held: set of ‹0..n¦0..20¦1..n› = {}
          move take(i in [1, 2, 7, 8, 9, 17, 19] if i not in held) {
            held += i
            cost = ‹sum(held)¦sum(w[j] for j in held)¦sum(w[j] * i for j in held if j > 2)¦count(w[j] > 0 for j in held)¦len(j for j in held if w[j] < i)\
             ¦sum(w[j] for j in 0..n if j ‹in¦not in› held)¦sum(9 / (j - 3) for j in held)¦sum(w[j] << 57 for j in held) >> 57¦sum(j * len(held) for j in held)\
             ¦min(held) + 2 * max(held)¦max(held - i, default: 5)¦sum(w[j + 1] for j in held if j < 19)›
          }
          goal len(held) == 3
        }
        print shortest(s)?.cost ?? -1, longest(s)?.cost ?? -1";
    agree(template, |_| format!("‹9¦10¦18¦20› {}", "«-9 9» ".repeat(20)), &[]);
}

#[test]
fn values_that_must_differ_from_others() {
    let template = "input until eof { n: int, edges: grid[5, 5] of 0..=1, given: list[5] of int }
        fn differs(xs, v, from) = all(xs[j] != v for j in from..len(xs))
        space s {
          state xs: list[5] of -2..=70 = given
          state k: 0..=3 = 0
          move paint(v in ‹0..n¦1..=n¦-1..3¦62..66› if ‹all(xs[j] != v for j in 0..k)¦not any(edges[k, j] == 1 and xs[j] == v for j in 0..5)\
            ¦all(edges[k, j] == 0 or v != xs[j] for j in 0..5)¦differs(xs, v, k) and differs(xs, 2, 4)¦v not in xs¦v in xs¦any(xs[j] != v for j in 0..k + 1)\
            ¦all(xs[j] != v or edges[k, j] == 0 for j in 0..5)¦all(xs[j] + j != v and xs[j] - j != v for j in 0..5 if j != k)¦all(xs[j] != v + 1 for j in 0..5)\
            ¦not all(xs[j] != v for j in 0..2)¦all(if j < k { xs[j] != v } else { xs[j] < 64 } for j in 0..5)¦all(xs[j] != v and xs[xs[j] % 5] != v for j in 0..5)›) {
            ‹¦¦require differs(xs, v, 3)›
            xs[k] = v
            k += 1
          }
          goal k == 3
        }
        print ways(s), len(reachable(s, past_goals: true))";
    agree(template, |_| format!("«2 5» {}{}", "«0 1» ".repeat(25), "‹«-2 4»¦«0 3»¦«62 65»› ".repeat(5)), &[]);
}

#[test]
fn numerals() {
    let template = "input until eof { a: int, text: word }
        space s {
          state x: -99999..=99999 = a
          state k: 0..=4 = 0
          move go(d in [1, 7]) {
            let digits = \"{x}\"
            x = ‹int(digits[..len(digits) - int(len(digits) > 2)])¦int(\"{x % 1000}{d}\")¦int(\"-{abs(x)}\") + d¦int(digits) * d - len(digits)\
             ¦int(\"{text}{abs(x) % 100}\") % 9999¦len(\"{x}:{digits[0]}{-x * 92233720368547}\") * d¦count(c == '1' for c in digits) - x›
            k += 1
          }
        }
        print sum(each.x for each in reachable(s))";
    agree(template, |_| "‹0¦«-9 9»¦«-99999 99999»› ‹7¦-4¦+3¦007¦1234567890123456›".into(), &[]);
}

#[test]
fn many_words_of_one_length() {
    let template = "input until eof { words: list[400] of ‹word¦list[3] of char¦list[3] of \"abcdefgh\"›, boards: list[300] of perm of \"abcx\" }
        let known = set(words)
        space s {
          state w: ‹known¦known¦words› = words[0]
          move change(i in 0..3, c in ‹'a'..='h'¦\"abz\"›) { w[i] = c }
        }
        space t {
          state tiles: perm of \"abcx\" = any boards
          move slide(i in 0..3) { tiles = swap(tiles, i, 3) }
          goal tiles == \"abcx\"
        }
        let way = paths_from(t)
        print len(known), min(known), max(known), sum(values(distances(s))), sum(way[board].cost for board in boards)
        print len(flatten([[w[0], w[1]] for w in words if w[2] != 'a'])), flatten({c for c in w} for w in words[..9])";
    let boards = "‹abcx¦x c b a¦b  x ca¦cax b›‹\n¦ ¦\r\n¦\n\n›".repeat(300);
    agree(template, |_: &mut Dice| "⟦3 abcdefgh⟧‹ ¦\n¦\t ›".repeat(400) + &boards, &[]);
}

#[test]
fn positions_from_tables() {
    let template = "input until eof { g: grid[4, 5] of char, far: (int, int) }
        let floor = g.except('#') + (0, 0) + (3, 4)
        let near = {p: [p + d for d in DIRS4 ‹if p + d in floor¦›] ‹¦+ [far]› for p in floor}
        space s {
          state at: list[2] of ‹floor¦list(floor)› = [(0, 0), (3, 4)]
          move step(a in near[at[0]], b in near[at[1]]) {
            require ‹a != b¦a != at[1] or b != at[0]¦a not in at¦a != b and at[0] + UP != a›
            at = [a, b]
          }
        }
        let all = reachable(s)
        print len(all), sum(values(distances(s)))";
    agree(template, |_| "⟦5 ....#⟧\n".repeat(4) + "«-4 6» «-4 9»", &[]);
}

#[test]
fn grids_that_change() {
    let template = "input until eof { start: grid[2, 4] of char }
        space s {
          state board‹: grid[2, 4] of \"01*\"¦: grid[2, 4] of char¦› = start
          state side‹: \"LR\"¦: \"LRz\"¦› = 'L'
          move jump(d in ‹KNIGHT¦DIRS4›) {
            let hole = board.find(‹'*'¦'*'¦\"*?\"›)
            require ‹hole + d in board.cells()¦board.get(hole + d) != none¦hole + d in board.cells('0')¦d.0 * d.0 + hole.0 < 2 and hole.1 + d.1 in 0..4›
            board = swap(board, hole, hole + d)
            side = ‹if d.0 > 0 { 'L' } else { 'R' }¦if side < 'R' { side + 6 } else { 'z' }›
          }
        }
        print len(reachable(s)), sum(values(distances(s)))";
    agree(template, |_| "⟦4 01⟧\n⟦2 01⟧*‹0¦1¦0¦1¦0¦1¦0¦1¦0¦1¦0¦1¦0¦1¦*›".into(), &[]);
}

#[test]
fn loops_over_subsets() {
    let template = "input until eof { n: int, k: int, weights: list[n] of int }
        space s {
          state left: set of ‹0..n¦0..64¦-54..n¦0..70› = set(0..n)
          state turns: 0..=2 = 0
          move take(party in ‹subsets(left, ‹k¦1..=2¦0..=k¦[3, 1]¦{0, 9}¦turns + 1¦turns..=2¦n - 1¦-1¦k..k¦9..99›)\
           ¦sorted(subsets(left - 1, 1..3))¦subsets(if turns == 0 { left } else { set(0..n) - left }, 0..=2)›\
           ‹¦ if 0 not in party¦ if sum(weights[p] for p in party) < 9›) {
            turns += 1
            left = left ^ party
            cost = ‹1¦sum(weights[p] for p in party)¦count(len(pair & left) == 1 for pair in subsets(party + 2, 2))¦max(party)›
          }
          goal turns == ‹1¦2›
        }
        ‹print ways(s), shortest(s)?.cost ?? -1¦print join(shortest(s)?.moves ?? [], \";\")¦for route in solutions(s) { print join(route.moves, \";\") }›";
    agree(
        template,
        |dice| {
            let n = dice.pick(&[1, 3, 4, 5, 6, 10]);
            format!("{n} «0 3» {}", "«0 5» ".repeat(n))
        },
        &[],
    );
}

#[test]
fn loops_that_test_the_elements_of_a_list() {
    let template = "input until eof { n: int, m: int }
        space s {
          state k: 0..=3 = 3
          ‹state row: list[n] of ‹0..=3¦0..=7¦0..=200¦-1..=20› = repeat([0], n)
          move put(i in ¶) { require ‹§row[i] == 0 and row[i + k] == 0¦§0 == row[i] and row[m - i] != k + 1¦§row[i + k] != 3 and row[i] != 900›; row[i] = k; k -= 1 }\
          ¦state row: list[n] of bool = [i % 5 == 3 for i in 0..n]
          move put(i in ¶ if not row[i]) { require §‹not row[i + k]¦row[m - i]¦row[i + k] == (k == 2)›; row[i] = true; k -= 1 }\
          ¦state row: list[‹n¦1..=n›] of ‹\".ab\"¦char› = repeat(\".\", n)
          move put(i in ¶) { require §row[i] == '.' and row[i + k] != ‹'a'¦'z'›; row[i] = \"ab\"[k % 2]; k -= 1 }›
          goal k == 0
        }
        print ‹ways(s)¦len(reachable(s, past_goals: false))›";
    let template = template
        .replace('¶', "‹0..n - k¦0..n - k¦0..n - 3¦k..n - k¦0..=m¦0..n›")
        .replace('§', "‹¦i + k < n and ¦i <= m and i + k < n and ›");
    agree(&template, |_| "‹«6 12»¦«17 26»› «0 5»".into(), &[]);
}

#[test]
fn growing_lists_reversed_numbered_and_zipped() {
    let template = "input until eof { n: int }
        space s {
          state xs: list[0..=‹4¦5¦30›] of 0..‹7¦200¦100000› = ‹[1]¦[2, 0]›
          move grow(‹x in reversed(xs)¦(x, _) in enumerate(xs)¦(_, x) in zip(xs, xs[1..])¦(_, x) in zip(reversed(xs), xs)›) {
            require len(xs) < 5
            cost = ‹1¦sum(i * y for (i, y) in enumerate(xs))¦reversed(xs)[0]›
            xs = ‹xs¦reversed(xs)› + [(xs[len(xs) - 1] + x + 1) % n]
          }
        }
        for (state, cost) in distances(s) { print join(state.xs, ' '), cost }";
    agree(template, |_| "«3 9»".into(), &[]);
}

#[test]
fn states_come_in_the_order_of_their_values() {
    let template = "input until eof { n: int }
        space s {
          ‹state x: set of 0..‹n¦64¦65› = {}; move put(k in [0, 1, 2, n - 1, 62, 63]) { x += k }\
           ¦state x: list[0..=‹3¦30›] of -1..n = []; move put(k in -1..2 if len(x) < 3) { x += [k] }\
           ¦state x: list[2] of list[0..=2] of ‹0..3¦0..2 ** 40› = [[], [1]]; move put(i in 0..2, k in 0..2) { x[i] += [k] }\
           ¦state x: (set of \"abc\", (0..n)?) = ({}, none); move put(c in \"abc\", k in [none, 0, 2]) { x = (x.0 + c, k) }\
           ¦state x: list[2] of set of 0..‹n¦40› = [{}, {1}]; move put(i in 0..2, k in 0..3) { x[i] += k }›
          state y: ‹bool = false¦int = -n¦0..1 = 0›
        }
        let all = [each.x for each in reachable(s)]
        print all == sorted(all), len(set(all))";
    agree(template, |_| "«3 5»".into(), &[]);
}

#[test]
fn results_of_the_library_are_taken_apart() {
    let template = "input until eof { n: int, w: list[4] of int }
        space s {
          state step: 0..=3 = 0
          state total: 0..97 = 0
          state marks: set of 0..40 = {n, 2 * n + 1}
          move add(k in 0..3) {
            let xs = ‹repeat([k], step + n)¦repeat([(k, total)], ‹step¦step - 1¦2000 * step›)¦repeat([k, total], step)\
              ¦sorted([(w[i % 4] * total - m, m) for m in marks for i in 0..9])¦sorted([(m * total) % 7 - 3 for m in marks])\
              ¦sorted(marks)¦sorted([(m % 3 == 0, 'a' + m % 5, total * 2 ** 56) for m in marks])\
              ¦flatten([[k, step], [total]])¦{(m * total, k) for m in marks}¦tally(m * total % 3 for m in marks)\
              ¦present([w.get(total % 6), w.get(k)])¦[only({(total, w.get(total % 6))})]›
            for x in xs { total = (3 * total + 2 * int(x == max(xs)) + int(x == min(xs))) % 97; ‹¦if total % 5 == 0 { break }› }
            marks += total % 40
            step += 1
          }
        }
        print sum(each.total * len(each.marks) for each in reachable(s))";
    agree(template, |_| format!("«0 9» {}", "«0 9» ".repeat(4)), &["taking a list apart"]);
}

#[test]
fn folds_and_look_ups_within_a_word() {
    let template = "input until eof { n: int, k: int }
        space s {
          state row: list[‹n¦0..=9›] of bool = repeat([false], n)
          state text: TEXT
          state sum: 0..k * k + 9 = 0
          move flip(i in 0..n, c in \"ab\") {
            row[i] = count(row.get(j) ?? ‹false¦true› for j in i - 1..=i + 1) % 2 == 0
            text[PLACE] = c
            require ‹any(row)¦not all(row)¦all(not x for x in row) or c == 'a'¦count(x != c for x in text) > 1¦any(x == '.' for x in text)¦all(x != 'z' for x in text)›
            sum = (sum + count(row) + count('a' == x for x in text)) ‹% k¦/ k¦% k + sum / k % 2›
          }
        }
        print len(reachable(s)), sum(each.sum for each in reachable(s))";
    for (text, place) in [
        ("list[n] of ‹\"ab.\"¦char› = repeat(\".\", n)", "i"),
        ("grid[2, 3] of \"ab.\" = filled((2, 3), '.')", "(i % 2, 1)"),
    ] {
        agree(&template.replace("TEXT", text).replace("PLACE", place), |_| "«1 4» «1 9»".into(), &[]);
    }
}

#[test]
fn large_maps_and_sets_of_tuples() {
    let template = "input until eof { n: int, k: int }
        fn key(i) = ‹i * k % 701¦(i % 19, i * k % 23)¦((i % 19, i % 3 - 1), 'a' + i % 7)¦(i * 2 ** 40 % 1009 * 2 ** 50, i % 5 * 2 ** 60, i % 2 == 0)\
          ¦(i % 19, [i % 3])¦\"{i * k % 997}\"[i % 2..]¦(\"{i % 31}é\"[..1 + int(k > 7)], repeat(\"ab\", i % (k / 2 + 1)), i % 11)¦(i % 401, [none, 1][i % 2])›
        let last = {key(i): ‹i¦(i, k).0¦len(\"{i}\")› for i in 0..n}
        let members = {key(i) for i in 0..n}
        let lists = group(members, [(key(i), i) for i in 0..n])
        var changed = last
        changed[key(n)] = -1
        space s {
          state at: 0..2 * n = 0
          move hop(d in 1..3) { at = (at * d + (last.get(key(at + d)) ?? 1) + len(lists.get(key(at)) ?? [])) % (2 * n); require key(at + 1) in members }
        }
        print len(reachable(s)), len(last), sum(i * v for (i, v) in enumerate(values(last))), keys(last) == members
        print sum(i * len(part) for (i, (_, part)) in enumerate(lists)), sum(values(changed)), list(members) == sorted(members)";
    agree(template, |_| "«250 600» «1 9»".into(), &[]);
}

#[test]
fn elements_that_go_by_their_ranks() {
    let template = "input until eof { n: int, w: list[4] of int }
        let kinds = KINDS
        fn other(x, k) = OTHER
        space s {
          state xs: ‹list[n] of kinds¦list[0..=n + 1] of kinds¦list[1..=3] of kinds¦perm of kinds[..n]› = kinds[..n]
          move change(i in 0..len(xs), k in 0..2, x in kinds if ‹true¦x not in xs¦index(xs, x) == i¦x != xs[i]›) {
            ‹xs[i] = x¦xs[i] = other(xs[i], k)¦xs = [other(x, k)] + xs[..len(xs) - 1]¦xs = xs[..i] + xs[i + 1..] + [xs[i]]\
             ¦require len(xs) < 3; xs = xs[1..] + [x]¦let held = xs[0]; xs[0] = other(x, 1); xs[0] = xs[i]; xs[i] = held\
             ¦xs[0] = other(x, k); xs[i] = x¦xs = [x] + reversed(xs[1..])¦xs = sorted([x] + xs[1..])¦xs = xs[..i] + [[x], [other(x, k)]][k] + xs[i + 1..]›
          }
          ‹¦¦move grow(x in kinds) { require len(xs) == n; xs += [x] }¦move turn_round { xs = reversed(xs) }›
          goal ‹xs == kinds[1..n + 1]¦xs[0] == kinds[3]¦count(x == kinds[0] for x in xs) == 2›
        }
        let all = [each.xs for each in reachable(s, past_goals: true)]
        print len(all), all == sorted(all), sum(index(xs, kinds[1]) ?? 7 for xs in all), shortest(s)?.cost ?? -1";
    for (kinds, other) in [
        (
            "[‹1000¦1¦-9› * (k + 4 * w[k]) for k in 0..4]",
            "‹x + k¦-x¦x * (k + 1)¦isqrt(abs(x))¦x + int(is_prime(x))¦k ** abs(x)›",
        ),
        ("[(k, w[k] % 2) for k in 0..4]", "‹(x.1, x.0)¦x + (k, 0)¦(x.0, k)›"),
        ("[\"{k}{w[k]}\" for k in 0..4]", "‹reversed(x)¦x[..2 - k]›"),
    ] {
        agree(
            &template.replace("KINDS", kinds).replace("OTHER", other),
            |_| "«1 3» «0 2» «0 2» «0 2» «0 2»".into(),
            &[],
        );
    }
}

#[test]
fn cells_that_pass_between_variables() {
    let template = "input until eof { n: int, g: grid[3, 4] of \".#\" }
        let floor = g.cells('.') + (0, 0) + (0, 1)
        let target = filled((‹2¦2¦3›, 2), '.').paint([(1, 1)], 'x')
        space s {
          state a: ‹floor¦g.cells()› = (0, 0)
          state b: ‹floor¦g.cells()› = (0, 1)
          state ‹tail: list[n] of g.cells() = repeat([(0, 0)], n)¦tail: list[n] of floor = repeat([(0, 1)], n)›
          state board: grid[2, 2] of \".x\" = filled((2, 2), '.')
          move roll(d in DIRS4) {
            let (p, q) = ‹if a == b { (a + d, a + 2 * d) } else { (b + d, a) }¦(b, a + d)›
            ‹tail = [a] + tail[..n - 1]¦tail = tail[1..] + [p]¦tail[n - 1] = q¦›
            board[(a.0 % 2, b.1 % 2)] = ‹'x'¦if min(a, b + d) == a { 'x' } else { '.' }›
            a = ‹min(p, q)¦p›
            b = ‹max(p, q)¦q›
            require ‹true¦a not in tail¦max(a, tail[0]) == a›
          }
          goal board == target
        }
        print len(reachable(s, past_goals: true)), shortest(s)?.cost ?? -1";
    agree(template, |_| "«1 2»\n⟦4 ...#⟧\n⟦4 ..#⟧\n⟦4 ..#⟧".into(), &[]);
}

#[test]
fn lists_in_other_shapes() {
    let template = "input until eof { n: int, given: list[6] of int }
        fn turned(xs) = [xs[(i + 2) % 6] for i in 0..6]
        space s {
          state xs: list[6] of 0..‹4¦2000› = given
          state tail: list[0..=n] of 0..‹4¦2000› = []
          state g: grid[2, 3] of 0..4 = to_grid(chunks(given, 3), 0)
          state step: 0..=2 = 0
          move change(i in 0..5) {
            step += 1
            xs = ‹flatten(sorted(chunks(swap(xs, i, 5), ‹2¦3¦4›)))¦min(turned(xs), swap(xs, i, i + 1))¦max(xs, given, reversed(xs))\
              ¦flatten([xs[3..], [i % 4], xs[..2]])¦(tail + xs + [i])[i % 2..i % 2 + 6]¦(max(tail, xs[..i]) + min([xs[..2], xs[i..]]) + xs)[..6]›
            g = ‹g.paint([(0, i % 3), (g.rows - 1, 1)], xs[0] % 4)¦to_grid(chunks([x % 4 for x in xs], g.cols), 1)\
              ¦min(g, to_grid([[g[1 - r, c] for c in 0..3] for r in 0..2], 0))¦g.paint(g.cells(1), 2)¦to_grid([[1, 2, 3], [i % 4]], 0)\
              ¦g.paint([(k % 2, k) for k in 0..i % 4], 3)›
            ‹¦tail = tail[len(tail) / 2..] + xs[i..i + 1]¦tail = [xs[i]] + tail›
          }
        }
        print len(reachable(s)), max(each.xs + each.tail + list(each.g) for each in reachable(s)) == given";
    agree(template, |_| format!("«1 3» {}", "«0 3» ".repeat(6)), &[]);
}

#[test]
fn sets_in_collections() {
    let template = "input until eof { n: int, odd: int }
        space s {
          state piles: list[‹2¦3¦6›] of set of 0..n = PILES
          move carry(from in 0..2, to in 0..len(piles), some in subsets(piles[from], 1..=2)) {
            piles[from] -= some
            piles[to] ‹|= some¦+= odd¦= piles[to] + min(some) + odd - odd¦|= {x + 1 for x in some}›
            ‹¦piles[to] -= odd¦piles[0] = piles[0] & set(0..n)›
          }
        }
        print len(reachable(s))";
    for count in [2, 3, 6] {
        let piles = format!("[set(0..n)] + repeat([set(0..0)], {})", count - 1);
        agree(&template.replace("‹2¦3¦6›", &count.to_string()).replace("PILES", &piles), |_| "«1 3» «0 4»".into(), &[]);
    }
}

#[test]
fn keys_of_mirror_images_are_packed_by_a_guess() {
    let template = "input until eof { n: int, given: list[2 * n] of int }
        space s {
          state lift = ‹0¦any [0, 1]›
          state at: list[2 * n] of 0..3 = given
          move carry(i in 0..2 * n) { at[i] = (at[i] + 1 + lift) % 3; lift = 1 - lift }
          goal all(floor == 2 for floor in at)
          ‹assume same (lift, sorted(chunks(at, 2)))¦assume same (lift, sorted([x * 70 for x in at if x > 0]))¦›
        }
        print shortest(s)?.cost ?? -1";
    let case = |dice: &mut Dice| {
        let n = dice.between(1, 3) as usize;
        format!("{n} {}", "«0 2» ".repeat(2 * n))
    };
    agree(template, case, &[]);
}

#[test]
fn sets_that_spread_in_a_loop() {
    let template = "input until eof { board: grid[3, 4] of \"abc\" }
        fn spread(region, colour) {
          var (all, edge) = (region, region)
          while len(edge) > 0 and len(all) < 14 {
            edge = {‹p + d¦p + d¦(p.0, (p.1 + d.0) % 4)› for p in edge for d in DIRS4 if ‹board.get(p + d) == colour¦board.get(p + d) != colour¦p.0 != 1 or board[p + d] == colour›} - all
            all |= edge
          }
          return all
        }
        space s {
          state owned: set of board.cells() = {(0, 0)}
          state colours: set of \"abc\" = {}
          move pick(colour in \"abc\") {
            colours = {board[p + d] for p in owned for d in [DOWN, RIGHT] if p + d in board.cells()}
            owned = ‹spread(owned, colour)¦spread(owned, colour) & board.cells()›
          }
        }
        print len(reachable(s)), sum(len(each.owned) * len(each.colours) for each in reachable(s))";
    agree(template, |_| "⟦4 abc⟧\n⟦4 abc⟧\n⟦4 abc⟧".into(), &[]);
}

#[test]
fn pieces_that_may_leave_the_board() {
    let template = "input until eof { rows: int, sheet: grid[rows, 4] of \".#\" }
        let pieces = [{(0, 0)}, {(0, 0), (0, 1)}, {(0, 0), (1, 0), (1, -1)}, {(0, 0), (1, 0)}]
        space s {
          state open: set of ‹sheet.cells()¦sheet.cells('.')› = sheet.cells('.')
          move paste(k in 0..4) {
            let corner = min(open)
            let piece = ‹{corner + p for p in pieces[k]}¦{corner + (r, c) for r in 0..=k / 2 for c in 0..=k % 2}¦pieces[k]¦{corner, corner + (k, 1)}›
            require ‹piece <= open¦open >= piece¦piece & open == piece¦open == piece or open & piece != {} and k < 2¦not (piece < open)¦piece != open and piece <= open›
            open -= piece + corner
          }
          goal len(open) == 0
        }
        print ways(s)";
    let case = |dice: &mut Dice| {
        let rows = dice.between(2, 3) as usize;
        format!("{rows}\n{}", "⟦4 ....#⟧\n".repeat(rows))
    };
    agree(template, case, &[]);
}
