//! A game's own kinds of equipment.

use prowess::*;
use prowess_shooter::items::{self, Attachment, EquipmentInstance, ItemDef, ItemError, ItemId};
use prowess_shooter::{Shooter, health};

use crate::rig::Rig;

const TORCHES: &str = "
    tags = ['Message.Torch']
    [shooter.items.Torch.equipment]
    ability_sets = ['SemiAutomatic']
    attachments = [{ mesh = 'Torch', socket = 'LeftHand' }]
    instance = { use = 'game.torch' }
    [shooter.items.Broken]
    equipment = { ability_sets = ['SemiAutomatic'], instance = { use = 'game.torch', sticks = true } }";

/// Reports how many abilities and attachments the item has: as it is, or negated as it goes.
struct Torch {
    channel: Tag,
    sticks: bool,
}

impl Torch {
    fn report(&self, player: &mut ActorMut<'_>, item: ItemId, sign: f64) -> Result<(), Error> {
        let actor = player.read()?;
        let abilities = actor.abilities().filter(|it| it.source_object() == Some(item.into()));
        let mut verb = Verb::new(self.channel);
        verb.magnitude =
            sign * (abilities.count() + actor.world().with::<Attachment>().count()) as f64;
        player.send_message(self.channel, &verb)
    }
}

impl EquipmentInstance for Torch {
    fn on_equipped(&self, player: &mut ActorMut<'_>, item: ItemId) -> Result<(), Error> {
        self.report(player, item, 1.0)
    }

    fn on_unequipped(&self, player: &mut ActorMut<'_>, item: ItemId) -> Result<(), Error> {
        if self.sticks { Err(Error::Rule("it is stuck")) } else { self.report(player, item, -1.0) }
    }
}

fn holding(item: &str) -> (Rig, ActorId, ItemId) {
    let shooter = Shooter::new().with_equipment("game.torch", |keys| {
        Some(Torch { sticks: keys.or_default("sticks"), channel: keys.named("Message.Torch")? })
    });
    let content = shooter.stock_builder().load_str("torches.toml", TORCHES).build().unwrap();
    let mut rig = Rig::of(World::new(content));
    let player = rig.player(0, [0.0; 3]);
    let item = rig.arm(player, item);
    (rig, player, item)
}

#[test]
fn an_instance_is_told_once_each_way_while_its_abilities_and_attachment_are_there() {
    let ways: [fn(&mut Rig, ActorId); 3] = [
        |rig, player| rig.tap(player, "Input.Slot.One"),
        |rig, player| health::self_destruct(&mut rig.edit(player), None).unwrap(),
        |rig, player| {
            let pawn = rig.actor(player).avatar().unwrap();
            rig.edit(pawn).despawn().unwrap();
        },
    ];
    for (way, lose_it) in ways.into_iter().enumerate() {
        let (mut rig, player, _) = holding("Torch");
        lose_it(&mut rig, player);
        rig.run_for(9.0);
        let reports = rig.heard::<Verb>("Message.Torch");
        assert_eq!(Vec::from_iter(reports.iter().map(|it| it.magnitude)), [4.0, -4.0], "{way}");
    }
}

#[test]
fn an_instance_that_fails_still_loses_its_abilities() {
    let (mut rig, player, item) = holding("Broken");
    let result = items::unequip(&mut rig.edit(player), item);
    assert_eq!(result, Err(ItemError::World(Error::Rule("it is stuck"))));
    assert!(rig.actor(player).abilities().all(|ability| ability.source_object().is_none()));
}

#[test]
fn equipment_is_plain_unless_it_names_an_instance() {
    let (rig, ..) = holding("Torch");
    let is_torch = ["Torch", "Pistol"].map(|name| {
        let item = rig.world.content().get::<ItemDef>(rig.id(name)).unwrap();
        item.equipment.as_ref().unwrap().instance::<Torch>().is_some()
    });
    assert_eq!(is_torch, [true, false]);
}
