//! Each limit on a puzzle file is an ordinary error, and files just inside the limits are accepted.

use crate::mistakes::diagnose;
use puzzle::diagnostic::Code;

#[track_caller]
fn assert_refused(source: &str, words: &str) {
    let diagnostics = diagnose(source);
    assert_eq!(diagnostics.iter().map(|diagnostic| diagnostic.code).collect::<Vec<_>>(), [Code::TooComplex]);
    assert!(diagnostics[0].message.contains(words), "{}", diagnostics[0]);
}

#[track_caller]
fn assert_accepted(source: &str) {
    assert_eq!(diagnose(source).first().map(ToString::to_string), None);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|index| line(index) + "\n").collect()
}

/// Functions `f0` to `f{count}`, in each of which `$` stands for the one before.
fn chain(count: usize, body: &str) -> String {
    let functions = lines(count, |i| format!("fn f{i}(x) = {}", body.replace('$', &format!("f{}", i - 1))));
    format!("fn f0(x) = x\n{functions}print f{count}(1)")
}

#[test]
fn file_size() {
    assert_accepted(&" ".repeat(4 << 20));
    assert_refused(&" ".repeat((4 << 20) + 1), "4 MiB");
}

#[test]
fn nesting() {
    let brackets = |depth: usize| format!("print {}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_accepted(&brackets(128));
    assert_refused(&brackets(129), "128 deep");
    assert_refused(&brackets(1_000_000), "128 deep");
    assert_accepted(&format!("{}print 1{}", "if true { ".repeat(128), " }".repeat(128)));
    assert_refused(&format!("print {}1{}", "\"{".repeat(200), "}\"".repeat(200)), "128 deep");
    assert_refused(&format!("input {{ x: {}int }}", "list of ".repeat(200_000)), "");
    assert_refused(&format!("print {}true{}", "if ".repeat(100_000), " { true } else { true }".repeat(100_000)), "");
}

#[test]
fn expression_length() {
    assert_accepted(&format!("print 1{}", " + 1".repeat(990)));
    for tail in [" + 1", " ** 1", " < 1", " ?? 1", "!"] {
        assert_refused(&format!("print 1{}", tail.repeat(5000)), "1000 operators");
    }
    assert_refused(&format!("print {}1", "-".repeat(5000)), "1000 operators");
    assert_refused(&format!("if true {{}}{}", " else if true {}".repeat(5000)), "1000 operators");
    assert_refused(&format!("print sum(1{})", " for _ in 0..1".repeat(5000)), "1000 operators");
}

#[test]
fn inlining() {
    assert_accepted(&chain(90, "$(x) + 1"));
    assert_refused(&chain(200, "$(x) + 1"), "100 deep");
    assert_accepted(&chain(12, "$(x) + $(x)"));
    assert_refused(&chain(60, "$(x) + $(x)"), "500000 parts");
    assert_refused(&chain(10, &format!("$(x){}", " + 1".repeat(900))), "2000 deep");
}

#[test]
fn type_size() {
    assert_refused(&format!("let t0 = 0\n{}", lines(100, |i| format!("let t{i} = (t{0}, t{0})", i - 1))), "1000 parts");
    assert_refused(&format!("let t0 = 0\n{}", lines(5000, |i| format!("let t{i} = [t{}]", i - 1))), "1000 parts");
}

#[test]
fn number_of_diagnostics() {
    assert_eq!(diagnose(&lines(5000, |i| format!("print missing{i}"))).len(), 20);
    assert_eq!(diagnose(&lines(5000, |_| "print 1 1".into())).len(), 20);
}

#[test]
fn long_flat_files_are_accepted() {
    assert_accepted(&format!("let x = 0\n{}print x", "let x = x + 1\n".repeat(20_000)));
    assert_accepted(&format!("print max({}0), len([{0}])", "1, ".repeat(20_000)));
    assert_accepted(&format!(
        "fn f(x) {{\n{}return 0\n}}\nprint f(1)",
        lines(20_000, |i| format!("if x == {i} {{ return 1 }}"))
    ));
    assert_accepted(&format!(
        "space s {{\nstate x: 0..9 = 0\n{}}}\nprint ways(s)",
        lines(5000, |i| format!("move m{i} {{ x += 1 }}"))
    ));
}

#[test]
fn elements_that_take_no_input_meet_the_memory_limit() {
    let source = "input { n: int, nested: list[n] of list[n] of list of digit }";
    crate::support::run_with(source, "22415\n", &["--memory-limit", "100M"]).fails(4, "while reading `nested`");
}
