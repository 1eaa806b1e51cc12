//! Counts the bytes that a held ability costs. The payload test and the benchmark both use it.

use std::time::Duration;

use prowess::{Content, EventKind, Events, Grant, Input, World};
use prowess_net::{Client, ClientId, Server, ServerOptions, Session};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub const OWNER_TARGET_KBIT: f64 = 4.0;
pub const OBSERVER_TARGET_KBIT: f64 = 0.4;
/// With a cost that is not a whole number.
pub const FRACTION_OBSERVER_TARGET_KBIT: f64 = 2.0;

const WARM_UP: Duration = Duration::from_secs(3);
const SECONDS: u32 = 10;
const COMMITS_PER_SECOND: u32 = 20;

#[derive(Clone, Copy)]
pub struct Load {
    /// What each commit pays. With `None` the button stays up.
    pub cost: Option<f64>,
    /// Actors that never change.
    pub bystanders: usize,
}

/// Bytes over the measured time, without a transport's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub to_owner: usize,
    pub to_observer: usize,
    pub from_owner: usize,
}

pub fn kbit_per_second(bytes: usize) -> f64 {
    prowess_net::kbit_per_second(bytes as f64, SECONDS.into())
}

fn content(cost: f64) -> String {
    format!(
        r#"
        tags = ["Input.Fire", "Cue.Shot"]

        [attribute_sets.Vitals]
        Health = {{ base = 100, min = 0 }}
        Energy = {{ base = 1000, min = 0 }}

        [abilities.Fire]
        activation = "held"
        cost = {{ Energy = {cost} }}
        cooldown = 0.05
        steps = [{{ do = "commit" }}, {{ do = "cue", tag = "Cue.Shot" }}]
        "#
    )
}

/// Fails unless each client saw every shot and every payment, with no correction.
pub fn measure(load: Load) -> Result<Traffic> {
    let content = Content::from_toml(&content(load.cost.unwrap_or(1.0)))?;
    let (vitals, button) = (content.find("Vitals")?, content.tag("Input.Fire")?);
    let mut world = World::new(content.clone());
    let mut gunner = world.spawn();
    gunner.grant_attributes(vitals)?;
    gunner.grant(Grant::new(content.find("Fire")?).with_input(button))?;
    let gunner = gunner.id();
    (0..load.bystanders).try_for_each(|_| world.spawn().grant_attributes(vitals))?;

    let mut session = Session::new(Server::new(world, ServerOptions::new()));
    let conditions = "rtt=100".parse()?;
    let (owner, observer) = (session.join(conditions), session.join(conditions));
    session.server_mut().set_controller(gunner, owner)?;
    session.run_for(WARM_UP);
    if load.cost.is_some() {
        client(&mut session, owner)?.submit(gunner, Input::Press(button))?;
    }
    session.run_for(WARM_UP);

    for id in [owner, observer] {
        client(&mut session, id)?.clear_events();
    }
    let corrections = client(&mut session, owner)?.stats().corrections;
    let received = |session: &Session| session.server().stats(owner).map(|s| s.bytes_received);
    let received_before = received(&session).ok_or("the owner was dropped")?;
    session.take_sent();
    let ticks = SECONDS * session.server().world().options().tick_rate().per_second();
    (0..ticks).for_each(|_| session.step());

    let shots = if load.cost.is_some() { (SECONDS * COMMITS_PER_SECOND) as usize } else { 0 };
    for id in [owner, observer] {
        let client = client(&mut session, id)?;
        let seen = (client.world().view().actors().count(), count(client.events()));
        if seen != (1 + load.bystanders, [shots, shots]) {
            return Err(format!("{id} saw (actors, [cues, payments]) = {seen:?}").into());
        }
    }
    if client(&mut session, owner)?.stats().corrections != corrections {
        return Err("the owner was corrected".into());
    }
    let sent = session.take_sent();
    let bytes_to = |id| sent.iter().filter(|(to, _)| *to == id).map(|(_, p)| p.len()).sum();
    Ok(Traffic {
        to_owner: bytes_to(owner),
        to_observer: bytes_to(observer),
        from_owner: (received(&session).ok_or("the owner was dropped")? - received_before) as usize,
    })
}

fn client(session: &mut Session, id: ClientId) -> Result<&mut Client> {
    Ok(session.client_mut(id).ok_or("a client is missing")?)
}

fn count(events: &Events) -> [usize; 2] {
    let kinds = || events.iter().map(|event| event.kind);
    [
        kinds().filter(|kind| matches!(kind, EventKind::Cue { .. })).count(),
        kinds().filter(|kind| matches!(kind, EventKind::AttributeChanged { .. })).count(),
    ]
}
