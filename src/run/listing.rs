//! A whole program's IR as text.

use super::Puzzle;
use crate::diagnostic::Result;
use crate::ir::{Cases, Field, Input, InputStep, Kind, Node, Prelude, Printer};
use crate::limits;

impl Puzzle {
    /// The intermediate representation: the spaces, then the main program.
    pub fn ir(&self) -> Result<String> {
        limits::with_deep_stack(|| {
            let program = &self.program;
            let printer = Printer { slots: &program.slots, variables: vec![] };
            let mut text: String = program.spaces.iter().map(|space| format!("{space}\n")).collect();
            for item in &program.prelude {
                text += &match item {
                    Prelude::Param { field, default } => {
                        format!("param {} = {}\n", declaration(&printer, field), printer.node(default, 0))
                    }
                    Prelude::Run(node) => statements(&printer, node),
                };
            }
            text.extend(program.input.iter().map(|input| input_block(&printer, input)));
            text + &statements(&printer, &program.body)
        })
    }
}

fn statements(printer: &Printer, node: &Node) -> String {
    match node.kind {
        Kind::Block => node.args.iter().map(|inner| statements(printer, inner)).collect(),
        _ => printer.node(node, 0) + "\n",
    }
}

fn declaration(printer: &Printer, field: &Field) -> String {
    format!("{}: {}", field.name, field.domain.written(&|node| printer.node(node, 0)))
}

fn input_block(printer: &Printer, input: &Input) -> String {
    let header = match &input.cases {
        Cases::One => String::new(),
        Cases::Counted => " counted".into(),
        Cases::UntilEof => " until eof".into(),
        Cases::Until { condition, .. } => format!(" until {}", printer.node(condition, 0)),
    };
    let steps = input.steps.iter().map(|step| match step {
        InputStep::Field(field) | InputStep::Hole(field, _) => format!("  {}\n", declaration(printer, field)),
        InputStep::Text(text, _) => format!("  like {text:?}\n"),
    });
    format!("input{header} {{\n{}}}\n", steps.collect::<String>())
}
