//! The manual says what the product does.

use crate::examples::{self, blocks, pages, read};
use crate::support::repository;
use puzzle::library::{CONSTANTS, ENTRIES, QUESTIONS, functions};
use puzzle::syntax::scan::scan;

const LIBRARY: &str = "docs/library.md";

fn manual() -> Vec<String> {
    [vec!["README.md".into(), "CONTRIBUTING.md".into()], pages("docs")].concat()
}

#[test]
fn every_example_runs() {
    // The examples of the errors page are mistakes, and have a test of their own.
    let pages: Vec<String> = manual().into_iter().filter(|page| page != "docs/errors.md").collect();
    examples::check(&pages, &[]);
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in manual() {
        let text = read(&page);
        let prose: String = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { repository(&page) } else { repository(&page).with_file_name(file) };
            let has_anchor = || std::fs::read_to_string(&target).unwrap().lines().any(|line| is_heading(line, anchor));
            if !target.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

fn is_heading(line: &str, anchor: &str) -> bool {
    let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    line.starts_with('#') && title.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).eq(anchor.chars())
}

/// The table under a heading of the library page.
fn table(group: &str) -> String {
    let code = |text: String| format!("`{}`", text.replace('|', "\\|"));
    let rows: Vec<(String, &str)> = match group {
        "questions" => QUESTIONS.iter().map(|&(name, types, doc)| (code(format!("{name}{types}")), doc)).collect(),
        "constants" => CONSTANTS.iter().map(|&(name, doc)| (code(name.into()), doc)).collect(),
        _ => {
            let gap = if group == "operators" { " " } else { "" };
            let entries = ENTRIES.iter().filter(|entry| entry.group == group);
            let row = |entry: &puzzle::library::Entry| {
                let forms = entry.signatures.iter().map(|types| code(format!("{}{gap}{types}", entry.name)));
                (forms.collect::<Vec<_>>().join("<br>"), entry.doc)
            };
            entries.map(row).collect()
        }
    };
    rows.iter()
        .fold("| form | gives |\n| --- | --- |\n".into(), |table, (form, doc)| table + &format!("| {form} | {doc} |\n"))
}

#[test]
fn the_library_page_follows_the_table() {
    let page = read(LIBRARY);
    let mut expected = String::new();
    let mut awaited = None;
    let mut groups = Vec::new();
    for line in page.split_inclusive('\n') {
        if let Some(heading) = line.strip_prefix("## ") {
            groups.push(heading.trim().to_lowercase());
            awaited = groups.last().cloned();
        }
        if groups.is_empty() || !line.starts_with('|') {
            expected += line;
        } else if let Some(group) = awaited.take() {
            expected += &table(&group);
        }
    }
    for entry in functions() {
        assert!(groups.iter().any(|group| group == entry.group), "no section for {}", entry.group);
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(repository(LIBRARY), &expected).unwrap();
    }
    assert!(read(LIBRARY) == expected, "{LIBRARY} is out of date: run this test with UPDATE_DOCS=1");
}

#[test]
fn everything_in_the_library_has_an_example() {
    let examples: String = blocks(&read(LIBRARY)).into_iter().map(|block| block.text).collect();
    let tokens = scan(&examples).tokens;
    for name in functions().map(|entry| entry.name).chain(QUESTIONS.map(|question| question.0)) {
        assert!(tokens.windows(2).any(|pair| pair[0].text == name && pair[1].text == "("), "no example calls `{name}`");
    }
    for (name, _) in CONSTANTS {
        assert!(tokens.iter().any(|token| token.text == name), "no example uses `{name}`");
    }
}
