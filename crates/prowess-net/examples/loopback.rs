//! Two mages fell an ogre: a server and two clients, each a process of its own, over loopback UDP.
//!
//! ```sh
//! cargo run -p prowess-net --example loopback --features renet
//! ```
//!
//! The first process stands in for a login service. It makes the key, and gives each client a token.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use prowess::{ActorId, AttributeId, Content, Grant, Input, World};
use prowess_net::udp::{Key, Token, UdpClient, UdpOptions, UdpServer};
use prowess_net::{
    Client, ClientId, ClientOptions, Connection, Server, ServerEvent, ServerOptions,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const CONTENT: &str = r#"
tags = ["Input.Fire"]
attribute_sets.Monster.Health = 70
attribute_sets.Caster.Mana = 30
effects.Scorch.modifiers = [{ attribute = "Health", value = -12 }]

[abilities.Bolt]
activation = "held"
cost = { Mana = 10 }
cooldown = 0.1
steps = [{ do = "commit" }, { do = "apply", effect = "Scorch", to = "target" }]
"#;

const PLAYERS: u64 = 2;
/// Every process gives up by itself after this long.
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// Holds the key or the token. Other users of the machine could read an argument.
const SECRET: &str = "LOOPBACK_SECRET";

fn main() -> Result {
    match std::env::args().nth(1).as_deref() {
        None => launch(),
        Some("server") => serve(std::env::var(SECRET)?.parse()?),
        Some("client") => play(std::env::var(SECRET)?.parse()?),
        Some(_) => Err("run this with no arguments".into()),
    }
}

fn serve(key: Key) -> Result {
    let content = Content::from_toml(CONTENT)?;
    let bolt = Grant::new(content.find("Bolt")?).with_input(content.tag("Input.Fire")?);
    let mut world = World::new(content.clone());
    let ogre = world.spawn().id();
    world.actor_mut(ogre)?.grant_attributes(content.find("Monster")?)?;

    let mut server = Server::new(world, ServerOptions::new());
    let mut udp = UdpServer::bind("127.0.0.1:0".parse()?, UdpOptions::secure(key))?;
    println!("{}", udp.address());

    let (start, mut departures) = (Instant::now(), 0);
    while departures < PLAYERS {
        udp.receive(&mut server)?;
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Joined { client, .. } => {
                    let mut mage = server.world_mut().spawn();
                    mage.grant_attributes(content.find("Caster")?)?;
                    mage.grant(bolt)?;
                    let mage = mage.id();
                    server.set_controller(mage, client)?;
                }
                ServerEvent::Left { client, reason, .. } => {
                    println!("server: {client} is gone: {reason}");
                    departures += 1;
                }
                _ => {}
            }
        }
        server.step();
        server.clear_events();
        udp.send(&mut server);

        let next_tick = Duration::from_secs_f64(server.world().now().seconds());
        std::thread::sleep(next_tick.saturating_sub(elapsed(start)?));
    }
    let (_, health) = find_ogre(server.world(), content.find("Health")?).ok_or("no ogre")?;
    println!("server: the ogre has {health} health");
    udp.close(&mut server);
    Ok(())
}

fn play(token: Token) -> Result {
    let content = Content::from_toml(CONTENT)?;
    let mut client = Client::new(content.clone(), ClientOptions::new());
    let mut udp = UdpClient::connect(token)?;
    let (health, mana) = (content.find("Health")?, content.find("Mana")?);

    let (start, mut is_firing) = (Instant::now(), false);
    loop {
        let now = elapsed(start)?;
        udp.receive(&mut client, now);
        client.advance(now);
        client.clear_events();
        if let Connection::Ended(reason) = client.connection() {
            return Err(reason.into());
        }
        let mage = client.controlled().next();
        match mage.zip(find_ogre(client.world(), health)) {
            Some((mage, (ogre, _))) if !is_firing => {
                client.submit(mage, Input::Choose(Some(ogre.into())))?;
                client.submit(mage, Input::Press(content.tag("Input.Fire")?))?;
                is_firing = true;
            }
            Some((mage, (_, health))) if health <= 0.0 => {
                let mana = client.world().actor(mage)?.attribute(mana).ok_or("no mana")?;
                println!("{}: the ogre has {health} health, and I have {mana} mana", udp.id());
                udp.close(&mut client);
                return Ok(());
            }
            _ => {}
        }
        udp.send(&mut client);
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn find_ogre(world: &World, health: AttributeId) -> Option<(ActorId, f64)> {
    world.view().actors().find_map(|actor| Some((actor.id(), actor.attribute(health)?)))
}

fn elapsed(start: Instant) -> Result<Duration> {
    Ok(Some(start.elapsed()).filter(|&time| time < TIME_LIMIT).ok_or("the game took too long")?)
}

fn launch() -> Result {
    let key = Key::generate();
    let mut server = Process::start("server", &key.to_hex(), Stdio::piped())?;
    let mut lines = BufReader::new(server.0.stdout.take().ok_or("no pipe")?).lines();
    let address = lines.next().ok_or("the server did not start")??.parse()?;

    let mut processes = vec![server];
    for id in 1..=PLAYERS {
        let token = Token::issue(&key, ClientId(id), address, TIME_LIMIT)?;
        processes.push(Process::start("client", &token.to_hex(), Stdio::inherit())?);
    }
    for Process(child) in processes.iter_mut().rev() {
        if !child.wait()?.success() {
            return Err("a process failed".into());
        }
    }
    lines.try_for_each(|line| line.map(|line| println!("{line}")))?;
    Ok(())
}

/// This program in another role. It does not outlive its handle.
struct Process(Child);

impl Process {
    fn start(role: &str, secret: &str, output: Stdio) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        Ok(Self(command.arg(role).env(SECRET, secret).stdout(output).spawn()?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
