//! A small game with an inspector, and the requests that a page would make.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use prowess::{AbilityId, ActorId, ActorMut, Content, Spec, World};
use prowess_inspect::{Inspector, InspectorOptions};
use serde_json::{Value, json};

pub const CONTENT: &str = include_str!("content.toml");

pub fn content(text: &str) -> Arc<Content> {
    Content::builder().load_str("spells.toml", text).build().unwrap()
}

pub fn spawn(world: &mut World, set: &str) -> ActorId {
    let (content, mut actor) = (world.content().clone(), world.spawn());
    actor.grant_attributes(content.find(set).unwrap()).unwrap();
    for name in ["Bolt", "Ritual"] {
        actor.grant(content.find::<AbilityId>(name).unwrap()).unwrap();
    }
    actor.id()
}

pub struct Page {
    pub host: String,
    pub secret: String,
}

impl Page {
    pub fn of(inspector: &Inspector) -> Self {
        let parts = Vec::from_iter(inspector.url().split('/'));
        Self { host: parts[2].into(), secret: parts[3].into() }
    }

    pub fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The status and the body. Each of `headers` ends with a line break.
    pub fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let (length, mut response) = (body.len(), String::new());
        let request = format!("{line} HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        self.open(&request).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn host_header(&self) -> String {
        format!("Host: {}\r\n", self.host)
    }

    pub fn get(&self, path: &str) -> Value {
        let (status, body) =
            self.send(&format!("GET /{}/{path}", self.secret), &self.host_header(), "");
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    pub fn moment(&self, actor: ActorId, at: f64) -> Value {
        self.get(&format!("moment?actor={}&at={at}", actor.to_bits()))
    }

    /// Newest first.
    pub fn notes(&self, actor: ActorId) -> Vec<Value> {
        self.get(&format!("past?actor={}", actor.to_bits()))["notes"].as_array().unwrap().clone()
    }

    /// Calls `game` until the command is answered.
    pub fn command(&self, command: Value, mut game: impl FnMut()) -> Result<String, String> {
        let line = format!("POST /{}/command", self.secret);
        let (status, body) = std::thread::scope(|scope| {
            let request =
                scope.spawn(|| self.send(&line, &self.host_header(), &command.to_string()));
            while !request.is_finished() {
                game();
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            request.join().unwrap()
        });
        if status == 200 { Ok(body) } else { Err(body) }
    }
}

pub fn change(actor: ActorId, change: Value) -> Value {
    json!({ "do": "change", "actor": actor.to_bits().to_string(), "change": change })
}

/// The value of the item called `name` in one of a moment's panels, or null.
pub fn value<'a>(panel: &'a Value, name: &str) -> &'a Value {
    let item = panel.as_array().unwrap().iter().find(|item| item["name"] == name);
    item.map_or(&Value::Null, |item| &item["value"])
}

pub struct Game {
    pub world: World,
    pub inspector: Inspector,
    pub page: Page,
    pub mage: ActorId,
    pub ogre: ActorId,
}

impl Game {
    pub fn new() -> Self {
        Self::with(InspectorOptions::new())
    }

    pub fn with(options: InspectorOptions) -> Self {
        let (mut world, inspector) =
            (World::new(content(CONTENT)), Inspector::start(options).unwrap());
        inspector.attach(&mut world);
        let [mage, ogre] = ["mage", "ogre"].map(|name| {
            let id = spawn(&mut world, "Vitals");
            inspector.name(id, name);
            id
        });
        Self { page: Page::of(&inspector), world, inspector, mage, ogre }
    }

    /// Runs the game's loop as often as that would take with no pause.
    pub fn play(&mut self, seconds: f64) {
        for _ in 0..(seconds * 60.0).round() as u32 {
            self.world.step();
            self.world.clear_events();
        }
    }

    pub fn mage(&mut self) -> ActorMut<'_> {
        self.world.actor_mut(self.mage).unwrap()
    }

    /// Returns whether it started.
    pub fn cast(&mut self, name: &str) -> bool {
        let ability: AbilityId = self.world.content().find(name).unwrap();
        self.mage().activate(ability).is_ok()
    }

    /// From the ogre to the mage.
    pub fn inflict(&mut self, name: &str) {
        let spec = Spec::new(self.world.content().find(name).unwrap());
        let spec = self.world.actor(self.ogre).unwrap().spec(spec).unwrap();
        self.mage().apply(&spec).unwrap();
    }

    pub fn set(&mut self, name: &str, base: f64) {
        let attribute = self.world.content().find(name).unwrap();
        self.mage().set_base(attribute, base).unwrap();
    }

    /// No tick runs meanwhile.
    pub fn command(&mut self, command: Value) -> Result<String, String> {
        self.page.command(command, || _ = self.inspector.begin_tick(&mut self.world))
    }
}
