use prowess::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    AttachmentDef, EquipmentDef, Inventory, Item, ItemDef, ItemError, ItemId, ItemNews,
    send_item_message,
};
use crate::handling;
use crate::pawns::{Life, Pawn, life, pawn_of};

/// One item that is in use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Equipped {
    /// The item, in its player's inventory.
    pub item: ItemId,
    /// Its definition.
    pub def: Def<ItemDef>,
    attachments: SmallVec<[ActorId; 4]>,
}

impl Equipped {
    /// The actors that it has put on the pawn. Each holds an [`Attachment`].
    pub fn attachments(&self) -> &[ActorId] {
        &self.attachments
    }
}

/// What equipment has granted a player, from a pawn's spawn until its death is finished. The player
/// holds it, so that it can be taken back even if the pawn is despawned.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Grants(SmallVec<[Granted; 2]>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Granted {
    item: ItemId,
    /// It is `None` once a patch has deleted the item, which leaves the rest to be taken back.
    def: Option<Def<ItemDef>>,
    attachments: SmallVec<[ActorId; 4]>,
    sets: SmallVec<[SetHandle; 4]>,
    modifiers: Option<SetHandle>,
}

impl Grants {
    fn of<'a>(player: &'a mut ActorMut<'_>, item: ItemId) -> Option<&'a mut Granted> {
        player.get_mut::<Self>()?.0.iter_mut().find(|granted| granted.item == item)
    }
}

/// What a pawn has equipped. It is sent with the pawn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Equipment {
    equipped: SmallVec<[Equipped; 2]>,
    last_put_away: Option<Def<ItemDef>>,
}

impl Equipment {
    /// The equipment of a player's pawn.
    pub fn of(player: ActorRef<'_>) -> Option<&Self> {
        pawn_of(player)?.get()
    }

    /// Oldest first.
    pub fn equipped(&self) -> &[Equipped] {
        &self.equipped
    }

    /// One item, if it is equipped.
    pub fn get(&self, item: ItemId) -> Option<&Equipped> {
        self.equipped.iter().find(|equipped| equipped.item == item)
    }
}

/// Makes an actor something that an equipped item shows on a pawn. It is sent with the pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attachment {
    /// The pawn.
    pub pawn: ActorId,
    /// The kind of item.
    pub item: Def<ItemDef>,
    /// The pawn is dying, so it is no longer shown.
    pub is_hidden: bool,
    number: usize,
}

impl Attachment {
    /// What to show, and where on the pawn.
    pub fn def(self, content: &Content) -> Option<&AttachmentDef> {
        equipment_def(content, self.item)?.attachments.get(self.number)
    }
}

fn equipment_def(content: &Content, item: Def<ItemDef>) -> Option<&EquipmentDef> {
    content.get(item).ok()?.equipment.as_ref()
}

fn edit<T>(
    player: &mut ActorMut<'_>,
    change: impl FnOnce(&mut Equipment) -> T,
) -> Result<T, ItemError> {
    let pawn = pawn_of(player.read()?).ok_or(ItemError::NoPawn)?.id();
    player.world().actor_mut(pawn)?.get_mut().map(change).ok_or(ItemError::NoPawn)
}

