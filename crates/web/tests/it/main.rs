//! The session and the server, as a page meets them. `browser-tests/` tests the page itself.

mod messages;
#[cfg(feature = "server")]
mod server;
mod session;
