//! The IR as text, for `explain --ir`.

use super::{Kind, Node, SlotInfo, Space, Step};
use crate::library::Op;
use crate::value::describe;

pub struct Printer<'a> {
    pub slots: &'a [SlotInfo],
    /// The names of the state variables.
    pub variables: Vec<&'a str>,
}

impl Printer<'_> {
    fn name(&self, slot: usize) -> String {
        let name = &self.slots[slot].name;
        if name.is_empty() { format!("t{slot}") } else { name.clone() }
    }

    fn list(&self, nodes: &[Node], indent: usize) -> String {
        nodes.iter().map(|node| self.node(node, indent)).collect::<Vec<_>>().join(", ")
    }

    fn operand(&self, node: &Node, indent: usize) -> String {
        let is_compound = match node.kind {
            Kind::Call(op) => op.entry().group == "operators" && op != Op::Index,
            Kind::If => true,
            _ => false,
        };
        if is_compound { format!("({})", self.node(node, indent)) } else { self.node(node, indent) }
    }

    fn block(&self, node: &Node, indent: usize) -> String {
        fn flatten<'n>(node: &'n Node, lines: &mut Vec<&'n Node>) {
            match node.kind {
                Kind::Block => node.args.iter().for_each(|inner| flatten(inner, lines)),
                _ => lines.push(node),
            }
        }
        let mut lines = Vec::new();
        flatten(node, &mut lines);
        let lines: Vec<String> = lines.into_iter().map(|line| self.node(line, indent + 1)).collect();
        match &lines[..] {
            [] => "{}".into(),
            [only] if only.len() < 60 && !only.contains('\n') => format!("{{ {only} }}"),
            _ => {
                let margin = "  ".repeat(indent);
                format!("{{\n{margin}  {}\n{margin}}}", lines.join(&format!("\n{margin}  ")))
            }
        }
    }

    pub fn node(&self, node: &Node, indent: usize) -> String {
        let args = &node.args[..];
        let arg = |index: usize| self.node(&args[index], indent);
        let operand = |index: usize| self.operand(&args[index], indent);
        let block = |index: usize| self.block(&args[index], indent);
        let is = |index: usize, truth: bool| matches!(args[index].value(), Some(crate::value::Value::Bool(b)) if *b == truth);
        match &node.kind {
            Kind::Const(value) => describe(value, &node.ty),
            Kind::Read(slot) => self.name(*slot),
            Kind::Call(Op::Index) => format!("{}[{}]", operand(0), arg(1)),
            Kind::Call(Op::Unwrap) => format!("{}!", operand(0)),
            Kind::Call(Op::Tuple) => format!("({})", self.list(args, indent)),
            Kind::Call(Op::ListOf) => format!("[{}]", self.list(args, indent)),
            Kind::Call(Op::SetOf) => format!("{{{}}}", self.list(args, indent)),
            Kind::Call(op) if op.entry().group != "operators" => format!("{}({})", op.name(), self.list(args, indent)),
            Kind::Call(Op::Not) => format!("not {}", operand(0)),
            Kind::Call(op) if args.len() == 1 => format!("{}{}", op.name(), operand(0)),
            Kind::Call(op @ (Op::Until | Op::Through)) => format!("{}{}{}", operand(0), op.name(), operand(1)),
            Kind::Call(op) => format!("{} {} {}", operand(0), op.name(), operand(1)),
            Kind::Field(index) => match &args[0].ty {
                crate::types::Type::Record(record) => format!("{}.{}", operand(0), record.names[*index]),
                _ => format!("{}.{index}", operand(0)),
            },
            Kind::Describe => format!("describe({})", arg(0)),
            Kind::If if is(2, false) => format!("{} and {}", operand(0), operand(1)),
            Kind::If if is(1, true) => format!("{} or {}", operand(0), operand(2)),
            Kind::If if args[2].is_empty() => format!("if {} {}", arg(0), block(1)),
            Kind::If => format!("if {} {} else {}", arg(0), block(1), block(2)),
            Kind::Block => self.block(node, indent),
            Kind::Let(slot) => {
                format!("{} {} = {}", if self.slots[*slot].mutable { "var" } else { "let" }, self.name(*slot), arg(0))
            }
            Kind::Assign(slot, path) => {
                let mut keys = args[1..].iter();
                let steps = path.iter().map(|step| match step {
                    Step::Field(index) => format!(".{index}"),
                    Step::Index => keys.next().map(|key| format!("[{}]", self.node(key, indent))).unwrap_or_default(),
                });
                format!("{}{} = {}", self.name(*slot), steps.collect::<String>(), arg(0))
            }
            Kind::For(slot) => format!("for {} in {} {}", self.name(*slot), arg(0), block(1)),
            Kind::While => format!("while {} {}", arg(0), block(1)),
            Kind::Break => "break".into(),
            Kind::Continue => "continue".into(),
            Kind::Function => format!("fn {}", block(0)),
            Kind::Return => format!("return {}", arg(0)),
            Kind::Fold(op) if args.len() > 1 => format!("{}({}) {}", op.name(), arg(1), block(0)),
            Kind::Fold(op) => format!("{} {}", op.name(), block(0)),
            Kind::Yield => format!("yield {}", arg(0)),
            Kind::Print => format!("print {}", self.list(args, indent)),
            Kind::Ask(ask) => format!("{}({}; {})", ask.question.name(), ask.space.name(), self.list(args, indent)),
            Kind::Site(_) => arg(0),
            Kind::Attempt(_) => format!("attempt {}", block(0)),
            Kind::Require => format!("require {}", arg(0)),
            Kind::Check { variable, sets_only: false } => {
                format!("require {} in its domain", self.variables[*variable])
            }
            Kind::Check { variable, .. } => {
                format!("require the sets of {} in their domains", self.variables[*variable])
            }
        }
    }
}

impl Space {
    pub fn printer(&self) -> Printer<'_> {
        Printer {
            slots: &self.slots,
            variables: self.variables.iter().map(|variable| variable.name.as_str()).collect(),
        }
    }
}

impl std::fmt::Display for Space {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let printer = self.printer();
        writeln!(f, "space {} {{", self.name())?;
        for &slot in &self.captures {
            writeln!(f, "  given {}: {}", printer.name(slot), self.slots[slot].ty)?;
        }
        for variable in &self.variables {
            let domain = variable.domain.written(&|node| printer.node(node, 1));
            let any = if variable.any { "any " } else { "" };
            writeln!(f, "  state {}: {domain} = {any}{}", variable.name, printer.node(&variable.start, 1))?;
        }
        for each in &self.moves {
            writeln!(f, "  move {} {}", each.name, printer.block(&each.code, 1))?;
        }
        for (name, member) in self.members() {
            writeln!(f, "  {name} {}", printer.node(member, 1))?;
        }
        for (_, claim) in &self.better {
            let parts = claim
                .iter()
                .map(|&(index, high)| format!("{} {}", if high { "high" } else { "low" }, self.variables[index].name));
            writeln!(f, "  assume better {}", parts.collect::<Vec<_>>().join(", "))?;
        }
        writeln!(f, "}}")
    }
}
