//! Gives each pawn a body, and poses it by its animation layer and its montage.

mod armour;
mod attachments;
mod placement;
mod skeleton;
mod stance;

use std::collections::HashMap;

use bevy::prelude::*;
use placement::Placement;
use prowess::{ActorRef, Team};
use prowess_shooter::items::animation_layer;

use prowess_shooter::pawns::{Body, Life, Pawn};
use skeleton::Bone;
pub use skeleton::HEIGHT;
use stance::{Gait, Stance};

use crate::Stage;
use crate::approach;
use crate::art::{Materials, palette};
use crate::audio::{Sound, Speakers};
use crate::session::Game;

/// Metres covered by two steps at a run.
const STRIDE: f32 = 3.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress, attachments::dress).in_set(Stage::Dress))
        .add_systems(Update, placement::place.in_set(Stage::Place))
        .add_systems(Update, (animate, move_bones, attachments::carry).chain().in_set(Stage::Pose));
}

/// A pawn's body. Cues set its public fields, and the animation lets them wear off.
#[derive(Component)]
pub struct Figure {
    pub recoil: f32,
    /// The level direction that it was pushed in.
    pub flinch: Vec3,
    /// Seconds until it falls, once it is dying.
    pub limp_in: Option<f32>,
    /// The end of its gun's barrel, in the world.
    pub muzzle: Option<Transform>,
    pub velocity: Vec3,
    pitch: f32,
    gait: Gait,
    blended: Stance,
    /// The blended stance with its recoil and flinch.
    shown: Stance,
}

/// The meshes of a team and a look, for each bone.
type Outfit = Vec<(Bone, Handle<Mesh>, Option<Handle<Mesh>>)>;

fn dress(
    mut commands: Commands,
    game: Game,
    dressed: Query<(), With<Figure>>,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut outfits: Local<HashMap<(Option<Team>, bool), Outfit>>,
) {
    for (pawn, state) in game.world().with::<Pawn>() {
        let entity = game.entity(pawn.id()).filter(|&entity| !dressed.contains(entity));
        let (Some(entity), Some(body)) = (entity, Body::of(pawn)) else {
            continue;
        };
        let team = pawn.owner_or_self().team();
        let is_feminine = state.look.iter().any(|&tag| game.is(Some(tag), "Look.Feminine"));
        let outfit = outfits.entry((team, is_feminine)).or_insert_with(|| {
            let colour = palette::team(team);
            let parts = |bone| {
                let plates = meshes.add(armour::plates(bone, colour, is_feminine));
                (bone, plates, armour::lights(bone, colour).map(|lights| meshes.add(lights)))
            };
            Bone::all().map(parts).collect()
        });
        let stance = Stance::of_layer(layer(pawn), 0.0);
        let figure = Figure {
            recoil: 0.0,
            flinch: Vec3::ZERO,
            limp_in: None,
            muzzle: None,
            velocity: Vec3::ZERO,
            pitch: 0.0,
            gait: default(),
            blended: stance,
            shown: stance,
        };
        let size = Vec3::splat(body.stand_height / HEIGHT);
        let mut dressed = commands.entity(entity);
        dressed.insert((figure, Placement::default(), Visibility::default()));
        dressed.entry::<Transform>().and_modify(move |mut transform| transform.scale = size);
        for (bone, plates, lights) in outfit {
            let mut part = commands.spawn((*bone, materials.solid(plates), ChildOf(entity)));
            if let Some(lights) = lights {
                part.with_child(materials.glowing(lights));
            }
        }
    }
}

fn layer(pawn: ActorRef<'_>) -> &str {
    animation_layer(pawn).unwrap_or("Unarmed")
}

/// The name of a pawn's montage, and how far it has got.
fn montage<'w>(game: &Game, pawn: ActorRef<'w>) -> Option<(&'w str, f32)> {
    let (montage, content) = (pawn.owner_or_self().montage()?, pawn.world().content());
    let past = game.client().filter(|client| client.sample(pawn.id()).is_some());
    let position =
        past.map_or(montage.position(), |client| montage.position_at(client.view_time()));
    let progress = position.seconds() / content.montage_length(montage.id())?.seconds().max(1e-3);
    Some((content.name(montage.id())?, progress as f32))
}

fn animate(
    game: Game,
    time: Res<Time>,
    mut speakers: Speakers,
    mut figures: Query<(Entity, &mut Figure, &Transform)>,
) {
    let seconds = time.delta_secs();
    for (entity, figure, place) in &mut figures {
        let (Some(pawn), figure) = (game.actor(entity), figure.into_inner()) else { continue };
        let gait = &mut figure.gait;
        let stride = if gait.is_crouched { STRIDE * 0.6 } else { STRIDE };
        let cycle = gait.cycle + gait.velocity.with_y(0.0).length().min(7.0) * seconds / stride;
        let is_footfall = ((cycle + 0.25) * 2.0).floor() > ((gait.cycle + 0.25) * 2.0).floor();
        if is_footfall && !gait.is_airborne {
            speakers.play_at(Sound::Step, place.translation);
        }
        gait.cycle = cycle.fract();

        let mut goal = Stance::of_layer(layer(pawn), figure.pitch).walking(*gait);
        let montage = montage(&game, pawn);
        if let Some((name, progress)) = montage {
            goal = goal.playing(name, progress);
        }
        figure.limp_in = figure.limp_in.map(|left| left - seconds);
        // Whoever missed the cue, as by joining late, sees the body fall when its montage ends.
        let is_limp = pawn.get::<Pawn>().is_some_and(|pawn| pawn.life != Life::Alive)
            && figure.limp_in.map_or(montage.is_none(), |left| left <= 0.0);
        let (goal, rate) = if is_limp { (Stance::fallen(), 8.0) } else { (goal, 22.0) };
        figure.blended = figure.blended.mix(goal, approach(rate, seconds));

        figure.shown = figure.blended;
        figure.shown.recoil(figure.recoil);
        figure.shown.lean(place.rotation.inverse() * figure.flinch * 0.25);
        figure.recoil *= 1.0 - approach(16.0, seconds);
        figure.flinch *= 1.0 - approach(12.0, seconds);
    }
}

fn move_bones(figures: Query<&Figure>, mut bones: Query<(&Bone, &ChildOf, &mut Transform)>) {
    for (bone, owner, mut transform) in &mut bones {
        if let Ok(figure) = figures.get(owner.parent()) {
            *transform = bone.place(&figure.shown);
        }
    }
}
