//! Bad content is refused with a diagnostic that names its place.

use prowess::*;
use prowess_shooter::Shooter;
use prowess_shooter::pawns::Pawn;

use crate::rig::Rig;

#[test]
fn each_mistake_is_reported_at_its_own_line() {
    let gun =
        |keys: &str| format!("shooter.items.# = {{ equipment = {{}}, ranged = {{ {keys} }} }}");
    let map = |keys: &str| format!("shooter.maps.# = {{ {keys} }}");
    let step = |keys: &str| format!("abilities.#.steps = [{{ {keys} }}]");
    let cases = [
        (gun("damage = 1"), "interval"),
        (gun("damage = 1, interval = 0"), "interval"),
        (gun("damage = -1, interval = 1"), "damage"),
        (gun("damage = nan, interval = 1"), "damage"),
        (gun("damage = 1, interval = 1, pellets = 256"), "pellets"),
        (gun("damage = 1, interval = 1, pellets = 2.5"), "pellets"),
        (gun("damage = 1, interval = 1, sprad = 1"), "spread"),
        (gun("damage = 1, interval = 1, materials = { Wood = 2 }"), "Wood"),
        (gun("damage = 1, interval = 1, materials = { Surface = -2 }"), "materials"),
        (gun("damage = 1, interval = 1, materials = { Surface = 1e300 }"), "materials"),
        ("shooter.items.#.ranged = { damage = 1, interval = 1 }".into(), "equipment"),
        ("shooter.items.#.stats = { 'Ammo.Spare' = -1 }".into(), "stats"),
        ("shooter.items.#.fragments = [{ use = 'game.glow' }]".into(), "game.glow"),
        ("shooter.bodies.#.crouch_height = 3".into(), "crouch_height"),
        ("shooter.bodies.#.starting_items = ['Pistl']".into(), "Pistol"),
        ("shooter.bodies.#.starting_items = ['Rifle', 'Rifle', 'Rifle', 'Rifle']".into(), "slots"),
        ("prowess.pawns.#.body = 'Heor'".into(), "Heor"),
        ("shooter.modes.# = { experience = 'TeamDeathmatch', map = 'Yrd' }".into(), "Yard"),
        ("shooter.modes.# = { extends = 'TeamDeathmatch', teams = 0 }".into(), "teams"),
        ("shooter.modes.# = { extends = 'TeamDeathmatch', bots = 4000000000 }".into(), "bots"),
        (map(""), "blocks"),
        (map("blocks = [{ min = [0, 0, 0], max = [1, 0, 1] }]"), "max"),
        (map("blocks = [{ min = [0, 0, 0], max = [1e30, 1, 1] }]"), "max"),
        (map("blocks = [{ min = [0, 0, 0], max = [1, 1, 1], rises = 'up' }]"), "+x"),
        (map("blocks = [], pads = [{ at = [0, 0, 0] }]"), "heal"),
        (step("do = 'shooter.select_slot', slot = 3"), "slot"),
        (step("do = 'shooter.select_slot', slot = 0.5"), "slot"),
        (step("do = 'shooter.force', seconds = 1"), "speed"),
        (step("do = 'shooter.explode', radius = 1"), "damage"),
    ];
    let lines =
        cases.iter().enumerate().map(|(n, (line, _))| line.replace('#', &format!("Bad{n}")) + "\n");
    let error = Shooter::new()
        .stock_builder()
        .load_str("bad.toml", &String::from_iter(lines))
        .build()
        .unwrap_err();
    for ((mistake, word), line) in cases.iter().zip(1..) {
        let is_it = |found: &Diagnostic| {
            found.location.as_ref().is_some_and(|at| at.line == line)
                && format!("{} {} {:?}", found.key, found.message, found.help).contains(word)
        };
        assert!(error.diagnostics().iter().any(is_it), "{mistake}\n{error}");
    }
}

#[test]
fn extreme_blocks_load_and_can_be_shot_at() {
    let mut rig = Rig::among(
        "{ min = [-1e6, -1e6, -1e6], max = [1e6, -5, 1e6], rises = '+x' },
        { min = [-1e6, 0, -9], max = [1e6, 0.011, -8.98], rises = '-z' },
        { min = [9e5, 9e5, 9e5], max = [900000.07, 900000.07, 900000.07], rises = '+z' }",
    );
    let (shooter, victim) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -5.0]));
    rig.snipe(shooter, [0.0, 1.0, -5.0]);
    assert_eq!(rig.health(victim), 82.0);
}

#[test]
fn a_pawn_with_a_body_from_other_content_is_a_fault() {
    let foreign = Rig::with("[shooter.bodies.Zebra]").id("Zebra");
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    let pawn = rig.actor(player).avatar().unwrap();
    rig.edit(pawn).get_mut::<Pawn>().unwrap().body = foreign;
    rig.world.step();
    assert_eq!(rig.world.events().faults().len(), 1);
}

#[test]
fn a_mode_is_refused_without_a_pawn_or_a_kit() {
    let content = "prowess.experiences.Bare = {}
        shooter.maps.Void.blocks = []
        shooter.modes.Bare = { experience = 'Bare', map = 'Void' }";
    let mut builder = Content::builder();
    builder.register(&Shooter::new().registry()).load_str("bare.toml", content);
    let error = builder.build().unwrap_err();
    for word in ["shooter.kit", "`pawn`"] {
        let found = error.diagnostics().iter().find(|found| found.message.contains(word));
        assert_eq!(found.and_then(|found| found.location.as_ref()).map(|at| at.line), Some(3));
    }
}

#[test]
fn a_gun_whose_spare_rounds_cannot_be_loaded_gets_a_warning() {
    let rig = Rig::with(
        "shooter.items.NoMontage = { extends = 'Pistol', montages = {} }
        shooter.items.NoMarker = { extends = 'Pistol', montages = { reload = 'Melee' } }
        shooter.items.NoSpares = { extends = 'NoMontage', stats = {} }",
    );
    let warned = Vec::from_iter(rig.world.content().warnings().iter().map(|it| it.key.as_str()));
    assert_eq!(warned, ["shooter.items.NoMontage", "shooter.items.NoMarker"]);
}
