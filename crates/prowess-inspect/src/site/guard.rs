//! Who may use the page: whoever has its URL, from the page itself.

use hyper::header::{HOST, ORIGIN};
use subtle::ConstantTimeEq;

use crate::http::Request;

pub(super) struct Guard {
    secret: String,
    port: u16,
}

impl Guard {
    pub(super) fn new(port: u16) -> Result<Self, getrandom::Error> {
        let secret = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        Ok(Self { secret, port })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// Gives the path from the end of the secret on, or else why the request is refused.
    pub(super) fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, &'static str> {
        // Another site's name may resolve to this machine, which would make the page that site's own.
        let host = request.headers().get(HOST).and_then(|host| host.to_str().ok());
        let is_own = |host: &&str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
        };
        let host = host.filter(is_own).ok_or("The `Host` is not the inspector's own.\n")?;
        let own = format!("http://{host}");
        if request.headers().get_all(ORIGIN).iter().any(|origin| *origin != *own) {
            return Err("The `Origin` is not the inspector's own.\n");
        }
        let path = request.uri().path().trim_start_matches('/');
        let (secret, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        match secret.as_bytes().ct_eq(self.secret.as_bytes()).into() {
            true => Ok(rest),
            false => Err("Open the whole URL that the game printed. It changes with each run.\n"),
        }
    }
}
