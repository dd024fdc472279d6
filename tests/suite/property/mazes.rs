//! Walks through a grid, worded in many ways and just outside their form, against the reference.

use super::dice::Dice;
use super::templates::{agree, filled};

/// A grid of `letters`, with each of `marks` put in once.
pub fn maze(dice: &mut Dice, letters: &[&str], marks: &str) -> String {
    let most = dice.pick(&[4, 12, 24]);
    let (rows, cols) = (dice.between(most / 2 + 1, most) as usize, dice.between(most / 2 + 2, most + 1) as usize);
    let mut cells = filled(&format!("⟦{} {}⟧", rows * cols, dice.pick(letters)), dice).into_bytes();
    let mut places: Vec<usize> = (0..cells.len()).collect();
    marks.bytes().for_each(|mark| cells[places.swap_remove(dice.below(places.len()))] = mark);
    let lines: Vec<_> = cells.chunks(cols).map(|row| String::from_utf8_lossy(row)).collect();
    format!("{rows} {cols}\n{}", lines.join("\n"))
}

pub const GRID: &str = "input until eof { rows: int, cols: int, g: grid[rows, cols] of char }\n";
const STEPS: &str = "‹DIRS4¦DIRS4¦DIRS4¦DIRS8¦KNIGHT¦[DOWN, RIGHT, (0, -2)]¦[DOWN, UP, (0, 3), LEFT]›";

#[test]
fn mazes() {
    let template = format!(
        "{GRID}space s {{
          state at: ‹g.except('#')¦g.except('#')¦g.cells()› = ‹g.find('S')¦any g.cells('x')›
          move walk(d in {STEPS}) {{
            ‹at += d¦at += d¦at -= d¦let to = at + d; require g.get(to) != 'y'; at = to¦require g[at] != 'y'; at += d\
             ¦cost += 1 / int(g.get(at + d) != '#'); at += d›
            ‹¦¦¦require g[at] != '#'¦if g[at] == 'x' {{ cost += «1 3» }}¦cost = if g[at] == 'x' {{ 1 }} else {{ 0 }}\
             ¦cost = (g[at] - ' ') % 5¦cost = «0 3»¦if d == UP {{ cost += 1 }}¦require at.0 != 3›
          }}
          ‹goal g[at] == 'E'¦goal at == g.find('E')¦goal g.on_edge(at)¦goal at in g.cells('y')¦goal at.1 == 2›
        }}
        ‹print shortest(s)?.cost ?? -1¦print shortest(s)?.cost ?? -1\
         ¦if let path = shortest(s) {{ print path.end.at, join(path.moves, ' ') }}\
         ¦let all = reachable(s, past_goals: ‹false¦true›); print len(all), sum(state.at.0 * state.at.1 for state in all)\
         ¦let all = distances(s, past_goals: ‹false¦true›); print len(all), sum(values(all)), all.get(g.find('E')) ?? -1›"
    );
    agree(&template, |dice| maze(dice, &["........#xy", "...##xy", ".x"], "SE"), &["cells that look alike"]);
}