/// Puts one of a player's items to use: grants its ability sets and modifiers, spawns its
/// attachments, and then tells its [instance](super::EquipmentInstance).
pub fn equip(player: &mut ActorMut<'_>, item: ItemId) -> Result<(), ItemError> {
    let actor = player.read()?;
    let def = actor
        .get::<Inventory>()
        .and_then(|held| held.item(item))
        .ok_or(ItemError::NoSuchItem)?
        .def();
    let (pawn, equipment) = actor.avatar().zip(Equipment::of(actor)).ok_or(ItemError::NoPawn)?;
    let definition = equipment_def(player.content(), def).filter(|_| equipment.get(item).is_none());
    let definition = definition.ok_or(ItemError::NotEquippable)?;
    // The item is linked first, since an ability that starts when it is granted may look for it.
    let mut equipped = Equipped { item, def, attachments: SmallVec::new() };
    edit(player, |equipment| equipment.equipped.push(equipped.clone()))?;
    handling::equip_gun(player, item, def)?;
    let granted = Granted {
        item,
        def: Some(def),
        attachments: SmallVec::new(),
        sets: SmallVec::new(),
        modifiers: None,
    };
    match player.get_mut::<Grants>() {
        Some(Grants(grants)) => grants.push(granted),
        None => player.insert(Grants(SmallVec::from_iter([granted])))?,
    }
    for &set in &definition.ability_sets {
        let handle = player.grant_set_from(set, ObjectId::from(item))?;
        let Some(granted) = Grants::of(player, item) else {
            // An ability that activated when it was granted has unequipped the item again.
            return Ok(player.revoke_set(handle)?);
        };
        granted.sets.push(handle);
    }
    grant_item_modifiers(player, item)?;
    if Grants::of(player, item).is_none() {
        return Ok(());
    }
    let is_hidden = life(player.read()?) != Some(Life::Alive);
    for number in 0..definition.attachments.len() {
        let actor = player.summon()?;
        player.world().actor_mut(actor)?.insert(Attachment {
            pawn,
            item: def,
            is_hidden,
            number,
        })?;
        equipped.attachments.push(actor);
        Grants::of(player, item).into_iter().for_each(|granted| granted.attachments.push(actor));
    }
    edit(player, |equipment| {
        equipment
            .equipped
            .iter_mut()
            .filter(|held| held.item == item)
            .for_each(|held| held.clone_from(&equipped));
    })?;
    send_item_message(player, ItemNews::Equipped(item))?;
    Ok(definition.instance.on_equipped(player, item)?)
}

/// Grants an equipped item's own modifiers, in place of any that it granted before.
pub(super) fn grant_item_modifiers(player: &mut ActorMut<'_>, item: ItemId) -> Result<(), Error> {
    if Grants::of(player, item).is_none() {
        return Ok(());
    }
    let held = player.read()?.get::<Inventory>().and_then(|inventory| inventory.item(item));
    let modifiers = SmallVec::<[_; 8]>::from_slice(held.map_or(&[], Item::modifiers));
    // Grant the new modifiers before revoking the old, since a brief dip in a bound would clamp the
    // base permanently.
    let grant = || player.grant_modifiers(ObjectId::from(item), &modifiers);
    let mut handle = (!modifiers.is_empty()).then(grant).transpose()?;
    // A reaction to them may have unequipped the item. Then they are revoked at once.
    if let Some(granted) = Grants::of(player, item) {
        std::mem::swap(&mut granted.modifiers, &mut handle);
    }
    handle.map_or(Ok(()), |stale| player.revoke_set(stale))
}

/// Tells an item's [instance](super::EquipmentInstance), and takes back all that equipping gave.
pub fn unequip(player: &mut ActorMut<'_>, item: ItemId) -> Result<(), ItemError> {
    let take = |equipment: &mut Equipment| {
        let at = equipment.equipped.iter().position(|held| held.item == item)?;
        let taken = equipment.equipped.remove(at);
        equipment.last_put_away = Some(taken.def);
        Some(taken)
    };
    let equipped = edit(player, take)?.ok_or(ItemError::NoSuchItem)?;
    send_item_message(player, ItemNews::Unequipped(item))?;
    let revoked = revoke_grants(player, item);
    let resumed = equip_remaining_gun(player);
    despawn_all(player, &equipped.attachments).and(Ok(revoked.and(resumed)?))
}

/// Of several guns that are equipped, the newest is the one in hand.
fn equip_remaining_gun(player: &mut ActorMut<'_>) -> Result<(), Error> {
    let (actor, content) = (player.read()?, player.content());
    let equipped = Equipment::of(actor).map_or(&[][..], Equipment::equipped);
    let is_gun = |held: &&Equipped| content.get(held.def).is_ok_and(|def| def.ranged.is_some());
    match equipped.iter().rfind(is_gun).filter(|_| handling::Handling::of(actor).is_none()) {
        Some(&Equipped { item, def, .. }) => handling::equip_gun(player, item, def),
        None => Ok(()),
    }
}

