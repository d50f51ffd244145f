//! The queues between the session and the connections. All of them are bounded.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::protocol::request::{Command, Request};
use crate::session::{Link, TabId};

const MAX_TABS: usize = 16;

/// A connection waits while this many requests do.
const MAX_REQUESTS: usize = 256;

/// A page with this many bytes queued gets no more pictures or files, and one with this many messages
/// is dropped.
const CONGESTED_BYTES: usize = 4 << 20;
const MAX_MESSAGES: usize = 1024;

pub(super) enum Event {
    Request(TabId, Box<Request>, Ticket),
    Closed(TabId),
}

#[derive(Debug)]
pub(super) struct Hub {
    events: SyncSender<Event>,
    outboxes: Mutex<BTreeMap<TabId, Outbox>>,
    joined: AtomicU64,
    /// The requests that wait: all that the user has caused, and the stops among them.
    inputs: AtomicUsize,
    stops: AtomicUsize,
}

#[derive(Debug)]
struct Outbox {
    messages: SyncSender<Vec<u8>>,
    bytes: Arc<AtomicUsize>,
}

impl Hub {
    pub(super) fn new() -> (Arc<Self>, Receiver<Event>) {
        let (events, receiver) = mpsc::sync_channel(MAX_REQUESTS);
        let hub = Self {
            events,
            outboxes: Mutex::default(),
            joined: 0.into(),
            inputs: 0.into(),
            stops: 0.into(),
        };
        (Arc::new(hub), receiver)
    }

    fn outboxes(&self) -> MutexGuard<'_, BTreeMap<TabId, Outbox>> {
        self.outboxes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A place for one more page, and the messages for it, unless there are too many.
    pub(super) fn join(self: &Arc<Self>) -> Option<(Member, Messages)> {
        let mut outboxes = Some(self.outboxes()).filter(|all| all.len() < MAX_TABS)?;
        let (tab, bytes) =
            (TabId(self.joined.fetch_add(1, Relaxed)), Arc::new(AtomicUsize::new(0)));
        let (messages, receiver) = mpsc::sync_channel(MAX_MESSAGES);
        outboxes.insert(tab, Outbox { messages, bytes: Arc::clone(&bytes) });
        Some((Member { hub: Arc::clone(self), tab }, Messages { receiver, bytes }))
    }
}

/// A page's way to the session.
pub(super) struct Member {
    hub: Arc<Hub>,
    tab: TabId,
}

impl Member {
    /// Queues a request. If it has a payload, this waits until the session has taken it, so that a page
    /// cannot pile up files.
    pub(super) fn send(&self, request: Request) {
        let (handled, wait) = mpsc::channel();
        let ticket = Ticket {
            hub: Arc::clone(&self.hub),
            is_input: !matches!(request.command, Ok(Command::Next)),
            is_stop: matches!(request.command, Ok(Command::Stop)),
            _handled: (!request.payload.is_empty()).then_some(handled),
        };
        self.hub.inputs.fetch_add(ticket.is_input.into(), Relaxed);
        self.hub.stops.fetch_add(ticket.is_stop.into(), Relaxed);
        if self.hub.events.send(Event::Request(self.tab, request.into(), ticket)).is_ok() {
            let _: Result<(), _> = wait.recv();
        }
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        self.hub.outboxes().remove(&self.tab);
        let _ = self.hub.events.send(Event::Closed(self.tab));
    }
}

/// Counts a request as waiting.
pub(super) struct Ticket {
    hub: Arc<Hub>,
    is_input: bool,
    is_stop: bool,
    _handled: Option<mpsc::Sender<()>>,
}

impl Ticket {
    pub(super) fn is_input(&self) -> bool {
        self.is_input
    }

    /// Ends the wait. The page's next request is read once this returns.
    pub(super) fn begin(self) {
        self.hub.inputs.fetch_sub(self.is_input.into(), Relaxed);
        self.hub.stops.fetch_sub(self.is_stop.into(), Relaxed);
    }
}

/// The messages for one page.
pub(super) struct Messages {
    receiver: Receiver<Vec<u8>>,
    bytes: Arc<AtomicUsize>,
}

impl Messages {
    /// Gives each to `write`, until that fails or the page is dropped.
    pub(super) fn for_each<E>(
        self,
        mut write: impl FnMut(Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.receiver.iter().try_for_each(|message| {
            let length = message.len();
            write(message).map(|()| _ = self.bytes.fetch_sub(length, Relaxed))
        })
    }
}

/// The session's side.
pub(super) struct Inbox<'a> {
    pub(super) hub: &'a Hub,
    pub(super) events: Receiver<Event>,
    pub(super) quit: &'a dyn Fn() -> bool,
}

impl Link for Inbox<'_> {
    fn send(&self, tab: TabId, message: Vec<u8>) {
        let mut outboxes = self.hub.outboxes();
        let Some(outbox) = outboxes.get(&tab) else { return };
        outbox.bytes.fetch_add(message.len(), Relaxed);
        if outbox.messages.try_send(message).is_err() {
            outboxes.remove(&tab);
        }
    }

    fn is_congested(&self, tab: TabId) -> bool {
        self.hub
            .outboxes()
            .get(&tab)
            .is_none_or(|outbox| outbox.bytes.load(Relaxed) > CONGESTED_BYTES)
    }

    fn has_input(&self) -> bool {
        self.hub.inputs.load(Relaxed) > 0 || (self.quit)()
    }

    fn is_stopped(&self, tab: TabId) -> bool {
        self.hub.stops.load(Relaxed) > 0 || !self.hub.outboxes().contains_key(&tab) || (self.quit)()
    }
}
