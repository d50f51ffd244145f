//! Serves the page on loopback, and runs its session.
//!
//! The calling thread owns the session. Each connection has threads of its own, and meets the session
//! only in the [`Hub`], where the session never waits.

mod access;
mod files;
mod http;
mod hub;
mod socket;

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use self::access::Secret;
use self::hub::{Event, Hub, Inbox};
use crate::session::Session;

/// How often to ask whether to quit while nothing happens.
const QUIT_POLL: Duration = Duration::from_millis(100);

/// The most requests between two steps, and the most that wait for the end of a slow one.
const MOST_REQUESTS: usize = 256;

/// A listening socket on `127.0.0.1`, and the secret that lets a page in.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
    secret: Secret,
}

impl Server {
    /// Listens on a port. Port 0 takes a free one.
    ///
    /// # Errors
    /// If the port cannot be had, or the system has no random numbers.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { port: listener.local_addr()?.port(), listener, secret: Secret::new()? })
    }

    /// The page's address, with the secret.
    pub fn address(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.port, self.secret.text())
    }

    /// Serves the session until `quit` returns true, which is asked many times a second. The port
    /// stays taken until the process ends.
    ///
    /// # Errors
    /// If no thread can be started.
    pub fn run(self, mut session: Session, quit: &dyn Fn() -> bool) -> io::Result<()> {
        let (hub, events) = Hub::new();
        let (shared, Self { listener, secret, .. }) = (Arc::clone(&hub), self);
        thread::Builder::new().spawn(move || http::accept(&listener, secret, &shared))?;
        let (inbox, mut waiting) = (Inbox { hub: &hub, events, quit }, VecDeque::new());
        while !quit() {
            if waiting.is_empty() {
                waiting.extend(inbox.events.recv_timeout(session.idle_time().min(QUIT_POLL)));
            }
            waiting.extend(inbox.events.try_iter().take(MOST_REQUESTS));
            for event in waiting.drain(..) {
                match event {
                    Event::Request(tab, request, ticket) => {
                        ticket.begin();
                        session.handle(tab, *request, &inbox);
                    }
                    Event::Closed(tab) => session.close(tab),
                }
            }
            session.advance_with_threads(&inbox, &mut || {
                while waiting.len() < MOST_REQUESTS {
                    match inbox.events.try_recv().ok()? {
                        // A move must not overtake an earlier request.
                        Event::Request(tab, request, ticket)
                            if request.needs_no_board()
                                && (waiting.is_empty() || !ticket.is_input()) =>
                        {
                            ticket.begin();
                            return Some((tab, *request));
                        }
                        event => waiting.push_back(event),
                    }
                }
                None
            });
        }
        Ok(())
    }
}
