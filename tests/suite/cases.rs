//! Cases are independent, answered as they arrive, and the same on any number of threads.

use crate::support::{Folder, Outcome, run, run_with};
use std::io::{BufRead, BufReader, Write};

/// Each case spins for `work` steps, and fails if `divisor` is 0.
const UNEVEN: &str = "
input until eof { work: 0.., divisor: int }
print \"case\", case
var x = 1
for i in 0..work { x = (x * 31 + i) % 1000003 }
print x / divisor
";

fn uneven_cases(count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| format!("{} 1\n", if random.u8(..) == 0 { 100_000 } else { random.usize(..20) })).collect()
}

fn on_any_threads(source: &str, input: &str, flags: &[&str]) -> Outcome {
    let alone = run_with(source, input, &[flags, &["--threads", "1"]].concat());
    for threads in ["2", "7"] {
        let together = run_with(source, input, &[flags, &["--threads", threads]].concat());
        assert!(together == alone, "{threads} threads differ from one:\n{}{}", together.stderr, alone.stderr);
    }
    alone
}

#[test]
fn the_prelude_runs_once_and_cases_start_afresh() {
    let source = "print \"top\"\ninput until eof { n: int }\nvar xs = [0]\nxs += [n]\nprint join(xs, \" \")";
    on_any_threads(source, "1 2", &[]).prints("top\n0 1\n0 2\n");
}

#[test]
fn a_failing_case_keeps_what_was_printed() {
    let outcome = run(UNEVEN, "0 1  0 0  0 1");
    assert_eq!(outcome.fails(1, "in case 2").stdout, "case 1\n1\ncase 2\n");
}

#[test]
fn threads_change_no_output() {
    assert_eq!(on_any_threads(UNEVEN, &uneven_cases(20_000), &[]).stdout.lines().count(), 40_000);
}

#[test]
fn threads_change_no_error() {
    let cases = uneven_cases(5000);
    let outcome = on_any_threads(UNEVEN, &format!("{cases}900000 0\n0 0\n{cases}x"), &[]);
    assert!(outcome.fails(1, "in case 5001").stdout.ends_with("case 5001\n"));
    on_any_threads(UNEVEN, &format!("{cases}1 x"), &[]).fails(3, "input:5001:3");
}

#[test]
fn an_endless_case_after_a_failure_is_abandoned() {
    on_any_threads(UNEVEN, "3000000 0\n9000000000000000000 1\n", &["--no-jit"]).fails(1, "in case 1");
}

#[test]
fn cases_that_only_fit_one_at_a_time_are_retried() {
    let source = "
        input until eof { n: 1.. }
        print \"start\", case
        var g = filled((n, 1000), 1000)
        for r in 0..n { for c in 0..100 { g[r, c] = r } }
        print g[n - 1, 0]
    ";
    let outcome = on_any_threads(source, &"5000\n".repeat(6), &["--memory-limit", "64M", "--no-jit"]);
    outcome.prints(&(1..=6).map(|case| format!("start {case}\n4999\n")).collect::<String>());
}

#[test]
fn each_case_is_answered_before_the_next_is_sent() {
    for threads in ["1", "4"] {
        let folder = Folder::with_source(UNEVEN);
        let mut child = folder.spawn(&["run", "main.puz", "--threads", threads, "--no-jit"]);
        let mut stdin = child.stdin.take().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        for (case, work) in [(1, 0), (2, 500_000), (3, 0), (4, 500_000)] {
            writeln!(stdin, "{work} 2000000").unwrap();
            assert_eq!([lines.next().unwrap(), lines.next().unwrap()], [format!("case {case}"), "0".into()]);
        }
        // A failure ends the run although the input is still open.
        writeln!(stdin, "500000 0").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}
