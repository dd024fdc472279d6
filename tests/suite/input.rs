//! Every header and reader, and what is said of bad input.

use crate::support::{Folder, run, run_with};

#[track_caller]
fn reads(fields: &str, printed: &str, input: &str, expected: &str) {
    run(&format!("input {{ {fields} }}\nprint {printed}"), input).prints(&format!("{expected}\n"));
}

#[track_caller]
fn refuses(fields: &str, input: &str, words: &[&str]) {
    let outcome = run(&format!("input {{ {fields} }}\nprint 1"), input);
    for words in words {
        outcome.fails(3, words);
    }
}

#[test]
fn headers_say_how_many_cases_there_are() {
    run("input counted { n: int }\nprint case, n", "2\n7 8").prints("1 7\n2 8\n");
    run("input counted { n: int }\nprint n", "0").prints("");
    run("input until eof { n: int }\nprint n", "7\n\n8\n\n").prints("7\n8\n");
    run("input until eof { n: int }\nprint n", "").prints("");
    run("input until n == 0 { n: 1.. }\nprint n", "7 8").prints("7\n8\n");
}

#[test]
fn a_terminator_is_tested_before_its_domains() {
    let source = "input until b == 0 { a: 1.., b: 1.., c: list[a] of int }\nprint sum(c)";
    run(source, "2 1 3 4\n0 0\nanything at all").prints("7\n");
    run(source, "0 1").fails(3, "0 is outside the domain 1..").says("while reading `a`");
}

#[test]
fn scalars() {
    reads("a: int, b: int, c: int", "a, b, c", "-9223372036854775808 +5 007", "-9223372036854775808 5 7");
    reads("xs: list[4] of bool", "join(xs, \" \")", "true 0 1 false", "true false true false");
    reads("a: char, b: char, n: int", "a, b, n", "x R12", "x R 12");
    reads("a: digit, b: digit", "a + b", "45", "9");
    reads("w: word, l: line", "\"{w}|{l}|\"", "one\n  two  words \n", "one|  two  words|");
    reads("x: [2, 3, 300], w: [\"up\", \"down\"], d: DIRS4", "x, w, d", "300 down -1 0", "300 down (-1, 0)");
    reads("p: (x: int, y: (int, word))", "p.x, p.y.0, p.y.1", "1 2 three", "1 2 three");
}

#[test]
fn bad_scalars() {
    refuses("n: int", "12x", &["expected an int, but found `12x`", "input:1:1", "main.puz:1:9", "while reading `n`"]);
    refuses("n: int", "9223372036854775808", &["does not fit in an int"]);
    refuses("n: int", "", &["the input is empty"]);
    refuses("a: int, b: 0..a", "3\n\n 3", &["3 is outside the domain", "input:3:2"]);
    refuses("b: bool", "10", &["`true`, `false`, `0` or `1`"]);
    refuses("d: digit", "x", &["expected a digit"]);
    refuses("w: [\"up\", \"down\"]", "left", &["\"left\" is outside the domain"]);
}

#[test]
fn lists() {
    reads("n: 0.., xs: list[n] of int", "sum(xs)", "3 1\n1000\n\n-2", "999");
    reads("xs: list[3] of 0..", "join(xs, \",\")", "1 256 3", "1,256,3");
    reads("s: list[3] of char, t: list[0] of char, n: int", "s, len(t), n", "a bc 5", "abc 0 5");
    reads("xs: list of int, ys: list of digit", "sum(xs), sum(ys)", "\n1 2 3\n\n45 6", "6 15");
    reads("ws: list of word sep ','", "join(ws, \"|\")", "a,b , c", "a|b|c");
    reads("xs: list[0..=2] of int", "len(xs)", "4 5", "2");
    reads("xs: many (int, word)", "len(xs), xs[1].1", "1 a\n\n2\nb\n", "2 b");
    reads("p: perm of 1..=3, q: perm of \"aab\"", "join(p, \"\"), q", "3 1 2 aba", "312 aba");
}

