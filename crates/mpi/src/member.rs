//! What every rank does, in step with the others, to answer a request.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::time::Duration;

use bitlife_core::{Digest, Rect};
use bitlife_io::{Comment, Header, SafeFile, SnapshotRows};

use crate::aligned::{self, Aligned};
use crate::band::Band;
use crate::error::{Error, Result};
use crate::part;
use crate::request::{Request, decode_rect, encode_rect};
use crate::world::{LEADER, World};

#[derive(Debug)]
pub(crate) struct Member<'w> {
    pub(crate) world: &'w World,
    pub(crate) band: Band,
    pub(crate) comments: Vec<Comment>,
    pub(crate) interrupted: fn() -> bool,
}

impl Member<'_> {
    /// The life of every rank but the leader, which alone has a use for the answers.
    pub(crate) fn serve(mut self) {
        loop {
            let mut request = [0; 5];
            self.world.broadcast(LEADER, &mut request);
            match Request::decode(request) {
                Request::Step(generations) => _ = self.step(generations),
                Request::Population => _ = self.population(),
                Request::BoundingBox => _ = self.bounding_box(),
                Request::Digest => _ = self.digest(),
                Request::Waited => _ = self.waited(),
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
    pub(crate) fn step(&mut self, generations: u64) -> bool {
        self.band.step(generations, self.world);
        self.world.sum((self.interrupted)().into()) > 0
    }

    pub(crate) fn population(&self) -> u64 {
        self.world.sum(self.band.population())
    }

    pub(crate) fn bounding_box(&self) -> Option<Rect> {
        let all = self.world.gather(self.band.bounding_box().map_or([0; 4], encode_rect));
        all.into_iter().map(decode_rect).filter(|rect| rect.width > 0).reduce(|a, b| a.union(b))
    }

    pub(crate) fn digest(&self) -> Digest {
        let all = self.world.gather([self.band.digest().into()]);
        all.into_iter().map(|[digest]| Digest::from(digest)).sum()
    }

    pub(crate) fn waited(&self) -> Duration {
        let total = self.world.sum(self.band.waited().as_micros() as u64);
        Duration::from_micros(total / self.world.ranks() as u64)
    }

    /// The rows of `rect`, which lies in the band of `owner`. Only it and the leader take part.
    pub(crate) fn cells(&self, owner: usize, rect: Rect) -> Vec<u64> {
        let stride = rect.width.div_ceil(64) as usize;
        let mut words = vec![0; stride * rect.height as usize];
        if owner == self.world.rank() {
            for (y, row) in (rect.y..).zip(words.chunks_mut(stride)) {
                self.band.read_words(rect.x, y, row);
                row[stride - 1] &= u64::MAX >> (rect.width.wrapping_neg() % 64);
            }
        }
        self.world.hand_in(owner, &mut words);
        words
    }

    /// Opens the file that the leader names.
    pub(crate) fn open(&self, path: String) -> Result<File> {
        let path = self.world.broadcast_text(LEADER, path);
        self.world.agree(File::options().write(true).open(path).map_err(Error::NotShared))
    }

    /// Succeeds on the leader only when the rows of every rank are on the disk.
    pub(crate) fn save(&self, path: String) -> Result<()> {
        let file = self.open(path)?;
        let layout = self.world.agree(self.layout())?;
        let part_of = |rank| {
            let rows = part::rows(rank, self.world.ranks(), self.band.bounds.height);
            layout.offset(rows.start)..layout.offset(rows.end)
        };
        let write_blocks = || {
            let (area, first) = (self.band.area(), self.band.first_row());
            let mut aligned = Aligned::new(&file, part_of(self.world.rank()))?;
            layout.write_rows(&mut aligned, first..first + area.height, |row, words| {
                self.band.read_words(area.x, self.band.bounds.y + row as i64, words);
            })?;
            SafeFile::sync(&file)?;
            Result::<_>::Ok(aligned.ends)
        };
        let mut ends = self.world.agree(write_blocks())?;
        if !self.world.is_leader() {
            self.world.hand_in(self.world.rank(), &mut ends);
            return Ok(());
        }
        // Every rank's ends are taken even after a failure, or that rank would wait for ever.
        let mut written = Ok(());
        for rank in 0..self.world.ranks() {
            let [head, tail] = aligned::ends(part_of(rank));
            let split = (head.end - head.start) as usize;
            ends.resize(split + (tail.end - tail.start) as usize, 0);
            self.world.hand_in(rank, &mut ends);
            for (start, bytes) in [(head.start, &ends[..split]), (tail.start, &ends[split..])] {
                written = written
                    .and_then(|()| (&file).seek(SeekFrom::Start(start)))
                    .and_then(|_| (&file).write_all(bytes));
            }
        }
        Ok(written.and_then(|()| SafeFile::sync(&file))?)
    }

    pub(crate) fn header(&self) -> Header {
        Header::new(self.band.rule(), self.band.grid(), self.band.generation())
    }

    pub(crate) fn layout(&self) -> Result<SnapshotRows> {
        Ok(SnapshotRows::new(self.header(), &self.comments)?)
    }
}
