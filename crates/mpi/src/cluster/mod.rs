//! The ranks of an MPI job, and the whole board as rank 0, the leader, sees it.

mod block_writer;
mod input;
mod request;
mod worker;
pub(crate) mod world;

use std::io;
use std::path::Path;
use std::time::Duration;

use bitlife_core::{Changes, Digest, Grid, Rect, Rule, Span};
use bitlife_io::{Comment, Format, SafeFile, Source, Writer};

use self::request::Request;
use self::worker::Worker;
use self::world::{LEADER, World};
use crate::band::{Band, config};
use crate::error::{Error, Result};

/// About how many cells travel to the leader in one message.
const CELLS_PER_MESSAGE: u64 = 1 << 23;

/// A board that is divided among the ranks of a job, and driven from rank 0.
///
/// It is a [`Source`], so writers and pictures stream it without ever holding it. Dropping it
/// releases the other ranks.
///
/// ```no_run
/// use bitlife_core::{Grid, Rule, Soup};
/// use bitlife_mpi::{Band, Cluster, World};
///
/// let world = World::join()?;
/// let grid = Grid::torus(1_000_000, 1_000_000)?;
/// let mut band = world.agree(Band::new(grid, Rule::LIFE, &world.rank_config()))?;
/// band.fill(Soup::new(0));
/// if let Some(mut cluster) = Cluster::form(&world, band, &[], || false)? {
///     cluster.step(1000);
///     cluster.save("run.blife")?;
/// }
/// # Ok::<(), bitlife_mpi::Error>(())
/// ```
#[derive(Debug)]
pub struct Cluster<'w> {
    worker: Worker<'w>,
    threads: usize,
    interrupted: bool,
}

impl<'w> Cluster<'w> {
    /// Joins the bands of all ranks, each made for [`World::rank_config`]. All must call it.
    ///
    /// Rank 0 gets the cluster. The other ranks serve its requests until it is dropped, and then
    /// get `None`. `comments` go into snapshots. `interrupted` tells whether this rank has been
    /// asked to stop.
    ///
    /// # Errors
    ///
    /// If the ranks differ in their grid, rule, generation or comments.
    pub fn form(
        world: &'w World,
        band: Band,
        comments: &[Comment],
        interrupted: fn() -> bool,
    ) -> Result<Option<Self>> {
        let threads = world.sum(band.board.threads() as u64) as usize;
        let worker = Worker { world, band, comments: comments.to_vec(), interrupted };
        let own = format!("{:?} {comments:?}", worker.header());
        let same = world.broadcast_text(LEADER, own.clone()) == own;
        world.agree(if same { Ok(()) } else { Err(Error::Mismatch) })?;
        if world.is_leader() {
            return Ok(Some(Self { worker, threads, interrupted: false }));
        }
        worker.serve();
        Ok(None)
    }

