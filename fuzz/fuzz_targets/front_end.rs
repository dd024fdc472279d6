//! Any bytes, as a puzzle file, give a well-formed program or diagnostics that can be shown.
#![no_main]

use puzzle::diagnostic::Style;
use puzzle::ir::{Kind, Node, Prelude, Program, SlotInfo};
use puzzle::types::Type;
use puzzle::{check, library, limits, syntax};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(source) = syntax::decode(bytes) {
        limits::with_deep_stack(|| examine(&source)).unwrap();
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mutant =
        str::from_utf8(&data[..size]).ok().filter(|_| seed % 4 != 0).and_then(|text| reworded(text, &mut random));
    match mutant.filter(|mutant| mutant.len() <= room.min(data.len())) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(mutant.as_bytes());
            mutant.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, room),
    }
});

/// Changes one token so that the text is likely to parse still: most changes of bytes never reach the checker.
fn reworded(source: &str, random: &mut fastrand::Rng) -> Option<String> {
    const VALUES: [&str; 12] =
        ["[]", "{}", "{:}", "none", "0", "1.5", "'a'", "\"a\"", "true", "(0, 1)", "cost", "spent"];
    const WRAPPERS: [&str; 9] =
        ["[$]", "{$}", "{$: $}", "($, $)", "(a: $)", "$!", "$[0]", "$.0", "if true { $ } else { none }"];
    let tokens = syntax::scan::scan(source).tokens;
    let token = random.choice(&tokens)?;
    let alike: Vec<_> = tokens.iter().filter(|other| other.kind == token.kind).collect();
    let functions: Vec<_> =
        library::functions().map(|entry| entry.name).chain(library::QUESTIONS.map(|(name, ..)| name)).collect();
    let text = match random.u8(..5) {
        0 => random.choice(VALUES)?.into(),
        1 => random.choice(WRAPPERS)?.replace('$', token.text),
        2 if source[token.span.end as usize..].starts_with('(') => random.choice(functions)?.into(),
        2 => format!("{}({})", random.choice(functions)?, token.text),
        _ => random.choice(alike)?.text.into(),
    };
    Some([&source[..token.span.start as usize], &text, &source[token.span.end as usize..]].concat())
}

fn examine(source: &str) {
    let (program, diagnostics) = match syntax::parse(source).map(|file| check::check(&file)) {
        Ok(checked) => (checked.program, checked.diagnostics),
        Err(errors) => (None, errors),
    };
    assert_eq!(program.is_none(), diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    for diagnostic in &diagnostics {
        let mut spans =
            diagnostic.labels.iter().map(|label| label.span).chain(diagnostic.fix.iter().map(|fix| fix.span));
        assert!(spans.all(|span| source.get(span.range()).is_some()), "{diagnostic:?} points outside the text");
        let shown = diagnostic.render("main.puz", source, Style::Plain);
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?} holds a control character");
    }
    if let Some(program) = program {
        assert_well_typed(&program);
        let formatted = syntax::format(source).expect("what parses can be formatted");
        assert_eq!(syntax::format(&formatted).as_ref(), Ok(&formatted));
    }
}

fn assert_well_typed(program: &Program) {
    let prelude = program.prelude.iter().map(|(Prelude::Run(node) | Prelude::Param { default: node, .. })| node);
    prelude.chain([&program.body]).for_each(|code| assert_consistent(code, &program.slots));
    for space in &program.spaces {
        let starts = space.variables.iter().map(|variable| &variable.start);
        space.code().chain(starts).for_each(|code| assert_consistent(code, &space.slots));
    }
}

fn assert_consistent(code: &Node, slots: &[SlotInfo]) {
    code.walk(&mut |node| {
        let holds = match &node.kind {
            Kind::Read(slot) => slots[*slot].ty == node.ty,
            Kind::Let(slot) => slots[*slot].ty.accepts(&node.args[0].ty),
            Kind::Assign(slot, path) if path.is_empty() => slots[*slot].ty.accepts(&node.args[0].ty),
            Kind::If => {
                Type::Bool.accepts(&node.args[0].ty) && node.args[1..].iter().all(|branch| node.ty.accepts(&branch.ty))
            }
            _ => true,
        };
        assert!(holds && !node.ty.any(&mut |part| *part == Type::Error), "ill typed: {node:?}");
    });
}
