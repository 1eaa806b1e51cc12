//! Command-line options for keys, and for whom a server may let in. Flatten them into a `clap`
//! parser to get the rules of `prowess serve`.

use std::fs::File;
use std::io::{self, Read};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use super::{Key, UdpOptions};

const KEY_VARIABLE: &str = "PROWESS_KEY";
/// Far more than a key and its white space, so that a wrong file is not read whole.
const LONGEST_KEY_FILE: u64 = 4096;

/// Why the options cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AccessError {
    /// The key's file cannot be read.
    #[error("cannot read the key in {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// The file holds something other than a key.
    #[error("{} does not hold a key, which is 64 hexadecimal digits", .0.display())]
    BadFile(PathBuf),
    /// The variable holds something other than a key.
    #[error("{KEY_VARIABLE} does not hold a key, which is 64 hexadecimal digits")]
    BadVariable,
    /// The address is not loopback, and there is neither a key nor `--insecure`.
    #[error(
        "other machines can reach {0}, so it needs a key (--key-file or {KEY_VARIABLE}), \
         or --insecure to let anyone in"
    )]
    Exposed(SocketAddr),
    /// A token cannot name the address that is bound.
    #[error("{0} is a wildcard, so give the address that clients dial with --public-address")]
    NoPublicAddress(SocketAddr),
    /// The public address is a wildcard, or has no port.
    #[error("no client can dial {0}: --public-address needs a real address and port")]
    BadPublicAddress(SocketAddr),
    /// There is a public address, but no key.
    #[error("--public-address is for tokens, so it needs a key (--key-file or {KEY_VARIABLE})")]
    PublicAddressWithoutKey,
}

/// Reads a server's address, as in `127.0.0.1:7777` or `localhost:7777`, for use as a `value_parser`.
///
/// It blocks while the system looks a name up. Of several addresses it takes the first IPv4 one, if
/// there is any, since that is what a server binds by default.
pub fn server_address(text: &str) -> io::Result<SocketAddr> {
    let addresses = text.to_socket_addrs().map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => {
            io::Error::new(error.kind(), "expected a host and a port, as in localhost:7777")
        }
        _ => error,
    })?;
    let chosen = addresses.min_by_key(SocketAddr::is_ipv6);
    chosen.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "the name has no address"))
}

/// `--key-file`, or else the `PROWESS_KEY` variable.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct KeyArgs {
    /// A file with the server's key, as 64 hexadecimal digits [default: the PROWESS_KEY variable]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
}

impl KeyArgs {
    /// The key, if one is given.
    pub fn read(&self) -> Result<Option<Key>, AccessError> {
        let parse = |bytes: &[u8]| str::from_utf8(bytes).ok()?.parse::<Key>().ok();
        let Some(path) = &self.key_file else {
            let text = std::env::var_os(KEY_VARIABLE);
            let key = text.map(|text| parse(text.as_encoded_bytes()));
            return key.map(|key| key.ok_or(AccessError::BadVariable)).transpose();
        };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LONGEST_KEY_FILE).read_to_end(&mut bytes))
            .map_err(|cause| AccessError::Unreadable(path.clone(), cause))?;
        parse(&bytes).map(Some).ok_or_else(|| AccessError::BadFile(path.clone()))
    }
}

/// `--bind`, `--key-file`, `--public-address` and `--insecure`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct AccessArgs {
    /// Where to listen. Port 0 picks a free one. Any address but loopback needs a key or --insecure
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7777")]
    bind: SocketAddr,
    #[command(flatten)]
    key: KeyArgs,
    /// The address that clients dial and tokens name, if it is not the one that is bound
    #[arg(long, value_name = "ADDR")]
    public_address: Option<SocketAddr>,
    /// Use no key: anyone can join, and packets can be read and forged
    #[arg(long, conflicts_with_all = ["key_file", "public_address"])]
    insecure: bool,
}

/// Whom a server admits.
#[derive(Debug)]
#[non_exhaustive]
pub enum Access {
    /// Whoever can reach it.
    Anyone,
    /// Those who bring a token.
    TokenHolders {
        /// What tokens are made with.
        key: Key,
        /// The address that they name, if it is not the one that is bound.
        public_address: Option<SocketAddr>,
    },
}

impl AccessArgs {
    /// Where to listen.
    pub fn bind(&self) -> SocketAddr {
        self.bind
    }

    /// The key's options alone, for a program that may also be a client.
    pub fn key(&self) -> &KeyArgs {
        &self.key
    }

    /// Refuses to expose a server by accident. It opens no socket.
    pub fn decide(&self) -> Result<Access, AccessError> {
        if self.insecure {
            return Ok(Access::Anyone);
        }
        let ip = self.bind.ip().to_canonical();
        match (self.key.read()?, self.public_address) {
            (None, _) if !ip.is_loopback() => Err(AccessError::Exposed(self.bind)),
            (None, Some(_)) => Err(AccessError::PublicAddressWithoutKey),
            (None, None) => Ok(Access::Anyone),
            (Some(_), None) if ip.is_unspecified() => Err(AccessError::NoPublicAddress(self.bind)),
            (Some(_), Some(public)) if public.ip().is_unspecified() || public.port() == 0 => {
                Err(AccessError::BadPublicAddress(public))
            }
            (Some(key), public_address) => Ok(Access::TokenHolders { key, public_address }),
        }
    }
}

impl Access {
    /// Options for a server that admits them.
    pub fn options(&self) -> UdpOptions {
        let Self::TokenHolders { key, public_address } = self else {
            return UdpOptions::insecure();
        };
        let options = UdpOptions::secure(key.clone());
        public_address.iter().copied().fold(options, UdpOptions::with_public_address)
    }

    /// A few words for a log.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Anyone => "no key: anyone who can reach it may join",
            Self::TokenHolders { .. } => "clients need a token",
        }
    }
}
