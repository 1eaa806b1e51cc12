//! One actor's whole history: its notes and its charts.

use std::sync::{Arc, Mutex};

use prowess::ActorId;
use serde_json::{Value, json};

use super::Query;
use super::charts::{self, Cache};
use super::source::excerpt;
use crate::recording::{History, Note, NoteKind, Recording};
use crate::report::seconds;
use crate::shared::{Shared, lock};

/// The newest are listed.
const MAX_NOTES: usize = 1000;

/// A note, with a key that stays the same from one request to the next.
struct Listed {
    key: String,
    is_on_client: bool,
    note: Arc<Note>,
}

/// That of its player.
pub(super) fn client_name(history: &History, client: &Recording) -> String {
    let name = client.player.and_then(|player| history.main()?.name(player));
    name.map_or("a spectator".into(), |name| name.to_string())
}

pub(super) fn describe(shared: &Shared, cache: &Mutex<Cache>, query: &Query) -> Value {
    let mut cache = lock(cache);
    let board = shared.board();
    let history = &board.history;
    let (Some(actor), Some((&machine, main))) = (query.actor, history.machines.first_key_value())
    else {
        return Value::Null;
    };
    let client = query.client(history);
    let updates = cache.fetch(actor, [(machine, main)].into_iter().chain(client));
    let mut notes = Vec::from_iter(notes_of(main, actor, false));
    notes.extend(notes_of(main, ActorId::WORLD, false).filter(|_| actor != ActorId::WORLD));
    notes.extend(client.into_iter().flat_map(|(_, client)| notes_of(client, actor, true)));
    let name = main.name(actor).map_or_else(|| actor.to_string(), |name| name.to_string());
    let client = client.map(|(_, it)| (it.player == Some(actor), client_name(history, it)));
    let ([start, end], has_gaps) = (main.span(), main.moments.iter().any(|it| it.has_gaps));
    drop(board);

    notes.sort_by_key(|listed| listed.note.time);
    let corrections = notes.iter().filter(|it| it.note.kind == NoteKind::Correction);
    let corrections = Vec::from_iter(corrections.map(|it| seconds(it.note.time)));
    let mut parts = vec![json!({ "name": name, "leader": 0 })];
    let clients = client.map(|(is_own, name)| {
        parts.push(json!({ "name": name, "leader": 1 }));
        json!({ "part": usize::from(!is_own), "corrections": corrections })
    });
    let troubles = notes.iter().filter(|it| it.note.kind != NoteKind::Change);
    json!({
        "name": name,
        "hasGaps": has_gaps,
        "notes": Vec::from_iter(notes.iter().rev().take(MAX_NOTES).map(note_json)),
        "run": {
            "start": seconds(start),
            "end": seconds(end),
            "notes": Vec::from_iter(troubles.map(|it| [seconds(it.note.time)])),
            "parts": parts,
            "clients": Vec::from_iter(clients),
            "rows": charts::rows(&mut cache, updates, start),
        },
    })
}

fn notes_of(
    recording: &Recording,
    actor: ActorId,
    is_on_client: bool,
) -> impl Iterator<Item = Listed> {
    let notes = recording.tracks.get(&actor).into_iter().flat_map(|track| &track.notes);
    notes.map(move |(serial, note)| Listed {
        key: format!("{} {}", serial.0, note.title),
        is_on_client,
        note: note.clone(),
    })
}

fn note_json(Listed { key, is_on_client, note }: &Listed) -> Value {
    let sources = note.sources.iter().map(|(caption, place)| (caption, excerpt(place)));
    json!({
        "key": key,
        "kind": note.kind,
        "time": seconds(note.time),
        "isOnClient": is_on_client,
        "title": note.title,
        "lines": note.lines,
        "sources": Vec::from_iter(sources),
    })
}
