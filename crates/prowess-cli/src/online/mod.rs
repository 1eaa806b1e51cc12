//! The commands that play over UDP, in real time.

mod bot;
mod serve;
mod signals;
mod token;

use std::time::Duration;

pub(crate) use bot::{BotArgs, bot};
use prowess::Time;
use prowess_net::Disconnect;
use prowess_net::udp::{UdpError, access};
pub(crate) use serve::{Pacer, ServeArgs, serve};
pub(crate) use signals::StopRequest;
pub(crate) use token::{TokenArgs, token};

use crate::Status;
use crate::console::Console;

/// Why a command could not start, or stopped early.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Access(#[from] access::AccessError),
    #[error(transparent)]
    Udp(#[from] UdpError),
    #[error("the match cannot be played: {0}")]
    Match(#[from] prowess::Error),
    #[error("the system gave no random number: {0}")]
    Random(#[from] getrandom::Error),
    #[error("signals cannot be listened for: {0}")]
    Signals(std::io::Error),
    #[error("a thread cannot be started: {0}")]
    Thread(std::io::Error),
    #[error("cannot offer metrics at {0}: {1}")]
    Metrics(std::net::SocketAddr, std::io::Error),
    #[error(transparent)]
    Inspector(#[from] prowess_inspect::StartError),
    #[error(transparent)]
    Fleet(#[from] serve::FleetError),
    #[error("a token is made with the server's key: give --key-file or PROWESS_KEY")]
    NoKey,
    #[error("give --connect or --token-file")]
    NoServer,
    #[error(transparent)]
    Recording(#[from] crate::output::WriteError),
    #[error("cannot play at {0}: {1}")]
    Disconnected(std::net::SocketAddr, Disconnect),
    #[error("a bot's input was refused: {0}")]
    Input(prowess_net::SubmitError),
}

impl Failure {
    fn report(self, console: &mut Console<'_>) -> Status {
        console.error(&self);
        match self {
            Self::Disconnected(_, Disconnect::OtherContent { .. }) => Status::BadInput,
            Self::Fleet(error) if error.is_bad_input() => Status::BadInput,
            Self::Udp(UdpError::Socket(_))
            | Self::Fleet(_)
            | Self::Thread(_)
            | Self::Random(_)
            | Self::Signals(_)
            | Self::Disconnected(..)
            | Self::Input(_) => Status::Failed,
            Self::Access(_)
            | Self::Udp(_)
            | Self::Match(_)
            | Self::Recording(_)
            | Self::Metrics(..)
            | Self::Inspector(_)
            | Self::NoKey
            | Self::NoServer => Status::BadInput,
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let length = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    length.ok_or("expected a number of seconds that is not negative")
}

pub(crate) fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let length = seconds(text).ok().filter(|length| !length.is_zero());
    length.ok_or("expected a positive number of seconds")
}

pub(crate) fn game_seconds(text: &str) -> Result<Time, &'static str> {
    seconds(text).map(|length| Time::from_seconds(length.as_secs_f64()))
}

fn positive_game_seconds(text: &str) -> Result<Time, &'static str> {
    positive_seconds(text).and(game_seconds(text))
}

fn given_or_random(seed: Option<u64>) -> Result<u64, getrandom::Error> {
    seed.map_or_else(getrandom::u64, Ok)
}
