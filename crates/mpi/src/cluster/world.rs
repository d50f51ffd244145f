//! The ranks of an MPI job.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;

use mpi::Threading;
use mpi::collective::SystemOperation;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Root, Source};

use crate::band::config::RankConfig;
use crate::band::network::{Network, Transfer};
use crate::error::{Error, Result};

/// The rank that talks to the user and drives the others.
pub(super) const LEADER: usize = 0;

/// This process's membership of an MPI job. Dropping it leaves the job, together with the others.
///
/// A panic aborts the whole job, since the other ranks would wait for ever.
pub struct World {
    all: SimpleCommunicator,
    ranks_on_host: usize,
    ranks_on_cores: usize,
    _library: Universe,
    /// Only the thread that started MPI may call it. This keeps the type from being `Send` where
    /// MPI's handles are plain integers.
    _one_thread: PhantomData<*const ()>,
}

impl World {
    /// Starts MPI. Outside `mpirun`, the job has this one rank.
    ///
    /// # Errors
    ///
    /// If MPI was started before, or cannot run beside other threads.
    pub fn join() -> Result<Self> {
        let (library, threading) = mpi::initialize_with_threading(Threading::Funneled)
            .ok_or(Error::Start("this process has started it before"))?;
        if threading < Threading::Funneled {
            return Err(Error::Start("this MPI library does not allow threads"));
        }
        let all = library.world();
        let host = all.split_shared(all.rank());
        let (own, mut cores) = (affinity_hash(), vec![0u64; host.size() as usize]);
        host.all_gather_into(&own, &mut cores[..]);
        let ranks_on_cores = cores.iter().filter(|&&other| other == own).count();
        Ok(Self {
            all,
            ranks_on_host: cores.len(),
            ranks_on_cores,
            _library: library,
            _one_thread: PhantomData,
        })
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.all.rank() as usize
    }

    /// The number of processes.
    pub fn ranks(&self) -> usize {
        self.all.size() as usize
    }

    /// Whether this is rank 0, which drives the others.
    pub fn is_leader(&self) -> bool {
        self.rank() == LEADER
    }

    /// How many ranks share this one's memory, itself included.
    pub fn ranks_on_host(&self) -> usize {
        self.ranks_on_host
    }

    /// How many ranks may run on the same cores as this one, itself included.
    pub fn ranks_on_cores(&self) -> usize {
        self.ranks_on_cores
    }

    /// The configuration of this rank, with default options.
    pub fn rank_config(&self) -> RankConfig {
        RankConfig::new(self.rank(), self.ranks())
    }

    /// Succeeds on every rank or fails on every rank. All must call it.
    ///
    /// # Errors
    ///
    /// This rank's own error, or else an [`Error::Rank`] with that of the lowest rank that failed.
    pub fn agree<T, E: fmt::Display + From<Error>>(&self, result: Result<T, E>) -> Result<T, E> {
        let own = if result.is_ok() { self.ranks() } else { self.rank() };
        let rank = self.reduce(own as u64, SystemOperation::min()) as usize;
        if rank == self.ranks() {
            return result;
        }
        let message = result.as_ref().err().map(|error| format!("{error:#}"));
        let message = self.broadcast_text(rank, message.unwrap_or_default());
        result.and_then(|_| Err(Error::Rank { rank, message }.into()))
    }

    fn reduce(&self, own: u64, operation: SystemOperation) -> u64 {
        let mut result = 0;
        self.all.all_reduce_into(&own, &mut result, operation);
        result
    }

    pub(super) fn sum(&self, own: u64) -> u64 {
        self.reduce(own, SystemOperation::sum())
    }

    /// Every rank's values, in the order of the ranks.
    pub(super) fn gather<const N: usize>(&self, own: [u64; N]) -> Vec<[u64; N]> {
        let mut all = vec![[0; N]; self.ranks()];
        self.all.all_gather_into(&own[..], all.as_flattened_mut());
        all
    }

    pub(super) fn broadcast<T: Equivalence>(&self, from: usize, values: &mut [T]) {
        self.all.process_at_rank(from as i32).broadcast_into(values);
    }

    pub(super) fn broadcast_bytes(&self, from: usize, bytes: &mut Vec<u8>) {
        let mut length = [bytes.len() as u64];
        self.broadcast(from, &mut length);
        bytes.resize(length[0] as usize, 0);
        if !bytes.is_empty() {
            self.broadcast(from, bytes);
        }
    }

    pub(super) fn broadcast_text(&self, from: usize, text: String) -> String {
        let mut bytes = text.into_bytes();
        self.broadcast_bytes(from, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Copies `words` from rank `from` to the leader. Only those two ranks call it.
    pub(super) fn send_to_leader<T: Equivalence>(&self, from: usize, words: &mut [T]) {
        const TAG: i32 = 2; // Transfers are tagged 0 and 1, by their side.
        if self.is_leader() && from != LEADER {
            self.all.process_at_rank(from as i32).receive_into_with_tag(words, TAG);
        } else if !self.is_leader() {
            self.all.process_at_rank(LEADER as i32).send_with_tag(words, TAG);
        }
    }
}

impl Network for World {
    fn exchange(&self, transfers: &mut [Transfer<'_>], work: &mut dyn Iterator<Item = ()>) {
        mpi::request::scope(|scope| {
            let (mut receives, mut sends) = (Vec::new(), Vec::new());
            for Transfer { side, rank, outgoing, incoming } in transfers {
                let neighbour = self.all.process_at_rank(*rank as i32);
                let tag = side.opposite() as i32;
                receives.push(neighbour.immediate_receive_into_with_tag(
                    scope,
                    &mut **incoming,
                    tag,
                ));
                sends.push(neighbour.immediate_send_with_tag(scope, *outgoing, *side as i32));
            }
            let mut pending: Vec<_> = receives.into_iter().chain(sends).collect();
            for () in std::iter::once(()).chain(work) {
                // Most MPI libraries move a large message only from inside one of their calls.
                pending = pending.into_iter().filter_map(|request| request.test().err()).collect();
            }
            pending.into_iter().for_each(|request| request.wait_without_status());
        });
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.all.abort(1);
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut world = f.debug_struct("World");
        world.field("rank", &self.rank()).field("ranks", &self.ranks()).finish_non_exhaustive()
    }
}

/// A hash of the set of cores that this process is bound to. Where that set is unknown, it is the
/// same on all ranks.
fn affinity_hash() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mut hasher = DefaultHasher::new();
    status.lines().find(|line| line.starts_with("Cpus_allowed_list:")).hash(&mut hasher);
    hasher.finish()
}
