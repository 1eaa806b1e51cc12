//! Everything that can fail, done before a window opens.

use std::sync::Arc;
use std::time::Duration;

use bevy_prowess::prelude::*;
use prowess::{ActorId, Content, ContentError, Time, UnknownName, World};
use prowess_net::udp::access::AccessError;
use prowess_net::udp::{UdpClient, UdpError, UdpServer};
use prowess_net::{Client, ClientOptions, Server};
use prowess_shooter::game::{self, MatchOptions};
use prowess_shooter::host::{Host, HostOptions};
use prowess_shooter::pawns::Controller;
use prowess_shooter::{Kit, Shooter, server_options};

use super::Venue;
use crate::args::Args;

/// A window can stall for seconds while its shaders compile, and should not be dropped for it.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("the content has mistakes\n{0}")]
    Content(#[from] ContentError),
    #[error("the content has no `[shooter.modes.Name]` table to play")]
    NoMode,
    #[error(transparent)]
    UnknownMode(#[from] UnknownName),
    #[error("the match cannot be played: {0}")]
    Match(#[from] prowess::Error),
    #[error(transparent)]
    Access(#[from] AccessError),
    #[error(transparent)]
    Udp(#[from] UdpError),
}

impl OpenError {
    /// As the `prowess` command has it.
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::Udp(UdpError::Socket(_))) { 1 } else { 2 }
    }
}

pub struct Session {
    pub(super) simulation: Simulation,
    pub(super) venue: Venue,
    pub(super) player: Option<ActorId>,
    pub(super) host: Option<Host>,
    pub(super) listener: Option<UdpServer>,
    pub(super) connection: Option<UdpClient>,
}

impl Session {
    pub fn open(args: &Args) -> Result<Self, OpenError> {
        let content = match &args.content {
            Some(path) => Shooter::new().load(path)?,
            None => Shooter::new().stock_content()?,
        };
        content.warnings().iter().for_each(|warning| eprintln!("{warning}"));
        Kit::of(&content)?;

        if let Some(token) = args.server.token(args.access.key())? {
            let (address, socket) = (token.server(), UdpClient::connect(token)?);
            let client = Client::new(content, ClientOptions::new().with_timeout(PATIENCE));
            let session = Self::new(Simulation::client(client), Venue::Guest(address));
            return Ok(Self { connection: Some(socket), ..session });
        }
        let (mut server, host) = start_match(args, content)?;
        if let Some(conditions) = args.net {
            let options = ClientOptions::new().with_timeout(PATIENCE);
            let simulation = Simulation::loopback(server, options, conditions);
            return Ok(Self { host: Some(host), ..Self::new(simulation, Venue::SimulatedNetwork) });
        }
        let player = Some(game::join(&mut server.world_mut().sim(), Controller::Human)?);
        let listener = args.host.then(|| listen(args)).transpose()?;
        let venue =
            listener.as_ref().map_or(Venue::Offline, |socket| Venue::Hosting(socket.address()));
        Ok(Self {
            player,
            listener,
            host: Some(host),
            ..Self::new(Simulation::server(server), venue)
        })
    }

    fn new(simulation: Simulation, venue: Venue) -> Self {
        Self { simulation, venue, player: None, host: None, listener: None, connection: None }
    }
}

fn start_match(args: &Args, content: Arc<Content>) -> Result<(Server, Host), OpenError> {
    let mode = match &args.mode {
        Some(name) => content.find(name)?,
        None => content.all().next().ok_or(OpenError::NoMode)?.0,
    };
    let mut options = HostOptions::new().with_bots(args.bots);
    // A warm-up gives others time to join, so nobody need sit through one alone.
    if let Some(seconds) = args.warm_up.or((!args.host).then_some(0.0)) {
        options = options
            .with_match(MatchOptions::new().with_warm_up(Time::from_seconds(seconds.into())));
    }
    let mut server = Server::new(World::new(content), server_options().with_timeout(PATIENCE));
    let host = Host::start(&mut server, mode, options)?;
    Ok((server, host))
}

fn listen(args: &Args) -> Result<UdpServer, OpenError> {
    let socket = UdpServer::bind(args.access.bind(), args.access.options()?)?;
    let admits = if socket.is_secure() { "those with a token" } else { "anyone" };
    println!("listening on {} (it admits {admits})", socket.address());
    Ok(socket)
}
