//! The help for common slips, and for habits from other languages.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::Node;
use crate::library;
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::types::Type;

pub const UNWRAP: &str =
    "it may be `none`: handle that with `if let` or `??`, or write `!` after it if it cannot happen";

pub fn space_as_value(written: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Misplaced, "a space can only be the argument of a question")
        .at(span)
        .help(format!("ask something of it, as in `shortest({written})`"))
}

/// Replaces any guess at a misspelling.
pub fn instead(mut error: Diagnostic, help: impl Into<String>) -> Diagnostic {
    error.fix = None;
    error.help(help)
}

pub fn for_value(error: Diagnostic, name: &str, span: Span) -> Diagnostic {
    let ours = match name {
        "True" | "TRUE" => "true",
        "False" | "FALSE" => "false",
        "None" | "null" | "nil" | "NULL" | "nullptr" | "undefined" => "none",
        "_" => return instead(error, "`_` discards a value; give it a name to read it"),
        "case" => return instead(error, "`case` is the number of the case, below an `input`"),
        "cost" => return instead(error, "`cost` exists in the body of a move; the cost so far is `spent`"),
        "odds" => return instead(error, "`odds` exists in the body of a move"),
        "spent" => return instead(error, "`spent` exists in a space, once its state variables are declared"),
        "inf" | "INF" | "infinity" | "INT_MAX" => {
            return instead(error, "use `none` for no value, or an open range such as `0..`");
        }
        "pass" => return instead(error, "an empty block is `{}`"),
        _ if error.help.is_none() => return error.help("declare it above, with `let` or as a field of `input`"),
        _ => return error,
    };
    error.help(format!("write `{ours}`")).fix(span, ours)
}

pub fn for_function(error: Diagnostic, function: &Name, arguments: &[Expr], call: Span) -> Diagnostic {
    let ours = match function.text.as_str() {
        "length" | "size" => "len",
        "sort" => "sorted",
        "reverse" | "rev" => "reversed",
        "sqrt" => "isqrt",
        "startswith" => "starts_with",
        "Counter" => "tally",
        "combinations" => "subsets",
        "bfs" | "dijkstra" | "astar" | "solve" | "shortest_path" => "shortest",
        "range" => {
            let error = instead(error, "write `0..n` for `range(n)`, and `a..b` for `range(a, b)`");
            return match arguments {
                [Expr { kind: ExprKind::Int(n), .. }] => error.fix(call, format!("0..{n}")),
                [Expr { kind: ExprKind::Name(n), .. }] => error.fix(call, format!("0..{n}")),
                _ => error,
            };
        }
        other => {
            let help = match other {
                "append" | "push" | "push_back" | "extend" => "a list grows by `xs += [x]`",
                "add" | "insert" => "a set grows by `s += x`, and a map by `m[k] = v`",
                "remove" | "discard" | "erase" => "a set shrinks by `s -= x`",
                "pop" | "last" => "the last element is `xs[len(xs) - 1]`, and the rest `xs[..len(xs) - 1]`",
                "contains" | "has" | "contains_key" => "write `x in xs`",
                "str" | "string" | "to_string" | "format" => "put it in a string: \"{x}\"",
                "ord" | "chr" => "chars take arithmetic: `c - 'a'` is an int, and `'a' + n` a char",
                "pow" => "write `a ** b`",
                "map" | "filter" => "write a comprehension: `[f(x) for x in xs if p(x)]`",
                "items" | "iter" => "loop over the collection itself; a map gives `(key, value)` pairs",
                "unwrap" => "write `x!`",
                "Some" => "a plain value serves wherever an optional is wanted",
                "dict" => "the empty map is `{:}`",
                "println" | "printf" | "puts" => "write `print a, b`",
                "input" | "read" | "scanf" | "readline" => "declare what is read in `input { … }`",
                "rows" | "cols" | "levels" | "cost" | "moves" | "states" => "this is a field: leave the `()` out",
                _ if error.help.is_none() => "declare it above, with `fn`",
                _ => return error,
            };
            return instead(error, help);
        }
    };
    error.help(format!("here it is called `{ours}`")).fix(function.span, ours)
}

