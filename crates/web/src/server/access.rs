//! Who may come in.
//!
//! The secret keeps out the machine's other users. The `Host` keeps out a web site whose name has been
//! pointed at this machine, and the `Origin` a site that has somehow learnt the secret.

use std::io;

use constant_time_eq::constant_time_eq;
use tungstenite::handshake::server::Request;
use tungstenite::http::header::{HOST, ORIGIN};
use tungstenite::http::uri::Authority;

/// The names of loopback. The port is not checked, since an SSH tunnel may have another.
const HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

#[derive(Clone, Copy)]
pub(super) struct Secret(u128);

impl Secret {
    pub(super) fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        Ok(Self(u128::from_le_bytes(bytes)))
    }

    pub(super) fn text(self) -> String {
        format!("{:032x}", self.0)
    }

    /// The path after the secret, if the request may come in.
    pub(super) fn admit(self, request: &Request) -> Option<&str> {
        let host = request.headers().get(HOST)?.to_str().ok()?;
        let name = host.parse::<Authority>().ok().filter(|_| !host.contains('@'))?;
        let is_local = HOSTS.iter().any(|local| local.eq_ignore_ascii_case(name.host()));
        let is_own = request
            .headers()
            .get_all(ORIGIN)
            .iter()
            .all(|origin| *origin == format!("http://{host}"));
        let own = self.text();
        let (secret, rest) = request.uri().path().strip_prefix('/')?.split_at_checked(own.len())?;
        (is_local && is_own && constant_time_eq(secret.as_bytes(), own.as_bytes())).then_some(rest)
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Secret").finish_non_exhaustive()
    }
}
