//! The message bus.

use prowess::bus::Reach::{Descendants, Exact};
use prowess::bus::{DeliveryError, MessageBus, Reach, Subscription};
use prowess::{Content, Error, MessageBody, Tag, Verb};
use serde::{Deserialize, Serialize};

use crate::support::Game;

#[derive(Serialize, Deserialize)]
struct Score(u32);

impl MessageBody for Score {
    const NAME: &'static str = "test.score";
}

/// Has the same bytes as a `Score`.
#[derive(Serialize, Deserialize)]
struct Ammo(u32);

impl MessageBody for Ammo {
    const NAME: &'static str = "test.ammo";
}

type Heard = Vec<(&'static str, u32)>;

struct Radio {
    game: Game,
    bus: MessageBus<Heard>,
    news: Tag,
    kill: Tag,
}

impl Radio {
    fn new() -> Self {
        let game = Game::new(
            r#"
            tags = ["News.Kill.Double", "Weather"]
            abilities.Boast.steps = [{ do = "message", channel = "News.Kill", magnitude = 3 }]
            "#,
        );
        let bus = MessageBus::new(game.world.content().clone());
        Self { bus, news: game.id("News"), kill: game.id("News.Kill"), game }
    }

    fn listen(&mut self, channel: &str, reach: Reach, name: &'static str) -> Subscription {
        let channel = self.game.id(channel);
        self.bus.subscribe(channel, reach, move |d, Score(n)| d.host().push((name, n))).unwrap()
    }

    fn broadcast(&mut self, score: u32) -> Heard {
        let mut heard = Heard::new();
        assert_eq!(self.bus.broadcast(&mut heard, self.kill, &Score(score)), Ok(vec![]));
        heard
    }

    fn deliver(&mut self) -> Heard {
        let mut heard = Heard::new();
        assert_eq!(self.bus.deliver(&mut heard, self.game.world.events()), []);
        heard
    }
}

#[test]
fn a_message_reaches_its_channel_then_the_ancestors_that_match_partly() {
    let mut radio = Radio::new();
    radio.listen("News", Descendants, "all news");
    radio.listen("News", Exact, "only news");
    radio.listen("News.Kill", Descendants, "first");
    radio.listen("News.Kill", Exact, "second");
    radio.listen("News.Kill.Double", Descendants, "child");
    radio.listen("Weather", Descendants, "weather");
    assert_eq!(radio.broadcast(1), [("first", 1), ("second", 1), ("all news", 1)]);
}

#[test]
fn a_worlds_messages_come_in_order_before_those_that_listeners_send() {
    let mut radio = Radio::new();
    let (actor, news, kill) = (radio.game.spawn(), radio.news, radio.kill);
    let answer = radio.bus.subscribe(kill, Exact, move |delivery, Score(n)| {
        assert_eq!((delivery.sender(), delivery.channel()), (Some(actor), kill));
        delivery.send(news, &Score(n * 10)).unwrap();
    });
    answer.unwrap();
    radio.listen("News", Descendants, "news");
    for score in [1, 2] {
        radio.game.edit(actor).send_message(kill, &Score(score)).unwrap();
    }
    assert_eq!(radio.deliver(), [1, 2, 10, 20].map(|n| ("news", n)));
}

#[test]
fn a_message_step_sends_a_verb() {
    let mut radio = Radio::new();
    let (actor, kill) = (radio.game.spawn(), radio.kill);
    let listener = radio.bus.subscribe(radio.news, Descendants, move |delivery, verb: Verb| {
        assert_eq!((delivery.channel(), verb.verb, verb.instigator), (kill, kill, Some(actor)));
        delivery.host().push(("verb", verb.magnitude as u32));
    });
    listener.unwrap();
    let boast = radio.game.grant(actor, "Boast");
    radio.game.edit(actor).activate(boast).unwrap();
    assert_eq!(radio.deliver(), [("verb", 3)]);
}

#[test]
fn an_unsubscribed_listener_hears_no_more() {
    let mut radio = Radio::new();
    let leaver = radio.listen("News.Kill", Exact, "leaver");
    radio.listen("News.Kill", Exact, "stayer");
    assert_eq!([radio.bus.unsubscribe(leaver), radio.bus.unsubscribe(leaver)], [true, false]);
    assert_eq!(radio.broadcast(1), [("stayer", 1)]);
}

#[test]
fn changes_made_during_a_delivery_count_from_the_next_message() {
    let mut radio = Radio::new();
    let (old, news) = (radio.listen("News", Descendants, "old"), radio.news);
    let once = radio.bus.subscribe(radio.kill, Exact, move |delivery, Score(n)| {
        delivery.host().push(("once", n));
        assert!(delivery.unsubscribe(old) && delivery.unsubscribe(delivery.subscription()));
        delivery.subscribe(news, Descendants, |d, Score(n)| d.host().push(("new", n))).unwrap();
    });
    once.unwrap();
    assert_eq!(radio.broadcast(1), [("once", 1), ("old", 1)]);
    assert_eq!(radio.broadcast(2), [("new", 2)]);
}

#[test]
fn a_listener_of_another_type_is_reported_and_the_rest_still_hear() {
    let mut radio = Radio::new();
    let (channel, mut heard) = (radio.kill, Heard::new());
    let wrong = radio.bus.subscribe(channel, Exact, |d, Ammo(n)| d.host().push(("ammo", n)));
    radio.listen("News.Kill", Exact, "score");
    let errors = radio.bus.broadcast(&mut heard, channel, &Score(1)).unwrap();
    let [DeliveryError::WrongType { channel: on, subscription, expected, .. }] = errors[..] else {
        panic!("{errors:?}");
    };
    assert_eq!((on, subscription, expected), (channel, wrong.unwrap(), "test.ammo"));
    assert_eq!(heard, [("score", 1)]);
}

#[test]
fn an_endless_echo_is_cut_and_reported() {
    let mut radio = Radio::new();
    let channel = radio.kill;
    let echo = radio.bus.subscribe(channel, Exact, move |d, n: Score| d.send(channel, &n).unwrap());
    let errors = radio.bus.broadcast(&mut Heard::new(), channel, &Score(1));
    assert!(
        matches!(errors.unwrap()[..], [DeliveryError::Runaway { channel: on, .. }] if on == channel)
    );
    radio.bus.unsubscribe(echo.unwrap());
    radio.listen("News.Kill", Exact, "later");
    assert_eq!(radio.broadcast(2), [("later", 2)]);
}

#[test]
fn a_channel_from_other_content_is_refused() {
    let mut bus = Radio::new().bus;
    let foreign = Content::builder().tags(["Other"]).build().unwrap().tag("Other").unwrap();
    assert!(matches!(bus.subscribe(foreign, Exact, |_, _: Score| ()), Err(Error::ForeignId(_))));
    assert!(matches!(bus.broadcast(&mut vec![], foreign, &Score(1)), Err(Error::ForeignId(_))));
}
