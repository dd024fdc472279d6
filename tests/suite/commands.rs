//! Each command, its flags and its exit statuses.

use crate::support::{Folder, repository, run, run_with};

const STAIRS: &str = "input until eof { top: 0.. }
space stairs {
  state step: 0..=top = 0
  move climb(by in 1..=2) {
    step += by
    cost = by * by
  }
  goal step == top
}
print shortest(stairs)!.cost
";

#[test]
fn run_reads_a_file_or_standard_input() {
    let folder = Folder::with_source(STAIRS);
    folder.write("input.txt", "4");
    folder.puzzle(&["run", "main.puz", "input.txt"], "").prints("4\n");
    folder.puzzle(&["run", "main.puz", "-"], "5").prints("5\n");
    folder.puzzle(&["run", "main.puz", "missing.txt"], "").fails(2, "cannot read missing.txt");
    folder.puzzle(&["run", "main.puz", "."], "").fails(2, "cannot read");
    folder.puzzle(&["run", "main"], "").fails(2, "did you mean main.puz?");
}

#[test]
fn flags_of_run_change_no_answer() {
    for flags in [&["--no-jit"][..], &["--reference"], &["--no-assume"], &["--strategy", "dijkstra"], &["--stats"]] {
        let outcome = run_with(STAIRS, "3 6", flags);
        assert_eq!(outcome.prints("3\n6\n").stderr.is_empty(), flags != ["--stats"], "{}", outcome.stderr);
    }
}

#[test]
fn wrong_usage_is_status_2() {
    run_with(STAIRS, "3", &["--strategy", "bfs"]).fails(2, "puzzle::refused_strategy");
    run_with(STAIRS, "3", &["--strategy", "luck"]).fails(2, "dijkstra");
    run_with(STAIRS, "3", &["--memory-limit", "lots"]).fails(2, "500M");
    run_with(STAIRS, "3", &["--time-limit", "nan"]).fails(2, "positive number");
    run_with(STAIRS, "3", &["--threads", "0"]).fails(2, "--threads");
    Folder::empty().puzzle(&[], "").fails(2, "Examples:");
}

#[test]
fn a_mistake_in_the_file_is_status_1() {
    assert_eq!(run("print 1\nprint x", "").fails(1, "main.puz:2:7").stdout, "");
}

#[test]
fn check_reports_every_file() {
    let folder = Folder::with_source(STAIRS);
    folder.write("a.puz", "let total = 1\nprint totl");
    folder.write("b.puz", "let idle = 1");
    assert_eq!(folder.puzzle(&["check", "main.puz"], "").prints("").stderr, "");
    folder.puzzle(&["check", "b.puz"], "").prints("").says("warning[puzzle::unused]");
    folder.puzzle(&["check", "a.puz", "b.puz"], "").fails(1, "a.puz:2:7").says("b.puz:1:5");
    folder.puzzle(&["check", "c.puz", "a.puz"], "").fails(2, "cannot read c.puz").says("a.puz:2:7");

    let outcome = folder.puzzle(&["check", "--format", "json", "a.puz"], "");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (1, ""));
    let mut objects = outcome.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let error = objects.find(|object| object["severity"] == "error").unwrap();
    assert_eq!((&error["file"], &error["line"], &error["column"]), (&"a.puz".into(), &2.into(), &7.into()));
    assert_eq!((&error["code"], &error["help"]), (&"puzzle::unknown_name".into(), &"did you mean `total`?".into()));
}

#[test]
fn explain_speaks_of_the_first_case_only() {
    let folder = Folder::with_source(STAIRS);
    let outcome = folder.puzzle(&["explain", "main.puz", "--strategy", "dijkstra"], "3 4 bad");
    assert_eq!((outcome.status, outcome.stdout.matches("strategy: dijkstra\n").count()), (0, 1), "{outcome:?}");
    let ir = folder.puzzle(&["explain", "--ir", "main.puz"], "").stdout;
    assert!(ir.contains("space stairs {") && ir.contains("input until eof {"), "{ir}");
}

#[test]
fn the_shipped_puzzles_pass_their_tests() {
    let outcome = Folder::empty().puzzle(&["test", repository("puzzles").to_str().unwrap()], "");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""), "{}", outcome.stdout);
    assert!(outcome.stdout.ends_with(" passed, 0 failed\n") && !outcome.stdout.contains("has no tests"));
}

#[test]
fn a_failed_test_shows_the_difference() {
    let source = r#"
        param n: 1.. = 2
        for i in 0..n { print i * i }
        test "wrong" (n: 4) { output "0\n1\n5\n9" }
        test "right" { output "0\n1" }
    "#;
    let outcome = Folder::with_source(source).puzzle(&["test", "."], "");
    outcome.fails(1, "3 - 5").says("3 + 4");
    assert_eq!(
        outcome.stdout.replace('\\', "/"),
        "FAIL  ./main.puz: wrong\nok    ./main.puz: right\n1 passed, 1 failed\n"
    );
}

