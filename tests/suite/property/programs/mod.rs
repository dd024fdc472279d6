//! Random well-typed programs, on which native code must do just what the interpreter does.

mod aliasing;
mod expressions;
mod forms;
mod spaces;
mod statements;
mod types;

use super::dice::Dice;
use expressions::EDGES;
use statements::Place;
use types::Type;

const INPUT: &str = "input until eof { n: 1.., big: int, xs: list[n] of int, text: word, rows: 1.., cols: 1.., \
                     maze: grid[rows, cols] of char }";

/// Values that only a question or a rarer function gives. Each is declared only if the program reads it.
const EXTRAS: [(&str, &str); 4] = [
    ("far", "let far = distances(walk)"),
    ("reached", "let reached = reachable(walk)"),
    ("cube", "let cube = filled((2, n, 3), big).paint([(1, 0, 2)], n)"),
    ("walk", "space walk { state at: open = (0, 0); move step(d in DIRS4) { at += d } }"),
];

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_mutable: bool,
}

impl Variable {
    fn constant(name: &str, ty: Type) -> Variable {
        Variable { name: name.into(), ty, is_mutable: false }
    }
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: [Type; 2],
    result: Type,
}

struct Generator {
    dice: Dice,
    lines: Vec<String>,
    scope: Vec<Variable>,
    functions: Vec<Function>,
    names: usize,
    /// The types of all declared variables, unless it is empty.
    family: Vec<Type>,
    /// How deep expressions nest.
    depth: usize,
    largest_n: i32,
    /// Whether ints come near overflow, and whether to write what may well fail. An error hides all that follows.
    has_edges: bool,
    is_reckless: bool,
}

/// A source and its input.
pub fn generate(mut dice: Dice) -> (String, String) {
    let inputs = [
        ("maze", Type::Grid(Type::Char.into())),
        ("open", Type::position().set()),
        ("text", Type::Char.list()),
        ("big", Type::Int),
        ("xs", Type::Int.list()),
        ("n", Type::Int),
    ];
    let mut generator = Generator {
        lines: vec![INPUT.into(), "let open = maze.except('#')".into()],
        scope: inputs.into_iter().map(|(name, ty)| Variable::constant(name, ty)).collect(),
        functions: Vec::new(),
        names: 0,
        family: if dice.one_in(2) { Type::family(&mut dice) } else { Vec::new() },
        depth: dice.pick(&[0, 1, 1, 2]),
        largest_n: dice.pick(&[4, 6, 9, 20, 70]),
        has_edges: dice.one_in(4),
        is_reckless: dice.one_in(4),
        dice,
    };
    generator.program();
    for (name, declaration) in EXTRAS {
        let uses = [format!("{name}.get"), format!("in {name}"), format!("({name})")];
        if generator.lines.iter().any(|line| uses.iter().any(|used| line.contains(used))) {
            generator.lines.insert(2, declaration.into());
        }
    }
    let input = (0..generator.dice.between(1, 6)).map(|_| generator.case()).collect();
    (generator.lines.join("\n") + "\n", input)
}

impl Generator {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn program(&mut self) {
        (0..self.dice.below(3)).for_each(|_| self.declare(false));
        if self.dice.one_in(3) {
            self.function();
        }
        if self.dice.one_in(2) {
            return self.space();
        }
        (0..self.dice.between(2, 4)).for_each(|_| self.declare(true));
        self.line("var digest = 0");
        self.scope.push(Variable::constant("digest", Type::Int));
        (0..self.dice.between(1, 2)).for_each(|_| self.repetition(&Place { has_digest: true, ..Place::default() }));
        for Variable { name, ty, .. } in self.scope.split_off(6) {
            self.line(format!("print {}", ty.shown(&name)));
        }
    }

    fn case(&mut self) -> String {
        let dice = &mut self.dice;
        let most = dice.pick(&[3, self.largest_n.into()]);
        let (n, magnitude) = (dice.between(1, most), dice.pick(&[1, 5, 5, 200, 70_000, 1 << 29]));
        let low = dice.pick(&[0, 0, -magnitude]);
        let mut int =
            || if self.has_edges && dice.one_in(6) { dice.pick(&EDGES) } else { dice.between(low, magnitude) };
        let ints: Vec<_> = (0..=n).map(|_| int().to_string()).collect();
        let letters = dice.pick(&[&['a', 'b'][..], &['a', 'b', 'Z', '.'], &['a', 'é', '語']]);
        let text: String = (0..dice.between(1, most)).map(|_| dice.pick(letters)).collect();
        let rows = dice.between(1, 3 + most / 10);
        let cols = dice.between(1, 3.max(2 * most / rows));
        let mut maze = String::new();
        for cell in 0..rows * cols {
            maze.push(if cell == 0 { '.' } else { dice.pick(&['.', '.', '.', '#', 'a']) });
            maze.extend((cell % cols == cols - 1).then_some('\n'));
        }
        format!("{n} {} {text} {rows} {cols}\n{maze}", ints.join(" "))
    }
}
