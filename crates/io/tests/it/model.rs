//! A plain set of cells that is both a source and a sink, and shares no code with the engines.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};

use bitlife_core::{Grid, Rect, Rule, Span};
use bitlife_io::{Error, Format, Header, Info, Reader, Result, Sink, Source, Writer};
use flate2::Compression;
use flate2::write::GzEncoder;

pub(crate) const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Model {
    pub(crate) header: Header,
    /// As `(y, x)`, so that the order is the order of reading.
    pub(crate) cells: BTreeSet<(i64, i64)>,
    /// The window that it requests as a sink.
    pub(crate) window: Rect,
}

impl Model {
    pub(crate) fn new(rule: &str, cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let (rule, grid) = Rule::parse_with_grid(rule).unwrap();
        let grid = grid.unwrap_or(Grid::INFINITE);
        let header = Header::new(rule.on(grid), grid, 0);
        Self { header, cells: cells.into_iter().map(|(x, y)| (y, x)).collect(), window: Rect::ALL }
    }

    pub(crate) fn life(cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        Self::new("B3/S23", cells)
    }

    pub(crate) fn moved(mut self, dx: i64, dy: i64) -> Self {
        self.cells = self.cells.iter().map(|&(y, x)| (y + dy, x + dx)).collect();
        self
    }

    pub(crate) fn at_generation(mut self, generation: u64) -> Self {
        self.header.generation = generation;
        self
    }

    pub(crate) fn bytes(&self, writer: Writer<'_>) -> Vec<u8> {
        let mut bytes = Vec::new();
        writer.write(self, &mut bytes).unwrap();
        bytes
    }

    pub(crate) fn text(&self, format: Format) -> String {
        String::from_utf8(self.bytes(Writer::new(format))).unwrap()
    }
}

impl Sink for Model {
    fn begin(&mut self, header: Header) -> Result<Rect> {
        self.header = header;
        Ok(self.window)
    }

    fn span(&mut self, Span { x, y, words }: Span<'_>) -> Result<()> {
        for bit in (0..64 * words.len()).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1) {
            let x = x + bit as i64;
            assert!(self.header.grid.contains(x, y) && self.window.contains(x, y), "({x}, {y})");
            self.cells.insert((y, x));
        }
        Ok(())
    }
}

impl Source for Model {
    fn rule(&self) -> Rule {
        self.header.rule
    }

    fn grid(&self) -> Grid {
        self.header.grid
    }

    fn generation(&self) -> u64 {
        self.header.generation
    }

    fn population(&self) -> u64 {
        self.cells.len() as u64
    }

    fn bounding_box(&self) -> Option<Rect> {
        let columns = || self.cells.iter().map(|cell| cell.1);
        let (left, right) = (columns().min()?, columns().max()?);
        let (top, bottom) = (self.cells.first()?.0, self.cells.last()?.0);
        Some(Rect::new(left, top, right.abs_diff(left) + 1, bottom.abs_diff(top) + 1))
    }

    /// Varies the alignment and the length of the spans from row to row.
    fn for_each_span(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut cells = self.cells.iter().filter(|&&(y, x)| within.contains(x, y)).peekable();
        while let Some(&&(y, first)) = cells.peek() {
            let mut words = vec![0; y.rem_euclid(3) as usize + 1];
            let length = 64 * words.len() as i64;
            let x = first - (first + y.rem_euclid(length) * 7).rem_euclid(length);
            while let Some((_, cell)) = cells.next_if(|cell| cell.0 == y && cell.1 < x + length) {
                words[(cell - x) as usize / 64] |= 1 << ((cell - x) % 64);
            }
            visit(Span { x, y, words: &words })?;
        }
        Ok(())
    }
}

/// Hands out one byte at a time, as a slow pipe might.
pub(crate) struct OneByteReader<'a>(pub(crate) &'a [u8]);

impl Read for OneByteReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1);
        self.0.read(&mut buffer[..length])
    }
}

/// Reads the bytes, and checks that it makes no difference how they arrive.
pub(crate) fn try_read(reader: &Reader, bytes: impl AsRef<[u8]>) -> Result<(Model, Info)> {
    let (mut whole, mut by_bytes) = (Model::life([]), Model::life([]));
    let info = reader.stream(bytes.as_ref(), &mut whole);
    match (&info, reader.stream(OneByteReader(bytes.as_ref()), &mut by_bytes)) {
        (Ok(info), Ok(again)) => assert_eq!((info, &whole), (&again, &by_bytes)),
        (Err(error), Err(again)) => assert_eq!(error.to_string(), again.to_string()),
        (info, again) => panic!("{info:?} at once, but {again:?} byte by byte"),
    }
    Ok((whole, info?))
}

#[track_caller]
pub(crate) fn read_with(reader: &Reader, bytes: impl AsRef<[u8]>) -> (Model, Info) {
    match try_read(reader, &bytes) {
        Ok(read) => read,
        Err(error) => panic!("{error}: {:?}", String::from_utf8_lossy(bytes.as_ref())),
    }
}

#[track_caller]
pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Model {
    read_with(&Reader::new(), bytes).0
}

#[track_caller]
pub(crate) fn refusal(bytes: impl AsRef<[u8]>) -> Error {
    match try_read(&Reader::new(), &bytes) {
        Ok(read) => panic!("{:?} was read as {read:?}", String::from_utf8_lossy(bytes.as_ref())),
        Err(error) => error,
    }
}

pub(crate) fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// A small seeded generator (a 64-bit linear congruence, of which the top half is used).
pub(crate) struct Rng(pub(crate) u64);

impl Rng {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// The cells of `area`, in runs whose length is about `run`.
    pub(crate) fn soup(&mut self, area: Rect, run: usize) -> Vec<(i64, i64)> {
        let mut alive = false;
        let cells =
            (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
        let flip = |_: &(i64, i64)| {
            alive ^= self.below(run) == 0;
            alive
        };
        cells.filter(flip).collect()
    }
}
