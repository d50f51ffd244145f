//! A board's buffers, and joining a torus's edges in them.

use std::ops::Range;

use bitlife_core::Grid;
use wgpu::{Buffer, BufferUsages};

use crate::adapter::Gpu;
use crate::error::{Error, Result};
use crate::layout::{HALO, StripLayout};
use crate::queue::{Dispatch, Program, Queue};

/// The work of copying one cell to a rim.
const RIM_WORK: u64 = 128;

const COUNTER_BYTES: u64 = 4;

/// What must be free beside a new board, for the driver.
const HEADROOM: u64 = 64 << 20;

#[derive(Debug)]
pub(crate) struct Storage {
    pub(crate) layout: StripLayout,
    pub(crate) queue: Queue,
    pub(crate) bands: Vec<Buffer>,
    pub(crate) spare: Buffer,
    /// Cells on their way in or out, and the buffers where the host writes and reads them. These
    /// are made with the board, so that a result can be saved from a full card.
    pub(crate) transfer: Buffer,
    upload: Buffer,
    readback: Buffer,
    rims: Program,
}

impl Storage {
    /// An empty board, in as few bands as the memory allows.
    pub(crate) fn new(gpu: &Gpu, grid: Grid, max_memory: u64) -> Result<Self> {
        let mut refusal = None;
        for layout in StripLayout::new(grid, gpu.buffer_bytes)?.and_smaller_bands() {
            let fits = layout.memory() <= max_memory;
            let storage = fits.then(|| Self::allocate(gpu, layout)).flatten();
            // That frees the buffers which were dropped.
            gpu.wait(None)?;
            if let Some(storage) = storage {
                return Ok(storage);
            }
            refusal = Some(Error::Memory {
                needed: layout.memory(),
                limit: (!fits).then_some(max_memory),
            });
        }
        Err(refusal.expect("there is a layout"))
    }

    fn allocate(gpu: &Gpu, layout: StripLayout) -> Option<Self> {
        let stored = |bytes| {
            gpu.buffer(
                bytes,
                BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            )
        };
        let _headroom = stored(HEADROOM.min(gpu.buffer_bytes))?;
        Some(Self {
            layout,
            queue: Queue::new(gpu)?,
            transfer: stored(layout.transfer_bytes())?,
            upload: gpu.buffer(
                layout.transfer_bytes(),
                BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            )?,
            readback: gpu.buffer(
                layout.transfer_bytes() + COUNTER_BYTES,
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            )?,
            spare: stored(layout.band_bytes())?,
            bands: (0..layout.bands())
                .map(|_| stored(layout.band_bytes()))
                .collect::<Option<_>>()?,
            rims: Program::new(gpu, include_str!("shaders/rims.wgsl"), Program::WORKGROUP),
        })
    }

    /// Fills the rims and the halos of some bands. Beyond a dead edge, the kernel ignores them.
    pub(crate) fn fill_borders(&mut self, bands: Range<usize>) -> Result<()> {
        let layout = self.layout;
        for band in bands.clone().filter(|_| layout.wraps) {
            self.queue.dispatch(&Dispatch {
                program: &self.rims,
                buffers: &[&self.bands[band]],
                job: &[layout.strips, layout.width()],
                invocations: 2 * HALO * layout.rows(band).len() as u32,
                work_of_each: RIM_WORK,
            })?;
        }
        // In a single band, the kernel itself goes round from the bottom to the top.
        if self.bands.len() > 1 {
            bands.for_each(|band| self.fill_halos(band));
        }
        Ok(())
    }

    fn fill_halos(&mut self, band: usize) {
        let (layout, rows) = (self.layout, self.layout.rows(band));
        // Runs of rows to copy: from which band and row, to which row, and how many.
        let mut runs: Vec<(usize, u32, u32, u32)> = Vec::new();
        for to in (0..HALO).chain((HALO + rows.len() as u32..).take(HALO as usize)) {
            let y = i64::from(rows.start + to) - i64::from(HALO);
            let wrapped = y.rem_euclid(layout.height().into());
            let (source, from) = layout.place(wrapped as u32);
            match runs.last_mut() {
                _ if !layout.wraps && wrapped != y => {}
                Some(last) if (last.0, last.1 + last.3, last.2 + last.3) == (source, from, to) => {
                    last.3 += 1
                }
                _ => runs.push((source, from, to, 1)),
            }
        }
        let (bytes, encoder) =
            (|rows: u32| u64::from(rows) * layout.row_bytes(), self.queue.encoder());
        // A buffer cannot be copied to itself, so those rows go by way of the spare.
        for &(_, from, to, count) in runs.iter().filter(|run| run.0 == band) {
            encoder.copy_buffer_to_buffer(
                &self.bands[band],
                bytes(from),
                &self.spare,
                bytes(to),
                bytes(count),
            );
        }
        for (source, from, to, count) in runs {
            let (source, from) =
                if source == band { (&self.spare, to) } else { (&self.bands[source], from) };
            encoder.copy_buffer_to_buffer(
                source,
                bytes(from),
                &self.bands[band],
                bytes(to),
                bytes(count),
            );
        }
    }

    /// Queues a copy of the bytes to the start of the transfer buffer.
    pub(crate) fn upload(&mut self, bytes: &[u8]) -> Result<()> {
        let (gpu, length) = (&self.queue.gpu, bytes.len() as u64);
        self.upload.map_async(wgpu::MapMode::Write, .., drop);
        gpu.wait(None)?;
        let view = self.upload.get_mapped_range_mut(..length);
        view.map_err(|error| gpu.fail(error))?.copy_from_slice(bytes);
        self.upload.unmap();
        self.queue.encoder().copy_buffer_to_buffer(&self.upload, 0, &self.transfer, 0, length);
        Ok(())
    }

    /// The first words of the transfer buffer, once all work is done.
    pub(crate) fn read_back<T: bytemuck::Pod>(&mut self, words: &mut [T]) -> Result<()> {
        let bytes = size_of_val(words) as u64;
        let (completed, submissions) = (self.queue.completed.clone(), self.queue.submissions);
        self.queue.encoder().copy_buffer_to_buffer(&self.transfer, 0, &self.readback, 0, bytes);
        self.queue.encoder().copy_buffer_to_buffer(
            &completed,
            0,
            &self.readback,
            bytes,
            COUNTER_BYTES,
        );
        self.queue.finish()?;
        let gpu = &self.queue.gpu;
        self.readback.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait(None)?;
        let view = self
            .readback
            .get_mapped_range(..bytes + COUNTER_BYTES)
            .map_err(|error| gpu.fail(error))?;
        let (cells, completed) = view.split_at(bytes as usize);
        bytemuck::cast_slice_mut(words).copy_from_slice(cells);
        if completed != submissions.to_le_bytes() {
            gpu.fail("it has dropped some of its work");
        }
        drop(view);
        self.readback.unmap();
        gpu.check()
    }
}
