use std::sync::mpsc::{Receiver, Sender, channel};

use bitlife_mpi::{Band, Network, Transfer};

/// One rank's receivers, by side, and the senders to every rank.
pub(crate) struct Channels {
    inboxes: [Receiver<Vec<u64>>; 2],
    everyone: Vec<[Sender<Vec<u64>>; 2]>,
}

impl Network for Channels {
    fn exchange(&self, transfers: &mut [Transfer<'_>], work: &mut dyn Iterator<Item = ()>) {
        for transfer in transfers.iter() {
            let neighbour = &self.everyone[transfer.rank][transfer.side.opposite() as usize];
            neighbour.send(transfer.outgoing.to_vec()).unwrap();
        }
        work.for_each(drop);
        for transfer in transfers {
            let timeout = std::time::Duration::from_secs(60);
            let rows = self.inboxes[transfer.side as usize].recv_timeout(timeout).unwrap();
            transfer.incoming.copy_from_slice(&rows);
        }
    }
}

/// Runs `job` on all bands at once, each on its own thread.
pub(crate) fn on_ranks(bands: &mut [Band], job: impl Fn(&mut Band, &Channels) + Sync) {
    let pair = |_| {
        let (top, bottom) = (channel(), channel());
        ([top.0, bottom.0], [top.1, bottom.1])
    };
    let (everyone, inboxes): (Vec<_>, Vec<_>) = (0..bands.len()).map(pair).unzip();
    std::thread::scope(|scope| {
        for (band, inboxes) in bands.iter_mut().zip(inboxes) {
            let (network, job) = (Channels { inboxes, everyone: everyone.clone() }, &job);
            scope.spawn(move || job(band, &network));
        }
    });
}