/// Revokes everything, even if the item's instance returns an error.
fn revoke_grants(player: &mut ActorMut<'_>, item: ItemId) -> Result<(), Error> {
    let take = |Grants(grants): &mut Grants| {
        grants.iter().position(|granted| granted.item == item).map(|at| grants.remove(at))
    };
    let Some(Granted { def, sets, modifiers, .. }) = player.get_mut().and_then(take) else {
        return Ok(());
    };
    let notified = def
        .and_then(|def| equipment_def(player.content(), def))
        .map_or(Ok(()), |equipment| equipment.instance.on_unequipped(player, item));
    handling::unequip_gun(player, item);
    modifiers.into_iter().chain(sets).try_for_each(|set| player.revoke_set(set)).and(notified)
}

/// Takes back what was equipped from items that a patch has deleted.
pub(super) fn revoke_deleted(player: &mut ActorMut<'_>) -> Result<(), ItemError> {
    let grants = player.read()?.get::<Grants>().into_iter().flat_map(|Grants(grants)| grants);
    for granted in Vec::from_iter(grants.filter(|granted| granted.def.is_none()).cloned()) {
        revoke_grants(player, granted.item)?;
        despawn_all(player, &granted.attachments)?;
    }
    Ok(())
}

/// Takes back the items, grants and attachments that a despawned pawn has left behind, if one has.
pub(crate) fn clear_after_lost_pawn(player: &mut ActorMut<'_>) -> Result<(), ItemError> {
    let actor = player.read()?;
    if actor.get::<Grants>().is_none() {
        return Ok(());
    }
    let attachments = actor.world().with::<Attachment>().map(|(attachment, _)| attachment);
    let own = attachments.filter(|attachment| attachment.summoner() == Some(actor.id()));
    let items = actor.get::<Inventory>().into_iter().flat_map(Inventory::items).map(Item::id);
    let (own, items) = (Vec::from_iter(own.map(ActorRef::id)), Vec::from_iter(items));
    items.into_iter().try_for_each(|item| revoke_grants(player, item))?;
    despawn_all(player, &own)?;
    super::clear(player)
}

fn despawn_all(player: &mut ActorMut<'_>, attachments: &[ActorId]) -> Result<(), ItemError> {
    for &actor in attachments {
        match player.world().actor_mut(actor).and_then(|mut actor| actor.despawn()) {
            // On a client, one that the server made is the server's to remove.
            Ok(()) | Err(Error::NoSuchActor(_) | Error::Replica(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

pub(crate) fn hide_attachments(player: &mut ActorMut<'_>) -> Result<(), Error> {
    let equipped = Equipment::of(player.read()?).map_or(&[][..], Equipment::equipped);
    let attachments = equipped.iter().flat_map(|held| &held.attachments).copied();
    for actor in SmallVec::<[_; 8]>::from_iter(attachments) {
        if let Ok(mut actor) = player.world().actor_mut(actor) {
            actor
                .get_mut::<Attachment>()
                .into_iter()
                .for_each(|attachment| attachment.is_hidden = true);
        }
    }
    Ok(())
}

/// The engine's name for the animation layer that a pawn should use: that of the newest equipped
/// item, or else the unequipped one of the item that it last put away.
pub fn animation_layer(pawn: ActorRef<'_>) -> Option<&str> {
    let (content, equipment, look) =
        (pawn.world().content(), pawn.get::<Equipment>()?, &pawn.get::<Pawn>()?.look);
    let in_use = equipment
        .equipped
        .iter()
        .rev()
        .find_map(|held| equipment_def(content, held.def)?.layers.choose(look));
    in_use.or_else(|| {
        equipment_def(content, equipment.last_put_away?)?.unequipped_layers.choose(look)
    })
}

/// The device properties that a player's controller should have on: those of its equipment, while it lives.
pub fn device_properties(player: ActorRef<'_>) -> impl Iterator<Item = &str> {
    let equipment = Equipment::of(player).filter(|_| life(player) == Some(Life::Alive));
    let equipped = equipment.into_iter().flat_map(Equipment::equipped);
    let defs = equipped.filter_map(move |held| equipment_def(player.world().content(), held.def));
    defs.flat_map(|def| &def.device_properties).map(String::as_str)
}
