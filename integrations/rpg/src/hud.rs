//! Vitals, buffs, and a skill bar with tooltips.

use bevy::color::palettes::tailwind::{SLATE_500, SLATE_900};
use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::game::{Mine, Monster};

/// In the order of the hero's abilities.
const KEYS: [&str; 4] = ["Left click", "Right click", "Q", "Space"];

#[derive(Component)]
enum Label {
    Status,
    Tooltip,
    Skill(usize),
}

/// A button of the skill bar.
#[derive(Component)]
struct Slot(usize);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, lay_out).add_systems(Update, fill_in).add_observer(
        |mine: On<Add, Mine>, mut commands: Commands| {
            commands.entity(mine.entity).insert((AbilityBar::default(), BuffBar::default()));
        },
    );
}

fn lay_out(mut commands: Commands) {
    let text = |label: Label| {
        (
            label,
            Text::default(),
            TextFont::from_font_size(15.0),
            TextShadow { offset: Vec2::ONE, ..default() },
        )
    };
    commands.spawn((text(Label::Status), Node { margin: px(12).into(), ..default() }));
    let column = Node {
        width: percent(100),
        height: percent(97),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::End,
        align_items: AlignItems::Center,
        row_gap: px(8),
        ..default()
    };
    commands.spawn(column).with_child(text(Label::Tooltip)).with_children(|column| {
        column.spawn(Node { column_gap: px(8), ..default() }).with_children(|bar| {
            for at in 0..KEYS.len() {
                let node =
                    Node { width: px(160), height: px(72), padding: px(8).into(), ..default() };
                bar.spawn((Slot(at), Button, node)).with_child(text(Label::Skill(at)));
            }
        });
    });
}

fn fill_in(
    simulation: Res<Simulation>,
    hero: Single<(Entity, &Attributes, &AbilityBar, &BuffBar), With<Mine>>,
    monsters: Query<(), With<Monster>>,
    mut slots: Query<(&Slot, &Interaction, &mut BackgroundColor)>,
    mut labels: Query<(&Label, &mut Text)>,
) -> Result {
    let ((hero, values, skills, buffs), content) = (*hero, simulation.content());
    let mut tooltip = String::new();
    for (&Slot(at), interaction, mut colour) in &mut slots {
        let Some(skill) = skills.get(at) else { continue };
        colour.set_if_neq(if skill.is_ready { SLATE_500 } else { SLATE_900 }.into());
        if *interaction != Interaction::None {
            tooltip = simulation.actor(hero)?.ability_tooltip(skill.ability)?.text;
        }
    }
    for (label, mut text) in &mut labels {
        text.set_if_neq(Text(match *label {
            Label::Tooltip => tooltip.clone(),
            Label::Skill(at) => skills.get(at).map_or(String::new(), |skill| {
                let name = content
                    .ability_display(skill.ability)
                    .and_then(|it| it.name())
                    .unwrap_or_default();
                let wait = if skill.cooldown > 0.0 {
                    format!("{:.1} s", skill.cooldown)
                } else {
                    String::new()
                };
                format!("{name}\n{}\n{wait}", KEYS[at])
            }),
            Label::Status => {
                let shown = ["Health", "Mana", "Power"]
                    .map(|name| format!("{name} {:.0}", values.get(name).unwrap_or_default()));
                let buffs =
                    buffs.iter().filter_map(|buff| content.effect_display(buff.effect)?.name());
                format!(
                    "{}\nMonsters {}\n{}",
                    shown.join("   "),
                    monsters.count(),
                    Vec::from_iter(buffs).join(" ")
                )
            }
        }));
    }
    Ok(())
}
