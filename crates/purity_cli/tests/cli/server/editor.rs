//! An editor's side of the protocol.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use purity_test::Workspace;
use serde_json::{Value, json};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_mins(2);

pub struct Editor {
    server: Child,
    messages: Receiver<Message>,
    root: String,
    last_id: i32,
    texts: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Value>,
    pub shown: Vec<String>,
}

impl Editor {
    pub fn start(project: &Workspace, arguments: &[&str], options: &Value) -> Self {
        let mut command = project.command(env!("CARGO_BIN_EXE_purity"));
        let mut server =
            command.arg("server").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).try_for_each(|it| sender.send(it).ok())
        });
        let root = format!("file://{}", project.path().display()).replace(' ', "%20").replace('é', "%C3%A9");
        let (texts, diagnostics, shown) = Default::default();
        let mut editor = Self { server, messages, root, last_id: 0, texts, diagnostics, shown };
        editor.request(
            "initialize",
            json!({ "rootUri": editor.root, "capabilities": {}, "initializationOptions": options }),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        format!("{}/{file}", self.root)
    }

    pub fn text(&self, file: &str) -> &str {
        &self.texts[file]
    }

    /// Opens a file with this text, or changes its text.
    pub fn write(&mut self, file: &str, text: &str) {
        let document = json!({ "uri": self.uri(file), "languageId": "", "version": 1, "text": text });
        let method =
            if self.texts.insert(file.to_owned(), text.to_owned()).is_some() { "didChange" } else { "didOpen" };
        self.notify(
            &format!("textDocument/{method}"),
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        Message::from(Request::new(self.last_id.into(), method.to_owned(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match self.messages.recv_timeout(PATIENCE).expect("the server answers") {
                Message::Response(response) => return json!(response),
                Message::Notification(Notification { method, params }) if method.ends_with("publishDiagnostics") => {
                    self.diagnostics.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
                }
                Message::Notification(Notification { method, params }) if method.ends_with("showMessage") => {
                    self.shown.push(params["message"].as_str().unwrap().to_owned());
                }
                _ => {}
            }
        }
    }

    fn ask(&mut self, method: &str, file: &str, start: (u32, usize), end: u32) -> Value {
        let (start, end) = (json!({ "line": start.0, "character": start.1 }), json!({ "line": end, "character": 0 }));
        let params = json!({
            "textDocument": { "uri": self.uri(file) }, "position": start, "range": { "start": start, "end": end }, "context": { "diagnostics": [] },
        });
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    /// Each as `line:column label`, counted from 0.
    pub fn hints(&mut self, file: &str) -> Vec<String> {
        let hint = |hint: &Value| {
            format!(
                "{}:{} {}",
                hint["position"]["line"],
                hint["position"]["character"],
                hint["label"].as_str().unwrap()
            )
        };
        self.ask("inlayHint", file, (0, 0), u32::MAX).as_array().unwrap().iter().map(hint).collect()
    }

    /// Over a word of a line, once there is something to say.
    pub fn hover(&mut self, file: &str, line: u32, word: &str) -> String {
        let column =
            self.text(file).lines().nth(line as usize).unwrap().split(word).next().unwrap().encode_utf16().count();
        self.until(|editor| {
            Some(editor.ask("hover", file, (line, column), line)["contents"]["value"].as_str()?.to_owned())
        })
    }

    /// Waits until the file has this many.
    pub fn diagnostics(&mut self, file: &str, count: usize) -> Vec<Value> {
        self.until(|editor| {
            editor.diagnostics.get(&editor.uri(file))?.as_array().filter(|all| all.len() == count).cloned()
        })
    }

    /// Waits for an action on a line whose title starts so, and applies it.
    pub fn apply(&mut self, file: &str, line: u32, title: &str) {
        let is_wanted = |action: &&Value| action["title"].as_str().unwrap().starts_with(title);
        let action = self.until(|editor| {
            editor.ask("codeAction", file, (line, 0), line).as_array()?.iter().find(is_wanted).cloned()
        });
        let (edit, mut text) =
            (&action["edit"]["changes"][self.uri(file)][0], self.text(file).encode_utf16().collect::<Vec<_>>());
        let offset = |end: &str| {
            let number = |key: &str| usize::try_from(edit["range"][end][key].as_u64().unwrap()).unwrap();
            text.split_inclusive(|&unit| unit == 10).take(number("line")).map(<[u16]>::len).sum::<usize>()
                + number("character")
        };
        let replaced = offset("start")..offset("end");
        text.splice(replaced, edit["newText"].as_str().unwrap().encode_utf16());
        self.write(file, &String::from_utf16(&text).unwrap());
    }

    #[track_caller]
    pub fn until<T>(&mut self, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            // Any request takes in the notifications that came before its answer.
            assert_eq!(self.request("purity/nothing", json!({}))["error"]["code"], -32601);
            if let Some(found) = found(self) {
                return found;
            }
            assert!(started.elapsed() < PATIENCE, "it never came: {:?} {:?}", self.diagnostics, self.shown);
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn quit(mut self) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}
