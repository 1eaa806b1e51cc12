use lsp_server::{ErrorCode, Message, Notification, Request};
use prowess_lsp::ServeError;
use serde_json::{Value, json};

use crate::client::{Client, range, uri};
use crate::{Folder, SPELLS, STATS};

fn change(uri: String, version: i32, range: Value, text: &str) -> Value {
    let changes = [json!({ "range": range, "text": text })];
    json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": changes })
}

#[test]
fn a_mistake_shows_as_it_is_typed_and_goes_when_it_is_mended() {
    let mut client = Client::new(Folder::game());
    client.open("spells.toml", SPELLS);
    assert_eq!(client.diagnostics("spells.toml", Some(1)), json!([]));

    let uri = client.uri("spells.toml");
    client.notify("textDocument/didChange", change(uri.clone(), 2, range(7, 10, 11), "o"));
    let message = "unknown attribute `Mona`\nhelp: did you mean `Mana`?";
    let expected = json!([{ "range": range(7, 9, 13), "severity": 1, "source": "prowess", "message": message }]);
    assert_eq!(client.diagnostics("spells.toml", Some(2)), expected);

    client.notify("textDocument/didChange", change(uri, 3, range(7, 10, 11), "a"));
    assert_eq!(client.diagnostics("spells.toml", Some(3)), json!([]));
}

#[test]
fn an_unsaved_edit_breaks_a_closed_file_until_its_buffer_is_dropped() {
    let mut client = Client::new(Folder::game());
    let document = client.open("stats.toml", &STATS.replace("Mana", "Energy"));
    assert_eq!(client.diagnostics("spells.toml", None)[0]["range"], range(7, 9, 13));
    client.notify("textDocument/didClose", document);
    assert_eq!(client.diagnostics("spells.toml", None), json!([]));
}

#[test]
fn columns_count_utf_16_whatever_the_line_endings_and_marks() {
    let text =
        "tags = []\n\n# é\neffects.A = { name = \"🔥é\", grant_tags = [\"Lost\"], duration = 1 }\n";
    let expected = range(3, 42, 48);
    for ending in ["\n", "\r\n", "\r"] {
        let (text, folder) = (text.replace('\n', ending), Folder::with(&[]));
        folder.write("a.toml", format!("\u{FEFF}{text}"));
        let mut client = Client::new(folder);
        assert_eq!(client.diagnostics("a.toml", None)[0]["range"], expected, "{ending:?}");
        client.open("a.toml", &text);
        assert_eq!(client.diagnostics("a.toml", Some(1))[0]["range"], expected, "{ending:?}");
        let mend = change(client.uri("a.toml"), 2, expected.clone(), "");
        client.notify("textDocument/didChange", mend);
        assert_eq!(client.diagnostics("a.toml", Some(2)), json!([]));
    }
}

#[test]
fn a_byte_order_mark_counts_only_in_a_buffer_that_has_it() {
    let text = "\u{FEFF}tags = [7]";
    let mut client = Client::new(Folder::with(&[("a.toml", text)]));
    assert_eq!(client.diagnostics("a.toml", None)[0]["range"], range(0, 8, 9));
    client.open("a.toml", text);
    assert_eq!(client.diagnostics("a.toml", Some(1))[0]["range"], range(0, 9, 10));
}

#[test]
fn a_file_that_was_never_saved_is_content_but_the_package_manifest_is_not() {
    let folder = Folder::game();
    folder.write("Cargo.toml", "[package]");
    let mut client = Client::new(folder);
    client.open("new.toml", "effects.Zap.extends = 'Burnt'");
    assert_eq!(client.diagnostics("new.toml", Some(1))[0]["range"], range(0, 22, 29));
    client.open("Cargo.toml", "[package]");
    assert_eq!(client.diagnostics("Cargo.toml", Some(1)), json!([]));
}

#[test]
fn a_change_on_disk_is_noticed_with_no_word_from_the_editor() {
    let mut client = Client::new(Folder::game());
    client.open("stats.toml", STATS);
    client.diagnostics("stats.toml", Some(1));
    client.folder.write("spells.toml", "tags = [7]");
    assert_eq!(client.diagnostics("spells.toml", None)[0]["range"], range(0, 8, 9));
}

#[test]
fn with_no_folder_the_open_files_and_their_includes_are_loaded() {
    let mut client = Client::start(Folder::game(), json!({ "rootUri": null }), |_| Vec::new());
    client.open("a.toml", "include = ['stats.toml']\nabilities.A.requires = 'State.Wet & Dry'");
    let found = client.diagnostics("a.toml", Some(1));
    assert_eq!((found.as_array().unwrap().len(), &found[0]["range"]), (1, &range(1, 36, 39)));
}

#[test]
fn an_error_in_no_file_is_shown_as_a_message() {
    let folder = Folder::with(&[]);
    let params = json!({ "rootUri": uri(&folder, "gone") });
    let mut client = Client::start(folder, params, |_| Vec::new());
    let shown = client.wait(|it| it.method == "window/showMessage");
    assert!(shown["message"].as_str().unwrap().contains("no such file or folder"), "{shown}");
}

#[test]
fn a_burst_of_edits_is_checked_once_and_a_cancelled_request_is_not_worked_out() {
    let burst = |folder: &Folder| {
        let notification =
            |method: &str, params| Message::from(Notification::new(method.into(), params));
        let document = json!({ "uri": uri(folder, "a.toml"), "version": 0, "text": "" });
        let mut all =
            vec![notification("textDocument/didOpen", json!({ "textDocument": document }))];
        let edit = |version| change(uri(folder, "a.toml"), version, range(0, 0, 0), "#");
        all.extend((1..=50).map(|version| notification("textDocument/didChange", edit(version))));
        all.push(Request::new(7.into(), "workspace/symbol".into(), json!({ "query": "" })).into());
        all.push(notification("$/cancelRequest", json!({ "id": 7 })));
        all
    };
    let mut client = Client::start(Folder::with(&[]), json!({}), burst);
    assert_eq!(client.response(7).unwrap_err().code, ErrorCode::RequestCanceled as i32);
    assert_eq!(client.wait(|it| it.method == "textDocument/publishDiagnostics")["version"], 50);
}

#[test]
fn bad_messages_are_refused_and_the_server_carries_on_to_a_clean_exit() {
    let mut client = Client::new(Folder::game());
    let mut code = |method, params| client.request(method, params).unwrap_err().code;
    assert_eq!(code("textDocument/unheardOf", json!({})), ErrorCode::MethodNotFound as i32);
    assert_eq!(
        code("textDocument/hover", json!({ "position": 3 })),
        ErrorCode::InvalidParams as i32
    );
    client.notify("textDocument/didChange", json!(null));
    let mut far = client.open("spells.toml", SPELLS);
    far["position"] = json!({ "line": 900, "character": 900 });
    assert_eq!(client.request("textDocument/hover", far.clone()).unwrap(), Value::Null);
    far["textDocument"]["uri"] = "untitled:1".into();
    assert_eq!(client.request("textDocument/completion", far).unwrap(), Value::Null);

    client.request("shutdown", Value::Null).unwrap();
    client.notify("exit", Value::Null);
    client.server.join().unwrap().unwrap();
}

#[test]
fn an_editor_that_vanishes_ends_the_server_with_an_error() {
    let Client { connection, server, .. } = Client::new(Folder::game());
    drop(connection);
    assert!(matches!(server.join().unwrap(), Err(ServeError::Abandoned)));
}
