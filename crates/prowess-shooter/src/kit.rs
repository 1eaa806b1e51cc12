use prowess::*;

/// The tags and attributes to which the kit's Rust code gives a meaning.
///
/// Content switches the kit on with one `[shooter.kit.Name]` table. Each key has the name of a
/// field here, and may be left out to get the stock name that the field's description gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kit {
    /// `Health`.
    pub health: AttributeId,
    /// `MaxHealth`.
    pub max_health: AttributeId,
    /// `Damage`, a meta attribute.
    pub damage: AttributeId,
    /// `SpeedScale`, which multiplies walking speed.
    pub speed_scale: AttributeId,
    /// `Actor.Match`, the kind of actor that holds a match.
    pub match_kind: Tag,
    /// `Actor.Player`.
    pub player_kind: Tag,
    /// `Component.Inventory`.
    pub inventory: Tag,
    /// `Component.QuickBar`.
    pub quick_bar: Tag,
    /// `Component.WeaponState`.
    pub weapon_state: Tag,
    /// `Component.SpawningRules`, which makes a match choose spawn points.
    pub spawning_rules: Tag,
    /// `Ammo.Loaded`, an item's stat.
    pub loaded: Tag,
    /// `Ammo.Magazine`, an item's stat: how many rounds fit.
    pub magazine: Tag,
    /// `Ammo.Spare`, an item's stat.
    pub spare: Tag,
    /// `Ability.Phase`, below which each phase's ability is tagged.
    pub phase: Tag,
    /// `Ability.Death`.
    pub death_ability: Tag,
    /// `Ability.SurvivesDeath`.
    pub survives_death: Tag,
    /// `Status.Death.Dying`.
    pub dying: Tag,
    /// `Status.Death.Dead`.
    pub dead: Tag,
    /// `Status.Aiming`.
    pub aiming: Tag,
    /// `Status.Reloading`.
    pub reloading: Tag,
    /// `Status.Immune`.
    pub immune: Tag,
    /// `Status.GodMode`.
    pub god_mode: Tag,
    /// `Status.UnlimitedHealth`.
    pub unlimited_health: Tag,
    /// `Movement.Falling`.
    pub falling: Tag,
    /// `Movement.Locked`.
    pub movement_locked: Tag,
    /// `Damage.SelfDestruct`.
    pub self_destruct: Tag,
    /// `Damage.FellOutOfWorld`.
    pub fell_out_of_world: Tag,
    /// `Data.Amount`, the caller's value for damage and healing.
    pub amount: Tag,
    /// `Surface.WeakSpot`.
    pub weak_spot: Tag,
    /// `Cue.Damage`, which plays on the victim of each hit.
    pub damage_cue: Tag,
    /// `Event.Dying`.
    pub dying_event: Tag,
    /// `Event.Reset`.
    pub reset_event: Tag,
    /// `Event.MatchStart`, which a match is sent once it has all its phases.
    pub match_start_event: Tag,
    /// `Event.PawnReady`.
    pub pawn_ready_event: Tag,
    /// `Message.Damage`, for a [`Verb`].
    pub damage_channel: Tag,
    /// `Message.Elimination`, for an [`Elimination`](crate::health::Elimination).
    pub elimination_channel: Tag,
    /// `Message.Items`, for an [`ItemNews`](crate::items::ItemNews).
    pub items_channel: Tag,
    /// `Message.Shot.Fired`, for a [`Shot`](crate::weapons::Shot) as each machine traced it.
    pub shot_channel: Tag,
    /// `Message.Shot.Judged`, for a [`Shot`](crate::weapons::Shot) as the server traced it.
    pub verdict_channel: Tag,
    /// The effect `SelfDestruct`.
    pub self_destruct_effect: EffectId,
    /// How far back the server rewinds hitboxes: 0.5 s unless given.
    pub rewind_limit: Time,
}

impl Definition for Kit {
    const NOUN: &'static str = "kit";
}

impl Kit {
    /// The kit of some content.
    pub fn of(content: &Content) -> Result<&Self, Error> {
        content.first().ok_or(Error::Rule("the content has no `[shooter.kit.*]` table"))
    }

    pub(crate) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        macro_rules! with_stock_names {
            ($($field:ident: $name:literal,)*) => {{
                $(let $field = crate::rules::named(keys, stringify!($field), $name);)*
                let rewind_limit = keys.number_in("rewind_limit", 0.0..=1.0).map(Time::from_seconds);
                let rewind_limit = rewind_limit.unwrap_or(prowess_net::rewind::DEFAULT_LIMIT);
                Some(Self { $($field: $field?,)* rewind_limit })
            }};
        }
        with_stock_names! {
            health: "Health",
            max_health: "MaxHealth",
            damage: "Damage",
            speed_scale: "SpeedScale",
            match_kind: "Actor.Match",
            player_kind: "Actor.Player",
            inventory: "Component.Inventory",
            quick_bar: "Component.QuickBar",
            weapon_state: "Component.WeaponState",
            spawning_rules: "Component.SpawningRules",
            loaded: "Ammo.Loaded",
            magazine: "Ammo.Magazine",
            spare: "Ammo.Spare",
            phase: "Ability.Phase",
            death_ability: "Ability.Death",
            survives_death: "Ability.SurvivesDeath",
            dying: "Status.Death.Dying",
            dead: "Status.Death.Dead",
            aiming: "Status.Aiming",
            reloading: "Status.Reloading",
            immune: "Status.Immune",
            god_mode: "Status.GodMode",
            unlimited_health: "Status.UnlimitedHealth",
            falling: "Movement.Falling",
            movement_locked: "Movement.Locked",
            self_destruct: "Damage.SelfDestruct",
            fell_out_of_world: "Damage.FellOutOfWorld",
            amount: "Data.Amount",
            weak_spot: "Surface.WeakSpot",
            damage_cue: "Cue.Damage",
            dying_event: "Event.Dying",
            reset_event: "Event.Reset",
            match_start_event: "Event.MatchStart",
            pawn_ready_event: "Event.PawnReady",
            damage_channel: "Message.Damage",
            elimination_channel: "Message.Elimination",
            items_channel: "Message.Items",
            shot_channel: "Message.Shot.Fired",
            verdict_channel: "Message.Shot.Judged",
            self_destruct_effect: "SelfDestruct",
        }
    }
}

/// Registers a system that updates each simulated holder of a `T`. It does nothing in content with
/// no kit.
#[track_caller]
pub(crate) fn system<T: GameState>(
    registry: &mut Registry,
    name: &str,
    phase: Phase,
    update: fn(&mut ActorMut<'_>, &Kit) -> Result<(), Error>,
) {
    registry.system(name, phase, move |_| {
        Some(move |sim: &mut Sim<'_>| match Kit::of(sim.content()) {
            Ok(kit) => sim.for_each::<T>(|actor| update(actor, kit)),
            Err(_) => Ok(()),
        })
    });
}
