//! What an editor asks about the name under the cursor: hover, definition, references and rename.

use super::document::{Document, analyse};
use crate::check::{Declaration, Meaning, Role, Symbols, fields_of};
use crate::diagnostic::Span;
use crate::library;
use crate::syntax::scan::{Kind, scan};
use crate::types::Type;
use gen_lsp_types::{Contents, Hover, Location, MarkupContent, MarkupKind, WorkspaceEdit};

/// The name that `offset` is in or just after.
fn name_at(symbols: &Symbols, offset: usize) -> Option<(Span, Meaning)> {
    let before = ..=Span::new(offset, u32::MAX as usize);
    let used = symbols.uses.range(before).next_back().map(|(&span, meaning)| (span, meaning.clone()));
    let declared = symbols.declarations.range(before).next_back().map(|(&span, _)| (span, Meaning::Declared(span)));
    used.into_iter().chain(declared).filter(|(span, _)| offset <= span.end as usize).max_by_key(|(span, _)| *span)
}

/// Where the name at `span` is declared. A field of a state is declared by `state`.
fn declaration_of(symbols: &Symbols, source: &str, span: Span, meaning: &Meaning) -> Option<Span> {
    match meaning {
        Meaning::Declared(declared) => Some(*declared),
        Meaning::Field(Type::Record(record)) => {
            let mut later = symbols.declarations.range(record.state_of.as_ref()?.0..);
            later
                .find(|(_, other)| other.role == Role::State && other.name == source[span.range()])
                .map(|(span, _)| *span)
        }
        _ => None,
    }
}

fn declaration_at(document: &Document, offset: usize) -> Option<Span> {
    let symbols = document.symbols.as_ref()?;
    let (span, meaning) = name_at(symbols, offset)?;
    declaration_of(symbols, &document.text.source, span, &meaning)
}

/// The declaration at `declared`, then its uses.
fn occurrences(symbols: &Symbols, source: &str, declared: Span) -> Vec<Span> {
    let is_use = |(span, meaning): &(&Span, &Meaning)| {
        source[span.range()] == source[declared.range()]
            && declaration_of(symbols, source, **span, meaning) == Some(declared)
    };
    std::iter::once(declared).chain(symbols.uses.iter().filter(is_use).map(|(span, _)| *span)).collect()
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn code(text: &str) -> String {
    format!("```puzzle\n{text}\n```")
}

/// The signatures and documentation of a library function or a question.
pub fn library_doc(name: &str) -> String {
    let functions = library::functions().filter(|entry| entry.name == name).map(|entry| (entry.signatures, entry.doc));
    let questions = library::QUESTIONS.iter().filter(|(other, ..)| *other == name);
    let entries = functions.chain(questions.map(|(_, signature, doc)| (std::slice::from_ref(signature), *doc)));
    let described = entries.map(|(signatures, doc)| {
        let forms: Vec<String> = signatures.iter().map(|signature| format!("{name}{signature}")).collect();
        format!("{}\n{doc}", code(&forms.join("\n")))
    });
    described.collect::<Vec<_>>().join("\n\n")
}

fn predefined_doc(name: &str) -> &'static str {
    match name {
        "case" => "The number of the case, from 1.",
        "cost" => "What this move costs. It starts at 1.",
        "odds" => "The weight with which `CHANCE` picks this move. It starts at 1.",
        "spent" => "The cost so far. Reading it keeps arrivals at different costs apart.",
        _ => library::CONSTANTS.iter().find(|(other, _)| *other == name).map_or("", |(_, doc)| doc),
    }
}

