//! Any bytes, as the input of any of these specs, give values of the right types or an error that can be
//! shown, and the same whether they arrive at once or in pieces. The first byte picks the spec.
#![no_main]

use puzzle::diagnostic::{Result, Status, Style};
use puzzle::input::{CaseReader, case_slots};
use puzzle::interpret::evaluate;
use puzzle::ir::Program;
use puzzle::types::Type;
use puzzle::value::Value;
use puzzle::{check, syntax};
use std::io::Read;
use std::sync::LazyLock;

const SPECS: [&str; 20] = [
    "input counted { rows: 1.., cols: 1.., maze: grid[rows, cols] of \"#.JF\" }",
    "input until n == 0 { n: 0.., xs: list[n] of int }",
    "input until l == 0 { l: int, r: int, c: int, cube: grid[l, r, c] of char }",
    "input until eof { r: 0.., c: 0.., tiles: grid[r, c] of 0..=1 }",
    "input until eof { n: int, text: list[n] of char, flag: bool }",
    "input { g: grid of digit }",
    "input { g: grid of int, h: grid of \"é.🙂\" }",
    "input { blocks: many lines of line }",
    "input { rows: lines of (springs: word, runs: list of int sep ',') }",
    "input { rows: lines of like \"{a: word}-{b: word}: [{c: list of char}]\" }",
    "input until eof { like \"from {a: 1..} to {b: a..}, {_: word} {names: list of word sep \", \"}.\" }",
    "input { boards: many perm of \"12x\" }",
    "input until eof { n: 0..9, order: perm of 0..n }",
    "input { all: many (title: like \"#{n: int}:\", g: grid of char) }",
    "input { way: many [\"up\", \"down\"], rest: line }",
    // Empty lists take no text, so only the memory limit would bound a larger `n`.
    "input { n: -1..100, nested: list[n] of list[n] of list of digit }",
    "input { empty: many list[0] of int, more: lines of list of list of word }",
    "input until eof { s: set of 0..9, maybe: (1..5)?, x: float }",
    "input counted { n: int, stack: list[0..=n] of (int, char) }",
    "input { pairs: many {(1, 'a'), (2, 'b')}, g: grid[2, 2] of word }",
];

static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(|| {
    SPECS.iter().map(|spec| check::check(&syntax::parse(spec).expect(spec)).program.expect(spec)).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, text)) = bytes.split_first() else { return };
    let index = usize::from(choice) % SPECS.len();
    let (whole, pieces) = (read(&PROGRAMS[index], text), read(&PROGRAMS[index], Trickle(text)));
    if let Err(error) = &whole {
        assert!(matches!(error.code.status(), Status::BadInput | Status::PuzzleError | Status::Limit), "{error:?}");
        let shown = error.render("main.puz", SPECS[index], Style::Plain);
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?} holds a control character");
    }
    assert_eq!(whole.map_err(|error| error.code), pieces.map_err(|error| error.code));
});

/// The fields of the first cases.
fn read(program: &Program, text: impl Read + Send) -> Result<Vec<Value>> {
    let input = program.input.as_ref().unwrap();
    let mut reader = CaseReader::new(input, Box::new(text))?;
    let (mut slots, mut fields) = (vec![Value::None; program.slots.len()], Vec::new());
    while reader.count() < 100 && reader.next(&mut slots, &mut evaluate)? {
        for slot in case_slots(input) {
            assert!(fits(&slots[slot], &program.slots[slot].ty), "{:?} is ill typed", slots[slot]);
            fields.push(slots[slot].clone());
        }
    }
    Ok(fields)
}

fn fits(value: &Value, ty: &Type) -> bool {
    match (value, ty) {
        (_, Type::Optional(inner)) => value.is_none() || fits(value, inner),
        (Value::Int(_), Type::Int) | (Value::Bool(_), Type::Bool) | (Value::Char(_), Type::Char) => true,
        (Value::Float(x), Type::Float) => x.is_finite(),
        (Value::Tuple(parts), _) => {
            parts.len() == ty.fields().len() && parts.iter().zip(ty.fields()).all(|(part, ty)| fits(part, ty))
        }
        (Value::List(_), Type::List(element))
        | (Value::Set(_), Type::Set(element))
        | (Value::Grid(_), Type::Grid(_, element)) => value.iter().all(|each| fits(&each, element)),
        _ => false,
    }
}

/// Hands over three bytes at a time, as a slow pipe might.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let size = buffer.len().min(3);
        self.0.read(&mut buffer[..size])
    }
}
