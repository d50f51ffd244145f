//! The cells as an array, a text, a file, a picture or a pickle.

use std::io::{self, Write};
use std::path::PathBuf;

use bitlife_core::Rect;
use bitlife_io::picture::{self, Framing, Scale};
use bitlife_io::{Format, Writer, is_gzip_path};
use bitlife_run::{Output, OutputKind};
use numpy::prelude::*;
use numpy::{PyArrayDescr, dtype};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::Universe;
use crate::arguments::{Parsed, Region};
use crate::array::Array;
use crate::errors::{Raise, invalid, warn};
use crate::settings::available_memory;
use crate::signals::interruptibly;

/// The largest size of a picture in a notebook, and the largest side of a cell in it, in pixels.
const NOTEBOOK_PIXELS: (u32, u32) = (768, 512);
const NOTEBOOK_CELL: u32 = 16;

/// An in-memory output that returns an error, rather than aborting, when memory runs out.
struct Buffer<'a> {
    bytes: Vec<u8>,
    limit: u64,
    interrupted: &'a dyn Fn() -> bool,
}

impl Write for Buffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.bytes.len() + bytes.len()) as u64 > self.limit || (self.interrupted)() {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns what `write` writes, as Python `bytes`.
fn write_to_bytes(
    py: Python<'_>,
    write: impl FnOnce(&mut Buffer<'_>) -> bitlife_io::Result<()> + Send,
) -> PyResult<Bound<'_, PyBytes>> {
    let written = interruptibly(py, |interrupted| {
        // Leave room for Python's copy, and for a string decoded from it.
        let mut buffer = Buffer { bytes: Vec::new(), limit: available_memory() / 3, interrupted };
        write(&mut buffer).map(|()| buffer.bytes)
    });
    let bytes = written?.raise()?;
    PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(&bytes);
        Ok(())
    })
}

impl Universe {
    /// The whole of a finite side, and the live cells along an infinite one.
    fn extent(&self) -> Rect {
        let grid = self.cells.grid();
        grid.bounds().unwrap_or_else(|| {
            let live = self.cells.bounding_box().unwrap_or(Rect::new(0, 0, 0, 0));
            let (x, width) =
                grid.width().map_or((live.x, live.width), |width| (grid.extent().x, width));
            let (y, height) =
                grid.height().map_or((live.y, live.height), |height| (grid.extent().y, height));
            Rect::new(x, y, width, height)
        })
    }

    fn encode<'py>(&self, py: Python<'py>, format: Format) -> PyResult<Bound<'py, PyBytes>> {
        write_to_bytes(py, |out| {
            Writer::new(format).comments(&self.comments).write(&self.cells, out)
        })
    }
}

