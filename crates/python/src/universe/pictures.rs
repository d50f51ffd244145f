//! Pictures and animations: their keywords, and how a notebook and `print` show a universe.

use std::path::PathBuf;
use std::time::Duration;

use bitlife_census::FarShips;
use bitlife_io::picture::{self, Frame, Framing, Scale, Show};
use bitlife_run::{Caveat, Destination, Goal, Local, Output, OutputKind, Plan};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::Universe;
use crate::arguments::{Count, Parsed, Shown};
use crate::buffer::write_to_bytes;
use crate::errors::{Raise, invalid};
use crate::measures::{self, Measures};
use crate::settings::Keywords;

/// The largest size of a picture in a notebook, and the largest side of a cell in it, in pixels.
const NOTEBOOK_PIXELS: (u32, u32) = (768, 512);
const NOTEBOOK_CELL: u32 = 16;

/// The most characters across and down that `print` shows.
const TEXT_SIZE: (u32, u32) = (80, 64);
/// It leaves out distant ships if there are at most this many cells.
const MOST_CELLS_SEARCHED: u64 = 1 << 20;
/// The characters of a density map, from empty to full.
const TEXT_SHADES: &[u8] = b" .:+*#@";

impl Keywords<'_, '_> {
    /// Reads the keywords of any picture.
    pub(super) fn framing(&self) -> PyResult<Framing> {
        // Rounding to `f32` turns the reciprocal of 1 / 49 back into exactly 49.
        let text = |scale: f64| match 0.0 < scale && scale < 1.0 {
            true => format!("1/{}", scale.recip() as f32),
            false => scale.to_string(),
        };
        let scale =
            self.take("scale")?.map(|scale| text(scale).parse::<Scale>()).transpose().raise()?;
        let theme = self.take("theme")?.map(|Parsed(theme)| theme).unwrap_or_default();
        let framing = scale.into_iter().fold(Framing::new(), Framing::scale);
        Ok(framing.theme(theme).grid_lines(self.show("grid_lines")?))
    }

    fn show(&self, name: &str) -> PyResult<Show> {
        Ok(self.take(name)?.map_or(Show::Auto, |is_on| if is_on { Show::On } else { Show::Off }))
    }

    /// Reads the keywords of an animation.
    pub(super) fn animation(&self, Count(generations): Count) -> PyResult<(Plan, Framing)> {
        let mut plan =
            measures::plan(Goal::Advance(generations), Measures::default(), self.take("every")?);
        if let Some(seconds) = self.take("frame_delay")? {
            plan.frame_delay = Duration::try_from_secs_f64(seconds)
                .map_err(|_| invalid("frame_delay must be 0 seconds or more"))?;
        }
        let trail = self.take("trails")?.map_or(0, |Trail(pictures)| pictures);
        Ok((plan, self.framing()?.caption(self.show("caption")?).trails(trail)))
    }
}

struct Trail(u8);

impl FromPyObject<'_, '_> for Trail {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value
            .extract::<bool>()
            .map(|is_on| Framing::USUAL_TRAIL * u8::from(is_on))
            .or_else(|_| {
                value
                    .extract()
                    .map_err(|_| invalid("expected True, False, or from 0 to 255 pictures"))
            })
            .map(Self)
    }
}

/// A GIF of a run, from Universe.animate. A notebook plays it, and bytes() gives the file.
#[pyclass(module = "bitlife", frozen)]
pub(crate) struct Animation {
    gif: Py<PyBytes>,
    caveats: Vec<Caveat>,
}

#[pymethods]
impl Animation {
    /// Writes the GIF. A file is replaced only by a complete one.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("gif")) {
            return Err(invalid(format!("an animation is a GIF, so name it .gif, not {path:?}")));
        }
        let gif = self.gif.as_bytes(py);
        py.detach(|| Destination::new(path).replace(|out| Ok(out.write_all(gif)?))).raise()?;
        super::saving::warn_of(py, &self.caveats)
    }

    fn __bytes__(&self, py: Python<'_>) -> Py<PyBytes> {
        self.gif.clone_ref(py)
    }

    fn _repr_html_(&self, py: Python<'_>) -> PyResult<String> {
        html(self.gif.bind(py), "gif", &self.caveats)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<bitlife.Animation of {} bytes>", self.gif.as_bytes(py).len())
    }
}

