//! The options that choose an output file's format, region, scale and style.

use std::path::{Path, PathBuf};

use bitlife_core::Rect;
use bitlife_io::Format;
use bitlife_io::picture::{Framing, Scale, Show, Theme};
use bitlife_run::{Output, OutputKind, Region};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{count, file_names};
use crate::messages::exit::{UsageError, require};

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// The output's format [default: by its extension, else the input's, else rle]
    #[arg(long, value_name = "F", value_parser = kinds(), ignore_case = true, requires = "output")]
    format: Option<OutputKind>,

    /// Write or draw only this part of the board; `all` keeps the distant ships that a picture of the
    /// infinite plane leaves out
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true)]
    region: Option<Region>,

    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Pictures")]
struct PictureArgs {
    /// Pixels per cell, such as 8, or cells per pixel, such as 1/16
    #[arg(long, value_name = "S")]
    scale: Option<Scale>,

    /// dark, light, or the colours of the background and the cells, such as ivory,#036 [default: dark]
    #[arg(long, value_name = "T")]
    theme: Option<Theme>,

    /// Draw lines between cells of 4 pixels or more [default: from 8 pixels, unless --scale is given]
    #[arg(long, conflicts_with = "no_grid")]
    grid: bool,

    /// Draw no such lines
    #[arg(long)]
    no_grid: bool,

    /// Show the generation below a GIF [default, unless --scale is given]
    #[arg(long, conflicts_with = "no_caption")]
    caption: bool,

    /// Show only the cells
    #[arg(long)]
    no_caption: bool,

    /// In a GIF, let dead cells fade out over 8 pictures, or N
    #[arg(long, value_name = "N", require_equals = true)]
    trails: Option<Option<u8>>,
}

impl PictureArgs {
    fn framing(&self) -> Framing {
        let show = |on, off| match (on, off) {
            (true, _) => Show::On,
            (_, true) => Show::Off,
            _ => Show::Auto,
        };
        (self.scale.into_iter().fold(Framing::new(), Framing::scale))
            .theme(self.theme.unwrap_or_default())
            .grid_lines(show(self.grid, self.no_grid))
            .caption(show(self.caption, self.no_caption))
            .trails(self.trails.map_or(0, |pictures| pictures.unwrap_or(Framing::USUAL_TRAIL)))
    }
}

impl OutputArgs {
    pub(crate) fn region(&self) -> Option<Region> {
        self.region
    }

    pub(crate) fn outputs(&self, paths: &[PathBuf]) -> Result<Vec<Output>, UsageError> {
        let outputs = paths.iter().map(|path| {
            // With several outputs, `--format` applies only to those with no known extension.
            let kind =
                self.format.filter(|_| paths.len() == 1 || OutputKind::from_path(path).is_none());
            let output = output_to(path, kind)?.with_framing(self.picture.framing());
            Ok(output.with_region(self.region.unwrap_or_default()))
        });
        let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        require(
            self.picture == PictureArgs::default() || outputs.iter().any(is_picture),
            "--scale, --theme, --grid, --caption and --trails are for PNG and GIF output",
        )?;
        require(
            self.picture.trails.is_none() && !self.picture.caption
                || outputs.iter().any(|output| output.kind() == OutputKind::Gif),
            "--caption and --trails are for GIF output",
        )?;
        Ok(outputs)
    }
}

/// An output to `path`, in the format `kind` or else that of its extension. Rejects an extension
/// that does not match what would be written.
pub(crate) fn output_to(path: &Path, kind: Option<OutputKind>) -> Result<Output, UsageError> {
    let output = match kind {
        Some(kind) => Output::new(path).with_kind(kind),
        None => file_names::check_writable_format(path).map(|()| Output::new(path))?,
    };
    if is_picture(&output) {
        file_names::check_uncompressed("a picture", path)?;
    }
    Ok(output)
}

fn is_picture(output: &Output) -> bool {
    !matches!(output.kind(), OutputKind::Cells(_))
}

fn kinds() -> impl TypedValueParser<Value = OutputKind> {
    let names = Format::ALL.iter().map(|format| format.name()).chain(["png", "gif"]);
    PossibleValuesParser::new(names).try_map(|name| match name.to_ascii_lowercase().as_str() {
        "png" => Ok(OutputKind::Png),
        "gif" => Ok(OutputKind::Gif),
        name => name.parse().map(OutputKind::Cells),
    })
}

/// `all`, or `X,Y,W,H` or `X,Y,WxH`: the top left cell, then the size.
fn region(text: &str) -> Result<Region, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Region::All);
    }
    let parse = || {
        let mut fields = text.splitn(3, ',').map(str::trim);
        let (x, y) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        let (width, height) = fields.next()?.split_once([',', 'x', 'X', '×'])?;
        Some(Rect::new(x, y, count(width.trim()).ok()?, count(height.trim()).ok()?))
    };
    let region @ Rect { x, y, width, height } = parse()
        .ok_or("not a region: write its top left cell and its size, like -50,-20,100,40, or all")?;
    if width == 0 || height == 0 {
        return Err("the region is empty");
    }
    let far_corner = x.checked_add_unsigned(width).zip(y.checked_add_unsigned(height));
    far_corner
        .map(|_| Region::Exactly(region))
        .ok_or("the region reaches past the largest coordinate")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_are_read_or_refused_by_name() {
        for text in ["-5,-6,70,80", "-5, -6, 7e1x80"] {
            assert_eq!(region(text), Ok(Region::Exactly(Rect::new(-5, -6, 70, 80))));
        }
        for (text, cause) in [
            ("1,2,3", "not a region"),
            ("1,2,3,4,5", "not a region"),
            ("1,2,-3,4", "not a region"),
            ("1,2,0,4", "is empty"),
            ("9223372036854775807,0,1,1", "largest coordinate"),
        ] {
            assert!(region(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
