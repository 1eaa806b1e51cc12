use prowess::*;

use super::Handling;
use crate::Kit;
use crate::items::{Inventory, Item, edit_item};
use crate::rules::{instant, test};

pub(super) fn register(registry: &mut Registry) {
    registry
        .check("shooter.can_reload", |_| test(can_reload))
        .step("shooter.reload", |_| instant(reload))
        .step("shooter.read_idle_time", |keys| {
            keys.require("into");
            let into = keys.local("into")?;
            instant(move |context| {
                let owner = context.owner();
                let idle = Handling::of(owner).map(|(gun, _)| gun.idle_time(owner.own_time()));
                context.set_local(into, idle.unwrap_or_default().seconds())
            })
        });
}

fn rounds_to_load(item: &Item, kit: &Kit) -> u32 {
    item.stat(kit.magazine).saturating_sub(item.stat(kit.loaded)).min(item.stat(kit.spare))
}

fn can_reload(subject: &Subject<'_>) -> bool {
    let player = subject.actor();
    let item = subject.source_object().and_then(|item| player.get::<Inventory>()?.item(item));
    item.zip(Kit::of(player.world().content()).ok())
        .is_some_and(|(item, kit)| rounds_to_load(item, kit) > 0)
}

fn reload(context: &mut StepContext<'_>) -> Result<(), Error> {
    let kit = Kit::of(context.content())?;
    let item =
        context.run()?.source_object().ok_or(Error::Rule("only an item's ability can reload"))?;
    Ok(edit_item(&mut context.owner_mut(), item, |item| {
        let rounds = rounds_to_load(item, kit);
        item.remove_stat(kit.spare, rounds);
        item.add_stat(kit.loaded, rounds);
    })?)
}
