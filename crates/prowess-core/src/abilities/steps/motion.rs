//! The steps that move and turn actors.

use glam::Vec3;

use super::action::{Action, Recipient};
use super::interpret::Frame;
use super::perform::make_carried_spec;
use super::program::Op;
use super::recipients::Who;
use crate::abilities::read::seconds;
use crate::content::{Keys, Spanned};
use crate::formula::{Expr, Inputs, Item, Items, Kind, List, Name, list_of};
use crate::ids::EffectId;
use crate::targeting::{self, Side};
use crate::{ActorRef, Error, MotionCollision, MotionPath, MotionSpec, Target, Time, motion};

table! {
    /// A `dash`, a `push` or a `pull`.
    pub(super) struct MotionStep for Step.0 {
        /// Whom it moves. The default is the owner for `dash`, and otherwise the targets.
        pub(super) on: Option<Who>;
        /// The place to move towards, and not beyond. The default for `pull` is the owner.
        toward: Option<List> [read = list_of(Kind::Points)] => set(into String);
        /// The place to move away from. The default for `push` is the owner.
        away_from: Option<List> [read = list_of(Kind::Points)] => set(into String);
        /// Metres a second.
        speed: Option<Expr> => set(into Magnitude);
        /// How long it takes.
        seconds: Option<Expr> [read = seconds] => set(into Magnitude);
        /// How far, in metres.
        distance: Option<Expr> => set(into Magnitude);
        /// How many metres short of `toward` it stops.
        gap: Option<Expr> => set(into Magnitude);
        /// With true, it goes the way that the owner is walking, if the game's space knows that.
        steered: bool => set(bool);
        /// With true, it arrives at the actor `toward` in the same time, wherever that goes.
        follow: bool => set(bool);
        /// How many metres it rises half way, in an arc.
        height: Option<Expr> => set(into Magnitude);
        /// With true, it is level, and leaves rising and falling to the game's gravity.
        falls: bool => set(bool);
        /// The most speed that a body with momentum keeps afterwards. The default is 0.
        end_speed: Option<Expr> => set(into Magnitude);
        /// Whether it passes through scenery and obstacles.
        through: bool;
        /// The bodies that stop it besides obstacles, as the one who is moved sees them.
        stops_at: Option<Side> => set(Side);
        /// Effects for the one who is moved, if something stops it early.
        pub(super) on_impact: Vec<Spanned<EffectId>> => extend(list of String);
    }
}

impl MotionStep {
    pub(super) fn read(keys: &mut Keys<'_, '_>, name: &str) -> Option<Self> {
        let has_direction = keys.has("toward") || keys.has("away_from");
        let has_end = keys.has("toward") || name == "pull" && !has_direction;
        let given = ["speed", "seconds", "distance"].iter().filter(|key| keys.has(key)).count();
        let has_pace = keys.has("speed") || keys.has("seconds");
        if given == 3 || !(given == 2 || has_end && has_pace) {
            keys.reject("do", format!("`{name}` takes two of `speed`, `seconds` and `distance`, or one of the first two and `toward`"));
        }
        if keys.has("toward") {
            keys.forbid(&["away_from"], "no `toward` beside it");
        } else if !has_end {
            keys.forbid(&["gap", "follow"], "`toward`");
        }
        if has_direction || name != "dash" {
            keys.forbid(&["steered"], "a `dash` with no `toward` or `away_from`");
        }
        let (mut step, owner) =
            (Self::read_keys(keys)?, Some(List::party(keys.reader().scope.holder())));
        if step.follow || step.falls {
            keys.forbid(&["height"], "no `follow` or `falls` beside it");
        }
        if step.through {
            keys.forbid(&["stops_at", "on_impact"], "no `through` beside it");
        }
        match name {
            "push" if !has_direction => step.away_from = owner,
            "pull" if !has_direction => step.toward = owner,
            _ => {}
        }
        step.on.get_or_insert(
            if name == "dash" { Recipient::Owner } else { Recipient::Targets }.into(),
        );
        Some(step)
    }

