use std::cell::Cell;

use glam::Vec3;

use super::Target;
use super::filter::{Filter, Side, trace};
use crate::content::{Keys, keywords};
use crate::formula::{Expr, Inputs, Item, Items, Kind, List, Name, Narrowing, list_of};
use crate::{ActorId, ActorRef, Error, View};

keywords! {
    /// How a `target` step finds its targets.
    pub enum Shape {
        /// What the controller has chosen, within `range`. If it has chosen nothing, a step that
        /// does not wait for confirmation takes what the ability is aimed at.
        Chosen = "chosen",
        /// The first thing along the aim, or else the point at `range`.
        Line = "line",
        /// The point on the ground below where `Line` ends, for an area or a placed actor.
        Ground = "ground",
        /// The actors within `range` of the owner, nearest first.
        Radius = "radius",
        /// Those of `Radius` that lie within `angle` around the aim.
        Cone = "cone",
        /// All the actors along the aim, up to `range` and in a band of `width`, nearest first.
        Beam = "beam",
    }
}

/// How far below the end of the aim the ground is looked for.
const GROUND_DEPTH: f32 = 1000.0;
/// Keeps rounding from losing what stands exactly on the edge of a cone or a beam.
const SLACK: f32 = 0.001;
/// The points that are tried along a path through a shape. Only a cone needs more than the first.
const PROBES: u8 = 32;

/// The bodies in the area of the last search, before its shape and filter had their say.
#[derive(Default)]
pub(crate) struct Nearby {
    pub(crate) bodies: Vec<ActorId>,
    /// With the squares of their distances.
    ranked: Vec<(f32, ActorId)>,
}

/// The sphere that holds a radius, cone or beam, with the numbers that shape it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    pub(crate) center: Vec3,
    pub(crate) radius: f32,
    range: f32,
    spread: f32,
}

/// A way to find targets.
pub(crate) struct Search {
    shape: Shape,
    range: Option<Expr>,
    /// Widens the places that were found into all the actors around them.
    area: Option<Expr>,
    /// A cone's angle in degrees, or a beam's width.
    spread: Option<Expr>,
    /// It has an `area` and no `shape`, so it widens the run's targets and not the controller's choice.
    pub(crate) widens_targets: bool,
    filter: Filter,
    narrowing: Narrowing,
    /// Takes the place of the owner as the centre, or of what is chosen.
    around: Option<List>,
    /// Takes the place of the aim.
    toward: Option<List>,
    among: Option<List>,
    without: Option<List>,
    pub(crate) finds_untargetable: bool,
    /// Whether it is given targets, which do not come nearest first by themselves.
    must_order: bool,
}

keys! {
    pub(crate) const SEARCH for Step.0, Aura.0 {
        /// How far it reaches, in metres.
        range => set(into Magnitude);
        /// Takes the actors within this many metres of the place that was found.
        area;
        /// A cone's whole angle, in degrees.
        angle => set(into Magnitude);
        /// A beam's whole width, in metres.
        width => set(into Magnitude);
        /// Whose side a target may be on.
        side => set(Side);
        /// A condition on a target's tags, or a formula about it.
        filter => set(into String);
        /// How many targets to keep.
        most => set(u32);
        /// Which come first: `nearest`, `farthest`, `random`, or the lowest of a formula about each.
        sort;
        /// The places to search from, in place of the owner's.
        around;
        /// The place to point at, in place of the owner's aim.
        toward;
        /// The actors to choose from, in place of a search.
        among;
        /// Actors to leave out.
        without;
        /// Whether it also finds what is not targetable, such as projectiles.
        untargetable;
    }
}

