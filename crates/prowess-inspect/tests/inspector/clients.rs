//! Servers and clients.

use prowess::{AbilityId, ActorId, Input, Spec, World};
use prowess_inspect::{Inspector, InspectorOptions};
use prowess_net::{ClientId, Server, ServerOptions, Session};
use serde_json::json;

use crate::rig::{CONTENT, Page, change, content, spawn, value};

struct Match {
    session: Session,
    client: ClientId,
    mage: ActorId,
    inspector: Inspector,
    is_server_watched: bool,
}

impl Match {
    /// The server stuns the mage at 3 s, and its client casts before it can know.
    fn ambush(is_server_watched: bool) -> Self {
        let mut world = World::new(content(CONTENT));
        let (mage, content) = (spawn(&mut world, "Vitals"), world.content().clone());
        let mut session = Session::new(Server::new(world, ServerOptions::new()));
        let client = session.join("rtt=200".parse().unwrap());
        session.server_mut().set_controller(mage, client).unwrap();
        let inspector = Inspector::start(InspectorOptions::new()).unwrap();
        inspector.name(mage, "mage");
        let mut game = Self { session, client, mage, inspector, is_server_watched };
        let cast = Input::Activate(content.find::<AbilityId>("Bolt").unwrap(), None);
        game.play(180);
        let mut actor = game.session.server_mut().world_mut().actor_mut(mage).unwrap();
        actor.apply(&Spec::new(content.find("Stun").unwrap())).unwrap();
        for _ in 0..2 {
            game.session.client_mut(client).unwrap().submit(mage, cast.clone()).unwrap();
            game.play(60);
        }
        game
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            assert!(
                !self.is_server_watched
                    || self.inspector.begin_tick(self.session.server_mut().world_mut())
            );
            self.session.step();
            let server = self.session.server_mut();
            if self.is_server_watched {
                self.inspector.watch(server.world(), server.events());
            }
            server.clear_events();
            let client = self.session.client_mut(self.client).unwrap();
            self.inspector.watch_client(self.client, client);
            client.clear_events();
        }
    }
}

#[test]
fn a_client_is_set_against_its_server_with_the_cause_of_its_correction() {
    let game = Match::ambush(true);
    let page = Page::of(&game.inspector);
    let notes = page.notes(game.mage);
    let correction = notes.iter().find(|note| note["kind"] == "correction").unwrap();
    assert_eq!(
        correction["title"],
        "The client is corrected for something that it could not foresee"
    );
    assert!(correction["lines"][0].as_str().unwrap().contains("Mana 20 -> 50"), "{correction}");

    let before = page.moment(game.mage, correction["time"].as_f64().unwrap() - 0.03);
    let mana = ["details", "client"].map(|side| value(&before[side]["attributes"], "Mana"));
    assert_eq!(mana, ["50", "20"]);
    assert_eq!(page.get("status")["clients"][0][1], "mage");
}

#[test]
fn a_client_alone_explains_its_refusals_and_takes_no_command() {
    let mut game = Match::ambush(false);
    let (page, mage) = (Page::of(&game.inspector), game.mage);
    let notes = page.notes(mage);
    assert_eq!(notes[0]["title"], "Bolt cannot start (tags_blocked)");
    assert!(notes[0]["lines"][1].as_str().unwrap().contains("granted by Stun"), "{}", notes[0]);
    assert!(notes.iter().any(|note| note["kind"] == "correction"));

    for command in
        [json!({ "do": "pause" }), change(mage, json!({ "set": { "name": "Mana", "value": 1 } }))]
    {
        let refusal = page.command(command, || game.play(1)).unwrap_err();
        assert!(refusal.contains("use the server's inspector"), "{refusal}");
    }
}