    pub(super) fn perform(&self, frame: &mut Frame<'_, '_>) -> Result<(), Error> {
        let Some(on) = &self.on else { return Ok(()) };
        let plan = |moved: ActorRef<'_>, inputs: &Inputs<'_>, plan: &mut Items| {
            let Some((velocity, seconds)) = self.course(moved, inputs)? else { return Ok(()) };
            plan.extend([Item::Target(Target::Direction(velocity)), Item::Number(seconds)]);
            for formula in [&self.height, &self.end_speed] {
                plan.push(Item::Number(formula.as_ref().map_or(Ok(0.0), |it| it.value(inputs))?));
            }
            if let Some(list) = self.toward.as_ref().filter(|_| self.follow)
                && let Some(other) = list.actor(inputs)?
                && let Some((from, to)) = moved.position().zip(motion::footing(other))
            {
                let offset = from + velocity * seconds as f32 - to;
                plan.extend([other.id().into(), Item::Target(Target::Direction(offset))]);
            }
            Ok(())
        };
        frame.each_prepared(on, motion::land, plan, |frame, slot, plan| {
            let Some(spec) = self.planned(plan) else { return Ok(()) };
            motion::start(frame.sim, slot, spec, self.stops_at)?;
            for effect in &self.on_impact {
                let spec = make_carried_spec(frame, effect.value)?;
                frame.sim.edit(slot).extras.edit().motion.edit().on_impact.push_copy(&spec);
                frame.sim.rt.scratch.specs.give_back(spec);
            }
            Ok(())
        })
    }

    fn planned(&self, plan: &[Item]) -> Option<MotionSpec> {
        use Item::Number;
        use Target::{Actor, Direction};
        let (
            [Item::Target(Direction(velocity)), Number(seconds), Number(height), Number(end_speed)],
            followed,
        ) = plan.split_first_chunk()?
        else {
            return None;
        };
        let path = match *followed {
            [Item::Target(Actor(other)), Item::Target(Direction(offset))] => {
                MotionPath::Follow(other, offset)
            }
            _ if *height != 0.0 => MotionPath::Arc(*velocity, *height as f32),
            _ => MotionPath::Line(*velocity),
        };
        let collision = if self.through { MotionCollision::Through } else { MotionCollision::Stop };
        let (length, end_speed) = (Time::from_seconds(*seconds), end_speed.max(0.0) as f32);
        Some(MotionSpec { path, length, collision, falls: self.falls, end_speed })
    }

    /// The velocity and how many seconds it lasts, unless there is nowhere to go.
    fn course(
        &self,
        moved: ActorRef<'_>,
        inputs: &Inputs<'_>,
    ) -> Result<Option<(Vec3, f64)>, Error> {
        let Some(from) = motion::footing(moved) else { return Ok(None) };
        let value =
            |formula: &Option<Expr>| formula.as_ref().map(|it| it.value(inputs)).transpose();
        let (direction, room) = match (&self.toward, &self.away_from) {
            (Some(list), _) | (_, Some(list)) => {
                let Some(place) = footing(list, inputs)? else { return Ok(None) };
                match self.toward {
                    Some(_) => {
                        let room =
                            f64::from(from.distance(place)) - value(&self.gap)?.unwrap_or_default();
                        ((place - from).normalize_or_zero(), room)
                    }
                    None => ((from - place).normalize_or(inputs.holder().aim()), f64::INFINITY),
                }
            }
            (None, None) => {
                let owner = inputs.holder();
                let steering = self.steered.then(|| owner.view.space().steering(owner)).flatten();
                (steering.unwrap_or_else(|| owner.aim()), f64::INFINITY)
            }
        };
        let distance =
            self.distance.as_ref().map(|it| inputs.adjusted(Name::RANGE, it)).transpose()?;
        let (speed, seconds) = (value(&self.speed)?, value(&self.seconds)?);
        let metres = distance
            .or(speed.zip(seconds).map(|(speed, seconds)| speed * seconds))
            .unwrap_or(room)
            .min(room);
        if metres <= 0.0 && self.height.is_some() {
            return Ok(seconds.filter(|&it| it > 0.0).map(|seconds| (Vec3::ZERO, seconds)));
        }
        let speed =
            speed.unwrap_or(metres / seconds.unwrap_or_default().max(Time::SHORTEST.seconds()));
        Ok((metres > 0.0 && speed > 0.0).then(|| (direction * speed as f32, metres / speed)))
    }
}