impl Search {
    pub(crate) fn read(keys: &mut Keys<'_, '_>, shape: Shape) -> Self {
        keys.describe(&SEARCH);
        if shape != Shape::Chosen {
            keys.require("range");
        }
        if matches!(shape, Shape::Radius | Shape::Cone | Shape::Beam) {
            keys.forbid(&["area"], &format!("another `shape`: a {shape} is already an area"));
        }
        if shape != Shape::Chosen {
            keys.forbid(&["among"], "no `shape`, since it takes the place of one");
        }
        if matches!(shape, Shape::Chosen | Shape::Radius) {
            keys.forbid(&["toward"], "a `shape` that has a direction");
        }
        let angle = read_spread(keys, "angle", 360.0, Shape::Cone, shape);
        let width = read_spread(keys, "width", f64::INFINITY, Shape::Beam, shape);
        Self {
            shape,
            range: keys.optional("range"),
            area: keys.optional("area"),
            spread: angle.or(width),
            widens_targets: ["area", "sort", "without"].iter().any(|key| keys.has(key))
                && !keys.has("shape"),
            filter: Filter::read(keys, if keys.has("among") { Side::Any } else { Side::Others }),
            narrowing: Narrowing::read(keys, Kind::Actors, ["nearest", "farthest"]),
            around: keys.with("around", list_of(Kind::Points)),
            toward: keys.with("toward", list_of(Kind::Points)),
            among: keys.with("among", list_of(Kind::Points)),
            without: keys.with("without", list_of(Kind::Actors)),
            finds_untargetable: keys.or_default("untargetable"),
            must_order: shape == Shape::Chosen
                && !keys.has("area")
                && (keys.has("among") || keys.has("sort")),
        }
    }

    /// Whether what it finds depends only on its extent, and on the actors in that.
    pub(crate) fn is_fixed(&self) -> bool {
        let is_counted = self.narrowing.most.as_ref().is_some_and(|most| most.constant().is_none());
        self.filter.test.formula.is_none()
            && !(self.narrowing.is_sorted() || is_counted)
            && [&self.around, &self.toward, &self.without].iter().all(|list| list.is_none())
    }

    /// Whether it starts from the targets that the run has, or from a formula that may.
    pub(crate) fn goes_on(&self) -> bool {
        self.widens_targets && self.among.is_none() && self.around.is_none()
    }

    fn origin(&self, owner: ActorRef<'_>, inputs: &Inputs<'_>) -> Result<Option<Vec3>, Error> {
        self.around.as_ref().map_or(Ok(owner.position()), |around| around.place(inputs))
    }

    fn direction(&self, origin: Vec3, inputs: &Inputs<'_>) -> Result<Vec3, Error> {
        let place = self.toward.as_ref().map(|toward| toward.place(inputs)).transpose()?.flatten();
        Ok(place
            .and_then(|place| (place - origin).try_normalize())
            .unwrap_or_else(|| inputs.holder().aim()))
    }

    /// How many chosen targets it takes and from how far, where it says so.
    pub(crate) fn limits(&self, inputs: &Inputs<'_>) -> Result<(Option<u32>, Option<f32>), Error> {
        let most = self.narrowing.most(inputs)?.filter(|_| self.area.is_none());
        Ok((most, metres(&self.range, Name::RANGE, inputs)?))
    }

    /// `None` if the owner has no position.
    pub(crate) fn extent(
        &self,
        owner: ActorRef<'_>,
        inputs: &Inputs<'_>,
    ) -> Result<Option<Extent>, Error> {
        let Some((range, center)) =
            metres(&self.range, Name::RANGE, inputs)?.zip(self.origin(owner, inputs)?)
        else {
            return Ok(None);
        };
        let spread = self.spread.as_ref().map_or(Ok(0.0), |spread| spread.value(inputs))? as f32;
        let is_beam = self.shape == Shape::Beam;
        let radius = if is_beam { libm::hypotf(range, spread / 2.0) } else { range };
        Ok(Some(Extent { center, radius, range, spread }))
    }

    pub(crate) fn takes_chosen(&self) -> bool {
        self.shape == Shape::Chosen && self.among.is_none() && self.around.is_none()
    }

