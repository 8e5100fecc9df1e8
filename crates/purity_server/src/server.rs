//! The loop between the editor, the files and the analyst.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use crossbeam_channel::{never, select_biased};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, HoverParams,
    InitializeParams, InlayHintParams, MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri,
};
use serde::Serialize;
use serde_json::{Value, from_value, json};

use crate::analyst::Analyst;
use crate::document::Document;
use crate::exchange::{Answer, News, Question};
use crate::uris::path_of;
use crate::{features, watch};

const INLAY_HINT: &str = "textDocument/inlayHint";

pub struct Server<'a> {
    connection: &'a Connection,
    command: &'a dyn Fn() -> Command,
    root: PathBuf,
    /// The one that was changed last comes first.
    documents: Vec<Document>,
    /// With the documents that it was asked about.
    analyst: Option<(Analyst, Vec<Uri>)>,
    needs_analysis: bool,
    /// Requests that wait for verdicts.
    waiting: Vec<Request>,
    shows_hints: bool,
    can_refresh_hints: bool,
    requests_sent: i32,
    /// What the last analysis warned of or failed with, so that it is said once.
    last_outcome: Result<String, String>,
}

impl<'a> Server<'a> {
    pub fn new(
        connection: &'a Connection,
        settings: &InitializeParams,
        command: &'a dyn Fn() -> Command,
    ) -> Result<Self> {
        #[expect(deprecated, reason = "some editors send nothing else")]
        let root = settings
            .workspace_folders
            .iter()
            .flatten()
            .map(|folder| &folder.uri)
            .chain(&settings.root_uri)
            .find_map(path_of);
        let hints = settings.capabilities.workspace.as_ref().and_then(|it| it.inlay_hint.as_ref());
        Ok(Self {
            connection,
            command,
            root: root.map_or_else(std::env::current_dir, Ok)?,
            documents: Vec::new(),
            analyst: None,
            needs_analysis: false,
            waiting: Vec::new(),
            shows_hints: settings.initialization_options.as_ref().is_none_or(|options| options["inlayHints"] != false),
            can_refresh_hints: hints.is_some_and(|it| it.refresh_support == Some(true)),
            requests_sent: 0,
            last_outcome: Ok(String::new()),
        })
    }

    pub fn run(mut self) -> Result<()> {
        let (editor, changes) = (&self.connection.receiver, watch::changes(self.root.clone()));
        loop {
            let answers = self.analyst.as_ref().map_or_else(never, |(analyst, _)| analyst.answers.clone());
            select_biased! {
                recv(editor) -> message => match message {
                    Ok(Message::Request(request)) if self.connection.handle_shutdown(&request)? => return Ok(()),
                    Ok(Message::Request(request)) => self.waiting.push(request),
                    Ok(Message::Notification(notification)) => if let Err(error) = self.on_notification(notification) {
                        self.tell("window/logMessage", MessageType::ERROR, &error.to_string());
                    },
                    Ok(Message::Response(_)) => {}
                    Err(_) => return Ok(()),
                },
                recv(changes) -> _ => self.needs_analysis = true,
                recv(answers) -> answer => match answer {
                    Ok(answer) => self.on_answer(answer),
                    Err(_) => self.on_end(),
                },
            }
            // A burst of edits needs only one analysis.
            if editor.is_empty() {
                self.analyse_if_needed();
                self.respond();
            }
        }
    }

