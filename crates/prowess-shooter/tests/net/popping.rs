//! What a renderer would draw of other pawns, in a match between bots.

use std::collections::BTreeMap;

use prowess::*;
use prowess_net::{Client, Conditions};
use prowess_shooter::Shooter;
use prowess_shooter::geometry::scenery;
use prowess_shooter::movement::Pose;
use prowess_shooter::pawns::{Life, life};
use prowess_shooter::play::{BotMatch, PlayOptions};

/// In metres: the stock dash covers 0.31 in a tick.
const LONGEST_STEP: f32 = 1.0;
/// In ticks. A pawn that has just spawned appears out of nowhere, and so does all that it sees.
const SETTLING: u64 = 45;

#[derive(Default, Debug)]
struct Tally {
    arrivals: u32,
    departures: u32,
    pops: Vec<String>,
}

#[derive(Default)]
struct Watcher {
    /// The tick from which the server has had each pawn that is alive there.
    born: BTreeMap<ActorId, u64>,
    drawn: BTreeMap<ActorId, BTreeMap<ActorId, Pose>>,
    tally: Tally,
}

impl Watcher {
    fn watch(&mut self, tick: u64, player: ActorId, client: &Client) {
        let world = client.world().view();
        let pawns = world.with::<Pose>().map(|(pawn, _)| pawn.id());
        let others = pawns.filter(|&pawn| !client.controls(pawn) && client.sample(pawn).is_some());
        let now = BTreeMap::from_iter(others.filter_map(|id| Some((id, client.interpolated(id)?))));
        let before = self.drawn.insert(player, now.clone()).unwrap_or_default();

        let is_settled = |pawn| self.born.get(&pawn).is_some_and(|born| tick > born + SETTLING);
        let own = world.actor(player).ok().filter(|own| own.avatar().is_some_and(is_settled));
        let Some(eye) = own.and_then(ActorRef::position) else { return };
        let is_in_sight = |pose: &Pose| {
            [0.3, 1.0]
                .iter()
                .any(|up| scenery(world).trace(eye, pose.position() + Vec3::Y * up).is_none())
        };
        let gone = before.keys().filter(|pawn| !now.contains_key(pawn));
        for &pawn in now.keys().chain(gone).filter(|&&pawn| is_settled(pawn)) {
            let pop = match (before.get(&pawn), now.get(&pawn)) {
                (Some(from), Some(to)) => {
                    let step = from.position().distance(to.position());
                    (step > LONGEST_STEP && is_in_sight(to)).then_some("jumps")
                }
                (None, Some(pose)) => {
                    self.tally.arrivals += 1;
                    is_in_sight(pose).then_some("appears")
                }
                (pose, _) => {
                    self.tally.departures += 1;
                    pose.is_some_and(is_in_sight).then_some("vanishes")
                }
            };
            let place = now.get(&pawn).or(before.get(&pawn)).unwrap().position();
            let pop = pop.map(|how| {
                format!("on tick {tick}, {pawn} {how} at {place:.1} before {player} at {eye:.1}")
            });
            self.tally.pops.extend(pop);
        }
    }
}

fn watch(conditions: &str, seconds: f64, seed: u64) -> Tally {
    let content = Shooter::new().stock_builder().build().unwrap();
    let options = PlayOptions::new()
        .with_length(Time::from_seconds(seconds))
        .with_bots(16)
        .with_seed(seed)
        .with_network(conditions.parse::<Conditions>().unwrap());
    let mode = content.find("TeamDeathmatch").unwrap();
    let (mut game, mut watcher) =
        (BotMatch::new(content, mode, options).unwrap(), Watcher::default());
    while !game.is_over() {
        let (world, tick) = (game.world().view(), game.world().tick());
        let players = game.players().map(|player| world.actor(player).unwrap());
        let alive =
            players.filter(|&it| life(it) == Some(Life::Alive)).filter_map(|it| it.avatar());
        let born = |pawn| (pawn, watcher.born.get(&pawn).copied().unwrap_or(tick));
        watcher.born = alive.map(born).collect();
        game.step_watched(|player, client| watcher.watch(tick, player, client));
    }
    watcher.tally
}

#[test]
fn no_pawn_appears_vanishes_or_jumps_in_plain_sight() {
    let tally = watch("rtt=100,jitter=10,loss=1", 12.0, 1);
    assert!(tally.arrivals > 50 && tally.departures > 10, "{tally:?}");
    assert!(tally.pops.is_empty(), "{tally:#?}");
}
