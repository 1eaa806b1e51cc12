//! A world built from inline TOML, driven by names.

#![allow(dead_code, reason = "each test binary uses a different part")]

use prowess::*;

/// As a load does.
pub fn end_all_input(world: &mut World) {
    for id in Vec::from_iter(world.actors().map(ActorRef::id)) {
        _ = world.set_role(id, Role::Local).and_then(|()| world.actor_mut(id)?.clear_input());
    }
}

pub struct Game {
    pub world: World,
}

impl Game {
    #[track_caller]
    pub fn new(toml: &str) -> Self {
        Self::with(toml, &Registry::new(), WorldOptions::new())
    }

    #[track_caller]
    pub fn with(toml: &str, registry: &Registry, options: WorldOptions) -> Self {
        let content = Content::builder().register(registry).load_str("test.toml", toml).build();
        Self { world: World::with_options(content.unwrap(), options) }
    }

    #[track_caller]
    pub fn id<T: Named>(&self, name: &str) -> T {
        self.world.content().find(name).unwrap()
    }

    /// An actor with every attribute set in the content.
    pub fn spawn(&mut self) -> ActorId {
        let sets: Vec<_> = self.world.content().all::<AttributeSetId>().map(|(id, _)| id).collect();
        let mut actor = self.world.spawn();
        actor.grant_attributes_with(&sets, &[]).unwrap();
        actor.id()
    }

    #[track_caller]
    pub fn actor(&self, actor: ActorId) -> ActorRef<'_> {
        self.world.actor(actor).unwrap()
    }

    #[track_caller]
    pub fn edit(&mut self, actor: ActorId) -> ActorMut<'_> {
        self.world.actor_mut(actor).unwrap()
    }

    #[track_caller]
    pub fn value(&self, actor: ActorId, attribute: &str) -> f64 {
        self.actor(actor).attribute(self.id(attribute)).unwrap()
    }

    #[track_caller]
    pub fn has(&self, actor: ActorId, tag: &str) -> bool {
        self.actor(actor).has_tag(self.id(tag))
    }

    #[track_caller]
    pub fn grant(&mut self, actor: ActorId, ability: &str) -> AbilityHandle {
        let ability: AbilityId = self.id(ability);
        self.edit(actor).grant(ability).unwrap()
    }

    /// Fails unless a save, loaded into a new world, gives back every bit of the state but the
    /// input, which only a reload keeps.
    #[track_caller]
    pub fn assert_saves_exactly(&self) {
        let bytes = self.world.save().unwrap().to_bytes();
        let mut loaded = World::new(self.world.content().clone());
        let migration = loaded.load(&save::Save::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(migration.losses(), []);
        let mut expected = self.world.clone();
        expected.reload(self.world.content().clone()).unwrap();
        assert_eq!(expected.snapshot(), self.world.snapshot());
        end_all_input(&mut expected);
        assert_eq!(loaded.snapshot(), expected.snapshot());
    }

    /// Steps until `seconds` after the world's start.
    pub fn run_until(&mut self, seconds: f64) {
        while self.world.now() < Time::from_seconds(seconds) {
            self.world.step();
        }
    }
}
