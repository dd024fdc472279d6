//! What the front end says of wrong programs. A case is a few lines in `tests/mistakes/`, between rules.

use crate::support::repository;
use puzzle::diagnostic::{Diagnostic, Span, Style};
use puzzle::syntax::scan::{Kind, scan};
use puzzle::{check, limits, syntax};

pub fn diagnose(source: &str) -> Vec<Diagnostic> {
    let work = || syntax::parse(source).map_or_else(|errors| errors, |file| check::check(&file).diagnostics);
    limits::with_deep_stack(work).unwrap()
}

/// The name and text of each file in a folder that has this extension.
fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let mut paths: Vec<_> = std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        (path.file_stem().unwrap().to_string_lossy().into(), std::fs::read_to_string(path).unwrap())
    };
    paths.iter().map(read).collect()
}

fn puzzles() -> Vec<(String, String)> {
    [files("puzzles", "puz"), files("puzzles/gallery", "puz")].concat()
}

fn cases(topic: &str) -> impl Iterator<Item = &str> {
    topic.split("-----\n")
}

#[test]
fn each_mistake_is_explained() {
    for (name, topic) in files("tests/mistakes", "cases") {
        let reports = cases(&topic).map(|source| {
            let diagnostics = diagnose(source);
            assert!(!diagnostics.is_empty(), "accepted:\n{source}");
            assert!(diagnostics.iter().all(|diagnostic| diagnostic.help.is_some()), "no help for:\n{source}");
            let report: String = diagnostics.iter().map(|each| each.render("main.puz", source, Style::Plain)).collect();
            format!("{source}\n{report}")
        });
        let reports = reports.collect::<Vec<_>>().join(&format!("\n{}\n\n", "=".repeat(80)));
        insta::with_settings!({ snapshot_path => "../mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, reports);
        });
    }
}

#[test]
fn a_fix_removes_its_diagnostic() {
    let mut fixed = 0;
    for (_, topic) in files("tests/mistakes", "cases") {
        for source in cases(&topic) {
            for diagnostic in diagnose(source) {
                let Some(fix) = &diagnostic.fix else { continue };
                let mut mended = source.to_string();
                mended.replace_range(fix.span.range(), &fix.text);
                let start = |each: &Diagnostic| each.span().map(|span| span.start);
                let remains =
                    diagnose(&mended).iter().any(|other| start(other) == start(&diagnostic) && other.is_error());
                assert!(!remains, "still wrong:\n{mended}");
                fixed += 1;
            }
        }
    }
    assert!(fixed > 30, "only {fixed} fixes were tried");
}

#[test]
fn the_shipped_puzzles_draw_no_diagnostic() {
    for (name, source) in puzzles() {
        assert_eq!(diagnose(&source), [], "{name}");
    }
}

/// Two neighbouring letters exchanged, or one dropped.
fn misspelt(word: &str, random: &mut fastrand::Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let at = random.usize(..letters.len());
    match letters.get(at + 1) {
        Some(&next) if next != letters[at] => letters.swap(at, at + 1),
        _ if letters.len() > 2 => drop(letters.remove(at)),
        _ => letters.push('q'),
    }
    letters.into_iter().collect()
}

#[test]
fn a_slip_is_reported_within_a_line() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut rejected, mut missed) = (0, Vec::new());
    for (name, source) in puzzles() {
        let mut tokens = scan(&source).tokens;
        tokens.retain(|token| !matches!(token.kind, Kind::Comment | Kind::LineEnd));
        for token in random.choose_multiple(tokens, 80) {
            let slip = if token.kind == Kind::Word && random.bool() {
                misspelt(token.text, &mut random)
            } else {
                String::new()
            };
            let mut mutant = source.clone();
            mutant.replace_range(token.span.range(), &slip);
            let diagnostics = diagnose(&mutant);
            let Some(first) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else { continue };
            let line = |span: Span| span.position(&mutant).0;
            rejected += 1;
            if line(first.span().unwrap()).abs_diff(line(token.span)) > 1 {
                missed.push(format!("{name}:{} `{}` -> `{slip}`: {first}", line(token.span), token.text));
            }
        }
    }
    println!("{} of {rejected} missed:\n{}", missed.len(), missed.join("\n"));
    assert!(rejected > 3000 && missed.len() * 20 <= rejected);
}
