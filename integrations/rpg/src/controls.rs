//! Keys and the mouse.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::game::{Mine, Walk};

pub fn plugin(app: &mut App) {
    app.add_observer(bind_skills).add_systems(RunFixedMainLoop, steer.in_set(FrameSystems::Input));
}

fn bind_skills(mine: On<Add, Mine>, mut commands: Commands) {
    let skills = InputMap::new()
        .with(MouseButton::Left, "Input.Fireball")
        .with(MouseButton::Right, "Input.Lightning")
        .with(KeyCode::KeyQ, "Input.Slam")
        .with(KeyCode::Space, "Input.Dash");
    commands.entity(mine.entity).insert(skills);
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    hero: Single<(Entity, &Transform), With<Mine>>,
    mut actors: Actors,
) -> Result {
    let ((hero, place), (camera, eye)) = (*hero, *camera);
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = Vec2::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyW, KeyCode::KeyS));
    actors.set_input(hero, &Walk(way))?;
    if let Some(ray) =
        window.cursor_position().and_then(|at| camera.viewport_to_world(eye, at).ok())
        && let Some(distance) =
            ray.intersect_plane(place.translation, InfinitePlane3d::new(Vec3::Y))
    {
        actors.set_aim(hero, (ray.get_point(distance) - place.translation).with_y(0.0))?;
    }
    Ok(())
}
