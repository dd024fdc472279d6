//! Diagnostics and their quick fixes, in the protocol's terms.

use super::document::Document;
use crate::diagnostic::{Code, Diagnostic, printable};
use gen_lsp_types as lsp;

pub fn diagnostics(document: &Document) -> Vec<lsp::Diagnostic> {
    document.diagnostics.iter().map(|diagnostic| converted(document, diagnostic)).collect()
}

fn converted(document: &Document, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let own_label = diagnostic.labels.first().map(|label| label.text.clone()).filter(|text| !text.is_empty());
    let help = diagnostic.help.as_ref().map(|help| format!("help: {help}"));
    let lines = [diagnostic.message.clone()].into_iter().chain(own_label).chain(diagnostic.notes.clone()).chain(help);
    let related = diagnostic.labels.iter().skip(1).filter(|label| !label.text.is_empty()).map(|label| {
        lsp::DiagnosticRelatedInformation { location: document.location(label.span), message: printable(&label.text) }
    });
    lsp::Diagnostic {
        range: document.text.range(diagnostic.span().unwrap_or_default()),
        severity: Some(if diagnostic.is_error() {
            lsp::DiagnosticSeverity::Error
        } else {
            lsp::DiagnosticSeverity::Warning
        }),
        code: Some(lsp::Code::String(diagnostic.code.name().into())),
        code_description: None,
        source: Some("puzzle".into()),
        message: lsp::Message::String(lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n")),
        tags: (diagnostic.code == Code::Unused).then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        related_information: Some(related.collect()),
        data: None,
    }
}

/// The fixes of the diagnostics on the lines of `range`.
pub fn fixes(document: &Document, range: lsp::Range) -> Vec<lsp::CodeAction> {
    let action = |diagnostic: &Diagnostic| {
        let (fix, shown) = (diagnostic.fix.as_ref()?, converted(document, diagnostic));
        let old = document.text.source.get(fix.span.range())?;
        let title = match (old, fix.text.trim()) {
            ("", new) => format!("Insert `{new}`"),
            (old, "") => format!("Remove `{old}`"),
            (old, new) => format!("Replace `{old}` with `{new}`"),
        };
        (shown.range.start.line <= range.end.line && range.start.line <= shown.range.end.line).then(|| {
            lsp::CodeAction {
                title: printable(&title),
                kind: Some(lsp::CodeActionKind::QuickFix),
                diagnostics: Some(vec![shown]),
                is_preferred: Some(true),
                edit: Some(document.replacing(&[fix.span], &fix.text)),
                ..Default::default()
            }
        })
    };
    document.diagnostics.iter().filter_map(action).collect()
}
