//! Strings, and conversions to and from them.

use super::{bad_value, overflow};
use crate::diagnostic::Result;
use crate::limits;
use crate::types::Type;
use crate::value::{List, Value, describe, write_printed};
use std::num::IntErrorKind;

const MOST_PLACES: i64 = 100;

/// A string or a char.
fn text(value: &Value) -> String {
    match value {
        Value::Char(c) => c.to_string(),
        _ => value.list().to_text(),
    }
}

pub fn format(a: &mut [Value]) -> Result<Value> {
    let mut out = String::new();
    a.iter().try_for_each(|part| write_printed(&mut out, part))?;
    Ok(Value::text(&out))
}

pub fn join(a: &mut [Value]) -> Result<Value> {
    let mut out = String::new();
    write_joined(&mut out, a)?;
    Ok(Value::text(&out))
}

/// Appends what `join` gives.
pub fn write_joined(out: &mut String, a: &[Value]) -> Result<()> {
    let separator = text(&a[1]);
    limits::collection_size(a[0].size() as u128 * (separator.len() as u128 + 1))?;
    if let Value::List(list) = &a[0]
        && let List::Moves(path) = &**list
        && !list.is_empty()
    {
        path.route().write_labels(0..list.len(), &separator, out)?;
        out.truncate(out.len() - separator.len());
        return Ok(());
    }
    for (index, element) in a[0].iter().enumerate() {
        if index % 1024 == 1023 {
            limits::admit::<u8>(2 * out.len())?;
            limits::poll()?;
        }
        out.push_str(if index == 0 { "" } else { &separator });
        write_printed(out, &element)?;
    }
    Ok(())
}

pub fn split(a: &mut [Value]) -> Result<Value> {
    let separator = text(&a[1]);
    if separator.is_empty() {
        return Err(
            bad_value("`split` needs a separator that is not empty").help("a string is already a list of chars")
        );
    }
    Ok(List::collect(text(&a[0]).split(&separator).map(Value::text))?.into())
}

pub fn starts_with(a: &mut [Value]) -> Result<Value> {
    Ok(Value::Bool(match &a[1] {
        Value::List(prefix) => prefix.len() <= a[0].size() && a[0].iter().zip(prefix.iter()).all(|(x, y)| x == y),
        first => a[0].iter().next().as_ref() == Some(first),
    }))
}

pub fn is_case(value: &Value, wanted: fn(char) -> bool, opposite: fn(char) -> bool) -> Value {
    let text = text(value);
    Value::Bool(text.chars().any(wanted) && !text.chars().any(opposite))
}

pub fn recase(value: &Value, change: fn(&str) -> String) -> Value {
    let changed = change(&text(value));
    match value {
        // A char whose other case takes several chars stays as it is.
        Value::Char(c) => Value::Char(changed.parse().unwrap_or(*c)),
        _ => Value::text(&changed),
    }
}

pub fn to_int(a: &mut [Value]) -> Result<Value> {
    if let Some(n) = a[0].scalar() {
        return Ok(Value::Int(n));
    }
    text(&a[0]).trim().parse().map(Value::Int).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => overflow(),
        _ => bad_value(format!("{} is not a number", describe(&a[0], &Type::string())))
            .help("`int` reads decimal digits, after an optional sign; cut the rest away first, as with `split`"),
    })
}

pub fn fixed(a: &mut [Value]) -> Result<Value> {
    if !(0..=MOST_PLACES).contains(&a[1].int()) {
        return Err(bad_value(format!("`fixed` takes 0 to {MOST_PLACES} places")));
    }
    let written = format!("{:.*}", a[1].int() as usize, a[0].float());
    let is_zero = written.chars().all(|c| matches!(c, '-' | '0' | '.'));
    Ok(Value::text(if is_zero { written.trim_start_matches('-') } else { &written }))
}