/// The char that was meant by a string literal of one, or the string that was meant by a char.
fn requoted(error: Diagnostic, wanted: &Type, found: &Node) -> Result<Diagnostic, Diagnostic> {
    let (c, quote, help) = match (wanted.present(), found.value()) {
        (Type::Char, Some(text)) if found.ty.is_string() && text.size() == 1 => {
            (text.list().at(0), '\'', "a char has single quotes")
        }
        (wanted, Some(c)) if wanted.is_string() && found.ty == Type::Char => {
            (c.clone(), '"', "a string has double quotes")
        }
        (Type::Char, Some(n)) if found.ty == Type::Int && (0..10).contains(&n.int()) => {
            return Ok(error
                .help(format!("the char is written `'{}'`", n.int()))
                .fix(found.span, format!("'{}'", n.int())));
        }
        _ => return Err(error),
    };
    let written = match char::from_u32(c.int() as u32).unwrap_or_default() {
        '\n' => format!("{quote}\\n{quote}"),
        c if c == quote || c == '\\' || (c, quote) == ('{', '"') => format!("{quote}\\{c}{quote}"),
        c => format!("{quote}{c}{quote}"),
    };
    Ok(error.help(format!("{help}: write `{written}`")).fix(found.span, written))
}

pub fn for_mismatch(error: Diagnostic, wanted: &Type, found: &Node) -> Diagnostic {
    requoted(error, wanted, found).unwrap_or_else(|error| {
        let help = match (wanted, &found.ty) {
            (Type::Bool, Type::Optional(inner)) if **inner != Type::Bool => "test it with `!= none`, or use `if let`",
            (_, Type::Optional(inner)) if **inner == Type::Never => {
                "only an optional can be `none`: start it as `none`, or give it a domain such as `int?`"
            }
            (_, Type::Optional(inner)) if wanted.accepts(inner) => UNWRAP,
            (Type::Bool, Type::Int) => "compare it, as in `n != 0`",
            (Type::Bool, Type::List(_) | Type::Set(_) | Type::Map(..)) => {
                "test its length, as in `len(xs) > 0`, or use `any` or `all`"
            }
            (Type::Int, Type::Bool) => "convert it with `int(…)`",
            (Type::Int, Type::Char) => "the value of a digit is `c - '0'`",
            (Type::Int, Type::Float) => "a float cannot become an int; scale by a common denominator, and keep to ints",
            (Type::Float, Type::Int) => "ints and floats never mix; convert with `float(n)`",
            (Type::Set(_), Type::List(_)) => "a set is written `{a, b}`, or made by `set(xs)`",
            (Type::List(_), Type::Set(_)) => "a list is written `[a, b]`, or made by `list(xs)`",
            (Type::Map(..), Type::Set(element)) if **element == Type::Never => "the empty map is `{:}`",
            (Type::Grid(..), Type::List(_)) => "make a grid with `to_grid(rows, fill)` or `filled((rows, cols), x)`",
            (Type::Player, _) => "write `MIN`, `MAX` or `CHANCE`",
            (_, Type::Path(_)) => "a path has a `.cost`",
            _ => return error,
        };
        error.help(help)
    })
}

pub fn for_argument(error: Diagnostic, function: &str, arguments: &[Node], index: usize) -> Diagnostic {
    let found = &arguments[index];
    let help = match (function, &found.ty) {
        ("int", Type::Char) => "the value of a digit is `c - '0'`, and a letter's place is `c - 'a'`",
        ("int", Type::Float) => "a float cannot become an int; show it with `fixed(x, 0)`",
        ("sum", ty) if ty.element() == Some(Type::Bool) => "to count the true ones, use `count`",
        ("count" | "any" | "all", ty) if ty.element().is_some() => "give it bools, as in `count(x > 0 for x in xs)`",
        ("join", Type::List(_)) if arguments[0].ty.is_string() => "the separator comes last: `join(xs, \" \")`",
        (_, Type::Optional(_)) => UNWRAP,
        _ => return error,
    };
    error.help(help)
}

pub fn for_operator(operator: &str, operands: &[Node], span: Span) -> Diagnostic {
    let types: Vec<String> = operands.iter().map(|operand| format!("`{}`", operand.ty)).collect();
    let message = match (operator, &types[..]) {
        ("[]", [collection, key]) => format!("{collection} cannot be indexed by {key}"),
        ("in", [element, collection]) => format!("{element} cannot be in {collection}"),
        ("==" | "!=", [left, right]) => format!("{left} cannot be compared with {right}"),
        _ => format!("`{operator}` cannot take {}", types.join(" and ")),
    };
    let labelled = operands.iter().zip(&types).rev();
    let error = labelled.fold(Diagnostic::new(Code::TypeMismatch, message), |error, (operand, ty)| {
        error.label(operand.span, format!("this is {ty}"))
    });
    let forms: Vec<&str> = library::named(operator)
        .flat_map(|entry| entry.signatures)
        .map(|form| form.split(" ->").next().unwrap_or(form))
        .collect();
    let error = error.help(match operator {
        "[]" => "a list takes an int, a grid a position, and a map one of its keys".into(),
        "in" => "the left side must be like the elements, or keys, of the right".into(),
        "==" | "!=" => "both sides must have the same type".into(),
        "<" | "<=" | ">" | ">=" => "it compares two ints, chars, floats, lists or sets".into(),
        _ if forms.concat().contains('P') => format!("it takes {}, where `P` is a tuple of ints", forms.join(", ")),
        _ => format!("it takes {}", forms.join(", ")),
    });
    match operands {
        [left, right] => for_pair(error, operator, left, right, span),
        [only] => for_mismatch(error, &Type::Int, only),
        _ => error,
    }
}