#[test]
fn races() {
    let template = format!(
        "{GRID}let floor = g.except('#')
        space fire {{
          state at: ‹floor¦floor¦floor¦g.cells()› = any g.cells('F')
          move spread(d in ‹DIRS4¦DIRS4¦DIRS4¦DIRS8›) {{ at += d‹¦¦¦; cost = 2¦; require g[at] != 'x'› }}
        }}
        let burns = distances(fire)
        space s {{
          state at: floor = ‹g.find('S')¦any g.cells(\"SF\")›
          move walk(d in ‹DIRS4¦DIRS4¦[LEFT, DOWN, UP, RIGHT]¦[DOWN, RIGHT]›) {{ at += d‹¦¦¦; require g[at] != 'x'› }}
          deadline burns.get(at)‹¦¦¦¦ ?? 9›
          goal ‹g.on_edge(at)¦g[at] == 'E'›
        }}
        if let path = shortest(s) {{ print path.cost‹¦, join(path.moves, ' ')› }} else {{ print -1 }}
        ‹¦¦print len(burns), sum(values(burns))›"
    );
    let case = |dice: &mut Dice| {
        let marks = dice.pick(&["SE", "SEF", "SEFF"]);
        maze(dice, &["........#x", "...#x"], marks)
    };
    agree(&template, case, &["only when they are read"]);
}

#[test]
fn mazes_with_more_state() {
    let template = format!(
        "{GRID}let keys = g.cells('k')
        space s {{
          state at: g.except('#') = g.find('S')
          ‹state left: 0..=«1 4» = 1
          move walk(d in {STEPS}) {{
            at += d
            ‹if g[at] == 'x' {{ left -= 1 }}¦if g[at] == 'x' {{ left -= 1 }}¦if g[at] == 'x' {{ left += 1 }}\
             ¦if g[at] == 'k' {{ left += 1 }}; if g[at] == 'x' {{ require left > 1 }}¦if g[at] == 'k' {{ left = 0; cost += 2 }}›
          }}
          goal g[at] == 'E'‹¦¦ and left == 0›\
          ¦state held: set of keys = {{}}
          move walk(d in {STEPS}) {{
            at += d
            if at in keys‹¦ and at not in held› {{ held += at‹¦; cost += «-1 4»› }}
            ‹¦if g[at] == 'x' {{ require len(held) > 0 }}¦if g[at] == 'x' {{ cost += 1 }}¦cost += len(held)›
          }}
          goal ‹len(held) == 2¦g[at] == 'E' and held == keys¦g[at] == '.' and len(held) > 0››
        }}
        print shortest(s)?.cost ?? -1"
    );
    agree(
        &template,
        |dice| maze(dice, &["........#x", "..x", "......#"], "SEkk"),
        &["one of them to the next", "a byte for each cell"],
    );
}

const HELPERS: &str = "let (r0, c0) = g.find('S')
    let lines = chunks(list(g), cols)
    let floor = g.except('#')
    fn inside(y, x) = ‹0 <= y < rows and 0 <= x < cols¦y in 0..rows and x in 0..=cols - 1¦y > -1 and rows > y and x >= 0 and x < cols\
      ¦0 <= y < rows and 0 <= x < cols¦1 <= y < rows and 0 <= x < cols¦0 <= y <= rows and 0 <= x < cols›
    fn free(y, x) = ‹inside(y, x) and g[y, x] != '#'¦inside(y, x) and lines[y][x] != '#'¦(g.get((y, x)) ?? '#') != '#'\
      ¦(y, x) in floor¦inside(y, x) and g[y, x] != '#'¦g.get((y, x)) != '#' and y in -2..rows + 2 and x in -2..cols + 2¦g[y, x] != '#'›\n";

#[test]
fn mazes_with_an_int_for_each_axis() {
    let template = format!(
        "{GRID}{HELPERS}space s {{
          ¶
          ‹move walk((dr, dc) in {STEPS}) {{
            ‹require free(r + dr, c + dc); r += dr; c += dc¦c -= dc; r -= dr; require free(r, c)\
             ¦let (y, x) = (r + dr, c + dc); r = y; require free(y, x); c = x¦(r, c) = (r + dr, c + dc); require free(r, c)\
             ¦r += dr; require free(r, c); c += dc; require inside(r, c)¦require free(r, c) and inside(r + dr, c + dc); r += dr; c += dc›
            ‹¦¦¦cost = 1 + int(g.get((r, c)) == 'x')¦require r != 3¦require c < 5 or r in [0, 2]¦require r != c›
          }}¦move up {{ require r > ‹0¦0¦0¦1›; r -= 1; require g[r, c] != '#' }}
          move down {{ require r ‹+ 1 <¦< -1 +¦< -1 +¦<› rows; r += 1; require g[r, c] != '#' }}
          move across(by in [1, -1]) {{ require 0 <= c + by < cols; c += by; require g[r, c] != ‹'#'¦'#'¦'#'¦'x'› }}›
          ‹goal g.get((r, c)) == 'E'¦goal (r, c) == g.find('E')¦goal r == rows - 1 and 1 == c¦goal r in [0, rows - 1] or c >= cols - 1›‹¦¦¦ pays 2¦ pays r›
        }}
        ‹print shortest(s)?.cost ?? -1¦if let path = shortest(s) {{ print len(path.moves), len(path.states) }}\
         ¦if let path = shortest(s) {{ print path.end.r, path.end.c, join(path.moves, ' ') }}\
         ¦let all = reachable(s, past_goals: ‹false¦true›); print len(all), join([state.r * 30 + state.c for state in all], ' ')\
         ¦let all = distances(s, past_goals: ‹false¦true›); print len(all), join(values(all), ' ')\
          ; print sum(all.get(§) ?? -1 for y in -3..rows + 3 for x in -3..cols + 3)›"
    );
    let row = "state r‹: 0..rows = r0¦: -1..=rows = r0¦ = r0¦: 0.. = any [r0, 0]›";
    let col = "state c‹: 0..cols¦: 0..cols¦¦: 0..max(cols - 1, c0 + 1)› = c0";
    for (variables, key) in [([row, col], "(r: y, c: x)"), ([col, row], "(c: x, r: y)")] {
        let template = template.replace('¶', &variables.join("\n")).replace('§', key);
        agree(&template, |dice| maze(dice, &["........#xy", "...##xy", ".x"], "SE"), &["cells that look alike"]);
    }
}

