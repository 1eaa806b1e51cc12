//! Ammunition and the quick bar, at the bottom right.

use bevy::prelude::*;
use prowess_shooter::items::{Inventory, QuickBar};

use super::widgets::*;
use crate::Stage;
use crate::art::guns::Gun;
use crate::art::palette::AMBER;
use crate::session::{Game, Me};

/// Pixels to a metre of gun.
const ICON_SCALE: f32 = 80.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, fill_slots.in_set(Stage::Hud));
}

#[derive(Component)]
struct Slot {
    number: usize,
    icon: Entity,
    gun: Option<Gun>,
}

fn spawn(mut commands: Commands) {
    let corner =
        floating(Node { right: MARGIN, bottom: MARGIN, ..column(6.0, AlignItems::Stretch) });
    let root = commands.spawn((corner, ShownIf(|me| me.is_alive()))).id();
    let slots = commands.spawn((row(6.0), ChildOf(root))).id();
    for (number, action) in ["slot_1", "slot_2", "slot_3"].into_iter().enumerate() {
        let icon = commands.spawn(middle()).id();
        let tile =
            Node { width: px(96), height: px(56), border: UiRect::bottom(px(3)), ..default() };
        commands
            .spawn((Slot { number, icon, gun: None }, panel(tile, [6.0, 3.0]), ChildOf(slots)))
            .with_child((label("", 12.0, FAINT), KeyOf(action)))
            .add_child(icon);
    }
    let name =
        Readout(|me| Some(me.player.world().content().name(me.item_in_hand()?.def())?.into()));
    let loaded = Readout(|me| Some(me.item_in_hand()?.stat(me.kit.loaded).to_string()));
    let spare = Readout(|me| Some(format!("/ {}", me.item_in_hand()?.stat(me.kit.spare))));
    commands.spawn((
        ChildOf(root),
        panel(Node { height: px(55), ..row(8.0) }, [14.0, 6.0]),
        children![
            (label("", 17.0, INK), name, Node { flex_grow: 1.0, ..default() }),
            (label("", 36.0, INK), loaded),
            (label("", 17.0, FAINT), spare),
        ],
    ));
}

fn gun_in(me: Me<'_>, slot: usize) -> Option<Gun> {
    let item =
        me.player.get::<Inventory>()?.item((*me.player.get::<QuickBar>()?.slots().get(slot)?)?)?;
    let icon = me.player.world().content().get(item.def()).ok()?.icon.as_deref();
    Some(Gun::named(icon.unwrap_or_default()))
}

fn fill_slots(mut commands: Commands, game: Game, mut slots: Query<(&mut Slot, &mut BorderColor)>) {
    let Some(me) = game.me() else { return };
    for (mut slot, mut border) in &mut slots {
        let is_active = me.player.get::<QuickBar>().and_then(QuickBar::active) == Some(slot.number);
        border.set_if_neq(BorderColor::all(if is_active { AMBER } else { GLASS }));
        let gun = gun_in(me, slot.number);
        if std::mem::replace(&mut slot.gun, gun) == gun {
            continue;
        }
        commands.entity(slot.icon).despawn_children();
        let parts = Vec::from_iter(gun.into_iter().flat_map(Gun::outline));
        let whole = parts.iter().fold(Rect::EMPTY, |whole, part| whole.union(*part));
        for part in parts {
            let offset = (part.center() - whole.center()) * ICON_SCALE;
            let place = UiTransform::from_translation(Val2::px(offset.x, 4.0 - offset.y));
            commands.spawn((
                speck(part.size() * ICON_SCALE + 1.0),
                place,
                BackgroundColor(INK),
                ChildOf(slot.icon),
            ));
        }
    }
}
