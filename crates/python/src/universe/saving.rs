//! The cells as an array, a text, a file or a pickle.

use std::path::PathBuf;

use bitlife_core::Rect;
use bitlife_io::picture::{Frame, Framing, LiveArea, Scale};
use bitlife_io::{Format, Writer, is_gzip_path};
use bitlife_run::{Caveat, Local, Output, OutputKind, Plan};
use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::Universe;
use crate::arguments::{Count, Parsed, Region, Shown};
use crate::array::{self, Array, check_memory};
use crate::buffer::write_to_bytes;
use crate::errors::{Raise, invalid, warn};
use crate::settings::Keywords;
use crate::signals::interruptibly;

pub(super) fn warn_of(py: Python<'_>, caveats: &[Caveat]) -> PyResult<()> {
    caveats.iter().try_for_each(|caveat| match caveat {
        Caveat::ShipsLeftOut(_) => warn(py, format!("{caveat}; region=\"all\" shows everything")),
        _ => warn(py, caveat),
    })
}

impl Universe {
    /// The whole of a finite side, and the live cells along an infinite one.
    pub(super) fn extent(&self) -> Rect {
        let grid = self.cells.grid();
        grid.bounds().unwrap_or_else(|| {
            let live = self.cells.bounding_box().unwrap_or(Rect::new(0, 0, 0, 0));
            LiveArea::default().narrowed(live).region(grid, 0)
        })
    }

    fn encode<'py>(&self, py: Python<'py>, format: Format) -> PyResult<Bound<'py, PyBytes>> {
        let writer = Writer::new(format).comments(&self.comments);
        write_to_bytes(py, |out| Ok(writer.write(&self.cells, out)?)).map(|(bytes, ())| bytes)
    }

    /// Streams the GIF of a copy's run. If that is interrupted, the file stays as it was.
    fn save_animation(
        &self,
        plan: &Plan,
        output: &Output,
        interrupted: &dyn Fn() -> bool,
    ) -> bitlife_run::Result<Vec<Caveat>> {
        let mut copy = Local::new(self.cells.try_clone()?, interrupted);
        output
            .destination()
            .replace_with(|out| plan.animate(&mut copy, output, &self.comments, out))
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
    pub(super) fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        region: Option<Region>,
        dtype: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let descr = array::descr(py, dtype)?;
        let area = region.map_or_else(|| self.extent(), |Region(rect)| rect);
        let array = Array::empty(
            &[area.height, area.width].map(|side| side.try_into().unwrap_or(usize::MAX)),
            &descr,
        )?;
        let (arrays, mut writing) = (array.board()?, array.bytes()?.try_readwrite()?);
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

    /// The fraction of live cells in each square of `block` cells a side, as an array [y, x].
    ///
    /// It covers what to_numpy does. The last row and column may stand for fewer cells.
    ///
    /// >>> Universe.named("glider").densities(2)
    /// array([[0.25, 0.5 ],
    ///        [1.  , 1.  ]])
    #[pyo3(signature = (block, region = None))]
    fn densities<'py>(
        &self,
        py: Python<'py>,
        block: Count,
        region: Option<Region>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let side =
            block.0.try_into().map_err(|_| invalid("a block has at least 1 cell on a side"))?;
        let area =
            region.map_or_else(|| Ok(self.extent()), |region| self.checked_region(region))?;
        let shape = [area.height, area.width]
            .map(|it| it.div_ceil(block.0).try_into().unwrap_or(usize::MAX));
        check_memory(&shape, size_of::<f64>())?;
        let densities = py.detach(|| match area.is_empty() {
            true => Ok(Vec::new()),
            false => Frame::new(area, Scale::reduced(side))?.densities(&self.cells),
        });
        Ok(PyArray1::from_vec(py, densities.raise()?).reshape(shape)?.into_any())
    }

    /// Writes a file, in the format of its extension unless one is named. A final .gz compresses
    /// it.
    ///
    /// A file is replaced only by a complete one, and a warning says what the format cannot hold.
    /// `region` chooses the cells. A .png is a picture, which on the infinite plane leaves out distant
    /// ships unless region="all". It takes these keywords:
    ///
    /// scale
    ///     The pixels per cell, such as 8 or 1 / 16.
    /// theme
    ///     "dark", "light", or the colours of the background and the cells, such as "ivory,#036".
    /// grid_lines
    ///     Whether to draw lines between large cells. By default it does unless a scale is given.
    ///
    /// A .gif is an animation of the next `generations`, and takes the keywords of `animate`.
    ///
    /// >>> Universe.named("pulsar").save("pulsar.png", scale=8)
    /// >>> Universe.named("pulsar").save("pulsar.gif", generations=2, theme="light")
    #[pyo3(signature = (path, format = None, *, region = None, generations = None, **style))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        region: Option<Shown>,
        generations: Option<Count>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let kind = match format.map(str::to_ascii_lowercase).as_deref() {
            Some("png") => OutputKind::Png,
            Some("gif") => OutputKind::Gif,
            Some(name) => OutputKind::Cells(name.parse().raise()?),
            None => OutputKind::from_path(&path).ok_or_else(|| {
                invalid(format!("the name {path:?} tells no format; end it in .rle, .mc, .blife, .npy, .png or the like, or give format="))
            })?,
        };
        let (plan, framing) = match generations {
            Some(_) if kind != OutputKind::Gif => {
                return Err(invalid(
                    "generations are for a .gif; to save a later board, step first",
                ));
            }
            Some(generations) => {
                Keywords(style).animation(generations).map(|(plan, it)| (Some(plan), it))?
            }
            None if kind == OutputKind::Gif => (None, Keywords(style).animation(Count(0))?.1),
            None => (None, Keywords(style).framing()?),
        };
        Keywords(style).refuse_others()?;
        match kind {
            OutputKind::Cells(_) if framing != Framing::new() => {
                return Err(invalid("scale, theme and grid_lines are for pictures"));
            }
            OutputKind::Cells(_) => self.check_shown(region.unwrap_or_default().0)?,
            OutputKind::Png | OutputKind::Gif if is_gzip_path(&path) => {
                return Err(invalid("a picture cannot be compressed with gzip"));
            }
            OutputKind::Gif if plan.is_none() => {
                warn(py, "this GIF has just one picture; give generations= for an animation")?;
            }
            _ => {}
        }
        let output = Output::new(path)
            .with_kind(kind)
            .with_framing(framing)
            .with_region(region.unwrap_or_default().0);
        let written = interruptibly(py, |interrupted| {
            output.destination().check()?;
            match plan {
                Some(plan) => self.save_animation(&plan, &output, interrupted),
                None => output.write(&self.cells, &self.comments),
            }
        });
        warn_of(py, &written?.raise()?)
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
