//! Routing cues to the tags that have a scene, which `cue_player.gd` then plays.

use std::sync::Arc;

use godot::prelude::*;
use prowess::router::{Call, Handler, Hooks, Router};
use prowess::{ActorId, Content, CueKind, CueParams, Events, Tag};

use super::Game;
use crate::error::report;
use crate::value::{list, name, record, word};

/// What the player is to do with an instance of a scene.
#[derive(Clone, Copy, Debug)]
enum Action {
    /// Plays a new one, which ends by itself.
    Burst,
    Start,
    /// A periodic effect has ticked.
    Pulse,
    Stop,
}

struct Order {
    action: Action,
    instance: i64,
    scene: Tag,
    tag: Tag,
    avatar: ActorId,
    params: CueParams,
}

#[derive(Default)]
struct Orders {
    all: Vec<Order>,
    started: i64,
}

/// It holds its number while its cue lasts.
struct Instance(Option<i64>);

impl Hooks<Orders> for Instance {
    fn any(&mut self, orders: &mut Orders, call: Call<'_>) {
        let (action, instance) = match (call.kind(), self.0) {
            (CueKind::Present, None) => {
                orders.started += 1;
                (Action::Start, *self.0.insert(orders.started))
            }
            (CueKind::Removed, Some(instance)) => {
                self.0 = None;
                (Action::Stop, instance)
            }
            (CueKind::Executed, Some(instance)) => (Action::Pulse, instance),
            (CueKind::Executed, None) => (Action::Burst, 0),
            _ => return,
        };
        let (scene, tag, params) = (call.matched_tag(), call.tag(), call.params().clone());
        orders.all.push(Order { action, instance, scene, tag, avatar: call.avatar(), params });
    }
}

pub(crate) struct Cues {
    router: Router<Orders>,
    orders: Orders,
    tags: Vec<String>,
}

impl Cues {
    pub(super) fn new(content: &Arc<Content>) -> Self {
        Self { router: Router::new(content.clone()), orders: Orders::default(), tags: Vec::new() }
    }

    /// Gives one more tag a scene.
    pub(crate) fn add(&mut self, content: &Content, tag: String) {
        if !self.tags.contains(&tag) {
            self.register(content, &tag);
            self.tags.push(tag);
        }
    }

    pub(super) fn start_over(&mut self, content: &Arc<Content>) {
        self.router = Router::new(content.clone());
        self.tags.clone().iter().for_each(|tag| self.register(content, tag));
    }

    fn register(&mut self, content: &Content, tag: &str) {
        let handler = Handler::instanced(|_| Instance(None)).overriding();
        match content.tag(tag) {
            Ok(tag) => self.router.register(tag, handler).unwrap_or_else(report),
            Err(error) => report(format!("in `cue_scenes`: {error}")),
        }
    }

    fn route(&mut self, events: &Events) -> Vec<Order> {
        if !self.tags.is_empty() {
            self.router.dispatch(&mut self.orders, events);
            self.router.take_missing();
        }
        std::mem::take(&mut self.orders.all)
    }
}

impl Game {
    /// For each: the action, the instance's number, the tag whose scene it is, and the cue.
    pub(crate) fn take_cues(&mut self) -> VarArray {
        let orders = self.cues.route(&self.batch).into_iter().map(|order| {
            let cue = self.describe_cue(order.tag, order.avatar, &order.params);
            list([
                word(order.action),
                order.instance.to_variant(),
                name(self.content().name(order.scene)),
                cue,
            ])
        });
        VarArray::from_iter(orders)
    }

    pub(super) fn describe_cue(&self, tag: Tag, avatar: ActorId, params: &CueParams) -> Variant {
        let place = params.location.or_else(|| self.mode.world().actor(avatar).ok()?.position());
        let place = place.or_else(|| self.links.get(&avatar)?.known.place);
        let cue = record([
            ("tag", name(self.content().name(tag))),
            ("actor", self.node_of(Some(avatar))),
            ("instigator", self.node_of(params.context.instigator)),
            ("magnitude", params.magnitude.to_variant()),
            ("position", place.map(|it| self.units.to_game(it)).unwrap_or_default()),
            (
                "normal",
                params.normal.map(|it| self.units.unscaled().to_game(it)).unwrap_or_default(),
            ),
        ]);
        cue.to_variant()
    }
}
