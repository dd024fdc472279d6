//! Limits, and faults of the world outside: signals, pipes, disks and terminals.

use crate::support::{Folder, run, run_with};

/// A case is endless unless `n` is 0.
const SPINS: &str = "input until eof { n: int }\nvar x = n\nwhile x != 0 { x = x * 3 % 7 }\nprint case";
/// A case searches without end unless `n` is 0.
const SPREADS: &str = "
input until eof { n: int }
space plane {
  state at: (int, int) = (0, 0)
  move walk(d in DIRS4) { at += 2 * d }
  goal at.0 * at.1 == n
}
print shortest(plane)!.cost
";

#[test]
fn the_time_limit_stops_a_loop_and_keeps_earlier_answers() {
    for flags in [&["--threads", "1"][..], &["--threads", "3"], &["--no-jit"]] {
        let outcome = run_with(SPINS, "0 0 1 0 1", &[flags, &["--time-limit", "0.5"]].concat());
        assert_eq!(outcome.fails(4, "the time limit of 0.5 s").says("in case 3").stdout, "1\n2\n");
    }
}

#[test]
fn the_memory_limit_stops_a_search_and_says_how_far_it_got() {
    for threads in ["1", "3"] {
        let outcome = run_with(SPREADS, "0 1 1 0", &["--memory-limit", "20M", "--threads", threads]);
        assert_eq!(outcome.fails(4, "the memory limit of 20 MiB").says(" states").says("in case 2").stdout, "0\n");
    }
}

#[test]
fn the_memory_limit_covers_values_and_input() {
    let limit = ["--memory-limit", "8M"];
    run_with("var xs = [(0, 0)]\nwhile true { xs += [(len(xs), 0)] }", "", &limit).fails(4, "memory limit");
    run_with("print len(repeat([1000], 100000000))", "", &limit).fails(4, "memory limit");
    run_with("input { w: word }\nprint len(w)", "x".repeat(20 << 20), &limit).fails(4, "memory limit");
}

#[test]
fn consumed_input_is_released() {
    let input = ("x".repeat(999) + "\n").repeat(30_000);
    for threads in ["1", "3"] {
        let flags = ["--memory-limit", "8M", "--threads", threads];
        run_with("input until eof { w: word }\nif case == 30000 { print len(w) }", &input, &flags).prints("999\n");
    }
}

