//! How long an editor waits for each answer, in a generated project of 5,000 definitions.
//!
//! Run `cargo run --release -p prowess-lsp --example latency`. A number after `--` replaces the 5,000.

use std::error::Error;
use std::path::Path;
use std::time::Instant;
use std::{fs, thread};

use lsp_server::{Connection, Message, Notification, Request};
use prowess::Registry;
use serde_json::{Value, json};
use url::Url;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: i32 = 9;
const DEFINITIONS_PER_SPELL: usize = 5;
/// The first lines of the file that is edited.
const HEAD: &str = "effects.Edited.duration = \"Power + 1\"
effects.Ranked.extends = \"Burn0\"
attribute_sets.Stats = { Health = 100, Mana = 100, Power = 10 }
";

fn spell(n: usize) -> String {
    format!(
        r#"
[attribute_sets.School{n}]
Skill{n} = {{ base = 100, min = 0 }}

[effects.Burn{n}]
duration = "2 + level"
period = 1
grant_tags = ["State.Burning{n}"]
modifiers = [{{ attribute = "Health", value = "-damage - source.Power / 10" }}]

[effects.GreatBurn{n}]
extends = "Burn{n}"
duration = 10

[abilities.Spell{n}]
description = "Burns for {{damage}} a second."
params = {{ base = [40, 60, 80], damage = "base + Skill{n} * Power / 100" }}
requires = "!State.Burning{n}"
cost = {{ Mana = 5 }}
cooldown = 2
steps = [{{ do = "commit" }}, {{ do = "apply", effect = "GreatBurn{n}", to = "target" }}]

[ability_sets.Book{n}]
abilities = ["Spell{n}"]
"#
    )
}

/// Writes the project, and gives the text of its first file.
fn generate(folder: &Path, spells: usize, files: usize) -> Result<String> {
    for file in 0..files {
        let own = || (file..spells).step_by(files);
        let tags = String::from_iter(own().map(|n| format!("\"State.Burning{n}\",\n")));
        let head = if file == 0 { HEAD } else { "" };
        let text = format!("{head}tags = [\n{tags}]\n{}", String::from_iter(own().map(spell)));
        fs::write(folder.join(format!("{file}.toml")), text)?;
    }
    Ok(fs::read_to_string(folder.join("0.toml"))?)
}

struct Editor {
    connection: Connection,
    uri: String,
    version: i32,
}

impl Editor {
    fn notify(&self, method: &str, params: Value) -> Result {
        Ok(self.connection.sender.send(Notification::new(method.into(), params).into())?)
    }

    fn request(&self, method: &str, params: Value) -> Result<Value> {
        self.connection.sender.send(Request::new(0.into(), method.into(), params).into())?;
        loop {
            if let Message::Response(response) = self.connection.receiver.recv()? {
                return Ok(response.response_result.map_err(|error| error.message)?);
            }
        }
    }

    /// Types over the `P` of `Power`, and gives the number of diagnostics that come back.
    fn edit(&mut self, letter: &str) -> Result<usize> {
        self.version += 1;
        let at = |character| json!({ "line": 0, "character": character });
        let changes = [json!({ "range": { "start": at(27), "end": at(28) }, "text": letter })];
        let document = json!({ "uri": self.uri, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        )?;
        loop {
            if let Message::Notification(Notification { params, .. }) =
                self.connection.receiver.recv()?
                && params["version"] == self.version
            {
                return Ok(params["diagnostics"].as_array().map_or(0, Vec::len));
            }
        }
    }
}

fn measure(spells: usize, files: usize) -> Result {
    let folder = tempfile::tempdir()?;
    let text = generate(folder.path(), spells, files)?;
    let uri =
        |path: &Path| Url::from_file_path(path).map(String::from).or(Err("not an absolute path"));
    let (connection, theirs) = Connection::memory();
    let server = thread::spawn(move || prowess_lsp::serve(&theirs, &[], &Registry::new()));
    let mut editor = Editor { connection, uri: uri(&folder.path().join("0.toml"))?, version: 0 };
    editor.request("initialize", json!({ "rootUri": uri(folder.path())? }))?;
    editor.notify("initialized", json!({}))?;
    let document = json!({ "uri": editor.uri, "version": 0, "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }))?;

    // Each request comes straight after an edit, so it finds nothing cached.
    let requests =
        [("completion", 0), ("hover", 1), ("definition", 0), ("references", 0), ("rename", 0)];
    let mut times = vec![Vec::new(); requests.len() + 1];
    for _ in 0..ROUNDS {
        let start = Instant::now();
        assert_eq!(editor.edit("B")?, 1, "`Bower` is one mistake");
        times[0].push(start.elapsed());
        for (&(method, line), times) in requests.iter().zip(&mut times[1..]) {
            assert_eq!(editor.edit("P")?, 0);
            let position = json!({ "line": line, "character": 28 });
            let params = json!({ "textDocument": { "uri": editor.uri }, "position": position, "newName": "Might" });
            let start = Instant::now();
            let answer = editor.request(&format!("textDocument/{method}"), params)?;
            times.push(start.elapsed());
            assert!(!answer.is_null() && answer != json!([]), "no answer to {method}");
        }
    }
    println!(
        "{} definitions in {files} file(s), median of {ROUNDS}",
        spells * DEFINITIONS_PER_SPELL
    );
    for (name, mut times) in ["diagnostics"].into_iter().chain(requests.map(|it| it.0)).zip(times) {
        times.sort();
        println!("  {name:<12} {:>6.1} ms", times[times.len() / 2].as_secs_f64() * 1e3);
    }
    editor.request("shutdown", Value::Null)?;
    editor.notify("exit", Value::Null)?;
    Ok(server.join().or(Err("the server panicked"))??)
}

fn main() -> Result {
    let definitions: usize = std::env::args().nth(1).map_or(Ok(5_000), |text| text.parse())?;
    let spells = (definitions / DEFINITIONS_PER_SPELL).max(1);
    measure(spells, spells.div_ceil(10))?;
    measure(spells, 1)
}