#[pymethods]
impl Universe {
    /// The cells of a region as an array of 0 and 1, indexed [y, x], by default of uint8.
    ///
    /// Without a region it is the whole board, or on the infinite plane the bounding box.
    ///
    /// >>> Universe.named("glider").to_numpy((-1, 0, 5, 3))
    /// array([[0, 0, 1, 0, 0],
    ///        [0, 0, 0, 1, 0],
    ///        [0, 1, 1, 1, 0]], dtype=uint8)
    #[pyo3(signature = (region = None, *, dtype = None))]
    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        region: Option<Region>,
        dtype: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let descr = dtype
            .map_or_else(|| Ok(self::dtype::<u8>(py)), |descr| PyArrayDescr::new(py, descr))?;
        let area = region.map_or_else(|| self.extent(), |Region(rect)| rect);
        let array = Array::empty(
            &[area.height, area.width].map(|side| side.try_into().unwrap_or(usize::MAX)),
            &descr,
        )?;
        let (arrays, mut writing) = (array.arrays(2)?, array.bytes()?.try_readwrite()?);
        let bytes = writing.as_slice_mut()?;
        interruptibly(py, |interrupted| {
            arrays.store(&self.cells, (area.x, area.y), bytes, interrupted)
        })?
        .raise()?;
        array.finish(&descr)
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        match copy {
            Some(false) => {
                Err(invalid("a universe packs its cells, so an array of them is always a copy"))
            }
            _ => self.to_numpy(py, None, dtype),
        }
    }

    /// The pattern in a text format: "rle", "cells", "board", "life105", "life106", "mc", "json",
    /// "csv" or "coordinates".
    ///
    /// >>> print(Universe.from_text("bo$2bo$3o!").to_text("cells"), end="")
    /// .O.
    /// ..O
    /// OOO
    #[pyo3(signature = (format = Parsed(Format::Rle)), text_signature = "($self, format='rle')")]
    fn to_text<'py>(&self, py: Python<'py>, format: Parsed<Format>) -> PyResult<Bound<'py, PyAny>> {
        if format.0.is_binary() {
            return Err(invalid(format!("{} is no text; save it in a file", format.0)));
        }
        self.encode(py, format.0)?.call_method0("decode")
    }

    /// Writes a file, in the format of its extension unless one is named. A final .gz compresses
    /// it.
    ///
    /// A file is replaced only by a complete one, and a warning says what the format cannot hold. A
    /// .png or .gif is a picture. `region` chooses its cells, and `scale` is the pixels per cell,
    /// such as 8 or 1 / 16.
    ///
    /// >>> Universe.named("pulsar").save("pulsar.png", scale=8)
    #[pyo3(signature = (path, format = None, *, region = None, scale = None))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        region: Option<Region>,
        scale: Option<f64>,
    ) -> PyResult<()> {
        let kind = match format.map(str::to_ascii_lowercase).as_deref() {
            Some("png") => OutputKind::Png,
            Some("gif") => OutputKind::Gif,
            Some(name) => OutputKind::Cells(name.parse().raise()?),
            None => OutputKind::from_path(&path).ok_or_else(|| {
                invalid(format!("the name {path:?} tells no format; end it in .rle, .mc, .blife, .npy, .png or the like, or give format="))
            })?,
        };
        match kind {
            OutputKind::Cells(_) if region.is_some() || scale.is_some() => {
                return Err(invalid(
                    "region and scale are for pictures; to save a part, copy it first",
                ));
            }
            OutputKind::Png | OutputKind::Gif if is_gzip_path(&path) => {
                return Err(invalid("a picture cannot be compressed with gzip"));
            }
            _ => {}
        }
        // Rounding to `f32` turns the reciprocal of 1 / 49 back into exactly 49.
        let text = |scale: f64| {
            if 0.0 < scale && scale < 1.0 {
                format!("1/{}", scale.recip() as f32)
            } else {
                scale.to_string()
            }
        };
        let scale = scale.map(|scale| text(scale).parse::<Scale>()).transpose().raise()?;
        let framing = scale.into_iter().fold(Framing::new(), Framing::scale);
        let framing =
            region.into_iter().fold(framing, |framing, Region(rect)| framing.region(rect));
        let output = Output::new(path).with_kind(kind).with_framing(framing);
        let caveats = py
            .detach(|| {
                output
                    .destination()
                    .check()
                    .and_then(|()| output.write(&self.cells, &self.comments))
            })
            .raise()?;
        caveats.iter().try_for_each(|caveat| warn(py, caveat))
    }

    /// Its picture in a notebook.
    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        write_to_bytes(py, |out| {
            let mut frame = Framing::new().frame(&self.cells)?;
            if frame.scale().cells_per_pixel() == 1 {
                let area = frame.region();
                frame = picture::Frame::new(
                    area,
                    Scale::fitting((area.width, area.height), NOTEBOOK_PIXELS, NOTEBOOK_CELL),
                )?;
            }
            picture::write_png(&self.cells, frame, out)
        })
    }

    /// A pickle holds a snapshot and a call of from_text, so every later release can open it.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        let read = (py.get_type::<Self>().getattr("from_text")?,);
        let read = py.import("functools")?.call_method(
            "partial",
            read,
            Some(&self.config.keywords(py)?),
        )?;
        Ok((read, (self.encode(py, Format::Snapshot)?,)))
    }
}