    /// Sends `request` to the other ranks, and returns the leader's worker, which must then do the
    /// same.
    fn request(&self, request: Request) -> &Worker<'w> {
        self.worker.world.broadcast(LEADER, &mut request.encode());
        &self.worker
    }

    /// The leader's own band.
    pub fn band(&self) -> &Band {
        &self.worker.band
    }

    /// The threads that step the board, over all ranks.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Advances the board, and returns when every rank has.
    ///
    /// # Panics
    ///
    /// If the generation number would pass [`u64::MAX`].
    pub fn step(&mut self, generations: u64) {
        self.request(Request::Step(generations));
        self.interrupted = self.worker.step(generations);
    }

    /// Advances the board by one generation, and counts the cells that are born and that die in it.
    ///
    /// # Panics
    ///
    /// If the generation number would pass [`u64::MAX`].
    pub fn step_counted(&mut self) -> Changes {
        self.request(Request::StepCounted);
        let changes;
        (changes, self.interrupted) = self.worker.step_counted();
        changes
    }

    /// Whether any rank had been asked to stop by the end of the last step.
    pub fn interrupted(&self) -> bool {
        self.interrupted
    }

    /// The same digest as one process would find.
    pub fn digest(&self) -> Digest {
        self.request(Request::Digest).digest()
    }

    /// The time that a rank has spent waiting for halos so far, on average.
    pub fn halo_wait(&self) -> Duration {
        self.request(Request::HaloWait).halo_wait()
    }

    /// Checks that [`save`](Self::save) can write to `path`, without leaving a file behind.
    ///
    /// # Errors
    ///
    /// If any rank cannot write there.
    pub fn check_writable(&self, path: impl AsRef<Path>) -> Result<()> {
        // Opening a FIFO would end its reader's input, and leave `save` waiting for another.
        if path.as_ref().metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(SafeFile::check(path)?);
        }
        let file = SafeFile::create_or_keep(path)?;
        if let Some(name) = shared_name(&file)? {
            self.request(Request::Open).open(name)?;
        }
        Ok(())
    }

    /// Replaces `path` with a snapshot, into which every rank writes its own rows.
    ///
    /// # Errors
    ///
    /// If any rank cannot write. The file at `path` is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut file = SafeFile::create_or_keep(path)?;
        if let Some(name) = shared_name(&file)? {
            self.worker.snapshot_rows()?.write_header(&mut file)?;
            self.request(Request::Save).save(name)?;
        } else {
            Writer::new(Format::Snapshot).comments(&self.worker.comments).write(self, &mut file)?;
        }
        Ok(file.commit()?)
    }

    /// Cuts `within` into pieces that each fit in a message and lie in one band, from the top.
    fn pieces(&self, within: Rect) -> impl Iterator<Item = (usize, Rect)> {
        let (bounds, ranks) = (self.band().bounds, self.worker.world.ranks());
        let parts = (0..ranks).filter_map(move |rank| {
            let rows = config::rows(rank, ranks, bounds.height);
            let top = bounds.y + rows.start as i64;
            let band = Rect::new(bounds.x, top, bounds.width, rows.end - rows.start);
            Some((rank, band.intersection(within)?))
        });
        parts.flat_map(|(rank, part)| {
            let rows = (CELLS_PER_MESSAGE / part.width.next_multiple_of(64)).max(1);
            (part.y..part.bottom()).step_by(rows as usize).map(move |y| {
                (rank, Rect::new(part.x, y, part.width, rows.min(part.bottom().abs_diff(y))))
            })
        })
    }
}

impl Source for Cluster<'_> {
    fn rule(&self) -> Rule {
        self.band().rule()
    }

    fn grid(&self) -> Grid {
        self.band().grid()
    }

    fn generation(&self) -> u64 {
        self.band().generation()
    }

    fn population(&self) -> u64 {
        self.request(Request::Population).population()
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.request(Request::BoundingBox).bounding_box()
    }

    fn for_each_span(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> bitlife_io::Result<()>,
    ) -> bitlife_io::Result<()> {
        for (owner, piece) in self.pieces(within) {
            let cells = self.request(Request::Cells(piece)).cells(owner, piece);
            for (y, words) in (piece.y..).zip(cells.chunks(piece.width.div_ceil(64) as usize)) {
                if words.iter().any(|&word| word != 0) {
                    visit(Span { x: piece.x, y, words })?;
                }
            }
        }
        Ok(())
    }
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        // A panic may have left a request half answered. Dropping the `World` then aborts the job.
        if !std::thread::panicking() {
            self.request(Request::Leave);
        }
    }
}

/// The name by which other ranks can open the file; none for a pipe or a device.
fn shared_name(file: &SafeFile) -> io::Result<Option<String>> {
    let name = |path| {
        let name = std::path::absolute(path)?.into_os_string().into_string();
        name.map_err(|_| io::Error::other("a path that ranks share must be valid Unicode"))
    };
    file.temporary_path().map(name).transpose()
}
