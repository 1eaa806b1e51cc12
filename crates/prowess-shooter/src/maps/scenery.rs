use prowess::{Tag, Vec3};

/// Where something that moves along a line first touches the scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How much of the way it got, from 0 to 1.
    pub fraction: f32,
    /// The direction away from the surface.
    pub normal: Vec3,
    /// Tells the pieces of the scenery apart.
    pub part: u32,
    /// What the piece is made of.
    pub surface: Option<Tag>,
}

impl Impact {
    /// An impact on a piece that is made of nothing in particular.
    pub fn new(fraction: f32, normal: Vec3, part: u32) -> Self {
        Self { fraction, normal, part, surface: None }
    }
}

/// The parts of a map that never move. A game can answer these with its own physics, as long as
/// the server and its clients get the same answers.
///
/// Any method that a later version adds will have a default.
pub trait Scenery: Send + Sync + 'static {
    /// The first thing on the line from `from` to `to`.
    fn trace(&self, from: Vec3, to: Vec3) -> Option<Impact>;

    /// Any part that is on that line. The server asks this very often, to tell who sees whom, and
    /// names the part that was in the way last time as `likely`. The default is what `trace` finds.
    #[expect(unused_variables, reason = "the name documents the default's argument")]
    fn blocker(&self, from: Vec3, to: Vec3, likely: Option<u32>) -> Option<u32> {
        self.trace(from, to).map(|impact| impact.part)
    }

    /// Whether a ball that moves from `from` to `to` touches one part.
    fn ball_touches(&self, part: u32, radius: f32, from: Vec3, to: Vec3) -> bool;

    /// Moves the centre of an upright box, and stops it just short of the first thing in its way.
    fn slide(&self, half_size: Vec3, from: Vec3, to: Vec3) -> Option<Impact>;

    /// Whether an upright box fits with its centre at `center`.
    fn fits(&self, half_size: Vec3, center: Vec3) -> bool;
}
