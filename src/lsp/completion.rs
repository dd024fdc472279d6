//! The words that may be typed at the cursor. The editor narrows them down.

use super::document::{Document, analyse};
use super::names::{library_doc, markdown};
use crate::check::{Meaning, Role, Symbols, fields_of};
use crate::diagnostic::Span;
use crate::library;
use crate::syntax::KEYWORDS;
use crate::syntax::scan::{Kind, scan};
use gen_lsp_types::{CompletionItem, CompletionItemKind as ItemKind, Documentation};
use std::collections::HashSet;

const DOMAIN_WORDS: [&str; 11] =
    ["int", "bool", "char", "word", "line", "digit", "grid", "perm", "lines", "many", "like"];

pub fn complete(document: &Document, offset: usize) -> Vec<CompletionItem> {
    let source = &document.text.source;
    let is_prose = |kind: Kind, before: &str| match kind {
        Kind::Comment => true,
        Kind::Quoted => before.starts_with("\"\"\"") || before.rfind('{') <= before.rfind('}'),
        _ => false,
    };
    let last = scan(&source[..offset]).tokens.pop();
    if last.is_some_and(|token| {
        is_prose(token.kind, token.text) && (token.kind == Kind::Comment || token.span.end as usize == offset)
    }) {
        return vec![];
    }
    let is_letter = |c: char| c == '_' || c.is_alphanumeric();
    let (before, after) =
        (source[..offset].trim_end_matches(is_letter), source[offset..].trim_start_matches(is_letter));
    // With a whole name at the cursor, a half-written line usually parses.
    let (_, patched) = analyse(&format!("{before}x{after}"));
    let symbols = patched.as_ref().or(document.symbols.as_ref()).unwrap_or(&document.earlier_symbols);
    let place = Span::new(before.len(), before.len() + 1);

    let selects = before.ends_with('.') && !before.ends_with("..");
    let mut items = match patched.as_ref().and_then(|symbols| symbols.uses.get(&place)) {
        Some(Meaning::Field(whole)) => {
            fields_of(whole).into_iter().map(|(name, ty)| item(&name, ItemKind::Field, Some(ty.to_string()))).collect()
        }
        _ => vec![],
    };
    items.extend(declared(symbols, place.start, selects));
    let functions =
        library::functions().map(|entry| entry.name).chain(library::QUESTIONS.iter().map(|(name, ..)| *name));
    items.extend(functions.map(|name| documented(item(name, ItemKind::Function, None), library_doc(name))));
    if !selects {
        items
            .extend(library::CONSTANTS.map(|(name, doc)| documented(item(name, ItemKind::Constant, None), doc.into())));
        items.extend(KEYWORDS.iter().chain(&DOMAIN_WORDS).map(|word| item(word, ItemKind::Keyword, None)));
    }
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert((item.label.clone(), item.kind == Some(ItemKind::Function))));
    for (rank, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{rank:07}"));
    }
    items
}

/// The program's own names that are in scope at `offset`, nearest first.
fn declared(symbols: &Symbols, offset: u32, only_functions: bool) -> impl Iterator<Item = CompletionItem> {
    // The element of a comprehension stands before the names that it reads.
    let in_scope = symbols.declarations.iter().rev().filter(move |(span, declaration)| {
        let start = if declaration.role == Role::Bound { declaration.block.start } else { span.end };
        (start..=declaration.block.end).contains(&offset) && span.start != offset
    });
    in_scope.filter_map(move |(_, declaration)| match declaration.role {
        Role::Function => Some(item(&declaration.name, ItemKind::Function, None)),
        _ if only_functions => None,
        Role::Space => Some(item(&declaration.name, ItemKind::Module, Some("space".into()))),
        _ => Some(item(&declaration.name, ItemKind::Variable, Some(declaration.ty.to_string()))),
    })
}

fn item(label: &str, kind: ItemKind, detail: Option<String>) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), detail, ..Default::default() }
}

fn documented(item: CompletionItem, doc: String) -> CompletionItem {
    CompletionItem { documentation: Some(Documentation::MarkupContent(markdown(doc))), ..item }
}
