//! The formatter: one style, the same meaning, every comment kept.

use puzzle::syntax::scan::{Kind, scan};
use puzzle::syntax::{format, parse};
use std::path::Path;

fn shipped_puzzles() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["puzzles", "puzzles/gallery"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let paths = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "puz"));
    let mut puzzles: Vec<_> =
        paths.map(|path| (path.display().to_string(), std::fs::read_to_string(&path).unwrap())).collect();
    puzzles.sort();
    assert!(puzzles.len() > 15);
    puzzles
}

/// The tree's `Debug` text without its spans.
fn tree(source: &str) -> String {
    let text = puzzle::limits::with_deep_stack(|| format!("{:?}", parse(source).unwrap())).unwrap();
    text.split("Span { start").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}

fn comments(source: &str) -> Vec<&str> {
    scan(source).tokens.iter().filter(|token| token.kind == Kind::Comment).map(|token| token.text).collect()
}

#[track_caller]
fn formats(source: &str, expected: &str) {
    assert_eq!(format(source).unwrap(), expected);
    assert_eq!(format(expected).unwrap(), expected, "a second pass changes it");
    assert_eq!(tree(source), tree(expected));
}

/// The same tokens with random white space between them. With `noisy`, also new comments and line ends.
fn respaced(source: &str, random: &mut fastrand::Rng, noisy: bool) -> String {
    let tokens = scan(source).tokens;
    let mut text = String::new();
    let mut open = Vec::new();
    for (i, token) in tokens.iter().enumerate() {
        let next = tokens.get(i + 1);
        text += token.text;
        match token.kind {
            Kind::Open => open.push(token.text),
            Kind::Close => drop(open.pop()),
            _ => {}
        }
        // `t.0`, `1.5` and `any(` are single units.
        if matches!(token.text, "." | "?." | "any") || next.is_some_and(|next| next.text == ".") {
            text += &source[token.span.end as usize..next.unwrap().span.start as usize];
            continue;
        }
        let may_break = token.kind == Kind::LineEnd || matches!(open.last(), Some(&"(" | &"["));
        if noisy && may_break && token.kind != Kind::Comment && random.u8(..8) == 0 {
            text += ["\n", "\n\n\n", " # note\n", "\n#; \"{\n"][random.usize(..4)];
        }
        let may_touch = token.text == "," || token.kind == Kind::LineEnd || token.kind == Kind::Open;
        text += [" ", "   ", "\t", ""][random.usize(..3 + usize::from(may_touch))];
    }
    text
}

#[test]
fn shipped_puzzles_are_in_style() {
    for (name, source) in shipped_puzzles() {
        assert_eq!(format(&source).unwrap(), source, "{name}");
    }
}

#[test]
fn spacing_does_not_matter() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, source) in shipped_puzzles() {
        assert_eq!(format(&respaced(&source, &mut random, false)).unwrap(), source, "{name}");
    }
}

#[test]
fn stray_comments_and_line_ends_keep_the_meaning() {
    let mut random = fastrand::Rng::with_seed(2);
    for (name, source) in shipped_puzzles() {
        let messy = respaced(&source, &mut random, true);
        let tidy = format(&messy).unwrap();
        assert_eq!(tree(&tidy), tree(&source), "{name}");
        assert_eq!(comments(&tidy), comments(&messy), "{name}");
        assert_eq!(format(&tidy).unwrap(), tidy, "{name}");
    }
}

#[test]
fn operators_are_spaced_by_their_role() {
    formats("let x=-a- -b*~c", "let x = -a - -b * ~c\n");
    formats("print f (1 ,2) [ 0 ] ! .a ?.b??3", "print f(1, 2)[0]!.a?.b ?? 3\n");
    formats("print xs[ .. 2],xs[1 .. ],0 ..= n,1.5,not(a)", "print xs[..2], xs[1..], 0..=n, 1.5, not (a)\n");
    formats("param p:0..  =5", "param p: 0.. = 5\n");
    formats("print a!==b", "print a! == b\n");
    formats("let m={ 1 :2 };let e={ : }", "let m = {1: 2}\nlet e = {:}\n");
    formats("var x:list [2]of(0..3) ?=[]", "var x: list[2] of (0..3)? = []\n");
}

#[test]
fn braces_stay_with_their_statement() {
    formats("if a\n{\nb=1}\nelse\n{ b=2\n\n}", "if a {\n  b = 1\n} else {\n  b = 2\n}\n");
    formats("space s{move m (d in ds){x+=d;y=1;};goal x}", "space s { move m(d in ds) { x += d; y = 1 }; goal x }\n");
    formats("while a {\n\n\n}", "while a {}\n");
    formats("input {a: int; b: int;\nc: int}", "input {\n  a: int; b: int\n  c: int\n}\n");
}

#[test]
fn continued_lines_are_indented() {
    formats("if a and\nb {\nprint 1,\n2\n}", "if a and\n  b {\n  print 1,\n    2\n}\n");
    formats("let xs = [\n1,\n      f(\n2\n)\n]", "let xs = [\n  1,\n  f(\n    2\n  )\n]\n");
}

#[test]
fn comments_stay_where_they_are() {
    formats(
        "\n\n  # a\n\n\n\nif a {   # b  \n# c\nx=1\n# d\n}\n#e",
        "# a\n\nif a { # b\n  # c\n  x = 1\n  # d\n}\n#e\n",
    );
    formats("if a { x = 1 } # why\nelse { x = 2 }", "if a { x = 1 } # why\nelse { x = 2 }\n");
    formats("print \"#  {a+b}\",'#'", "print \"#  {a+b}\", '#'\n");
    formats(" \n", "");
}

#[test]
fn raw_strings_move_as_a_whole() {
    formats(
        "test \"t\" { input \"\"\"\n a \n\n   b\n\"\"\" output \"\"\"x\n y\"\"\" }",
        "test \"t\" {\n  input \"\"\"\n    a \n\n      b\n  \"\"\"\n  output \"\"\"x\n y\"\"\"\n}\n",
    );
}

#[test]
fn windows_line_ends_are_kept() {
    for (name, source) in shipped_puzzles().iter().take(3) {
        let windows = source.replace('\n', "\r\n");
        assert_eq!(format(&windows).unwrap(), windows, "{name}");
    }
    formats("let a=1 # x\r\nlet b=2\n", "let a = 1 # x\r\nlet b = 2\r\n");
}

#[test]
fn a_syntax_error_is_reported() {
    let errors = format("let x = (1").unwrap_err();
    assert_eq!(errors[0].code.name(), "puzzle::unclosed");
}

#[test]
fn a_change_of_meaning_is_refused() {
    let errors = format("print 1 .0").unwrap_err();
    assert_eq!(errors[0].message, "formatting would change what this file means");
}
