//! The kill feed, at the top right, and a word under the reticle for the player's own kills.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess_shooter::health::Elimination;

use super::widgets::*;
use crate::art::palette::AMBER;
use crate::session::Game;

const LINES: usize = 6;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_observer(report);
}

#[derive(Component)]
struct Feed;

#[derive(Component)]
struct Praise;

fn spawn(mut commands: Commands) {
    commands.spawn((
        Feed,
        floating(Node { right: MARGIN, top: MARGIN, ..column(4.0, AlignItems::End) }),
    ));
    commands.spawn((
        Praise,
        floating(Node { width: percent(100), top: percent(68), ..column(4.0, AlignItems::Center) }),
    ));
}

/// The gun, or else the kind of damage: `Grenade` for `Damage.Grenade`.
fn means<'a>(game: &'a Game, news: &Elimination) -> &'a str {
    let content = game.content();
    let mut kinds = news
        .instigator_tags
        .iter()
        .filter_map(|&tag| content.tags().name(tag)?.strip_prefix("Damage."));
    news.gun.and_then(|gun| content.name(gun)).or_else(|| kinds.next()).unwrap_or(">")
}

fn report(
    sent: On<MessageSent>,
    mut commands: Commands,
    game: Game,
    feed: Single<(Entity, Option<&Children>), With<Feed>>,
    praise: Single<Entity, With<Praise>>,
) {
    let Some(news) = sent.message.body::<Elimination>() else { return };
    let (feed, lines) = *feed;
    for &oldest in lines.into_iter().flatten().rev().skip(LINES - 1) {
        commands.entity(oldest).try_despawn();
    }
    let name = |player| label(game.name(player), 15.0, game.colour(player).mix(&INK, 0.2));
    let killer = news.instigator.filter(|&killer| killer != news.victim);
    let is_own_kill = killer.is_some_and(|killer| game.is_me(killer));
    let mut line =
        commands.spawn((panel(row(10.0), [10.0, 4.0]), Fleeting::new(7.0), ChildOf(feed)));
    if let Some(killer) = killer {
        line.with_child(name(killer));
    }
    line.with_child(label(means(&game, &news), 13.0, FAINT)).with_child(name(news.victim));
    if is_own_kill || game.is_me(news.victim) {
        line.insert(Outline::new(px(1), px(0), AMBER));
    }
    if is_own_kill {
        let words =
            children![label("Eliminated", 17.0, AMBER), label(game.name(news.victim), 17.0, INK)];
        commands.spawn((
            panel(row(10.0), [12.0, 5.0]),
            Fleeting::new(2.0),
            ChildOf(*praise),
            words,
        ));
    }
}