#[test]
fn races_in_other_words() {
    let template = format!(
        "{GRID}{HELPERS}space fire {{
          ¶
        }}
        let burns = distances(fire)
        space s {{
          state c: 0..cols = c0
          state r: 0..rows = r0
          move walk((dr, dc) in DIRS4) {{ r += dr; c += dc; require free(r, c)‹¦¦¦ and g[r, c] != 'x'¦; cost = 2› }}
          deadline burns.get(§)‹¦¦ ?? 1000000¦ ?? 9›
          goal ‹r == 0 or c == cols - 1¦g[r, c] == 'E'›‹¦ pays 1›
        }}
        if let path = shortest(s) {{ print path.cost‹¦, join(path.moves, ' ')› }} else {{ print -1 }}"
    );
    let whole = "state at: ‹g.cells()¦(0..rows, 0..cols)¦(int, int)› = any g.cells('F')
        ‹move spread(d in DIRS4) { at += d; require free(at.0, at.1)‹¦¦ and g.get(at) != 'x'› }\
         ¦move spread(to in [at + d for d in DIRS4] if free(to.0, to.1)) { at = to }›";
    let apart = "state a: ‹0..30¦int› = 0\nstate b: 0..30 = 1
        move spread((da, db) in DIRS4) { a += da; b += db; require free(‹a, b¦a, b¦b, a›) }";
    for (fire, key) in [(whole, "(r, c)"), (apart, "(‹a: r, b: c¦a: r, b: c¦a: c, b: r›)")] {
        let template = template.replace('¶', fire).replace('§', key);
        agree(&template, |dice| maze(dice, &["........#x", "...#x"], "SEF"), &["only when they are read"]);
    }
}

#[test]
fn mazes_with_two_ints_and_more_state() {
    let template = format!(
        "{GRID}{HELPERS}let keys = {{p: i for (i, p) in enumerate(g.cells('k'))}}
        space s {{
          state r‹: 0..rows¦› = r0
          state left: 0..=3 = ‹0¦3›
          state c‹: 0..cols¦› = c0
          move walk((dr, dc) in {STEPS}) {{
            ‹¦¦require left != 2;› r += dr; c += dc
            require ‹¦¦left == 1 or ›free(r, c)
            ‹left -= int(g[r, c] == 'x')¦if g[r, c] == 'k' {{ left ^= 1 << keys[(r, c)]; cost += 1 }}›
          }}
          goal g.get((r, c)) == 'E'‹¦ and left == 3›‹¦¦ pays 4›
        }}
        print shortest(s)?.cost ?? -1"
    );
    agree(
        &template,
        |dice| maze(dice, &["........#x", "..x"], "SEkk"),
        &["one of them to the next", "a byte for each cell"],
    );
}