/// An image with its caveats below it, which hold no text of the user's.
fn html(image: &Bound<'_, PyBytes>, kind: &str, caveats: &[Caveat]) -> PyResult<String> {
    let data = image
        .py()
        .import("binascii")?
        .call_method1("b2a_base64", (image,))?
        .call_method0("decode")?;
    let notes: String =
        caveats.iter().map(|caveat| format!("<br><small>{caveat}</small>")).collect();
    let data = data.extract::<&str>()?.trim_end();
    Ok(format!(
        r#"<img alt="cells of the Game of Life" src="data:image/{kind};base64,{data}">{notes}"#
    ))
}

impl Universe {
    fn notebook_picture<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyBytes>, Vec<Caveat>)> {
        write_to_bytes(py, |out| {
            let (mut frame, caveats) = Output::new("-").frame(&self.cells)?;
            if frame.scale().cells_per_pixel() == 1 {
                let area = frame.region();
                let scale =
                    Scale::fitting((area.width, area.height), NOTEBOOK_PIXELS, NOTEBOOK_CELL);
                let lines =
                    if scale.pixels_per_cell() == NOTEBOOK_CELL { Show::On } else { Show::Off };
                frame = Framing::new()
                    .region(area)
                    .scale(scale)
                    .grid_lines(lines)
                    .frame(&self.cells)?;
            }
            picture::write_png(&self.cells, frame, out)?;
            Ok(caveats)
        })
    }
}

#[pymethods]
impl Universe {
    /// An Animation of the next `generations`, which a notebook plays. The universe stays as it is.
    ///
    /// By default it has up to 300 pictures, with the generation below them. It takes the keywords of a
    /// picture in `save`, and these:
    ///
    /// every
    ///     The generations between two pictures, or a ratio such as "1.1x".
    /// frame_delay
    ///     The seconds that each picture shows: 0.08 by default, and kept from 0.02 to 655.
    /// caption
    ///     Whether to show the generation. By default it does unless a scale is given.
    /// trails
    ///     The pictures over which a dead cell fades out; True means 8.
    ///
    /// >>> Universe.named("gosper-gun").animate(120, trails=True).save("gun.gif")
    #[pyo3(
        signature = (generations = Count(100), *, region = None, **style),
        text_signature = "($self, generations=100, *, region=None, **style)"
    )]
    fn animate(
        &self,
        py: Python<'_>,
        generations: Count,
        region: Option<Shown>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Animation> {
        let (plan, framing) = Keywords(style).animation(generations)?;
        Keywords(style).refuse_others()?;
        let output = Output::new("-").with_kind(OutputKind::Gif).with_framing(framing);
        let output = output.with_region(region.unwrap_or_default().0);
        let (gif, caveats) = write_to_bytes(py, |out| {
            let mut copy = Local::new(self.cells.try_clone()?, out.interrupted);
            plan.animate(&mut copy, &output, &self.comments, out)
        })?;
        Ok(Animation { gif: gif.unbind(), caveats })
    }

    /// Its picture in a notebook.
    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.notebook_picture(py).map(|(png, _)| png)
    }

    /// The same picture with a note, if it leaves out distant ships.
    fn _repr_html_(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let (_, caveats) = py.detach(|| Output::new("-").frame(&self.cells)).raise()?;
        (!caveats.is_empty()).then(|| html(&self._repr_png_(py)?, "png", &caveats)).transpose()
    }

    /// What it is, and a picture of it in text. A large one is shown as a density map.
    ///
    /// >>> print(Universe.named("glider"))
    /// B3/S23, generation 0, population 5; 3 x 3 cells from (0, 0)
    /// .O.
    /// ..O
    /// OOO
    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let mut text = self.description(py);
        let far = py.detach(|| FarShips::find(&self.cells, MOST_CELLS_SEARCHED));
        let area = far.as_ref().map_or_else(|| py.detach(|| self.extent()), |far| far.rest);
        if area.is_empty() {
            return Ok(text);
        }
        let scale = Scale::fitting((area.width, area.height), TEXT_SIZE, 1);
        text += &format!("; {} x {} cells from ({}, {})", area.width, area.height, area.x, area.y);
        let side = scale.cells_per_pixel();
        if side > 1 {
            text += &format!(", {side} x {side} to a character");
        }
        text.extend(far.map(|far| format!("; {}", Caveat::ShipsLeftOut(far.ships.len()))));
        let character = |&shade: &u8| match side {
            1 => {
                if shade == 0 {
                    '.'
                } else {
                    'O'
                }
            }
            _ => char::from(
                TEXT_SHADES[(usize::from(shade) * (TEXT_SHADES.len() - 1)).div_ceil(255)],
            ),
        };
        let shades = py.detach(|| Frame::new(area, scale)?.render(&self.cells)).raise()?;
        shades
            .rows()
            .for_each(|row| text.extend(['\n'].into_iter().chain(row.iter().map(character))));
        Ok(text)
    }
}