#[test]
fn vast_programs_and_collections_are_refused() {
    run(&"# padding\n".repeat(500_000), "").fails(1, "at most 4 MiB");
    run(&format!("print {}1{}", "(".repeat(100_000), ")".repeat(100_000)), "").fails(1, "puzzle::too_complex");
    run(&format!("print 1{}", " + 1".repeat(500_000)), "").fails(1, "puzzle::too_complex");
    let doubling: String = (1..60).map(|i| format!("fn f{i}(x) = f{0}(x) + f{0}(x + 1)\n", i - 1)).collect();
    run(&format!("fn f0(x) = x\n{doubling}print f59(1)"), "").fails(1, "puzzle::too_complex");
    run("print filled((100000, 100000), 0).rows", "").fails(4, "puzzle::too_large");
    run("space s { state v = 0..10 ** 15; move m { v = v } }\nprint len(reachable(s))", "")
        .fails(4, "puzzle::too_large");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for source in ["while true { print 1 }", "input until eof { n: int }\nwhile true { print n }"] {
        let folder = Folder::with_source(source);
        let mut child = folder.spawn(&["run", "main.puz"]);
        drop(child.stdout.take());
        assert_eq!(crate::support::Outcome::of(child, "1 2 3").prints("").stderr, "");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use super::{SPINS, SPREADS};
    use crate::support::{BINARY, Folder, Outcome};
    use std::fs::File;
    use std::io::{BufRead, BufReader, Read, Write};
    use std::os::fd::FromRawFd;
    use std::process::Child;
    use std::ptr::{null, null_mut};

    fn interrupt(child: &Child) {
        // SAFETY: `kill` takes no pointers, and the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) }, 0);
    }

    /// The user's end of a new terminal, and the program's.
    fn terminal() -> (File, File) {
        let (mut user, mut program) = (0, 0);
        // SAFETY: both pointers are valid, and on success the descriptors are new and owned by nothing else.
        unsafe {
            assert_eq!(libc::openpty(&mut user, &mut program, null_mut(), null(), null()), 0);
            (File::from_raw_fd(user), File::from_raw_fd(program))
        }
    }

    fn read_until(screen: &mut File, words: &str) {
        let mut seen = Vec::new();
        while !String::from_utf8_lossy(&seen).contains(words) {
            let mut byte = [0];
            screen.read_exact(&mut byte).unwrap_or_else(|_| panic!("no {words:?} in {:?}", seen.escape_ascii()));
            seen.extend(byte);
        }
    }

    #[test]
    fn ctrl_c_stops_a_loop_a_search_or_a_wait() {
        for (source, more) in [(SPINS, "1\n"), (SPREADS, "1\n"), (SPINS, "")] {
            let folder = Folder::with_source(source);
            let mut child = folder.spawn(&["run", "main.puz"]);
            let mut stdin = child.stdin.take().unwrap();
            writeln!(stdin, "0").unwrap();
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
            write!(stdin, "{more}").unwrap();
            interrupt(&child);
            Outcome::of(child, "").fails(130, "puzzle::interrupted");
        }
    }

    #[test]
    fn explain_speaks_before_a_search_that_never_ends() {
        let folder = Folder::with_source(SPREADS);
        let (mut child, mut line) = (folder.spawn(&["explain", "main.puz"]), String::new());
        writeln!(child.stdin.take().unwrap(), "1").unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        interrupt(&child);
        assert_eq!((line.as_str(), child.wait().unwrap().code()), ("question: shortest(plane)\n", Some(130)));
    }

    #[test]
    fn the_time_limit_ends_a_wait_for_input() {
        let folder = Folder::with_source(SPINS);
        let mut child = folder.spawn(&["run", "main.puz", "--time-limit", "0.1"]);
        let _open = child.stdin.take();
        Outcome::of(child, "").fails(4, "time limit");
    }

    #[test]
    fn a_full_disk_is_an_error() {
        let folder = Folder::with_source(SPINS);
        for arguments in [&["run", "main.puz"][..], &["examples"]] {
            let full = File::options().write(true).open("/dev/full").unwrap();
            let child = folder.command(BINARY).args(arguments).stdout(full).spawn().unwrap();
            Outcome::of(child, "0").fails(2, "cannot write the output");
        }
    }

    #[test]
    fn the_default_memory_limit_respects_ulimit() {
        let grows = "var xs = [(0, 0)]\nwhile true { xs += [(len(xs), 0)] }";
        for (source, cap) in [(SPREADS, "-v 250000"), (SPREADS, "-d 150000"), (grows, "-v 250000"), (grows, "-v 60000")]
        {
            let folder = Folder::with_source(source);
            let script = format!("ulimit {cap} && exec \"$0\" run main.puz");
            let child = folder.command("sh").args(["-c", &script, BINARY]).spawn().unwrap();
            Outcome::of(child, "1 1").fails(4, "puzzle::out_of_memory");
        }
    }

    #[test]
    fn a_terminal_is_prompted_and_answered() {
        let (mut user, program) = terminal();
        let folder = Folder::with_source("input { n: int }\nprint 2 * n");
        let child = folder.command(BINARY).args(["run", "main.puz"]).stdin(program).spawn().unwrap();
        writeln!(user, "4").unwrap();
        Outcome::of(child, "").prints("8\n").says("reading the input from the terminal");
    }

    #[test]
    fn progress_is_shown_only_on_a_terminal() {
        let folder = Folder::with_source(SPREADS);
        let arguments = ["run", "main.puz", "--reference", "--time-limit"];
        let piped = folder.puzzle(&[&arguments[..], &["1.3"]].concat(), "1");
        assert!(piped.fails(4, "time limit").stderr.starts_with("error["), "{}", piped.stderr);

        let (mut user, program) = terminal();
        let mut child =
            folder.command(BINARY).args(arguments).arg("60").env("TERM", "xterm").stderr(program).spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "1").unwrap();
        read_until(&mut user, "searching: ");
        interrupt(&child);
        read_until(&mut user, "interrupted");
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_earlier_cases_freed_does_not_come_on_top_of_the_limit() {
    let folder = Folder::with_source(
        "input until eof { k: int }
        space s {
          state x = 1
          state y = 0
          move a { cost = x % 7; x = (x * 3 + 1) % k }
          move b { cost = 5000; x = (x * 5 + y) % k; y = (y + 1) % 3 }
          goal x == -1
        }
        print len(reachable(optimal(s)))",
    );
    folder.write("input", "100003 300007 200003 1000000007 1000000009");
    let (mut child, mut peak) =
        (folder.spawn(&["run", "main.puz", "input", "--threads", "2", "--memory-limit", "100M"]), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
        peak = kib.unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert_eq!(child.wait().unwrap().code(), Some(4));
    assert!(peak < 133 << 10, "{peak} KiB");
}

#[test]
fn a_guessed_packing_that_takes_too_much_room_is_given_up() {
    let source = "let floor = filled((30, 30), 0)
        space s {
          state marks = floor
          state x: 0..30000 = 0
          move on { x += 1 }
          goal x == 29999 and marks[0, 0] == 0
        }
        print len(reachable(s, past_goals: true))";
    run_with(source, "", &["--memory-limit", "16M"]).prints("30000\n");
}
