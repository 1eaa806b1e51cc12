//! An editor, which talks to a server on another thread.

use std::collections::BTreeMap;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use lsp_server::{Connection, Message, Notification, Request, ResponseError};
use prowess::Registry;
use prowess_lsp::ServeError;
use serde_json::{Value, json};
use url::Url;

use crate::Folder;

/// Marks the cursor in a text.
pub const CURSOR: char = '‸';

pub struct Client {
    pub folder: Folder,
    pub connection: Connection,
    pub server: JoinHandle<Result<(), ServeError>>,
    /// All that have come, oldest first.
    pub notifications: Vec<Notification>,
    texts: BTreeMap<String, String>,
    count: i32,
}

impl Client {
    pub fn new(folder: Folder) -> Self {
        let root = Url::from_file_path(&folder.path).unwrap();
        Self::start(folder, json!({ "rootUri": root.as_str() }), |_| Vec::new())
    }

    /// The messages from `early` are waiting when the server starts.
    pub fn start(folder: Folder, params: Value, early: fn(&Folder) -> Vec<Message>) -> Self {
        let (connection, theirs) = Connection::memory();
        let initialize = Request::new(0.into(), "initialize".into(), params).into();
        let initialized = Notification::new("initialized".into(), json!({})).into();
        for message in [initialize, initialized].into_iter().chain(early(&folder)) {
            connection.sender.send(message).unwrap();
        }
        let server = thread::spawn(move || prowess_lsp::serve(&theirs, &[], &Registry::new()));
        let (notifications, texts) = Default::default();
        let mut client = Self { folder, connection, server, notifications, texts, count: 0 };
        assert!(client.response(0).unwrap()["capabilities"]["hoverProvider"] == true);
        client
    }

    fn receive(&self) -> Message {
        self.connection.receiver.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    pub fn response(&mut self, id: i32) -> Result<Value, ResponseError> {
        loop {
            match self.receive() {
                Message::Response(it) if it.id == id.into() => return it.response_result,
                Message::Notification(it) => self.notifications.push(it),
                other => panic!("{other:?}"),
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        let request = Request::new(self.count.into(), method.into(), params);
        self.connection.sender.send(request.into()).unwrap();
        self.response(self.count)
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.into(), params).into()).unwrap();
    }

    pub fn uri(&self, name: &str) -> String {
        uri(&self.folder, name)
    }

    /// Opens a buffer, and gives the parameters for a request at its [`CURSOR`].
    pub fn open(&mut self, name: &str, marked: &str) -> Value {
        let (uri, text) = (self.uri(name), marked.replace(CURSOR, ""));
        let document = json!({ "uri": uri, "languageId": "toml", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.texts.insert(name.into(), text);
        let before = marked.split(CURSOR).next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        json!({ "textDocument": { "uri": uri }, "position": position })
    }

    /// Opens a file as it is on disk, with the cursor where it is in the first `marked`.
    pub fn point(&mut self, name: &str, marked: &str) -> Value {
        let text = self.folder.read(name).replacen(&marked.replace(CURSOR, ""), marked, 1);
        assert!(text.contains(CURSOR), "{marked}");
        self.open(name, &text)
    }

    /// Waits for a notification that is wanted.
    pub fn wait(&mut self, is_wanted: impl Fn(&Notification) -> bool) -> Value {
        loop {
            if let Some(at) = self.notifications.iter().position(&is_wanted) {
                return self.notifications.remove(at).params;
            }
            let Message::Notification(next) = self.receive() else { panic!("not a notification") };
            self.notifications.push(next);
        }
    }

    /// The diagnostics of a buffer's version, or with `None` the next of a file that is closed.
    pub fn diagnostics(&mut self, name: &str, version: Option<i32>) -> Value {
        let uri = self.uri(name);
        self.wait(|it| it.params["uri"] == uri && it.params["version"] == json!(version))["diagnostics"].take()
    }

    fn name(&self, uri: &str) -> String {
        let path = Url::parse(uri).unwrap().to_file_path().unwrap();
        path.strip_prefix(&self.folder.path).unwrap().display().to_string()
    }

    fn text(&self, name: &str) -> String {
        let saved = || self.folder.read(name).replace('\u{FEFF}', "");
        self.texts.get(name).cloned().unwrap_or_else(saved)
    }

    /// Each location as `file:line: text`.
    pub fn spell(&self, locations: &Value) -> Vec<String> {
        let spell = |location: &Value| {
            let (name, range) = (self.name(location["uri"].as_str().unwrap()), &location["range"]);
            let (text, line) = (self.text(&name), range["start"]["line"].as_u64().unwrap() + 1);
            format!("{name}:{line}: {}", &text[bytes(&text, range)])
        };
        locations.as_array().unwrap().iter().map(spell).collect()
    }

    /// Applies a workspace edit, and saves the files.
    pub fn apply(&self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name(uri);
            let mut text = self.text(&name);
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
            }
            self.folder.write(&name, text);
        }
    }
}

pub fn uri(folder: &Folder, name: &str) -> String {
    Url::from_file_path(folder.path.join(name)).unwrap().into()
}

pub fn range(line: usize, start: usize, end: usize) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, character] =
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units = Vec::from_iter(text[start..].encode_utf16().take(character));
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}
