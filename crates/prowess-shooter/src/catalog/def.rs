use std::any::Any;

use prowess::*;

use super::instance::Plain;
use super::{EquipmentInstance, Extensions, Item, Ranged};
use crate::Kit;
use crate::rules::point;

/// A game's own part of an item's definition. See [`Shooter::with_fragment`](crate::Shooter::with_fragment).
pub trait Fragment: Any + Send + Sync {
    /// Prepares a new item, after its `stats`.
    #[expect(unused_variables, reason = "the name documents the default's argument")]
    fn initialise(&self, item: &mut Item) {}
}

/// An actor that an equipped item puts on the pawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttachmentDef {
    /// The engine's name for what to show.
    pub mesh: String,
    /// The engine's name for where on the pawn.
    pub socket: String,
    /// From the socket, in metres.
    pub offset: Vec3,
    /// Around X, Y and Z, in degrees.
    pub rotation: Vec3,
}

/// Rules that choose an animation layer from a pawn's cosmetic tags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    rules: Vec<(TagSet, String)>,
    default: Option<String>,
}

impl Layers {
    /// The first layer whose tags are all in `look`, or else the default.
    pub fn choose(&self, look: &TagSet) -> Option<&str> {
        let rule = self.rules.iter().find(|(tags, _)| look.has_all(tags));
        rule.map(|(_, layer)| layer).or(self.default.as_ref()).map(String::as_str)
    }

    fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let rules = keys.tables("rules", |keys| keys.required("tags").zip(keys.required("layer")));
        Some(Self { rules, default: keys.optional("default") })
    }
}

/// What an item does while it is equipped.
#[non_exhaustive]
pub struct EquipmentDef {
    /// Granted to the player, with the item as their source.
    pub ability_sets: Vec<AbilitySetId>,
    /// Put on the pawn.
    pub attachments: Vec<AttachmentDef>,
    /// The pawn's animation while it is equipped.
    pub layers: Layers,
    /// The pawn's animation once it has been put away.
    pub unequipped_layers: Layers,
    /// The engine's names for what the controller does meanwhile, such as a stiff trigger.
    pub device_properties: Vec<String>,
    pub(crate) instance: Box<dyn EquipmentInstance>,
}

impl EquipmentDef {
    /// The game's own kind of equipment, if this is an `E`.
    pub fn instance<E: EquipmentInstance>(&self) -> Option<&E> {
        (&*self.instance as &dyn Any).downcast_ref()
    }

    fn read(keys: &mut Keys<'_, '_>, extensions: &Extensions) -> Option<Self> {
        let instance = keys.table("instance", |keys| extensions.instances.read(keys));
        let attachments = keys.tables("attachments", |keys| {
            let [offset, rotation] =
                ["offset", "rotation"].map(|key| point(keys, key).unwrap_or_default());
            let (mesh, socket) = (keys.required("mesh"), keys.required("socket"));
            Some(AttachmentDef { mesh: mesh?, socket: socket?, offset, rotation })
        });
        Some(Self {
            ability_sets: keys.or_default("ability_sets"),
            attachments,
            layers: keys.table("layers", Layers::read).unwrap_or_default(),
            unequipped_layers: keys.table("unequipped_layers", Layers::read).unwrap_or_default(),
            device_properties: keys.or_default("device_properties"),
            instance: instance.unwrap_or_else(|| Box::new(Plain)),
        })
    }
}

/// A kind of item: `[shooter.items.Name]`. Each key is a fragment, and all may be left out.
#[non_exhaustive]
pub struct ItemDef {
    /// The stats that a new one has.
    pub stats: Vec<(Tag, u32)>,
    /// The engine's name for its picture in the quick bar.
    pub icon: Option<String>,
    /// The engine's name for what a pad shows.
    pub pickup_mesh: Option<String>,
    /// The engine's names for its reticles.
    pub reticles: Vec<String>,
    /// Makes it equippable.
    pub equipment: Option<EquipmentDef>,
    /// Makes it a gun.
    pub ranged: Option<Ranged>,
    montages: Vec<(String, MontageId)>,
    fragments: Vec<Box<dyn Fragment>>,
}

impl Definition for ItemDef {
    const NOUN: &'static str = "item";

    fn review(&self, review: &mut Review<'_>) {
        let content = review.content();
        let has_spares = Kit::of(content).is_ok_and(|kit| self.initial_stat(kit.spare) > 0);
        let marker = self.montage("reload").and_then(|id| content.montage_markers(id).next());
        if self.ranged.is_some() && has_spares && marker.is_none() {
            review.warn(
                "the stock reload never loads this gun's spare rounds: it needs a `reload` montage \
                 with a marker",
            );
        }
    }
}

impl ItemDef {
    /// One of the game's own fragments.
    pub fn fragment<F: Fragment>(&self) -> Option<&F> {
        self.fragments.iter().find_map(|fragment| (&**fragment as &dyn Any).downcast_ref())
    }

    /// The montage that abilities play with it under a name, such as `reload`.
    pub fn montage(&self, name: &str) -> Option<MontageId> {
        self.montages.iter().find(|(known, _)| known == name).map(|&(_, montage)| montage)
    }

    /// What a new one has of a stat.
    pub(crate) fn initial_stat(&self, stat: Tag) -> u32 {
        self.stats.iter().find(|(known, _)| *known == stat).map_or(0, |&(_, count)| count)
    }

    pub(crate) fn initialise(&self, item: &mut Item) {
        self.stats.iter().for_each(|&(stat, count)| item.add_stat(stat, count));
        self.fragments.iter().for_each(|fragment| fragment.initialise(item));
    }

    pub(crate) fn read(keys: &mut Keys<'_, '_>, extensions: &Extensions) -> Option<Self> {
        if keys.has("ranged") && !keys.has("equipment") {
            keys.reject("ranged", "`ranged` needs `equipment`");
        }
        Some(Self {
            stats: keys.pairs("stats"),
            icon: keys.optional("icon"),
            pickup_mesh: keys.optional("pickup_mesh"),
            reticles: keys.or_default("reticles"),
            equipment: keys.table("equipment", |keys| EquipmentDef::read(keys, extensions)),
            ranged: keys.table("ranged", Ranged::read),
            montages: keys.pairs("montages"),
            fragments: keys.tables("fragments", |keys| extensions.fragments.read(keys)),
        })
    }
}

impl std::fmt::Debug for EquipmentDef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EquipmentDef")
            .field("ability_sets", &self.ability_sets)
            .field("attachments", &self.attachments)
            .finish_non_exhaustive()
    }
}

impl std::fmt::Debug for ItemDef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ItemDef")
            .field("stats", &self.stats)
            .field("equipment", &self.equipment)
            .field("ranged", &self.ranged)
            .finish_non_exhaustive()
    }
}