/// A declaration's heading, and the comment above it.
fn declaration_doc(source: &str, span: Span, Declaration { name, role, ty, .. }: &Declaration) -> String {
    let rest = &source[span.end as usize..];
    let parameters = || {
        let mut depth = 0;
        let closes = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        };
        if rest.starts_with('(') { rest.find(closes).map_or("", |end| &rest[..=end]) } else { "" }
    };
    let heading = match role {
        Role::Function => format!("fn {name}{}", parameters()),
        Role::Space => format!("space {name}{}", parameters()),
        Role::Param => format!("param {name}: {ty}"),
        Role::Let => format!("let {name}: {ty}"),
        Role::Var => format!("var {name}: {ty}"),
        Role::State => format!("state {name}: {ty}"),
        Role::Input | Role::Bound => format!("{name}: {ty}"),
    };
    let above = source[..span.start as usize].rsplit('\n').skip(1).filter(|_| *role != Role::Bound);
    let mut comment: Vec<&str> = above.map_while(|line| line.trim().strip_prefix('#')).map(str::trim).collect();
    comment.reverse();
    // A comment is the author's plain text, not markup.
    let escaped = |c: char| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c]);
    format!("{}\n{}", code(&heading), comment.join(" ").chars().flat_map(escaped).collect::<String>())
}

pub fn hover(document: &Document, offset: usize) -> Option<Hover> {
    let (symbols, source) = (document.symbols.as_ref()?, &document.text.source);
    let (span, meaning) = name_at(symbols, offset)?;
    let name = &source[span.range()];
    let text = match meaning {
        Meaning::Declared(declared) => declaration_doc(source, declared, symbols.declarations.get(&declared)?),
        Meaning::Field(whole) => {
            code(&format!("{name}: {}", fields_of(&whole).iter().find(|(field, _)| field == name)?.1))
        }
        Meaning::Library => library_doc(name),
        Meaning::Predefined(ty) => format!("{}\n{}", code(&format!("{name}: {ty}")), predefined_doc(name)),
    };
    Some(Hover {
        contents: Contents::MarkupContent(markdown(text.trim_end().into())),
        range: Some(document.text.range(span)),
    })
}

pub fn definition(document: &Document, offset: usize) -> Option<Location> {
    declaration_at(document, offset).map(|span| document.location(span))
}

pub fn references(document: &Document, offset: usize, with_declaration: bool) -> Option<Vec<Location>> {
    let found = occurrences(document.symbols.as_ref()?, &document.text.source, declaration_at(document, offset)?);
    Some(found.into_iter().skip(usize::from(!with_declaration)).map(|span| document.location(span)).collect())
}

/// The edit, or the reason for refusing one that would change what the program means.
pub fn rename(document: &Document, offset: usize, name: &str) -> Result<WorkspaceEdit, String> {
    let source = &document.text.source;
    let is_sound = document.diagnostics.iter().all(|diagnostic| !diagnostic.is_error());
    let symbols = document.symbols.as_ref().filter(|_| is_sound).ok_or("mend the file's errors first")?;
    let declared = declaration_at(document, offset).ok_or("only a name that this file declares can be renamed")?;
    if !matches!(&scan(name).tokens[..], [word] if word.kind == Kind::Word && word.text == name) {
        return Err(format!("{name:?} is not a name"));
    }
    let mut spans = occurrences(symbols, source, declared);
    spans.sort();
    let (mut renamed, mut copied) = (String::new(), 0);
    for span in &spans {
        renamed.extend([&source[copied..span.start as usize], name]);
        copied = span.end as usize;
    }
    renamed += &source[copied..];
    match analyse(&renamed) {
        (diagnostics, _) if diagnostics.iter().any(|diagnostic| diagnostic.is_error()) => {
            Err(format!("that would cause an error: {}", diagnostics[0]))
        }
        (_, Some(after)) if bindings(&after) == bindings(symbols) => Ok(document.replacing(&spans, name)),
        _ => Err(format!("`{name}` would clash with another use of that name")),
    }
}

/// For each use in turn, the number of the declaration that it means.
fn bindings(symbols: &Symbols) -> Vec<Option<usize>> {
    let declared: Vec<&Span> = symbols.declarations.keys().collect();
    let number = |meaning: &Meaning| {
        if let Meaning::Declared(span) = meaning { declared.binary_search(&span).ok() } else { None }
    };
    symbols.uses.values().map(number).collect()
}