#[test]
fn any_failure_inside_a_test_is_status_1() {
    let bad_input = "input { n: int }\nprint n\ntest \"t\" { input \"x\" output \"1\" }";
    Folder::with_source(bad_input).puzzle(&["test", "main.puz"], "").fails(1, "in the test \"t\"");
    let endless = "while true { print 1 }\ntest \"t\" { output \"1\" }";
    Folder::with_source(endless).puzzle(&["test", "main.puz"], "").fails(1, "more lines");
    Folder::empty().puzzle(&["test", "."], "").fails(2, "no .puz file");
}

#[test]
fn a_false_assumption_fails_a_test() {
    let source = STAIRS.replace("  goal", "  assume remaining >= 2 * (top - step)\n  goal");
    let folder = Folder::with_source(source + "test \"t\" { input \"4\" output \"4\" }");
    folder.puzzle(&["test", "main.puz"], "").fails(1, "puzzle::false_assumption");
    assert_eq!(folder.puzzle(&["test", "main.puz", "--no-assume"], "").status, 0);
}

#[test]
fn examples_run_by_name() {
    let folder = Folder::empty();
    let listing = folder.puzzle(&["examples"], "").stdout;
    assert!(listing.lines().any(|line| line.starts_with("fire ") && line.contains("get Joe out")), "{listing}");
    folder.puzzle(&["examples", "fire"], "").prints(&std::fs::read_to_string(repository("puzzles/fire.puz")).unwrap());
    folder.puzzle(&["run", "queens"], "8").prints("92\n");
    folder.puzzle(&["run", "fire.puz"], "").fails(2, "`puzzle run fire`");
    folder.puzzle(&["examples", "fier"], "").fails(2, "did you mean `fire`?");
    folder.write("queens", "print 1");
    folder.puzzle(&["run", "queens"], "").prints("1\n");
}

#[test]
fn new_writes_a_working_puzzle_and_never_overwrites() {
    let folder = Folder::with_source("mine");
    folder.puzzle(&["new", "cave"], "").prints("wrote cave.puz; try `puzzle test cave.puz`\n");
    let tested = folder.puzzle(&["test", "cave.puz"], "");
    assert!(tested.stdout.ends_with("2 passed, 0 failed\n") && tested.stderr.is_empty(), "{tested:?}");
    folder.puzzle(&["fmt", "--check", "cave.puz"], "").prints("");

    assert_eq!(folder.puzzle(&["new", "hot.puz", "--from", "fire"], "").status, 0);
    assert!(folder.read("hot.puz").contains("Fire!"));
    folder.puzzle(&["new", "main"], "").fails(2, "already exists");
    assert_eq!(folder.read("main.puz"), "mine");
}

#[test]
fn fmt_rewrites_only_what_it_can_parse() {
    let folder = Folder::with_source("print   1+2");
    folder.write("broken.puz", "print   (1");
    let checked = folder.puzzle(&["fmt", "--check", "main.puz"], "");
    assert_eq!((checked.status, checked.stdout.as_str()), (1, "main.puz is not formatted\n"));
    assert_eq!(folder.read("main.puz"), "print   1+2");

    folder.puzzle(&["fmt", "."], "").fails(1, "broken.puz");
    assert_eq!([folder.read("main.puz"), folder.read("broken.puz")], ["print 1 + 2\n", "print   (1"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn fmt_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with_source("print   1");
    let (file, link) = (folder.path().join("main.puz"), folder.path().join("link.puz"));
    std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    folder.puzzle(&["fmt", "link.puz"], "").prints("");
    assert_eq!(folder.read("main.puz"), "print 1\n");
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::empty().puzzle(&["completions", shell], "").stdout.contains("memory-limit"), "{shell}");
    }
}

#[test]
fn swapped_arguments_are_noticed() {
    let folder = Folder::with_source(STAIRS);
    folder.write("input.txt", "4");
    for command in ["run", "explain", "trace", "play"] {
        folder.puzzle(&[command, "input.txt", "main.puz"], "").fails(2, "swap them: `main.puz input.txt`");
    }
    folder.write("stairs.txt", STAIRS);
    folder.write("input.puz", "4");
    folder.puzzle(&["run", "stairs.txt", "input.puz"], "").prints("4\n");
}

#[test]
fn test_takes_the_current_folder_by_default() {
    let folder = Folder::with_source("print 1\ntest \"one\" { output \"1\" }");
    assert!(folder.puzzle(&["test"], "").stdout.ends_with("main.puz: one\n1 passed, 0 failed\n"));
    Folder::empty().puzzle(&["test"], "").fails(2, "no .puz file");
}

#[test]
fn a_failed_find_shows_its_argument_as_written() {
    let outcome = run("input { g: grid of char }\nprint g.find('E')", "..");
    assert!(!outcome.fails(1, "the grid has no 'E'").stderr.contains("\"E\""), "{}", outcome.stderr);
    run("input { g: grid of char }\nlet c = 'E'\nprint g.find(c)", "..").fails(1, "this is 'E'");
}
