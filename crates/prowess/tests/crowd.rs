//! The work that the benchmarks time allocates nothing, once it has been done before.

use prowess::*;

const ACTORS: usize = 100;
const WARM_UP_ROUNDS: u32 = 3;
const ROUNDS: f64 = (WARM_UP_ROUNDS + 1) as f64;
const FULL: f64 = 1_000_000.0;

struct Crowd {
    world: World,
    actors: Vec<ActorId>,
}

impl Crowd {
    fn new() -> Self {
        let content = Content::from_toml(include_str!("crowd.toml")).unwrap();
        let mut world = World::new(content);
        let actors = (0..ACTORS).map(|_| world.spawn().id()).collect();
        let mut crowd = Self { world, actors };
        let character = crowd.id("Character");
        crowd.each(|actor| actor.grant_attributes(character));
        crowd
    }

    fn id<T: Named>(&self, name: &str) -> T {
        self.world.content().find(name).unwrap()
    }

    fn each<T>(&mut self, mut command: impl FnMut(&mut ActorMut<'_>) -> Result<T, Error>) {
        for &actor in &self.actors {
            command(&mut self.world.actor_mut(actor).unwrap()).unwrap();
        }
    }

    fn apply(&mut self, effect: &str) {
        let spec = Spec::new(self.id(effect)).with_source(self.actors[0]);
        self.each(|actor| actor.apply(&spec));
    }

    fn play_second(&mut self) {
        for _ in 0..60 {
            self.world.step();
            self.world.clear_events();
        }
    }

    /// In one round, after others have warmed everything up.
    fn allocations(&mut self, mut work: impl FnMut(&mut Self)) -> u64 {
        let mut round = || {
            self.world.clear_events();
            work(self);
        };
        (0..WARM_UP_ROUNDS).for_each(|_| round());
        allocation_counter::measure(round).count_total
    }

    #[track_caller]
    fn expect(&self, attribute: &str, value: f64) {
        for &actor in &self.actors {
            assert_eq!(self.world.actor(actor).unwrap().attribute(self.id(attribute)), Some(value));
        }
    }
}

#[test]
fn instant_damage_allocates_nothing() {
    let mut crowd = Crowd::new();
    assert_eq!(crowd.allocations(|crowd| crowd.apply("Damage")), 0);
    crowd.expect("Health", FULL - 7.0 * ROUNDS);
}

#[test]
fn damage_from_the_attackers_attribute_allocates_nothing() {
    let mut crowd = Crowd::new();
    assert_eq!(crowd.allocations(|crowd| crowd.apply("Strike")), 0);
    crowd.expect("Health", FULL - 25.0 * ROUNDS);
}

#[test]
fn damage_through_a_shield_allocates_nothing() {
    let mut crowd = Crowd::new();
    let (defences, shield) = (crowd.id("Defences"), crowd.id("Shield"));
    crowd.each(|actor| actor.grant_attributes(defences));
    crowd.each(|actor| actor.set_base(shield, 40.0));
    assert_eq!(crowd.allocations(|crowd| crowd.apply("Blow")), 0);
    crowd.expect("Health", FULL + 40.0 - 25.0 * ROUNDS);
}

#[test]
fn stepping_timed_and_periodic_effects_allocates_nothing() {
    let mut crowd = Crowd::new();
    ["Blessing"; 8].into_iter().chain(["Poison", "Meditation"]).for_each(|name| crowd.apply(name));
    assert_eq!(crowd.allocations(Crowd::play_second), 0);
    crowd.expect("Health", FULL - 3.0 * ROUNDS);
    crowd.expect("Mana", FULL + 2.0 * ROUNDS);
    crowd.expect("Armor", 18.0);
}

#[test]
fn held_abilities_and_periodic_cues_allocate_nothing() {
    let mut crowd = Crowd::new();
    let (gunner, fire): (_, Tag) = (crowd.id("Gunner"), crowd.id("Input.Fire"));
    crowd.apply("VisiblePoison");
    crowd.each(|actor| actor.grant_set(gunner).and_then(|_| actor.press(fire)));
    assert_eq!(crowd.allocations(Crowd::play_second), 0);
    crowd.expect("Mana", FULL - 4.0 * ROUNDS);
}

#[test]
fn adding_and_removing_timed_modifiers_allocates_nothing() {
    for count in [1, 100] {
        let (mut crowd, mut handles) = (Crowd::new(), Vec::new());
        let (blessing, armor) = (Spec::new(crowd.id("Blessing")), crowd.id("Armor"));
        let allocations = crowd.allocations(|crowd| {
            crowd.each(|actor| {
                for _ in 0..count {
                    handles.push(actor.apply(&blessing)?.handle().unwrap());
                }
                assert_eq!(actor.read()?.attribute(armor), Some(10.0 + f64::from(count)));
                handles.drain(..).try_for_each(|handle| actor.remove_effect(handle))
            });
        });
        assert_eq!(allocations, 0, "with {count} on each actor");
        crowd.expect("Armor", 10.0);
    }
}

#[test]
fn shrinking_frees_what_is_gone_and_changes_no_state() {
    const BLESSINGS: usize = 50;
    let [mut crowd, mut twin] = [(); 2].map(|()| {
        let mut crowd = Crowd::new();
        crowd.apply("Poison");
        (0..BLESSINGS).for_each(|_| crowd.apply("Blessing"));
        let blessing = crowd.id("Blessing");
        crowd.world.actor_mut(crowd.actors.pop().unwrap()).unwrap().despawn().unwrap();
        crowd.each(|actor| actor.remove_effects_where(None, |spec| spec.effect() == blessing));
        crowd
    });
    let freed = -allocation_counter::measure(|| crowd.world.shrink_to_fit()).bytes_current;
    // Each effect held at least its spec.
    assert!(freed >= (ACTORS * BLESSINGS * size_of::<Spec>()) as i64, "{freed}");

    crowd.play_second();
    twin.play_second();
    assert_eq!(crowd.world.checksum(), twin.world.checksum());
}

#[test]
fn forgetting_an_actor_frees_its_memory() {
    let mut crowd = Crowd::new();
    (0..50).for_each(|_| crowd.apply("Blessing"));
    let freed =
        -allocation_counter::measure(|| assert!(crowd.world.forget(crowd.actors[1]))).bytes_current;
    assert!(freed >= (50 * size_of::<Spec>()) as i64, "{freed}");
}
