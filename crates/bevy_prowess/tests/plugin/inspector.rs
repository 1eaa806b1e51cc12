//! The inspector's plugin, asked as its page would ask.

use std::io::{Read, Write};
use std::net::TcpStream;

use bevy::prelude::*;
use bevy_prowess::inspector::Inspector;
use bevy_prowess::prelude::*;

use crate::rig::{Rig, app, hero};

/// Runs frames until it is answered.
fn ask(app: &mut App, method: &str, path: &str, body: &str) -> String {
    let url = app.world().resource::<Inspector>().url().replace("http://", "");
    let ((host, secret), length) = (url.split_once('/').unwrap(), body.len());
    let mut stream = TcpStream::connect(host).unwrap();
    let head =
        format!("{method} /{secret}{path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}");
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    let reader = std::thread::spawn(move || {
        let mut response = String::new();
        stream.read_to_string(&mut response).map(|_| response).unwrap()
    });
    while !reader.is_finished() {
        app.frame(0);
    }
    let response = reader.join().unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    response
}

#[test]
fn one_plugin_shows_named_actors_and_pauses_steps_and_changes_the_game() {
    let mut app = app();
    app.add_plugins(InspectorPlugin::new());
    let knight = app.add((hero(), Name::new("Knight")));
    app.run_ticks(5);
    assert!(ask(&mut app, "GET", "moment", "").contains(r#""name":"Knight""#));

    for (command, tick, is_paused) in [("pause", 5, true), ("step", 6, true), ("resume", 12, false)]
    {
        ask(&mut app, "POST", "command", &format!(r#"{{"do":"{command}"}}"#));
        (0..2).for_each(|_| app.frame(3));
        assert_eq!(app.simulation().world().tick(), tick, "{command}");
        assert_eq!(app.world().resource::<Time<Virtual>>().is_paused(), is_paused, "{command}");
    }

    let id = app.simulation().id(knight).unwrap().to_bits();
    let set = format!(
        r#"{{"do":"change","actor":"{id}","change":{{"set":{{"name":"Health","value":7}}}}}}"#
    );
    ask(&mut app, "POST", "command", &set);
    app.run_ticks(1);
    assert_eq!(app.value(knight, "Health"), Some(7.0));
    let moment = ask(&mut app, "GET", &format!("moment?actor={id}"), "");
    assert!(moment.contains("Health = 7"), "{moment}");
}