#[test]
fn bad_lists() {
    refuses("xs: list[3] of int", "1 2", &["the input ends", "element 3 of 3"]);
    refuses("s: list[3] of char", "ab\nc", &["this list has 2 characters, but should have 3"]);
    refuses("s: list[3] of char", "abcd", &["this list has 4 characters"]);
    refuses("xs: list of int sep ','", "1,2 3", &["expected `,`"]);
    refuses("xs: list of int sep ','", "1,2,\n3", &["the line ends"]);
    refuses("xs: list[0..=2] of int", "1 2 3", &["this list has 3 elements"]);
    refuses("p: perm of 1..=3", "1 3 3", &["it has 3 too often, and lacks 2"]);
    refuses("n: int, xs: list[n] of int", "-1", &["a size cannot be -1"]);
}

#[test]
fn lines_and_blocks() {
    reads("n: int, ls: lines of line", "n, join(ls, \"|\")", "1\n\n a\nb c \n  \n", "1  a|b c");
    reads("a: lines of list of int, b: lines of word", "len(a), sum(a[1]), b[0]", "1\n2 3\n\nx", "2 5 x");
    reads("bs: many lines of line", "len(bs), bs[1][1]", "a\n\n\nb\n c\n\n", "2  c");
    run("input until eof { ls: lines of line }\nprint ls[0]", " a\n\n  b\n").prints(" a\n  b\n");
    refuses("xs: lines of int", "1\n2 3", &["this line goes on", "input:2:3"]);
    refuses("xs: lines of (int, int)", "1\n2", &["the line ends"]);
}

#[test]
fn grids() {
    reads("g: grid[2, 2] of \"#.\"", "g", "#.\n. #", "#.\n.#");
    reads("g: grid[2, 1, 2] of int", "g[1, 0, 1]", "1 2\n\n3 4", "4");
    reads("g: grid of digit, h: grid of int", "g[1, 0], h.rows, h.cols", "12\n34\n\n10 2 3\n4 5 6", "3 2 3");
    reads("g: grid of \"█·\"", "g.cols, g[0, 1]", "█·█", "3 ·");
}

#[test]
fn bad_grids() {
    let sized = "rows: 1.., cols: 1.., g: grid[rows, cols] of \"#.\"";
    refuses(sized, "2 3\n###\n#.\n", &["this row has 2 characters, but should have 3", "input:3:1", "row 2"]);
    refuses(sized, "1 3\n#?#\n", &["'?' is outside the domain \"#.\"", "input:2:2"]);
    refuses(sized, "3 2\n###\n...\n", &["swapped"]);
    refuses(sized, "2 2\n##\n", &["the input ends"]);
    refuses("g: grid of char", "abc\nab", &["this row has 2 cells, but the first has 3"]);
    refuses("g: grid[1, 4] of 0..=1", "0101", &["write `digit`"]);
}

#[test]
fn a_column_of_long_numbers_is_suspect() {
    let source = "input { g: grid of int }\nprint g.cols";
    run(source, "123\n456").prints("1\n").says("puzzle::digit_grid");
    assert_eq!(run(source, "1 2\n3 4").prints("2\n").stderr, "");
}

#[test]
fn patterns() {
    reads("like \"x={x: int}, y={y: 0..x}\"", "x, y", "  x= 5,y=4", "5 4");
    reads("p: like \"{a: word}-{_: word} to {b: word}.\"", "p.a, p.b", "ab-cd\nto ef.", "ab ef");
    reads("ps: lines of like \"[{xs: list of char}]\"", "ps[0].xs, len(ps[1].xs)", "[ab]\n[]", "ab 0");
    reads("like \"{xs: list of int} -> {y: int}\"", "sum(xs), y", "1 -2 -> 3", "-1 3");
    reads("like \"{ws: list of word} and {w: word}\"", "join(ws, \"|\"), w", "an android and me", "an|android me");
    reads("ps: list of like \"{n: int} {c: word}\" sep ','", "ps[1].n, ps[0].c", "3 red, 4 blue", "4 red");
    refuses("like \"from {a: int} to {b: int}\"", "from 1 till 2", &["expected `to`, but found `till`"]);
    refuses("ps: lines of like \"{a: int} to {b: int}\"", "1 to\n2", &["the line ends", "the pattern is here"]);
}

