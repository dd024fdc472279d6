//! The language server. Only this module knows the protocol's types.
//!
//! A file is checked from scratch after each edit, which takes well under a millisecond at the usual size.

mod completion;
mod document;
mod names;
mod problems;
mod text;

use crate::diagnostic::{Code, Diagnostic, Result};
use document::Document;
use gen_lsp_types as lsp;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};
use std::collections::HashMap;

/// Why a request has no answer.
type Refusal = (ErrorCode, String);

/// Serves an editor on standard input and output until it leaves.
pub fn serve() -> Result<()> {
    crate::limits::with_deep_stack(converse)?
}

fn converse() -> Result<()> {
    let broken = |error: &dyn std::fmt::Display| {
        Diagnostic::new(Code::Io, format!("the editor's connection failed: {error}"))
            .help("`puzzle lsp` is started by an editor, and speaks the Language Server Protocol")
    };
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start().map_err(|error| broken(&error))?;
    let greeting = json!({
        "capabilities": capabilities(),
        "serverInfo": { "name": "puzzle", "version": env!("CARGO_PKG_VERSION") },
    });
    connection.initialize_finish(id, greeting).map_err(|error| broken(&error))?;
    let (mut server, mut was_shut_down) = (Server::default(), false);
    for message in &connection.receiver {
        let reply: Option<Message> = match message {
            Message::Request(request) if was_shut_down => Some(
                Response::new_err(request.id, ErrorCode::InvalidRequest as i32, "the server is shut down".into())
                    .into(),
            ),
            Message::Request(request) if request.method == "shutdown" => {
                was_shut_down = true;
                Some(Response::new_ok(request.id, ()).into())
            }
            Message::Request(request) => Some(server.answer(request).into()),
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => server.notice(notification).map(Message::from),
            Message::Response(_) => None,
        };
        reply.into_iter().try_for_each(|reply| connection.sender.send(reply)).map_err(|error| broken(&error))?;
    }
    drop(connection);
    threads.join().map_err(|error| broken(&error))?;
    if was_shut_down { Ok(()) } else { Err(broken(&"it ended without `shutdown`")) }
}

fn capabilities() -> lsp::ServerCapabilities {
    lsp::ServerCapabilities {
        text_document_sync: Some(lsp::TextDocumentSyncKind::Full.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: Some(vec![".".into()]),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(true.into()),
        ..Default::default()
    }
}

#[derive(Default)]
struct Server {
    documents: HashMap<lsp::Uri, Document>,
}

impl Server {
    /// Takes in a change to a document, and gives its diagnostics.
    fn notice(&mut self, Notification { method, params }: Notification) -> Option<Notification> {
        let (uri, version) = match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<lsp::DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.documents.insert(opened.uri.clone(), Document::new(opened.uri.clone(), opened.text));
                (opened.uri, Some(opened.version))
            }
            "textDocument/didChange" => {
                let changed: lsp::DidChangeTextDocumentParams = from_value(params).ok()?;
                let uri = changed.text_document.text_document_identifier.uri;
                self.documents.get_mut(&uri)?.change(changed.content_changes);
                (uri, Some(changed.text_document.version))
            }
            "textDocument/didClose" => {
                let uri = from_value::<lsp::DidCloseTextDocumentParams>(params).ok()?.text_document.uri;
                self.documents.remove(&uri);
                (uri, None)
            }
            _ => return None,
        };
        let diagnostics = self.documents.get(&uri).map(problems::diagnostics).unwrap_or_default();
        let params = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
        Some(Notification::new("textDocument/publishDiagnostics".into(), params))
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        match self.result(&method, &params) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn result(&self, method: &str, params: &Value) -> std::result::Result<Value, Refusal> {
        let invalid = |error: serde_json::Error| (ErrorCode::InvalidParams, error.to_string());
        let document = || {
            let uri: lsp::Uri = from_value(params["textDocument"]["uri"].clone()).map_err(invalid)?;
            self.documents.get(&uri).ok_or((ErrorCode::InvalidParams, "that document is not open".to_string()))
        };
        let cursor =
            || Ok::<_, Refusal>(document()?.text.offset(from_value(params["position"].clone()).map_err(invalid)?));
        Ok(match method {
            "textDocument/hover" => json!(names::hover(document()?, cursor()?)),
            "textDocument/definition" => json!(names::definition(document()?, cursor()?)),
            "textDocument/references" => {
                json!(names::references(document()?, cursor()?, params["context"]["includeDeclaration"] == true))
            }
            "textDocument/completion" => json!(completion::complete(document()?, cursor()?)),
            "textDocument/formatting" => json!(document()?.formatted()),
            "textDocument/codeAction" => {
                json!(problems::fixes(document()?, from_value(params["range"].clone()).map_err(invalid)?))
            }
            "textDocument/rename" => {
                let name: String = from_value(params["newName"].clone()).map_err(invalid)?;
                json!(names::rename(document()?, cursor()?, &name).map_err(|why| (ErrorCode::RequestFailed, why))?)
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        })
    }
}
