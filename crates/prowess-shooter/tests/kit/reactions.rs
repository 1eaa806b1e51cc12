//! The core's damage reactions, on the kit's damage.

use prowess::*;
use prowess_shooter::health;

use crate::rig::*;

const PERKS: &str = r#"
[effects]
Overshield = { duration = 30, pool = 25, reactions = [{ attribute = "Damage", absorb = true }] }
Quad = { duration = 30, reactions = [{ attribute = "Damage", on = "dealt", scale = 4 }] }
Thorns = { duration = 30, reactions = [{ attribute = "Damage", then = [{ effect = "Prick", to = "source" }] }] }
Prick = { extends = "Damage", scoped = [{ capture = "source.BaseDamage", value = "event.applied / 5" }] }
"#;

fn duel(attackers: &[&str], victims: &[&str]) -> (Rig, ActorId, ActorId) {
    let mut rig = Rig::with(PERKS);
    let (attacker, victim) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -10.0]));
    for (player, effects) in [(attacker, attackers), (victim, victims)] {
        for effect in effects {
            let spec = Spec::new(rig.id(effect));
            rig.edit(player).apply(&spec).unwrap();
        }
    }
    (rig, attacker, victim)
}

#[test]
fn the_message_and_the_cue_tell_what_got_through() {
    let (mut rig, attacker, victim) = duel(&["Quad", "Thorns"], &["Overshield", "Thorns"]);
    rig.hurt(attacker, victim, 10.0);
    assert_eq!([victim, attacker].map(|player| rig.health(player)), [85.0, 97.0]);
    let told = Vec::from_iter(rig.heard::<Verb>("Message.Damage").iter().map(|it| it.magnitude));
    let shown = Vec::from_iter(rig.cues_of("Cue.Damage").iter().map(|cue| cue.params.magnitude));
    assert_eq!((told, shown), (vec![15.0, 3.0], vec![15.0, 3.0]));
}

#[test]
fn immunity_spares_a_shield_and_self_destruction_passes_it() {
    let (mut rig, attacker, victim) = duel(&[], &["Overshield", "Immunity"]);
    rig.hurt(attacker, victim, 10.0);
    assert_eq!(rig.actor(victim).effects().find_map(EffectRef::pool), Some(25.0));
    health::self_destruct(&mut rig.edit(victim), None).unwrap();
    assert_eq!(rig.health(victim), 0.0);
}

#[test]
fn unlimited_health_survives_scaled_damage() {
    let (mut rig, attacker, victim) = duel(&["Quad"], &[]);
    let cheat = rig.id("Status.UnlimitedHealth");
    rig.edit(victim).add_tag(cheat).unwrap();
    rig.hurt(attacker, victim, 50.0);
    assert_eq!(rig.health(victim), 1.0);
}