    fn on_notification(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.take(&opened.uri);
                if let Some(path) = path_of(&opened.uri) {
                    self.documents.insert(0, Document::new(opened.uri, path, opened.text, opened.version));
                    self.needs_analysis = true;
                }
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                if let Some(change) = content_changes.pop()
                    && let Some(document) = self.take(&text_document.uri)
                {
                    let document = Document { text: change.text, version: text_document.version, ..document };
                    if document.is_compiled() {
                        self.publish(&document);
                    } else {
                        self.needs_analysis = true;
                    }
                    self.documents.insert(0, document);
                }
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.needs_analysis |= self.take(&uri).is_some();
                self.notify("textDocument/publishDiagnostics", PublishDiagnosticsParams::new(uri, Vec::new(), None));
            }
            "textDocument/didSave" => self.needs_analysis = true,
            "workspace/didChangeConfiguration" => {
                self.shows_hints = params["settings"]["purity"]["inlayHints"].as_bool().unwrap_or(self.shows_hints);
                self.refresh_hints();
            }
            "$/cancelRequest" => {
                let id = from_value(params["id"].clone())?;
                if self.waiting.extract_if(.., |request| request.id == id).count() > 0 {
                    self.send(Response::new_err(id, ErrorCode::RequestCanceled as i32, "cancelled".to_owned()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn take(&mut self, uri: &Uri) -> Option<Document> {
        self.documents.extract_if(.., |document| document.uri == *uri).next()
    }

    fn analyse_if_needed(&mut self) {
        if !std::mem::take(&mut self.needs_analysis) {
            return;
        }
        self.analyst = None;
        if self.documents.is_empty() {
            return;
        }
        let mut command = (self.command)();
        command.current_dir(&self.root);
        match Analyst::start(command, &Question { documents: self.documents.iter().map(Document::draft).collect() }) {
            Ok(analyst) => {
                self.documents.iter_mut().for_each(|document| document.is_awaited = true);
                self.analyst = Some((analyst, self.documents.iter().map(|document| document.uri.clone()).collect()));
            }
            Err(error) => self.conclude(Err(format!("cannot start the analysis: {error}"))),
        }
    }

    fn on_answer(&mut self, Answer { document, news }: Answer) {
        let uri = self.analyst.as_ref().and_then(|(_, uris)| uris.get(document));
        let Some(index) = self.documents.iter().position(|document| Some(&document.uri) == uri) else { return };
        let (has_verdicts, has_findings) = (matches!(news, News::Verdicts { .. }), matches!(news, News::Findings(_)));
        self.documents[index].learn(news);
        if has_findings {
            self.publish(&self.documents[index]);
        }
        if has_verdicts && self.documents.iter().all(|document| !document.is_awaited) {
            self.refresh_hints();
        }
    }

    fn on_end(&mut self) {
        if let Some((analyst, _)) = self.analyst.take() {
            self.conclude(analyst.finish());
        }
    }

    fn conclude(&mut self, outcome: Result<String, String>) {
        for document in &mut self.documents {
            document.is_behind |= std::mem::take(&mut document.is_awaited);
        }
        match &outcome {
            _ if outcome == self.last_outcome => {}
            Ok(warnings) if warnings.is_empty() => {}
            Ok(warnings) => self.tell("window/logMessage", MessageType::WARNING, warnings),
            Err(error) => self.tell("window/showMessage", MessageType::ERROR, &format!("purity: {error}")),
        }
        self.last_outcome = outcome;
    }

    /// Hints wait for the verdicts on their text. All else is answered from what is known.
    fn respond(&mut self) {
        for request in std::mem::take(&mut self.waiting) {
            let is_awaited = |document: &Document| {
                document.is_awaited && request.params["textDocument"]["uri"] == document.uri.as_str()
            };
            if request.method == INLAY_HINT && self.shows_hints && self.documents.iter().any(is_awaited) {
                self.waiting.push(request);
                continue;
            }
            let Request { id, method, params } = request;
            self.send(match self.result(&method, params) {
                Ok(Some(result)) => Response::new_ok(id, result),
                Ok(None) => Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
                Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
            });
        }
    }

    fn result(&self, method: &str, params: Value) -> serde_json::Result<Option<Value>> {
        let document = self.documents.iter().find(|document| params["textDocument"]["uri"] == document.uri.as_str());
        Ok(Some(match method {
            INLAY_HINT => {
                let range = from_value::<InlayHintParams>(params)?.range;
                json!(document.filter(|_| self.shows_hints).map(|it| features::hints(it, range)).unwrap_or_default())
            }
            "textDocument/hover" => {
                let at = from_value::<HoverParams>(params)?.text_document_position_params.position;
                json!(document.and_then(|it| features::hover(it, at)))
            }
            "textDocument/codeAction" => {
                let range = from_value::<CodeActionParams>(params)?.range;
                json!(document.map(|it| features::actions(it, range)).unwrap_or_default())
            }
            _ => return Ok(None),
        }))
    }

    fn publish(&self, document: &Document) {
        let params = PublishDiagnosticsParams::new(
            document.uri.clone(),
            features::diagnostics(document),
            Some(document.version),
        );
        self.notify("textDocument/publishDiagnostics", params);
    }

    fn refresh_hints(&mut self) {
        if self.can_refresh_hints {
            self.requests_sent = self.requests_sent.wrapping_add(1);
            self.send(Request::new(self.requests_sent.into(), "workspace/inlayHint/refresh".to_owned(), ()));
        }
    }

    fn tell(&self, method: &str, typ: MessageType, message: &str) {
        self.notify(method, ShowMessageParams { typ, message: message.to_owned() });
    }

    fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, its input ends too, and so does the loop.
        let _ = self.connection.sender.send(message.into());
    }
}