    /// Replaces `found`. An owner with no position finds only what it has chosen, if that needs no range.
    pub(crate) fn run(
        &self,
        owner: ActorRef<'_>,
        inputs: &Inputs<'_>,
        chosen: &[Target],
        nearby: &mut Nearby,
        found: &mut Vec<Target>,
    ) -> Result<(), Error> {
        let (range, area) =
            (metres(&self.range, Name::RANGE, inputs)?, metres(&self.area, Name::AREA, inputs)?);
        let (world, origin) = (owner.view, self.origin(owner, inputs)?);
        let place_of = |target: &Target| target.place(world);
        found.clear();
        match (self.shape, origin.zip(range)) {
            (Shape::Chosen, _) => {
                let is_in_range = |target: &Target| {
                    let distance = origin.zip(place_of(target)).map(|(from, to)| from.distance(to));
                    range.is_none_or(|range| distance.is_some_and(|distance| distance <= range))
                };
                match self.among.as_ref().or(self.around.as_ref()) {
                    Some(list) => found.extend(list.items(inputs)?.targets()),
                    None => found.extend_from_slice(chosen),
                }
                found.retain(is_in_range);
            }
            (_, None) => {}
            (Shape::Radius, Some((origin, range))) => {
                match &self.around {
                    Some(around) => found.extend(around.items(inputs)?.targets()),
                    None => found.push(Target::Point(origin)),
                }
                widen(world, range, nearby, found);
            }
            (Shape::Cone | Shape::Beam, _) => {
                let Some(Extent { center, radius, range, spread }) = self.extent(owner, inputs)?
                else {
                    return Ok(());
                };
                found.push(Target::Point(center));
                widen(world, radius, nearby, found);
                let aim = self.direction(center, inputs)?;
                found.retain(|target| {
                    let offset = place_of(target).filter(|_| target.actor() != owner.avatar());
                    offset.is_some_and(|place| self.spans(place - center, aim, range, spread))
                });
            }
            (Shape::Line | Shape::Ground, Some((origin, range))) => {
                found.extend(self.aim(inputs, origin, range)?.filter(|end| end.validate().is_ok()));
            }
        }
        if let Some(radius) = area {
            widen(world, radius, nearby, found);
        }
        self.narrow(inputs, found)
    }

    fn narrow(&self, inputs: &Inputs<'_>, found: &mut Vec<Target>) -> Result<(), Error> {
        let (world, mut failure) = (inputs.world(), Ok(()));
        let unwanted = self.without.as_ref().map(|list| list.items(inputs)).transpose()?;
        let mut accepts = |id| {
            let body =
                world.actor(id).ok().filter(|body| self.finds_untargetable || body.is_targetable());
            let body =
                body.filter(|_| unwanted.as_ref().is_none_or(|it| !it.has(&id.into(), world)));
            body.is_some_and(|body| {
                self.filter.matches(inputs, body).inspect_err(|&it| failure = Err(it)) == Ok(true)
            })
        };
        found.retain(|target| target.actor().is_none_or(&mut accepts));
        if self.narrowing.is_sorted() || self.must_order {
            let mut items: Items = found.drain(..).map(Item::Target).collect();
            if self.must_order
                && let Some(from) = self.origin(inputs.holder(), inputs)?
            {
                let metres =
                    |item: &Item| item.place(world).map_or(f32::MAX, |to| from.distance(to));
                items.sort(|item| Ok::<_, Error>(metres(item).into()))?;
            }
            self.narrowing.apply(&mut items, inputs)?;
            found.extend(items.targets());
        } else if let Some(most) = self.narrowing.most(inputs)? {
            found.truncate(most as usize);
        }
        failure
    }

    /// The share of `step` after which `body` is just inside the radius, cone or beam, if the filter
    /// takes it. A start inside counts only if `counts_inside`.
    pub(crate) fn entry(
        &self,
        inputs: &Inputs<'_>,
        body: ActorRef<'_>,
        [from, step]: [Vec3; 2],
        counts_inside: bool,
    ) -> Option<f32> {
        let Extent { center, radius, range, spread } =
            self.extent(inputs.holder(), inputs).ok()??;
        let (aim, start) = (self.direction(center, inputs).ok()?, from - center);
        let mut shares = clipped([0.0, 1.0], [start, step], radius)?;
        if self.shape == Shape::Beam {
            let along = [start - aim * range / 2.0, step].map(|it| it.project_onto_normalized(aim));
            let aside = [start, step].map(|it| it.reject_from_normalized(aim));
            shares = clipped(clipped(shares, along, range / 2.0)?, aside, spread / 2.0)?;
        }
        let holds = |share: &f32| {
            let offset = from + step * *share - center;
            offset.length() <= radius
                && (self.shape == Shape::Radius || self.spans(offset, aim, range, spread))
        };
        if !counts_inside && holds(&0.0) {
            return None;
        }
        let [first, last] = shares;
        let probe = |at: u8| first + (last - first) * (f32::from(at) + 0.5) / f32::from(PROBES);
        (0..PROBES).map(probe).find(holds).filter(|_| self.filter.matches(inputs, body) == Ok(true))
    }

