//! bitlife in a browser.
//!
//! ```no_run
//! # #[cfg(feature = "server")] {
//! use bitlife_core::Options;
//! use bitlife_run::{Controller, Resources, Share};
//! use bitlife_web::{Server, Session};
//!
//! let start = Session::first_soup();
//! let (universe, origin) = start.load(&Resources::new(Options::new(), None, Share::WHOLE))?;
//! let server = Server::bind(0)?;
//! println!("{}", server.address());
//! server.run(Session::playing(Controller::new(universe, start, origin)), &|| false)?;
//! # }
//! # Ok::<(), bitlife_run::Error>(())
//! ```
//!
//! ```text
//!     page/ (canvas, controls)  --- requests -->   Session    in a Server, over a WebSocket,
//!                               <-- pictures ---              or in a Worker, as WebAssembly
//! ```
//!
//! The page holds no cells. It sends what the user did, and draws the pictures that come back, so a
//! frame costs the same for any board. A [`Session`] knows its pages only through a [`Link`].

#![forbid(unsafe_code)]

mod error;
mod protocol;
#[cfg(feature = "server")]
mod server;
mod session;

pub use protocol::request::Request;
#[cfg(feature = "server")]
pub use server::Server;
pub use session::{Link, Session, TabId};
