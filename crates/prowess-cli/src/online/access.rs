//! Keys, and whom a server may let in.

use std::fs::File;
use std::io::{self, Read};
use std::net::SocketAddr;
use std::path::PathBuf;

use prowess_net::udp::{Key, UdpOptions};

const KEY_VARIABLE: &str = "PROWESS_KEY";
/// Far more than a key and its white space, so that a wrong file is not read whole.
const LONGEST_KEY_FILE: u64 = 4096;

#[derive(Debug, thiserror::Error)]
pub(super) enum AccessError {
    #[error("cannot read the key in {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{} does not hold a key, which is 64 hexadecimal digits", .0.display())]
    BadFile(PathBuf),
    #[error("{KEY_VARIABLE} does not hold a key, which is 64 hexadecimal digits")]
    BadVariable,
    #[error(
        "other machines can reach {0}, so it needs a key (--key-file or {KEY_VARIABLE}), \
         or --insecure to let anyone in"
    )]
    Exposed(SocketAddr),
    #[error("{0} is a wildcard, so give the address that clients dial with --public-address")]
    NoPublicAddress(SocketAddr),
    #[error("no client can dial {0}: --public-address needs a real address and port")]
    BadPublicAddress(SocketAddr),
    #[error("--public-address is for tokens, so it needs a key (--key-file or {KEY_VARIABLE})")]
    PublicAddressWithoutKey,
}

#[derive(clap::Args)]
pub(super) struct KeyArgs {
    /// A file with the server's key, as 64 hexadecimal digits [default: the PROWESS_KEY variable]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
}

impl KeyArgs {
    pub(super) fn read(&self) -> Result<Option<Key>, AccessError> {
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

#[derive(clap::Args)]
pub(super) struct AccessArgs {
    /// Where to listen. Port 0 picks a free one. Any address but loopback needs a key or --insecure
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7777")]
    pub(super) bind: SocketAddr,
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
pub(super) enum Access {
    Anyone,
    TokenHolders { key: Key, public_address: Option<SocketAddr> },
}

impl AccessArgs {
    /// Opens no socket.
    pub(super) fn decide(&self) -> Result<Access, AccessError> {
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
    pub(super) fn options(&self) -> UdpOptions {
        let Self::TokenHolders { key, public_address } = self else {
            return UdpOptions::insecure();
        };
        let options = UdpOptions::secure(key.clone());
        public_address.iter().copied().fold(options, UdpOptions::with_public_address)
    }

    pub(super) fn description(&self) -> &'static str {
        match self {
            Self::Anyone => "no key: anyone who can reach it may join",
            Self::TokenHolders { .. } => "clients need a token",
        }
    }
}
