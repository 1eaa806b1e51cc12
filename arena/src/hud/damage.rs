//! Numbers for the damage that the player deals, and the direction of that which it takes.

use bevy::prelude::*;
use prowess_shooter::feedback::{NumberPop, Signal, Sound};
use prowess_shooter::movement::Angle;

use super::widgets::*;
use crate::Stage;
use crate::approach;
use crate::art::palette::{AMBER, DANGER};
use crate::camera::Screen;
use crate::controls::Look;
use crate::session::Felt;

/// From the centre of the screen to a direction's arc.
const ARC_RADIUS: f32 = 130.0;

pub fn plugin(app: &mut App) {
    app.add_observer(feel)
        .add_systems(Startup, spawn)
        .add_systems(Update, (float, point, redden).in_set(Stage::Hud));
}

#[derive(Component)]
struct Number {
    place: Vec3,
    /// Where it has drifted to on the screen by its end.
    drift: Vec2,
}

/// The yaw in the world that damage came from, so that the arc stays true as the player turns.
#[derive(Component)]
struct Source(Angle);

/// How red the edges of the screen are, from 0 to 1.
#[derive(Component)]
struct Vignette(f32);

fn spawn(mut commands: Commands) {
    commands.spawn((Vignette(0.0), centred(), BackgroundGradient::default(), GlobalZIndex(-2)));
}

fn feel(
    felt: On<Felt>,
    mut commands: Commands,
    look: Res<Look>,
    mut vignette: Single<&mut Vignette>,
) {
    match &felt.0 {
        Signal::Pop(pop) => _ = commands.spawn(number(pop)),
        Signal::Sound(Sound::Hurt) => vignette.0 = (vignette.0 + 0.5).min(1.0),
        Signal::DamageFrom(bearing) => {
            let source =
                Source(Angle::from_radians(look.controls().yaw().radians() + bearing.radians()));
            let ring = Node {
                border: UiRect::all(px(7)),
                border_radius: BorderRadius::MAX,
                ..speck(Vec2::splat(2.0 * ARC_RADIUS))
            };
            commands.spawn((middle(), Fleeting::new(1.5), children![(source, ring)]));
        }
        _ => {}
    }
}

fn number(pop: &NumberPop) -> impl Bundle + use<> {
    let text = if pop.is_critical {
        label(format!("{}!", pop.amount), 38.0, AMBER)
    } else {
        label(pop.amount.to_string(), 24.0, INK)
    };
    let drift = Vec2::from_angle(-0.3 - fastrand::f32()) * (50.0 + 50.0 * fastrand::f32());
    (Number { place: pop.position, drift }, Fleeting::new(1.0), floating(default()), text, shadow())
}

fn float(
    screen: Screen,
    mut numbers: Query<(
        &Number,
        &Fleeting,
        &mut UiTransform,
        &mut TextColor,
        &mut TextShadow,
        &mut Visibility,
    )>,
) {
    for (number, fleeting, mut transform, mut colour, mut shadow, mut visibility) in &mut numbers {
        let (left, place) = (fleeting.0.fraction_remaining(), screen.place(number.place));
        visibility.set_if_neq(visible_if(place.is_some()));
        let Vec2 { x, y } =
            place.unwrap_or_default() + vec2(44.0, -44.0) + number.drift * (1.0 - left.powi(3));
        (transform.translation, transform.scale) =
            (Val2::px(x, y), Vec2::splat(1.0 + 0.4 * left.powi(12)));
        colour.0.set_alpha((left * 4.0).min(1.0));
        shadow.color.set_alpha(colour.0.alpha().powi(2));
    }
}

/// Turns the top of a ring towards a source. Yaws grow to the left, and the screen turns clockwise.
fn turn_towards(source: Angle, view: Angle) -> Rot2 {
    Rot2::radians(-view.to(source).radians())
}

fn point(
    look: Res<Look>,
    ages: Query<&Fleeting>,
    mut arcs: Query<(&Source, &ChildOf, &mut UiTransform, &mut BorderColor)>,
) {
    for (Source(source), owner, mut transform, mut border) in &mut arcs {
        transform.rotation = turn_towards(*source, look.controls().yaw());
        border.top = DANGER
            .with_alpha(ages.get(owner.parent()).map_or(0.0, |age| age.0.fraction_remaining()));
    }
}

fn redden(
    time: Res<Time>,
    vignette: Single<(&mut Vignette, &mut BackgroundGradient, &mut Visibility)>,
) {
    let (mut vignette, mut gradient, mut visibility) = vignette.into_inner();
    visibility.set_if_neq(visible_if(vignette.0 > 0.01));
    let stops = vec![
        ColorStop::percent(DANGER.with_alpha(0.0), 68),
        ColorStop::percent(DANGER.with_alpha(0.3 * vignette.0), 100),
    ];
    *gradient =
        RadialGradient::new(UiPosition::CENTER, RadialGradientShape::FarthestCorner, stops).into();
    vignette.0 *= 1.0 - approach(3.0, time.delta_secs());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arc_lies_on_the_side_that_damage_came_from() {
        // On the screen Y points down, so the top of the ring is at negative Y.
        let arc = |source: Vec3, view: Vec3| {
            turn_towards(Angle::yaw_of(source), Angle::yaw_of(view)) * Vec2::NEG_Y
        };
        assert!(arc(Vec3::NEG_X, Vec3::NEG_Z).abs_diff_eq(Vec2::NEG_X, 1e-3));
        assert!(arc(Vec3::NEG_X, Vec3::NEG_X).abs_diff_eq(Vec2::NEG_Y, 1e-3));
        assert!(arc(Vec3::NEG_X, Vec3::Z).abs_diff_eq(Vec2::X, 1e-3));
        assert!(arc(Vec3::NEG_X, Vec3::X).abs_diff_eq(Vec2::Y, 1e-3));
    }
}