fn for_pair(error: Diagnostic, operator: &str, left: &Node, right: &Node, span: Span) -> Diagnostic {
    let is_comparison = matches!(operator, "==" | "!=" | "<" | "<=" | ">" | ">=");
    let help = match (operator, &left.ty, &right.ty) {
        ("[]", Type::Grid(..), Type::Int) => "a grid takes a whole position at once: write `g[r, c]`, not `g[r][c]`",
        ("[]", Type::List(_), Type::Tuple(_)) => "a list of lists is indexed `xs[r][c]`; `to_grid` makes it a grid",
        ("[]", Type::Tuple(_), Type::Int) => {
            let index = right.value().map(|index| index.int()).filter(|&index| index >= 0);
            let error = error.help(format!("the parts of a tuple are fields: write `t.{}`", index.unwrap_or(0)));
            return index
                .into_iter()
                .fold(error, |error, index| error.fix(Span { start: left.span.end, ..span }, format!(".{index}")));
        }
        ("[]", Type::Record(_), _) => "read a record's field with `.name`",
        ("[]", Type::Set(element), _) if **element == Type::Never => "`{}` is the empty set; the empty map is `{:}`",
        ("[]", Type::Set(_), _) => "a set has no indexes: test with `in`, or use `sorted(s)`",
        ("[]", Type::Optional(_), _) | ("[]" | "in", _, Type::Optional(_)) => UNWRAP,
        ("[]", Type::Map(key, _), _) => return for_mismatch(error, key, right),
        ("in", Type::Tuple(_), Type::Grid(..)) => {
            "`in` looks at a grid's values; for its positions, write `p in g.cells()`"
        }
        ("in", found, within)
            if found.is_string() && within.is_string() && left.value().is_none_or(|text| text.size() != 1) =>
        {
            "`in` tests one element, never a substring"
        }
        ("in", _, Type::Tuple(_)) => "write the choices as a list: `x in [a, b]`",
        ("in", _, collection) => {
            return collection.element().into_iter().fold(error, |error, element| for_mismatch(error, &element, left));
        }
        ("[]", ..) => return error,
        ("<" | "<=" | ">" | ">=", Type::Tuple(_), Type::Tuple(_)) => {
            "compare the parts one by one; `min`, `max` and `sorted` use dictionary order"
        }
        (_, Type::Optional(inner), other) | (_, other, Type::Optional(inner))
            if inner.join(other.present()).is_some() =>
        {
            UNWRAP
        }
        ("+", Type::Set(_), Type::Set(_)) => "the union of two sets is `a | b`",
        ("+", text, other) | ("+", other, text) if text.is_string() && !matches!(other, Type::List(_)) => {
            "put it in the string, as in \"{text}{x}\""
        }
        ("+", Type::List(element), other) if element.join(other).is_some() => "to add one element, write `xs + [x]`",
        ("+", _, Type::Set(_)) => "the set comes first: `s + x`",
        ("*", Type::List(_), Type::Int) | ("*", Type::Int, Type::List(_)) => "write `repeat(xs, n)`",
        ("&" | "|" | "^", Type::Bool, Type::Bool) => "for bools, write `and`, `or` or `!=`",
        (_, Type::Int, Type::Float) | (_, Type::Float, Type::Int) => {
            "ints and floats never mix: write `1.0`, or convert with `float(n)`"
        }
        (_, Type::Int, Type::Bool) | (_, Type::Bool, Type::Int) if !is_comparison => "convert the bool with `int(…)`",
        (_, Type::Record(state), _) if state.state_of.is_some() => {
            "a state is a record: read one of its variables with `.name`"
        }
        (_, Type::Path(_), _) | (_, _, Type::Path(_)) => "a path has a `.cost`",
        _ if left.value().is_some() && right.value().is_none() => {
            return requoted(error, &right.ty, left).unwrap_or_else(|error| error);
        }
        _ => return requoted(error, &left.ty, right).unwrap_or_else(|error| error),
    };
    error.help(help)
}