/// The first place that `list` gives. For an actor in an arc, or a hit on one, that is beneath it.
fn footing(list: &List, inputs: &Inputs<'_>) -> Result<Option<Vec3>, Error> {
    Ok(list.items(inputs)?.iter().find_map(|item| {
        let body = item.target()?.actor().and_then(|id| inputs.world().actor(id).ok());
        let lift = body.and_then(motion::lift).unwrap_or_default();
        Some(item.place(inputs.world())? - Vec3::Y * lift)
    }))
}

table! {
    pub(super) struct Teleport for Step.0 {
        /// Whom it moves. The default is the owner.
        pub(super) on: Who;
        /// Where to, such as `target` or `ahead(self, 5)`.
        to: List [required, read = list_of(Kind::Points)];
        /// The farthest that it goes, in metres.
        range: Option<Expr>;
        /// Whether it passes through scenery and obstacles.
        through: bool => set(bool);
    }
}

impl Teleport {
    pub(super) fn perform(&self, frame: &mut Frame<'_, '_>) -> Result<(), Error> {
        let plan = |moved: ActorRef<'_>, inputs: &Inputs<'_>, plan: &mut Items| {
            let range =
                self.range.as_ref().map_or(Ok(f64::MAX), |it| inputs.adjusted(Name::RANGE, it))?;
            let Some(place) = footing(&self.to, inputs)? else { return Ok(()) };
            let from = moved.position().unwrap_or(place);
            let to = if f64::from(from.distance(place)) > range {
                from.move_towards(place, range.max(0.0) as f32)
            } else {
                place
            };
            plan.push(Item::Target(Target::Point(to)));
            Ok(())
        };
        frame.each_prepared(&self.on, motion::land, plan, |frame, slot, plan| {
            let [Item::Target(Target::Point(to))] = *plan else { return Ok(()) };
            motion::teleport(frame.sim, slot, to, self.through)
        })
    }
}

pub(super) fn turn(
    frame: &mut Frame<'_, '_>,
    on: &Who,
    toward: Option<&List>,
    like: Option<&List>,
    by: Option<&Expr>,
) -> Result<(), Error> {
    let plan = |turned: ActorRef<'_>, inputs: &Inputs<'_>, plan: &mut Items| {
        let degrees = by.map(|by| by.value(inputs)).transpose()?;
        let place = toward.map(|list| list.place(inputs)).transpose()?.flatten();
        let model = like.map(|list| list.actor(inputs)).transpose()?.flatten();
        let facing =
            place.zip(turned.position()).and_then(|(to, from)| (to - from).try_normalize());
        let aim = targeting::turned(
            facing.unwrap_or(model.unwrap_or(turned).aim()),
            degrees.unwrap_or_default() as f32,
        );
        plan.push(Item::Target(Target::Direction(aim)));
        Target::Direction(aim).validate()
    };
    frame.each_planned(on, plan, |frame, slot, plan| {
        let [Item::Target(Target::Direction(aim))] = *plan else { return Ok(()) };
        frame.sim.ask_space(slot, |space, actor| space.turn(actor, aim))
    })
}

impl Op {
    /// Whether it starts a dash of the run's owner.
    pub(super) fn is_own_dash(&self) -> bool {
        matches!(self, Self::Act(Action::Dash { step }) if matches!(step.on, Some(Who::Word(Recipient::Owner))))
    }
}
