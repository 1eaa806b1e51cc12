//! Draws whichever map the match is played on, from the blocks that pawns collide with.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::renderer::RenderAdapterInfo;
use prowess::Def;
use prowess_shooter::game::MatchState;
use prowess_shooter::geometry::{Block, Map};
use wgpu_types::DeviceType;

use crate::Stage;
use crate::art::Shape;
use crate::art::palette::{AMBER, CHARCOAL, IVORY, PAVING, SAND, SLATE, TEAL, VIOLET};
use crate::session::Game;

/// How far paint stands out from what it is painted on.
const COAT: f32 = 0.012;
/// Anything lower is cover to crouch behind.
const LOW: f32 = 1.5;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, build.in_set(Stage::Dress));
}

#[derive(Component)]
struct Built(Def<Map>);

fn build(
    mut commands: Commands,
    game: Game,
    built: Query<(Entity, &Built)>,
    adapter: Res<RenderAdapterInfo>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let Some(id) = MatchState::of(game.world()).map(|state| state.map) else { return };
    let Ok(map) = game.content().get(id) else { return };
    match built.single() {
        Ok((_, built)) if built.0 == id => return,
        Ok((other, _)) => commands.entity(other).despawn(),
        Err(_) => {}
    }
    let is_metal = |block: &Block| game.is(block.surface, "Surface.Metal");
    let blocks = map.blocks.iter().map(|block| match block.rises {
        Some(slope) => ramp(block, slope.uphill()),
        None if block.max.y <= 0.0 => {
            Shape::new().block(centre(block), block.max - block.min, PAVING)
        }
        None => obstacle(block, is_metal(block)),
    });
    let marks =
        map.spawns.iter().map(|spawn| Shape::new().ring(spawn.at, [0.62, 0.7], 2.0 * COAT, IVORY));
    let material = StandardMaterial {
        base_color_texture: Some(images.add(panels(adapter.device_type))),
        perceptual_roughness: 0.9,
        reflectance: 0.2,
        ..default()
    };
    let mesh = meshes.add(blocks.chain(marks).fold(Shape::new(), Shape::and));
    commands.spawn((Built(id), Mesh3d(mesh), MeshMaterial3d(materials.add(material))));
}

fn centre(block: &Block) -> Vec3 {
    block.min.midpoint(block.max)
}

/// Amber marks low cover and ledges. Teal and violet tell the two halves of the map apart.
fn obstacle(block: &Block, is_metal: bool) -> Shape {
    let (centre, size) = (centre(block), block.max - block.min);
    let band = |shape: Shape, y: f32, height: f32, colour: Color| {
        shape.block(centre.with_y(y), (size + 2.0 * COAT).with_y(height), colour)
    };
    let body = Shape::new().block(centre, size, if is_metal { SLATE } else { SAND });
    // Darker at the foot, as if light did not reach the corner.
    let body = body.painted(|at, colour| colour * if at.y < centre.y { 0.72 } else { 1.0 });
    if size.y < LOW {
        return band(body, block.max.y - 0.14, 0.12, AMBER);
    }
    let body = band(body, block.min.y + 0.14, 0.28, CHARCOAL);
    let side = if centre.x.abs() < 2.0 {
        SLATE
    } else if centre.x < 0.0 {
        TEAL
    } else {
        VIOLET
    };
    if !is_metal {
        let body = band(body, block.min.y + size.y * 0.68, size.y * 0.14, side);
        return band(body, block.min.y + size.y * 0.58, size.y * 0.02, IVORY);
    }
    let posts = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
    let body = band(band(body, block.max.y - 0.16, 0.2, CHARCOAL), centre.y, 0.3, side);
    posts.into_iter().fold(body, |shape, (x, z)| {
        let place = centre + vec3(x, 0.0, z) * (size / 2.0 - 0.1 + 2.0 * COAT);
        shape.block(place, [0.2, size.y + COAT, 0.2], CHARCOAL)
    })
}

fn ramp(block: &Block, uphill: Vec3) -> Shape {
    let (centre, half) = (centre(block), (block.max - block.min) / 2.0);
    let across = uphill.cross(Vec3::Y);
    let at = |along: f32, up: f32, side: f32| {
        centre + (uphill * along + Vec3::Y * up + across * side) * half
    };
    let inside = at(0.5, -0.5, 0.0);
    let strip =
        |shape: Shape, [low, high]: [f32; 2], [left, right]: [f32; 2], lift: f32, colour| {
            let corners = [(low, left), (low, right), (high, right), (high, left)];
            shape.face(
                &corners.map(|(along, side)| at(along, along, side) + Vec3::Y * lift),
                inside,
                colour,
            )
        };
    let mut shape = strip(Shape::new(), [-1.0, 1.0], [-1.0, 1.0], 0.0, SLATE);
    for up in [[(1.0, 1.0), (1.0, -1.0)], [(-1.0, -1.0), (1.0, -1.0)]] {
        let [(a, b), (c, d)] = up;
        shape = shape.face(
            &[at(a, b, -1.0), at(a, b, 1.0), at(c, d, 1.0), at(c, d, -1.0)],
            inside,
            SLATE,
        );
    }
    for side in [-1.0, 1.0] {
        shape = shape.face(
            &[at(-1.0, -1.0, side), at(1.0, -1.0, side), at(1.0, 1.0, side)],
            inside,
            SLATE,
        );
        shape = strip(shape, [-1.0, 1.0], [side * 0.9, side], COAT, AMBER);
    }
    (-4..=4_i8).map(|tread| f32::from(tread) * 0.2).fold(shape, |shape, along| {
        strip(shape, [along - 0.015, along + 0.015], [-0.75, 0.75], COAT, CHARCOAL)
    })
}

/// A slab with a seam around it, with mipmaps so that it does not shimmer in the distance.
fn panels(device: DeviceType) -> Image {
    const LEVELS: u32 = 9;
    const SIZE: u32 = 1 << (LEVELS - 1);
    const SEAM: f32 = 0.008;
    let level = |size: u32| {
        (0..size * size).flat_map(move |index| {
            let in_seam =
                |at: u32| (SEAM * size as f32 - at.min(size - 1 - at) as f32).clamp(0.0, 1.0);
            let seam = in_seam(index % size).max(in_seam(index / size));
            let shade = (255.0 - 52.0 * seam) as u8;
            [shade, shade, shade, u8::MAX]
        })
    };
    let mut image = Image::new_uninit(
        Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.texture_descriptor.mip_level_count = LEVELS;
    image.data = Some((0..LEVELS).flat_map(|mip| level(SIZE >> mip)).collect());
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        // Mesa's software driver can spend a minute on one frame of a face that is seen edge-on.
        anisotropy_clamp: if device == DeviceType::Cpu { 1 } else { 8 },
        ..ImageSamplerDescriptor::linear()
    });
    image
}
