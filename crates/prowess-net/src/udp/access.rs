//! Command-line options for keys, tokens and addresses. Flatten them into a `clap` parser to get
//! the rules of `prowess serve` and `prowess bot`.

use std::fs::File;
use std::io::{self, Read};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Key, Token, UdpError, UdpOptions};

const KEY_VARIABLE: &str = "PROWESS_KEY";
/// Far more than a key or a token, so that a wrong file is not read whole.
const LONGEST_FILE: u64 = 16 * 1024;

/// Why the options cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AccessError {
    /// The key's file cannot be read.
    #[error("cannot read the key in {}: {}", .0.display(), .1)]
    UnreadableKey(PathBuf, io::Error),
    /// The file holds something other than a key.
    #[error("{} does not hold a key, which is 64 hexadecimal digits", .0.display())]
    BadKeyFile(PathBuf),
    /// The variable holds something other than a key.
    #[error("{KEY_VARIABLE} does not hold a key, which is 64 hexadecimal digits")]
    BadKeyVariable,
    /// The token's file cannot be read.
    #[error("cannot read the token in {}: {}", .0.display(), .1)]
    UnreadableToken(PathBuf, io::Error),
    /// The file holds something other than a token.
    #[error("{} does not hold a connect token, or not the whole of one", .0.display())]
    BadTokenFile(PathBuf),
    /// The address is not loopback, and there is neither a key nor `--insecure`.
    #[error(
        "other machines can reach {0}, so it needs a key (--key-file or {KEY_VARIABLE}), \
         or --insecure to let anyone in"
    )]
    Exposed(SocketAddr),
    /// There is a key, and also `--insecure`.
    #[error("--insecure lets anyone in, so it cannot go with a key (--key-file or {KEY_VARIABLE})")]
    InsecureWithKey,
    /// A token cannot name the address that is bound.
    #[error("{0} is a wildcard, so give the address that clients dial with --public-address")]
    NoPublicAddress(SocketAddr),
    /// There is a public address, but no key.
    #[error("--public-address is for tokens, so it needs a key (--key-file or {KEY_VARIABLE})")]
    PublicAddressWithoutKey,
    /// A token could not be made.
    #[error(transparent)]
    Udp(#[from] UdpError),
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

/// The file's text, where `-` is standard input.
fn read_secret(path: &Path) -> io::Result<String> {
    let file: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    file.take(LONGEST_FILE).read_to_end(&mut bytes)?;
    // This follows a byte order mark, such as the one with which PowerShell's `>` writes UTF-16.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// `--key-file` or `PROWESS_KEY_FILE`, or else the `PROWESS_KEY` variable.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct KeyArgs {
    /// A file with the server's key, as 64 hexadecimal digits [default: the PROWESS_KEY variable]
    #[arg(long, value_name = "FILE", env = "PROWESS_KEY_FILE", hide_env_values = true)]
    key_file: Option<PathBuf>,
    /// A pipe can be read only once.
    #[arg(skip)]
    from_file: OnceLock<Key>,
}

impl KeyArgs {
    /// The key, if one is given.
    pub fn read(&self) -> Result<Option<Key>, AccessError> {
        let Some(path) = &self.key_file else {
            let key = std::env::var_os(KEY_VARIABLE).map(|text| text.to_string_lossy().parse());
            return key.transpose().or(Err(AccessError::BadKeyVariable));
        };
        if let Some(key) = self.from_file.get() {
            return Ok(Some(key.clone()));
        }
        let text =
            read_secret(path).map_err(|cause| AccessError::UnreadableKey(path.clone(), cause))?;
        let key = text.parse().map_err(|_| AccessError::BadKeyFile(path.clone()))?;
        Ok(Some(self.from_file.get_or_init(|| key).clone()))
    }
}

/// For a client: `--connect` or `--token-file`.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ConnectArgs {
    /// Join the server at this host and port, as in localhost:7777
    #[arg(long, value_name = "ADDR", value_parser = server_address)]
    connect: Option<SocketAddr>,
    /// Join the server that the connect token in this file names, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "connect")]
    token_file: Option<PathBuf>,
}

impl ConnectArgs {
    /// The token to connect with, if either option is given. For `--connect`, each call makes a new
    /// one with a random id: with the key if there is one, or else for an insecure server.
    pub fn token(&self, key: &KeyArgs) -> Result<Option<Token>, AccessError> {
        let Some(path) = &self.token_file else {
            let Some(server) = self.connect else { return Ok(None) };
            return Ok(Some(Token::for_anyone(key.read()?.as_ref(), server)?));
        };
        let text =
            read_secret(path).map_err(|cause| AccessError::UnreadableToken(path.clone(), cause))?;
        text.parse().map(Some).map_err(|_| AccessError::BadTokenFile(path.clone()))
    }
}

/// For a server: `--bind`, `--key-file`, `--public-address` and `--insecure`.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ListenArgs {
    /// Where to listen. Port 0 picks a free one. Any address but loopback needs a key or --insecure
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7777")]
    bind: SocketAddr,
    #[command(flatten)]
    key: KeyArgs,
    /// The addresses that clients dial and tokens name, with commas between, if not the one that is bound
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    public_address: Vec<SocketAddr>,
    /// Use no key: anyone can join, and packets can be read and forged
    #[arg(long, value_parser = clap::builder::BoolishValueParser::new())]
    insecure: bool,
}

impl ListenArgs {
    /// Where to listen.
    pub fn bind(&self) -> SocketAddr {
        self.bind
    }

    /// The key's options alone, for a program that may also be a client.
    pub fn key(&self) -> &KeyArgs {
        &self.key
    }

    /// The options for admitting clients. It refuses to expose a server by accident, and opens no
    /// socket.
    pub fn options(&self) -> Result<UdpOptions, AccessError> {
        self.options_behind(&[])
    }

    /// Like [`options`](Self::options), for a server whose platform has told it its public
    /// addresses. `--public-address` replaces them.
    pub fn options_behind(&self, known: &[SocketAddr]) -> Result<UdpOptions, AccessError> {
        let ip = self.bind.ip().to_canonical();
        let is_given = !self.public_address.is_empty();
        let public = if is_given { &self.public_address } else { known };
        match self.key.read()? {
            None if !ip.is_loopback() && !self.insecure => Err(AccessError::Exposed(self.bind)),
            None if is_given => Err(AccessError::PublicAddressWithoutKey),
            None => Ok(UdpOptions::insecure()),
            Some(_) if self.insecure => Err(AccessError::InsecureWithKey),
            Some(_) if ip.is_unspecified() && public.is_empty() => {
                Err(AccessError::NoPublicAddress(self.bind))
            }
            Some(key) => Ok(public
                .iter()
                .copied()
                .fold(UdpOptions::secure(key), UdpOptions::with_public_address)),
        }
    }
}
