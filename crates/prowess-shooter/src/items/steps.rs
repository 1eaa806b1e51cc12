//! The steps and costs with which abilities use items.

use prowess::*;

use super::quick_bar::{select_next_slot, select_previous_slot};
use super::{Inventory, Item, ItemDef, QuickBar, consume_items, edit_item, select_slot};
use crate::rules::{instant, whole};

pub(super) fn register(registry: &mut Registry) {
    registry
        .step("shooter.select_slot", |keys| {
            keys.require("slot");
            let slot = whole(keys, "slot", 0..=QuickBar::SLOTS as u32 - 1)? as usize;
            instant(move |context| Ok(select_slot(&mut context.owner_mut(), slot)?))
        })
        .step("shooter.cycle_slot", |keys| {
            let select =
                if keys.or_default("backwards") { select_previous_slot } else { select_next_slot };
            instant(move |context| Ok(select(&mut context.owner_mut())?))
        })
        .step("shooter.read_stat", |keys| {
            keys.require("into");
            let (stat, into) = keys.required::<Tag>("stat").zip(keys.local("into"))?;
            instant(move |context| {
                let count = source_stat(context.owner(), context.run()?.source_object(), stat);
                context.set_local(into, count.into())
            })
        })
        .step("shooter.item_montage", |keys| keys.required("name").map(ItemMontage))
        .cost("shooter.stat", |keys| {
            let (amount, on_hit) =
                (keys.optional("amount").unwrap_or(1), keys.or_default("only_on_hit"));
            Some(StatCost {
                amount,
                on_hit,
                failure_tag: keys.optional("failure_tag"),
                stat: keys.required("stat")?,
            })
        })
        .cost("shooter.item", |keys| {
            Some(ItemCost {
                count: keys.optional::<u32>("count").unwrap_or(1) as usize,
                def: keys.required("item")?,
            })
        });
}

/// The item that granted an ability.
fn source_item(player: ActorRef<'_>, source: Option<ObjectId>) -> Option<&Item> {
    player.get::<Inventory>()?.item(source?)
}

fn source_stat(player: ActorRef<'_>, source: Option<ObjectId>, stat: Tag) -> u32 {
    source_item(player, source).map_or(0, |item| item.stat(stat))
}

struct StatCost {
    stat: Tag,
    amount: u32,
    /// It is paid only if an actor is among the ability's targets when it commits.
    on_hit: bool,
    failure_tag: Option<Tag>,
}

impl Cost for StatCost {
    fn can_pay(&self, subject: &Subject<'_>) -> bool {
        source_stat(subject.actor(), subject.source_object(), self.stat) >= self.amount
    }

    fn pay(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let run = context.run()?;
        let is_due = !self.on_hit || run.targets().iter().any(|target| target.actor().is_some());
        let Some(item) = run.source_object().filter(|_| is_due) else { return Ok(()) };
        Ok(edit_item(&mut context.owner_mut(), item, |item| {
            item.remove_stat(self.stat, self.amount)
        })?)
    }

    fn failure_tag(&self) -> Option<Tag> {
        self.failure_tag
    }
}

struct ItemCost {
    def: Def<ItemDef>,
    count: usize,
}

impl Cost for ItemCost {
    fn can_pay(&self, subject: &Subject<'_>) -> bool {
        subject
            .actor()
            .get::<Inventory>()
            .is_some_and(|held| held.of_kind(self.def).count() >= self.count)
    }

    fn pay(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        Ok(consume_items(&mut context.owner_mut(), self.def, self.count)?)
    }
}

/// Plays the montage that the ability's item, or else the one in hand, has under a name, and waits
/// for its length.
struct ItemMontage(String);

impl Step for ItemMontage {
    /// The number of its play.
    type State = Option<u32>;

    fn run(&self, context: &mut StepContext<'_>, play: &mut Option<u32>) -> Result<Flow, Error> {
        let (content, owner) = (context.content(), context.owner());
        let item = source_item(owner, context.run()?.source_object());
        let item = item.or_else(|| QuickBar::active_item(owner));
        let def = item.and_then(|item| content.get(item.def()).ok());
        let montage = def.and_then(|def| def.montage(&self.0));
        let Some(montage) = montage.filter(|_| play.is_none()) else { return Ok(Flow::Next) };
        context.owner_mut().play_montage(montage, 1.0)?;
        *play = context.owner().montage().map(MontageRef::play);
        Ok(Flow::Wait(content.montage_length(montage).unwrap_or_default()))
    }

    fn stop(&self, context: &mut StepContext<'_>, play: Option<u32>) -> Result<(), Error> {
        let is_own = context.owner().montage().map(MontageRef::play) == play;
        if is_own { context.owner_mut().stop_montage() } else { Ok(()) }
    }
}
