//! Runs the example of every entry in `docs/errors.md`.
#![cfg(unix)]

use crate::support::{BINARY, Folder, Outcome, repository};
use puzzle::diagnostic::{Code, Status};

fn fenced<'a>(entry: &'a str, language: &str) -> Option<&'a str> {
    entry.split_once(&format!("```{language}\n"))?.1.split("```").next()
}

#[test]
fn every_code_has_an_example_that_causes_it() {
    let page = std::fs::read_to_string(repository("docs/errors.md")).unwrap();
    let entries: Vec<&str> = page.split("\n### ").skip(1).collect();
    assert_eq!(entries.len(), Code::ALL.len());
    let mut transcript = String::new();
    for &code in Code::ALL {
        let name = code.name();
        let entry = entries.iter().find(|entry| entry.starts_with(&format!("`{name}`"))).expect(name);
        let source = fenced(entry, "puzzle").unwrap_or_default();
        let command = fenced(entry, "sh").unwrap_or("puzzle run main.puz\n");
        let folder = Folder::with_source(source);
        let path =
            format!("{}:{}", std::path::Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let outcome = Outcome::of(folder.command("sh").args(["-c", command]).env("PATH", path).spawn().unwrap(), "");
        let output = format!("{}{}", outcome.stdout, outcome.stderr);
        if code == Code::ClosedOutput {
            assert_eq!(output, "0\n");
            continue;
        }
        assert!(outcome.status == code.status() as i32 && output.contains(&format!("[{name}]")), "{name}: {outcome:?}");
        assert!(
            output.contains("help: ") || matches!(code, Code::RefusedMove | Code::Interrupted),
            "no help: {output}"
        );
        // How far a run gets before a limit differs from one time to the next.
        if code.status() < Status::Limit || code == Code::TooLarge {
            transcript += &format!("{}\n\n{source}\n$ {command}{output}\n", "=".repeat(80));
        }
    }
    insta::with_settings!({ snapshot_path => "../mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("codes", transcript);
    });
}
