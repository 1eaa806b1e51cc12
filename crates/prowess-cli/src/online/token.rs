//! `prowess token`.

use std::net::SocketAddr;
use std::time::Duration;

use prowess_net::ClientId;
use prowess_net::udp::access::{KeyArgs, server_address};
use prowess_net::udp::{Token, UdpError};

use super::{Failure, given_or_random};
use crate::Status;
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct TokenArgs {
    /// The server's public host and port, which the client will dial
    #[arg(long, value_name = "ADDR", value_parser = server_address)]
    server: SocketAddr,
    #[command(flatten)]
    key: KeyArgs,
    /// The id that the server will know the client by, instead of a random one
    #[arg(long, value_name = "ID")]
    client: Option<u64>,
    /// Whole seconds within which the client must connect
    #[arg(long, value_name = "S", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    lifetime: u32,
}

pub(crate) fn token(args: &TokenArgs, console: &mut Console<'_>) -> Status {
    let token = match issue(args) {
        Ok(token) => token,
        Err(failure) => return failure.report(console),
    };
    console.text(token.to_hex());
    console.field("token", token.to_hex());
    console.field("client", token.client().0.to_string());
    console.field("server", token.server().to_string());
    Status::Success
}

fn issue(args: &TokenArgs) -> Result<Token, Failure> {
    // The address that a server binds is easily given by mistake.
    if args.server.ip().is_unspecified() || args.server.port() == 0 {
        return Err(UdpError::BadPublicAddress(args.server).into());
    }
    let key = args.key.read()?.ok_or(Failure::NoKey)?;
    let client = ClientId(given_or_random(args.client)?);
    Ok(Token::issue(&key, client, args.server, Duration::from_secs(args.lifetime.into()))?)
}
