use std::sync::mpsc::{Receiver, Sender, channel};

use bitlife_mpi::{Network, Part, Trade};

/// One rank's mailboxes, by side, and everyone's addresses.
pub(crate) struct Channels {
    inboxes: [Receiver<Vec<u64>>; 2],
    everyone: Vec<[Sender<Vec<u64>>; 2]>,
}

impl Network for Channels {
    fn exchange(&self, trades: &mut [Trade<'_>], work: &mut dyn Iterator<Item = ()>) {
        for trade in trades.iter() {
            let neighbour = &self.everyone[trade.rank][trade.side.opposite() as usize];
            neighbour.send(trade.outgoing.to_vec()).unwrap();
        }
        work.for_each(drop);
        for trade in trades {
            let timeout = std::time::Duration::from_secs(60);
            let rows = self.inboxes[trade.side as usize].recv_timeout(timeout).unwrap();
            trade.incoming.copy_from_slice(&rows);
        }
    }
}

/// Runs `job` as every rank at once.
pub(crate) fn on_ranks<T: Send>(ranks: usize, job: impl Fn(Part, &Channels) -> T + Sync) -> Vec<T> {
    let pair = |_| {
        let (top, bottom) = (channel(), channel());
        ([top.0, bottom.0], [top.1, bottom.1])
    };
    let (everyone, inboxes): (Vec<_>, Vec<_>) = (0..ranks).map(pair).unzip();
    std::thread::scope(|scope| {
        let spawn = |(rank, inboxes)| {
            let (network, job) = (Channels { inboxes, everyone: everyone.clone() }, &job);
            scope.spawn(move || job(Part::new(rank, ranks), &network))
        };
        let threads: Vec<_> = inboxes.into_iter().enumerate().map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
