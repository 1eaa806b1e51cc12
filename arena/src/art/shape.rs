use std::f32::consts::{PI, TAU};

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

/// How many metres a texture covers before it repeats.
const TILE: f32 = 2.0;

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    colour: LinearRgba,
}

/// A flat-shaded mesh that is put together from coloured solids.
#[derive(Clone, Default)]
#[must_use]
pub struct Shape(Vec<Vertex>);

impl Shape {
    pub fn new() -> Self {
        Self::default()
    }

    /// A convex face, whose front is the side away from `behind`.
    pub fn face(mut self, corners: &[Vec3], behind: Vec3, colour: Color) -> Self {
        for pair in corners[1..].windows(2) {
            let mut triangle = [corners[0], pair[0], pair[1]];
            let cross = (pair[0] - corners[0]).cross(pair[1] - corners[0]);
            let Some(mut normal) = cross.try_normalize() else { continue };
            if normal.dot(corners[0] - behind) < 0.0 {
                triangle.reverse();
                normal = -normal;
            }
            self.0.extend(triangle.map(|position| Vertex {
                position,
                normal,
                colour: colour.into(),
            }));
        }
        self
    }

    /// A box whose edges are cut off, so that they catch the light.
    pub fn block(mut self, centre: impl Into<Vec3>, size: impl Into<Vec3>, colour: Color) -> Self {
        let (centre, half) = (centre.into(), size.into() / 2.0);
        let bevel = (half.min_element() * 0.35).min(0.05);
        let on = |face: Vec3, corner: Vec3| centre + corner * (half - bevel) + face * bevel;
        let signs = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
        for axis in 0..3 {
            let [a, b, c] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            for a in [a, -a] {
                self = self.face(&signs.map(|(u, v)| on(a, a + b * u + c * v)), centre, colour);
            }
            for (b, c) in signs.map(|(u, v)| (b * u, c * v)) {
                let (near, far) = (b + c - a, b + c + a);
                let edge = [on(b, near), on(b, far), on(c, far), on(c, near)];
                self = self.face(&edge, centre, colour);
                if axis == 0 {
                    for a in [a, -a] {
                        self =
                            self.face(&[a, b, c].map(|face| on(face, a + b + c)), centre, colour);
                    }
                }
            }
        }
        self
    }

    /// A convex outline of (radius, height) points, turned around the upright through `centre`.
    fn turned(mut self, centre: Vec3, outline: &[Vec2], sides: u16, colour: Color) -> Self {
        let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
        for side in 0..sides {
            let at = |point: Vec2, along: f32| {
                let (sin, cos) = ((f32::from(side) + along) * TAU / f32::from(sides)).sin_cos();
                centre + vec3(cos * point.x, point.y, sin * point.x)
            };
            let behind = at(middle, 0.0).midpoint(at(middle, 1.0));
            for pair in outline.windows(2) {
                let corners =
                    [at(pair[0], 0.0), at(pair[0], 1.0), at(pair[1], 1.0), at(pair[1], 0.0)];
                self = self.face(&corners, behind, colour);
            }
        }
        self
    }

    /// A level ring between two radii, which is a disc if the inner one is 0.
    pub fn ring(self, centre: Vec3, [inner, outer]: [f32; 2], height: f32, colour: Color) -> Self {
        let corners = [(inner, -0.5), (outer, -0.5), (outer, 0.5), (inner, 0.5), (inner, -0.5)];
        self.turned(centre, &corners.map(|(radius, y)| vec2(radius, y * height)), 24, colour)
    }

    pub fn ball(self, centre: Vec3, radius: f32, bands: u16, colour: Color) -> Self {
        let point =
            |band| Vec2::from(f32::sin_cos(f32::from(band) * PI / f32::from(bands))) * radius;
        self.turned(centre, &Vec::from_iter((0..=bands).map(point)), bands * 3 / 2, colour)
    }

    /// Recolours each corner by where it is.
    pub fn painted(mut self, paint: impl Fn(Vec3, LinearRgba) -> LinearRgba) -> Self {
        for vertex in &mut self.0 {
            vertex.colour = paint(vertex.position, vertex.colour).with_alpha(1.0);
        }
        self
    }

    pub fn inside_out(mut self) -> Self {
        self.0.reverse();
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl From<Shape> for Mesh {
    fn from(Shape(vertices): Shape) -> Self {
        let uv = |Vertex { position, normal, .. }: &Vertex| match normal.abs().max_position() {
            0 => position.zy() / TILE,
            1 => position.xz() / TILE,
            _ => position.xy() / TILE,
        };
        let positions = Vec::from_iter(vertices.iter().map(|vertex| vertex.position));
        let normals = Vec::from_iter(vertices.iter().map(|vertex| vertex.normal));
        let colours = Vec::from_iter(vertices.iter().map(|vertex| vertex.colour.to_f32_array()));
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(vertices.iter().map(uv)))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It comes out right only if the surface is closed and every face looks outwards.
    fn volume(Shape(vertices): Shape) -> f32 {
        let cone = |it: &[Vertex]| it[0].position.dot(it[1].position.cross(it[2].position)) / 6.0;
        vertices.chunks(3).map(cone).sum()
    }

    #[test]
    fn solids_are_closed_and_face_outwards() {
        let (centre, colour) = (vec3(3.0, -2.0, 1.0), Color::WHITE);
        let solids = [
            (Shape::new().block(centre, [1.0, 2.0, 3.0], colour), 6.0),
            (Shape::new().ring(centre, [1.0, 2.0], 0.5, colour), PI * 3.0 * 0.5),
            (Shape::new().ball(centre, 1.0, 24, colour), PI * 4.0 / 3.0),
        ];
        for (shape, smooth) in solids {
            let share = volume(shape) / smooth;
            assert!((0.98..1.0).contains(&share), "{share}");
        }
    }
}