    /// Whether a cone or a beam along `aim` holds the place at `offset` from its start.
    fn spans(&self, offset: Vec3, aim: Vec3, range: f32, spread: f32) -> bool {
        let along = offset.dot(aim);
        let aside = (offset - aim * along).length();
        if self.shape == Shape::Cone {
            libm::atan2f(aside, along).to_degrees() <= spread / 2.0 + SLACK
        } else {
            (-SLACK..=range + SLACK).contains(&along) && aside <= spread / 2.0 + SLACK
        }
    }

    fn aim(&self, inputs: &Inputs<'_>, origin: Vec3, range: f32) -> Result<Option<Target>, Error> {
        let (world, failure) = (inputs.world(), Cell::new(Ok(())));
        let Some(body) = inputs.holder().avatar() else { return Ok(None) };
        let far = origin + self.direction(origin, inputs)? * range;
        let start = self.around.as_ref().map(|around| around.actor(inputs)).transpose()?.flatten();
        let stops = |body: ActorRef<'_>| {
            body.is_obstacle()
                || self.filter.accepts(inputs, body).inspect_err(|&it| failure.set(Err(it)))
                    == Ok(true)
        };
        let hit = trace(
            world,
            [origin, far],
            &[body, start.and_then(ActorRef::avatar).unwrap_or(body)],
            stops,
        );
        if self.shape == Shape::Line {
            return failure.get().and(Ok(Some(hit.map_or(Target::Point(far), Target::Hit))));
        }
        // Starting a little above keeps a point that is already on the ground from missing it.
        let above = hit.map_or(far, |hit| hit.point) + Vec3::Y * 0.01;
        let ignore = hit.and_then(|hit| hit.actor).unwrap_or(body);
        let ground = trace(world, [above, above - Vec3::Y * GROUND_DEPTH], &[ignore], stops);
        failure.get().and(Ok(ground.map(|ground| Target::Point(ground.point))))
    }
}

/// The part of `first..=last` for which `start + step * share` is no longer than `radius`.
fn clipped([first, last]: [f32; 2], [start, step]: [Vec3; 2], radius: f32) -> Option<[f32; 2]> {
    let speed = step.length();
    if speed < f32::EPSILON {
        return (start.length() <= radius).then_some([first, last]);
    }
    let nearest = -start.dot(step / speed) / speed;
    let half = (radius * radius - (start + step * nearest).length_squared()).sqrt() / speed;
    let [first, last] = [first.max(nearest - half), last.min(nearest + half)];
    (half >= 0.0 && first <= last).then_some([first, last])
}

fn metres(length: &Option<Expr>, name: Name, inputs: &Inputs<'_>) -> Result<Option<f32>, Error> {
    length.as_ref().map(|length| Ok(inputs.adjusted(name, length)? as f32)).transpose()
}

/// Reads the key that only the shape `owner` has, and must have.
fn read_spread(
    keys: &mut Keys<'_, '_>,
    key: &'static str,
    most: f64,
    owner: Shape,
    shape: Shape,
) -> Option<Expr> {
    if shape == owner {
        keys.require(key);
    } else {
        keys.forbid(&[key], &format!("`shape = \"{owner}\"`"));
    }
    let spread: Expr = keys.optional(key)?;
    spread
        .constant()
        .is_none_or(|number| keys.check_range(key, number, 0.0..=most))
        .then_some(spread)
}

/// Replaces `found` with the actors within `radius` of any of its places, nearest first.
pub(super) fn widen(world: View<'_>, radius: f32, nearby: &mut Nearby, found: &mut Vec<Target>) {
    let Nearby { bodies, ranked } = nearby;
    let centers = || found.iter().filter_map(|target| target.place(world));
    bodies.clear();
    for center in centers() {
        world.space().within(world, center, radius, bodies);
        if found.len() > 1 {
            bodies.sort_unstable();
            bodies.dedup();
        }
    }
    let with_distance = |&id: &ActorId| {
        let position = world.actor(id).ok().and_then(ActorRef::position);
        let to_each = centers().filter_map(|center| Some(position?.distance_squared(center)));
        (to_each.fold(f32::INFINITY, f32::min), id)
    };
    ranked.clear();
    ranked.extend(bodies.iter().map(with_distance));
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    ranked.dedup();
    found.clear();
    found.extend(ranked.iter().map(|&(_, id)| Target::Actor(id)));
}
