use crate::content::{Keys, Spanned, keywords};
use crate::effects::Lifetime;
use crate::ids::EffectId;
use crate::source::Problem;
use crate::targeting::{Search, Shape};
use crate::{Content, Visibility};

keywords! {
    /// What an actor gets from several auras that give the same effect.
    pub enum Overlap {
        /// The effect once, from the aura with the highest level.
        Strongest = "strongest",
        /// The effect once from each aura.
        Stack = "stack",
    }
}

table! {
    pub(crate) struct AuraDef for Aura.0 {
        pub(super) search: Search [from = search];
        /// What an actor gets from several auras that give this effect.
        pub(super) overlap: Overlap => set(Overlap);
        /// The infinite effect that they hold while they are in reach.
        pub(crate) effect: Spanned<EffectId> [required];
    }
    indirect {
        /// Where it reaches: a radius, which is the default, a cone or a beam.
        shape => set(Shape);
    }
}
from_table!(AuraDef);

impl AuraDef {
    /// Whether it finds projectiles, which then cannot cross it between two ticks.
    pub(crate) fn is_wall(&self) -> bool {
        self.search.finds_untargetable
    }
}

fn search(keys: &mut Keys<'_, '_>) -> Search {
    let shapes = [("radius", Shape::Radius), ("cone", Shape::Cone), ("beam", Shape::Beam)];
    let shape = keys.choice("shape", &shapes).unwrap_or(Shape::Radius);
    Search::read(keys, shape)
}

/// An aura alone decides when its effect ends, and how many copies there are.
pub(crate) fn check(content: &Content, problems: &mut Vec<Problem>) {
    for (id, def) in content.effects.iter() {
        let Some(aura) = &def.aura else { continue };
        let given = &content.effects[aura.effect.value];
        let [own, name] = [id, aura.effect.value].map(|id| content.label(id));
        let mut reject = |message: String, help: &str| {
            let problem = Problem::error(aura.effect.span, message).help(help);
            problems.push(problem.under(format!("effects.{own}.aura")));
        };
        if !matches!(given.duration, Lifetime::Infinite) {
            let message =
                format!("an aura holds its effect, so `{name}` needs `duration = \"infinite\"`");
            reject(message, "for an effect that lingers, follow it up in its `on_remove`");
        }
        if given.is_stacking() {
            reject(
                format!("`{name}` comes from an aura, so it cannot have `stacking`"),
                "set the aura's `overlap`",
            );
        }
        if given.pool.is_some() || !given.affixes.is_empty() {
            let message = format!(
                "an aura would renew `{name}` at will, so it cannot have a `pool` or `affixes`"
            );
            reject(message, "put them in an effect that follows in its `on_apply`");
        }
        if given.aura.is_some() {
            let message =
                format!("`{name}` is an aura itself, so two actors could keep it on each other");
            reject(message, "let it grant an ability that applies a timed aura");
        }
        if def.visible == Visibility::Server {
            let message = format!("a client must see the aura `{own}` to predict its holder");
            reject(message, "hide the effect that it gives instead");
        }
    }
}
