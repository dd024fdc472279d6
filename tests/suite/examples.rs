//! Runs the fenced examples of a Markdown page. `CONTRIBUTING.md` describes the convention.

use crate::support::{BINARY, Folder, Outcome, repository, run_with};
use std::path::Path;

pub struct Block {
    pub line: usize,
    /// What follows the opening fence.
    pub info: String,
    pub text: String,
}

pub fn blocks(page: &str) -> Vec<Block> {
    let mut lines = page.lines().enumerate();
    let mut blocks = Vec::new();
    while let Some((index, line)) = lines.next() {
        if let Some(info) = line.strip_prefix("```") {
            let body = lines.by_ref().map(|(_, line)| line).take_while(|&line| line != "```");
            blocks.push(Block {
                line: index + 1,
                info: info.into(),
                text: body.flat_map(|line| [line, "\n"]).collect(),
            });
        }
    }
    blocks
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap().replace("\r\n", "\n")
}

/// The Markdown files of a folder of the repository.
pub fn pages(folder: &str) -> Vec<String> {
    let names = repository(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut pages: Vec<_> = names.filter(|name| name.ends_with(".md")).map(|name| format!("{folder}/{name}")).collect();
    pages.sort();
    pages
}

/// Runs every example of these pages, each program with `flags`, and reports all that fail.
pub fn check(pages: &[String], flags: &[&str]) {
    let mut failures = Vec::new();
    let mut examples = 0;
    for page in pages {
        let folder = Folder::empty();
        copy_puzzles("puzzles", &folder);
        let blocks = blocks(&read(page));
        for (i, block) in blocks.iter().enumerate() {
            let result = match (block.info.as_str(), block.info.split_once(" file=")) {
                ("puzzle", _) => check_program(block, &blocks[i + 1..], flags),
                ("console", _) if cfg!(unix) => check_console(&block.text, &folder),
                (_, Some((_, name))) => {
                    folder.write(name, &block.text);
                    continue;
                }
                _ => continue,
            };
            examples += 1;
            failures.extend(result.err().map(|failure| format!("{page}:{}: {failure}", block.line)));
        }
    }
    assert!(examples > 0, "no examples in {pages:?}");
    assert!(failures.is_empty(), "{} of {examples} examples fail:\n\n{}", failures.len(), failures.join("\n"));
}

fn copy_puzzles(path: &str, folder: &Folder) {
    let Ok(entries) = repository(path).read_dir() else { return folder.write(path, read(path)) };
    for entry in entries {
        copy_puzzles(&format!("{path}/{}", entry.unwrap().file_name().display()), folder);
    }
}

fn check_program(program: &Block, following: &[Block], flags: &[&str]) -> Result<(), String> {
    let attached = following.iter().take_while(|block| matches!(block.info.as_str(), "input" | "output"));
    let attachment = |info: &str| attached.clone().find(|block| block.info == info).map(|block| block.text.clone());
    let comments = |marker: &'static str| program.text.lines().filter_map(move |line| Some(line.split_once(marker)?.1));
    let expected =
        attachment("output").unwrap_or_else(|| comments("# prints ").flat_map(|line| [line, "\n"]).collect());
    let error = comments("# fails with ").next();

    let outcome = run_with(&program.text, attachment("input").unwrap_or_default(), flags);
    let ends_well = match error {
        Some(code) => matches!(outcome.status, 1..=4) && outcome.stderr.contains(&format!("puzzle::{code}")),
        None => outcome.status == 0,
    };
    if ends_well && outcome.stdout == expected {
        return Ok(());
    }
    let Outcome { status, stdout, stderr } = outcome;
    Err(format!("expected {}:\n{expected}found status {status}:\n{stdout}{stderr}", error.unwrap_or("success")))
}

fn check_console(session: &str, folder: &Folder) -> Result<(), String> {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let binaries = Path::new(BINARY).parent().unwrap().to_path_buf();
    let path = std::env::join_paths([binaries].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    for exchange in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let mut shell = folder.command("sh");
        shell.args(["-c", &format!("exec 2>&1\n{command}")]).env("PATH", &path);
        let Outcome { status, stdout, .. } = Outcome::of(shell.spawn().unwrap(), "");
        // An example that shows nothing of its output must at least succeed.
        let hides_failure = status != 0 && expected.trim() == "...";
        if hides_failure || !lines_match(&trimmed(expected), &trimmed(&stdout)) {
            return Err(format!("`{command}` should print:\n{expected}\nfound status {status}:\n{stdout}"));
        }
    }
    Ok(())
}

fn trimmed(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// A line of `...` stands for any lines.
fn lines_match(expected: &[&str], found: &[&str]) -> bool {
    match (expected, found) {
        (["...", rest @ ..], _) => (0..=found.len()).any(|skipped| lines_match(rest, &found[skipped..])),
        ([pattern, rest @ ..], [line, others @ ..]) => line_matches(pattern, line) && lines_match(rest, others),
        _ => expected.is_empty() && found.is_empty(),
    }
}

/// Within a line, `...` stands for any text.
fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("...") else { return pattern == line };
    line.strip_prefix(head)
        .is_some_and(|rest| (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| line_matches(tail, rest))))
}

#[test]
fn dots_stand_for_any_text_and_nothing_else_does() {
    assert!(lines_match(&["a", "...", "in ... ms"], &["a", "b", "c", "in 12 ms"]));
    assert!(!lines_match(&["a", "...", "c"], &["a", "c", "d"]));
    assert!(!lines_match(&["in ... ms"], &["in 12 s"]));
    assert!(!lines_match(&[], &["a"]));
}
