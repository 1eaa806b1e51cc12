//! Colours, meshes and materials. All of them are made in code.

pub mod guns;
pub mod palette;
mod shape;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
pub use shape::Shape;

pub fn plugin(app: &mut App) {
    app.init_resource::<Materials>().init_resource::<guns::Models>();
}

/// Meshes carry their own colours, so these two serve everything but the map and the sky.
#[derive(Resource)]
pub struct Materials {
    solid: Handle<StandardMaterial>,
    glowing: Handle<StandardMaterial>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        let solid = StandardMaterial { perceptual_roughness: 0.6, reflectance: 0.3, ..default() };
        let glowing = StandardMaterial { unlit: true, fog_enabled: false, ..default() };
        Self { solid: world.add_asset(solid), glowing: world.add_asset(glowing) }
    }
}

impl Materials {
    pub fn solid(&self, mesh: &Handle<Mesh>) -> impl Bundle + use<> {
        (Mesh3d(mesh.clone()), MeshMaterial3d(self.solid.clone()))
    }

    pub fn glowing(&self, mesh: &Handle<Mesh>) -> impl Bundle + use<> {
        (Mesh3d(mesh.clone()), MeshMaterial3d(self.glowing.clone()), NotShadowCaster)
    }

    pub fn model(&self, model: &Model) -> impl Bundle + use<> {
        (self.solid(&model.solid), children![self.glowing(&model.glowing)])
    }
}

/// A solid thing with lights on it.
#[derive(Clone)]
pub struct Model {
    solid: Handle<Mesh>,
    glowing: Handle<Mesh>,
}

impl Model {
    pub fn new(meshes: &mut Assets<Mesh>, solid: Shape, glowing: Shape) -> Self {
        Self { solid: meshes.add(solid), glowing: meshes.add(glowing) }
    }
}
