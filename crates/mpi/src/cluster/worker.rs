//! How a rank answers each request. All ranks, the leader included, call the same method at the
//! same time.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::time::Duration;

use bitlife_core::{Changes, Digest, Rect};
use bitlife_io::{Comment, Header, SafeFile, SnapshotRows};

use super::block_writer::{BlockWriter, partial_blocks};
use super::request::{Request, decode_rect, encode_rect};
use super::world::{LEADER, World};
use crate::band::{Band, config};
use crate::error::{Error, Result};

#[derive(Debug)]
pub(super) struct Worker<'w> {
    pub(super) world: &'w World,
    pub(super) band: Band,
    pub(super) comments: Vec<Comment>,
    pub(super) interrupted: fn() -> bool,
}

impl Worker<'_> {
    /// Answers requests until the leader leaves. Every other rank runs this, and discards the
    /// results, which only the leader needs.
    pub(super) fn serve(mut self) {
        loop {
            let mut request = [0; 5];
            self.world.broadcast(LEADER, &mut request);
            match Request::decode(request) {
                Request::Step(generations) => _ = self.step(generations),
                Request::StepCounted => _ = self.step_counted(),
                Request::Population => _ = self.population(),
                Request::BoundingBox => _ = self.bounding_box(),
                Request::Digest => _ = self.digest(),
                Request::HaloWait => _ = self.halo_wait(),
                Request::Cells(rect) if self.band.area().contains(rect.x, rect.y) => {
                    self.cells(self.world.rank(), rect);
                }
                Request::Cells(_) => {}
                Request::Open => _ = self.open(String::new()),
                Request::Save => _ = self.save(String::new()),
                Request::Leave => return,
            }
        }
    }

    /// Returns whether any rank has been interrupted.
    pub(super) fn step(&mut self, generations: u64) -> bool {
        self.band.step(generations, self.world);
        self.world.sum((self.interrupted)().into()) > 0
    }

    /// Returns the changes on all ranks, and whether any has been interrupted.
    pub(super) fn step_counted(&mut self) -> (Changes, bool) {
        let Changes { births, deaths } = self.band.step_counted(self.world);
        let all = self.world.gather([births as u64, deaths as u64, (self.interrupted)().into()]);
        let changes = all.iter().map(|it| Changes { births: it[0].into(), deaths: it[1].into() });
        (changes.sum(), all.iter().any(|it| it[2] != 0))
    }

    pub(super) fn population(&self) -> u64 {
        self.world.sum(self.band.population())
    }

    pub(super) fn bounding_box(&self) -> Option<Rect> {
        let all = self.world.gather(self.band.bounding_box().map_or([0; 4], encode_rect));
        all.into_iter().map(decode_rect).filter(|rect| rect.width > 0).reduce(|a, b| a.union(b))
    }

    pub(super) fn digest(&self) -> Digest {
        let all = self.world.gather([self.band.digest().into()]);
        all.into_iter().map(|[digest]| Digest::from(digest)).sum()
    }

    pub(super) fn halo_wait(&self) -> Duration {
        let total = self.world.sum(self.band.halo_wait().as_micros() as u64);
        Duration::from_micros(total / self.world.ranks() as u64)
    }

    /// The rows of `rect`, which lies in the band of `owner`. Only it and the leader take part.
    pub(super) fn cells(&self, owner: usize, rect: Rect) -> Vec<u64> {
        let stride = rect.width.div_ceil(64) as usize;
        let mut words = vec![0; stride * rect.height as usize];
        if owner == self.world.rank() {
            for (y, row) in (rect.y..).zip(words.chunks_mut(stride)) {
                self.band.read_words(rect.x, y, row);
                row[stride - 1] &= u64::MAX >> (rect.width.wrapping_neg() % 64);
            }
        }
        self.world.send_to_leader(owner, &mut words);
        words
    }

    /// Opens the file that the leader names.
    pub(super) fn open(&self, path: String) -> Result<File> {
        let path = self.world.broadcast_text(LEADER, path);
        self.world.agree(File::options().write(true).open(path).map_err(Error::NotShared))
    }

    /// Succeeds on the leader only when the rows of every rank are on the disk.
    pub(super) fn save(&self, path: String) -> Result<()> {
        let file = self.open(path)?;
        let snapshot = self.world.agree(self.snapshot_rows())?;
        let part_of = |rank| {
            let rows = config::rows(rank, self.world.ranks(), self.band.bounds.height);
            snapshot.offset(rows.start)..snapshot.offset(rows.end)
        };
        let write_blocks = || {
            let (area, first) = (self.band.area(), self.band.first_row());
            let mut writer = BlockWriter::new(&file, part_of(self.world.rank()))?;
            snapshot.write_rows(&mut writer, first..first + area.height, |row, words| {
                self.band.read_words(area.x, self.band.bounds.y + row as i64, words);
            })?;
            SafeFile::sync(&file)?;
            Result::<_>::Ok(writer.partial)
        };
        let mut partial = self.world.agree(write_blocks())?;
        if !self.world.is_leader() {
            self.world.send_to_leader(self.world.rank(), &mut partial);
            return Ok(());
        }
        // Keep receiving after a failure, or the other ranks would wait for ever.
        let mut written = Ok(());
        for rank in 0..self.world.ranks() {
            let [head, tail] = partial_blocks(part_of(rank));
            let split = (head.end - head.start) as usize;
            partial.resize(split + (tail.end - tail.start) as usize, 0);
            self.world.send_to_leader(rank, &mut partial);
            for (start, bytes) in [(head.start, &partial[..split]), (tail.start, &partial[split..])]
            {
                written = written
                    .and_then(|()| (&file).seek(SeekFrom::Start(start)))
                    .and_then(|_| (&file).write_all(bytes));
            }
        }
        Ok(written.and_then(|()| SafeFile::sync(&file))?)
    }

    pub(super) fn header(&self) -> Header {
        Header::new(self.band.rule(), self.band.grid(), self.band.generation())
    }

    pub(super) fn snapshot_rows(&self) -> Result<SnapshotRows> {
        Ok(SnapshotRows::new(self.header(), &self.comments)?)
    }
}
