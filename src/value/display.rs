//! Values as text: for `print`, for labels, and for diagnostics.

use super::{List, PLAYERS, Small, Value};
use crate::diagnostic::Result;
use crate::limits;
use crate::types::Type;
use std::fmt::Write;

/// Diagnostics cut a value off after about this many bytes.
const LONGEST_DESCRIPTION: usize = 160;

/// Appends a value as `print` shows it. The checker has refused what cannot be shown so.
pub fn write_printed(out: &mut String, value: &Value) -> Result<()> {
    match value {
        Value::Int(n) => out.push_str(itoa::Buffer::new().format(*n)),
        Value::Bool(b) => out.push_str(if *b { "true" } else { "false" }),
        Value::Char(c) => out.push(*c),
        Value::Move(path, index) => path.route().write_labels(*index..index + 1, "", out)?,
        Value::List(list) => {
            limits::admit::<u8>(list.len() + if out.capacity() - out.len() < list.len() { out.len() } else { 0 })?;
            match &**list {
                List::Bytes(Small::Char, bytes) => out.push_str(&encoding_rs::mem::decode_latin1(bytes)),
                _ => out.push_str(&list.to_text()),
            }
        }
        Value::Grid(grid) => {
            let [_, rows, cols] = grid.extent.sizes;
            limits::admit::<[u8; 4]>(grid.cells.len())?;
            for (index, cell) in grid.cells.iter().enumerate() {
                match index {
                    0 => {}
                    _ if index % (rows * cols) == 0 => out.push_str("\n\n"),
                    _ if index % cols == 0 => out.push('\n'),
                    _ if !matches!(cell, Value::Char(_)) => out.push(' '),
                    _ => {}
                }
                write_printed(out, &cell)?;
            }
        }
        _ => {
            out.push('(');
            for (index, field) in value.fields().iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                write_printed(out, field)?;
            }
            out.push(')');
        }
    }
    Ok(())
}

/// Appends any value, as a default label shows it.
pub fn write_label(out: &mut String, value: &Value, ty: &Type) {
    Writer { out, quoted: false, end: 1 << 24 }.value(value, ty);
}

/// Any value as it would be written in a program, cut off if it is long.
pub fn describe(value: &Value, ty: &Type) -> String {
    let mut out = String::new();
    Writer { out: &mut out, quoted: true, end: LONGEST_DESCRIPTION }.value(value, ty);
    out
}

struct Writer<'a> {
    out: &'a mut String,
    quoted: bool,
    end: usize,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, ty: &Type) {
        let ty = ty.present();
        let element = ty.element().unwrap_or(Type::Never);
        // Writing to a string cannot fail.
        let _ = match value {
            Value::None => write!(self.out, "none"),
            Value::Int(n) if *ty == Type::Player => write!(self.out, "{}", PLAYERS[*n as usize]),
            Value::Int(n) => write!(self.out, "{n}"),
            Value::Bool(b) => write!(self.out, "{b}"),
            Value::Float(x) => write!(self.out, "{x:?}"),
            Value::Char(c) if self.quoted => write!(self.out, "{c:?}"),
            Value::Char(c) => write!(self.out, "{c}"),
            Value::Path(path) => write!(self.out, "a path of cost {}", path.cost),
            Value::Move(path, index) => write!(self.out, "{}", path.route().kind(*index).1),
            Value::Stream(_) => write!(self.out, "solutions"),
            Value::Tuple(_) | Value::State(_) => return self.record(value.fields(), ty),
            Value::List(list) => return self.list(list, ty.is_string(), &element),
            Value::Set(set) => return self.sequence("{}", set.iter(), |w, member| w.value(&member, &element)),
            Value::Map(map) if map.is_empty() => write!(self.out, "{{:}}"),
            Value::Map(map) => {
                let part = |index: usize| element.fields().get(index).unwrap_or(&Type::Never);
                return self.sequence("{}", map.iter(), |w, (key, value)| {
                    w.value(&key, part(0));
                    w.out.push_str(": ");
                    w.value(&value, part(1));
                });
            }
            Value::Grid(grid) => {
                let cols = grid.extent.cols();
                let rows =
                    (0..grid.cells.len() / cols.max(1)).map(|row| grid.cells.slice(row * cols..(row + 1) * cols));
                return self.sequence("[]", rows, |w, row| w.list(&row, element == Type::Char, &element));
            }
        };
    }

    fn record(&mut self, fields: &[Value], ty: &Type) {
        self.sequence("()", fields.iter().enumerate(), |w, (index, field)| {
            if let Type::Record(record) = ty {
                *w.out += &format!("{}: ", record.names[index]);
            }
            w.value(field, ty.fields().get(index).unwrap_or(&Type::Never));
        });
    }

    fn list(&mut self, list: &List, is_string: bool, element: &Type) {
        match *list {
            List::Range(first, i64::MAX) => *self.out += &format!("{first}.."),
            List::Range(first, last) if self.quoted => *self.out += &format!("{first}..={last}"),
            _ if is_string || (*element == Type::Never && matches!(list, List::Bytes(Small::Char, _))) => {
                let text =
                    list.slice(0..list.len().min(self.end)).to_text() + if list.len() > self.end { "…" } else { "" };
                *self.out += &if self.quoted { format!("{text:?}") } else { text };
            }
            _ => self.sequence("[]", list.iter(), |w, item| w.value(&item, element)),
        }
    }

    fn sequence<T>(&mut self, brackets: &str, items: impl Iterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.out.push_str(&brackets[..1]);
        for (index, item) in items.enumerate() {
            self.out.push_str(if index == 0 { "" } else { ", " });
            if self.out.len() > self.end {
                self.out.push('…');
                break;
            }
            write(self, item);
        }
        self.out.push_str(&brackets[1..]);
    }
}