#[test]
fn earlier_answers_survive_bad_input() {
    let counted = "input counted { n: int }\nprint n";
    assert_eq!(run(counted, "3 7 8").fails(3, "announces 3 cases, but ends after 2").stdout, "7\n8\n");
    assert_eq!(run(counted, "1 7 8").fails(3, "goes on after the last case").stdout, "7\n");
    assert_eq!(run(counted, "2 7 x").fails(3, "in case 2").stdout, "7\n");
    run(counted, "-1").fails(3, "cannot be -1 cases");
    assert_eq!(run("input { n: int }\nprint n", "7 8").fails(3, "until eof").stdout, "7\n");
}

#[test]
fn sizes_are_not_believed() {
    let vast = "4000000000000000000";
    refuses("n: 0.., xs: list[n] of int", &format!("{vast} 1"), &["the input ends"]);
    refuses("n: 0.., g: grid[n, n, n] of char", &format!("{vast} ab"), &["this row has 2 characters"]);
    refuses("n: 0.., p: perm of 0..n", &format!("{vast} 1"), &["the input ends"]);
    run("input { n: 0.., g: grid[n, 0] of int }\nprint g.rows", vast).fails(4, "at most");
}

#[test]
fn places_are_right_far_into_the_input() {
    let source = "input until eof { a: int, b: int }\nif a == b { print a }";
    let lines = "10 20\n".repeat(50_000);
    run(source, lines.clone() + "1 x").fails(3, "input:50001:3");
    run(source, lines + "1" + &"\n".repeat(200_000)).fails(3, "input:50001:1");
    let outcome = run(source, "1 2 ".repeat(250_000) + "\x1b[2J");
    outcome.fails(3, "input:1:1000001");
    assert!(outcome.stderr.len() < 2000 && !outcome.stderr.contains('\x1b'), "{}", outcome.stderr);
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let source = "# café\ninput { n: int, name: line, g: grid[n, 2] of char }\nif n > 0 {\n  print name, g\n}\n";
    let input = "2\nnaïve 名\nab\ncé\n";
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form; 7] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
        &|text| text.replace("  ", "\t").replace("ab", "\ta\tb").into(),
        &|text| text.replace('\n', " \t\n").into(),
        &|text| text.trim_end().into(),
    ];
    for form in forms {
        let folder = Folder::empty();
        folder.write("迷路.puz", form(source));
        folder.write("entrée.txt", form(input));
        folder.puzzle(&["run", "迷路.puz", "entrée.txt"], "").prints("naïve 名 ab\ncé\n");
        folder.puzzle(&["run", "迷路.puz"], form(input)).prints("naïve 名 ab\ncé\n");
    }
}

#[test]
fn other_encodings_are_named() {
    run("input { w: word }\nprint w", b"caf\xe9").fails(3, "not UTF-8").says("input:1:4");
    run("input { n: int }\nprint n", b"1\0\n\0").fails(3, "UTF-16");
    Folder::with_source(b"print 1 # \xe9").puzzle(&["run", "main.puz"], "").fails(1, "not UTF-8");
}

#[test]
fn parameters_are_read_like_fields() {
    let source = "param n: 1..=9 = 2\nparam xs: list[n] of int = repeat([1], n)\nprint sum(xs)";
    run(source, "").prints("2\n");
    run_with(source, "", &["-p", "n=3"]).prints("3\n");
    run_with(source, "", &["-p", "xs=4 5"]).prints("9\n");
    run_with(source, "", &["-p", "n=10"]).fails(2, "10 is outside the domain");
    run_with(source, "", &["-p", "n=1 2"]).fails(2, "expected nothing more");
    run_with(source, "", &["-p", "xz=1"]).fails(2, "did you mean `xs`?");
    run_with(source, "", &["-p", "n"]).fails(2, "NAME=VALUE");
    run("param n: 1..=9 = 0\nprint n", "").fails(1, "0 is outside the domain");
}
