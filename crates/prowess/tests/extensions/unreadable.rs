//! A game's own types that could not be read back from a snapshot or a packet.

use std::collections::BTreeMap;

use prowess::bus::MessageBus;
use prowess::*;
use serde::{Deserialize, Serialize};

use crate::support::Game;

macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

types! {
    #[serde(untagged)]
    enum Untagged { #[default] Nothing, Number(u8) }

    #[serde(tag = "kind")]
    enum Tagged { #[default] Nothing, Number { value: u8 } }

    struct Plain { value: u8 }

    struct Flattened { #[serde(flatten)] inner: Plain }

    struct Sparse { #[serde(skip_serializing_if = "Option::is_none")] note: Option<u8> }

    struct Forgetful { #[serde(skip_serializing)] first: u8, second: u8 }

    enum Mood { #[default] Calm, Tired(f32), Angry(String), Odd(Vec<Untagged>) }

    enum Rare<T> { #[default] First, Second, Third(T) }

    struct Sound {
        rival: Option<ActorId>,
        #[serde(default, alias = "old")]
        scores: BTreeMap<String, Vec<f64>>,
        #[serde(skip)]
        cache: u8,
        next: Option<Box<Sound>>,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Body<T>(T);

impl<T: GameState> MessageBody for Body<T> {
    const NAME: &'static str = "game.body";
}

struct Keep<T>(T);

impl<T: GameState + Default> Step for Keep<T> {
    type State = T;

    fn run(&self, _: &mut StepContext<'_>, state: &mut T) -> Result<Flow, Error> {
        state.clone_from(&self.0);
        Ok(Flow::WaitTick)
    }
}

/// What becomes of `value` as state, input, a message, a broadcast, a blob and a step's state.
fn errors<T: GameState + Default>(value: T) -> [Option<Error>; 6] {
    let (mut registry, kept) = (Registry::new(), value.clone());
    registry.input::<T>("game.value").step("game.keep", move |_| Some(Keep(kept.clone())));
    let text = "tags = ['News']\nabilities.Keep.steps = [{ do = 'game.keep' }]";
    let mut game = Game::with(text, &registry, WorldOptions::new());
    let (hero, news, body) = (game.spawn(), game.id("News"), Body(value.clone()));
    let keep = game.grant(hero, "Keep");
    game.edit(hero).activate(keep).unwrap();
    let of_step = game.world.events().faults().iter().find_map(|report| match report.fault {
        Fault::Step(_, error) => Some(error),
        _ => None,
    });
    [
        game.edit(hero).insert(value.clone()).err(),
        game.edit(hero).submit_typed(&value).err(),
        game.edit(hero).send_message(news, &body).err(),
        MessageBus::<()>::new(game.world.content().clone()).broadcast(&mut (), news, &body).err(),
        Blob::of(&value).err().map(Error::from),
        of_step,
    ]
}

#[track_caller]
fn assert_is_refused<T: GameState + Default>(value: T, cause: &str) {
    for error in errors(value) {
        assert!(
            matches!(error, Some(Error::Encode(why)) if why.to_string().contains(cause)),
            "{error:?}"
        );
    }
}

#[test]
fn a_value_that_would_not_read_back_is_refused_with_the_cause() {
    assert_is_refused(Untagged::Number(1), "untagged");
    assert_is_refused(Tagged::Number { value: 1 }, "`tag`");
    assert_is_refused(Flattened::default(), "flatten");
    assert_is_refused(Sparse { note: None }, "skip_serializing_if");
    assert_is_refused(Forgetful::default(), "skip_serializing");
}

#[test]
fn so_is_one_that_could_later_become_such_a_value() {
    assert_is_refused(Sparse { note: Some(1) }, "`note`");
    assert_is_refused(Mood::Calm, "untagged");
    assert_is_refused(Vec::<Flattened>::new(), "flatten");
}

#[test]
fn state_and_input_are_refused_however_deep_the_variant_lies() {
    let value = Rare::Third(Rare::Third(Rare::Third(Untagged::Number(1))));
    let [state, input, ..] = errors(value);
    assert!(matches!([state, input], [Some(Error::Encode(_)), Some(Error::Encode(_))]));
}

#[test]
fn other_uses_of_serde_are_stored() {
    assert_eq!(errors(Sound::default()), [None; 6]);
}
