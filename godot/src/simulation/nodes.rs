//! Keeping nodes and their bodies in step with the actors.

use godot::prelude::*;
use prowess::{Hit, MotionCollision, Role, Vec3};

use super::ProwessSimulation;
use crate::error::{Error, report};
use crate::game::{Keys, Link, bits_of, id_of};
use crate::value::{Value, Values, from_dictionary, record, to_dictionary};

#[godot_api(secondary)]
impl ProwessSimulation {
    /// Says which node stands for an actor, or with `null` that none does.
    #[func]
    fn set_node(&self, id: i64, node: Option<Gd<Object>>) {
        self.with(|game| {
            let id = id_of(id)?;
            game.links.remove(&id);
            game.links.extend(node.map(|node| (id, Link::new(node.instance_id()))));
            game.forget_body(id);
            Ok(())
        })
    }

    /// Makes the next `take_bodies` give all of an actor's body.
    #[func]
    fn forget_body(&self, id: i64) {
        self.with(|game| id_of(id).map(|id| game.forget_body(id)))
    }

    /// Keeps what another machine, or a loaded game, needs to find the actor a node.
    #[func]
    fn set_origin(&self, id: i64, origin: VarDictionary) {
        self.command(id, |actor, _| {
            Ok(actor.set_host_state(Keys::get().origin, Some(&from_dictionary(&origin)?))?)
        })
    }

    /// What `set_origin` was given.
    #[func]
    fn get_origin(&self, id: i64) -> VarDictionary {
        self.read(id, |actor, _| {
            Ok(to_dictionary(&actor.host_state::<Values>(Keys::get().origin).unwrap_or_default()))
        })
    }

    /// Where an actor is, or `null`.
    #[func]
    fn get_place(&self, id: i64) -> Variant {
        self.read(id, |actor, game| {
            Ok(actor.position().map(|it| game.units.to_game(it)).unwrap_or_default())
        })
    }

    /// Whether this machine runs the actor's ticks.
    #[func]
    fn is_simulated(&self, id: i64) -> bool {
        self.read(id, |actor, _| Ok(actor.role() != Role::Replica))
    }

    /// Says whose body is running its tick, or with 0 that none is.
    #[func]
    fn set_ticking(&self, id: i64) {
        self.with(|game| {
            game.ticking = id_of(id).ok();
            Ok(())
        })
    }

    /// Leaves an actor's dashes, pushes and pulls to its body.
    #[func]
    fn set_moves_itself(&self, id: i64) {
        self.command(id, |actor, _| {
            if !actor.read()?.moves_itself() {
                actor.set_moves_itself(true)?;
            }
            Ok(())
        })
    }

    /// Keeps a body's place and rotation in its actor.
    #[func]
    fn save_pose(&self, id: i64, place: Variant, rotation: Variant) {
        self.with(|game| {
            let (place, rotation) = (game.units.to_metres(&place)?, Value::of(&rotation)?);
            let mut actor = game.actor_mut(id)?;
            actor.set_position(place)?;
            actor.set_host_state(Keys::get().rotation, Some(&rotation))?;
            let known = &mut game.links.get_mut(&id_of(id)?).ok_or(Error::NoActor)?.known;
            (known.place, known.rotation) = (Some(place), Some(rotation));
            Ok(())
        })
    }

    /// Keeps a body's predicted properties in its actor, and gives whether it could keep them all.
    #[func]
    fn save_state(&self, id: i64, properties: VarDictionary) -> bool {
        self.with(|game| {
            let state = Values::from_iter(properties.iter_shared().filter_map(|(name, value)| {
                let explain = |error| report(format!("the predicted property `{name}`: {error}"));
                Some((name.to_string(), Value::of(&value).map_err(explain).ok()?))
            }));
            let is_whole = state.len() == properties.len();
            game.actor_mut(id)?.set_host_state(Keys::get().state, Some(&state))?;
            game.links.get_mut(&id_of(id)?).ok_or(Error::NoActor)?.known.state = Some(state);
            Ok(is_whole)
        })
    }

    /// The bodies that rules or a correction have changed. Each is its actor's node; its place, rotation
    /// and state, or `null` for what is as it was; and whether it is in a motion.
    #[func]
    fn take_bodies(&self) -> VarArray {
        self.with(|game| Ok(game.take_bodies()))
    }

    /// The same for others' actors, as a client shows them now.
    #[func]
    fn take_replicas(&self) -> VarArray {
        self.with(|game| Ok(game.take_replicas()))
    }

    /// This tick's share of a dash, push or pull, or nothing if the actor is in none.
    #[func]
    fn take_motion(&self, id: i64) -> VarDictionary {
        self.with(|game| {
            let spec = game.actor(id)?.motion().map(|motion| motion.spec);
            let link = game.links.get_mut(&id_of(id)?).ok_or(Error::NoActor)?;
            let by = std::mem::take(&mut link.displacement);
            if spec.is_none() && by == Vec3::ZERO {
                return Ok(VarDictionary::new());
            }
            Ok(record([
                ("by", game.units.to_game(by)),
                ("falls", spec.is_some_and(|it| it.falls).to_variant()),
                (
                    "through",
                    spec.is_some_and(|it| it.collision == MotionCollision::Through).to_variant(),
                ),
                (
                    "end_speed",
                    game.units.length_in_game(spec.map_or(0.0, |it| it.end_speed)).to_variant(),
                ),
            ]))
        })
    }

    /// Ends a motion against a wall, unless it is one that slides.
    #[func]
    fn stop_motion(&self, id: i64, point: Variant, normal: Variant) {
        self.with(|game| {
            let normal = game.units.to_metres(&normal)?.normalize_or_zero();
            let hit = Hit::new(None, game.units.to_metres(&point)?, normal);
            // The body's tick may have started another motion.
            let motion = game.actor(id)?.motion().filter(|it| it.velocity.dot(normal) < 0.0);
            if motion.is_some_and(|it| it.spec.collision == MotionCollision::Stop) {
                game.actor_mut(id)?.stop_motion(Some(hit))?;
            }
            Ok(())
        })
    }

    /// Takes the events to report. It gives the ids that need a node and those that have gone, or
    /// nothing if there is nothing to report.
    #[func]
    fn collect(&self) -> VarArray {
        self.with(|game| {
            let lists = game.collect().into_iter().flatten();
            let lists = lists.map(|ids| PackedInt64Array::from_iter(ids.into_iter().map(bits_of)));
            Ok(VarArray::from_iter(lists.map(Variant::from)))
        })
    }

    /// Emits the signals of what was collected. Their handlers may call any other method.
    #[func]
    fn emit_signals(&self) {
        for event in self.with(|game| Ok(game.signalled_events())) {
            if let Some((mut node, signal, arguments)) = self.with(|game| Ok(game.signal(event))) {
                node.emit_signal(&signal, &arguments);
            }
        }
    }

    /// What the scenes of the collected cues are to do.
    #[func]
    fn take_cues(&self) -> VarArray {
        self.with(|game| Ok(game.take_cues()))
    }

    /// The montages that may have changed.
    #[func]
    fn take_montages(&self) -> VarArray {
        self.with(|game| Ok(game.take_montages()))
    }

    /// Says that a cue's tag has a scene.
    #[func]
    fn add_cue_tag(&self, tag: StringName) {
        self.with(|game| {
            game.cues.add(&game.compiled.content, tag.to_string());
            Ok(())
        })
    }
}
