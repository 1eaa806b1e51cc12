use std::collections::VecDeque;
use std::time::Duration;

use prowess::{ActorId, Content, Vec3, World};

use super::Sent;
use crate::rewind::Screens;
use crate::{Server, ServerOptions, Session};

fn session() -> Session {
    let world = World::new(Content::from_toml("").unwrap());
    Session::new(Server::new(world, ServerOptions::new()))
}

fn sent(session: &Session) -> &Sent {
    Screens::sent(session.server().world()).unwrap()
}

fn place(session: &mut Session, actor: ActorId, x: f32) {
    session.server_mut().world_mut().actor_mut(actor).unwrap().set_position(Vec3::X * x).unwrap();
}

fn despawn(session: &mut Session, actor: ActorId) {
    session.server_mut().world_mut().actor_mut(actor).unwrap().despawn().unwrap();
}

#[test]
fn slots_are_reused_and_nothing_is_held_once_actors_and_clients_have_gone() {
    let mut session = session();
    let clients = [(); 3].map(|()| session.join("rtt=150,jitter=40,loss=20".parse().unwrap()));
    let mut actors = VecDeque::new();
    for tick in 0..600 {
        actors.push_back(session.server_mut().world_mut().spawn().id());
        if tick >= 20 {
            despawn(&mut session, actors.pop_front().unwrap());
        }
        actors.iter().for_each(|&actor| place(&mut session, actor, tick as f32));
        session.step();
    }
    // Twenty are alive, and a slot is freed within a few seconds.
    assert!(actors.iter().all(|&actor| sent(&session).slots.get(actor).unwrap().0 < 300));

    actors.iter().for_each(|&actor| despawn(&mut session, actor));
    clients.into_iter().for_each(|id| session.client_mut(id).unwrap().disconnect());
    session.run_for(Duration::from_secs(12));
    assert!(actors.iter().all(|&actor| sent(&session).slots.get(actor).is_none()));
    assert_eq!(sent(&session).versions.held(), 0);
    assert!(sent(&session).versions.capacity() < 300, "the memory of about 1,200 was kept");
}

#[test]
fn the_log_places_an_actor_where_its_client_does_though_frames_were_lost() {
    let mut session = session();
    let client = session.join("rtt=60,loss=10".parse().unwrap());
    let runner = session.server_mut().world_mut().spawn().id();
    let mut agreed = 0;
    for tick in 0..900_u16 {
        place(&mut session, runner, f32::from(tick % 100).powi(2) / 100.0);
        session.step();
        // By then the server has heard what became of each frame.
        let then = f64::from(tick) - 40.25;
        let screens = session.client(client).unwrap().world().view().attached::<Screens>();
        let Some(drawn) = screens.and_then(|it| it.own.history.span(runner, then)) else {
            continue;
        };
        let Sent { slots, versions, logs } = sent(&session);
        let logged = logs[&client].span(slots.get(runner).unwrap(), then, versions);
        agreed += u32::from(tick >= 100 && logged.unwrap().place() == drawn.place());
    }
    // Of 800. The two may differ after three losses in a row, when the client takes the actor to have stood still.
    assert!(agreed > 780, "{agreed}");
}
