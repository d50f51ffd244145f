//! The options that choose an output file's format, region and scale.

use std::path::{Path, PathBuf};

use bitlife_core::Rect;
use bitlife_io::Format;
use bitlife_io::picture::{Framing, Scale};
use bitlife_run::{Output, OutputKind};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::file_names;
use crate::messages::exit::{UsageError, require};

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// The output's format [default: by its extension, else the input's, else rle]
    #[arg(long, value_name = "F", value_parser = kinds(), ignore_case = true, requires = "output")]
    format: Option<OutputKind>,

    /// Draw only this part of the board (PNG and GIF)
    #[arg(long, value_name = "X,Y,W,H", value_parser = region)]
    #[arg(allow_hyphen_values = true, requires = "output")]
    region: Option<Rect>,

    /// Pixels per cell, such as 8, or cells per pixel, such as 1/16 (PNG and GIF)
    #[arg(long, value_name = "S", requires = "output")]
    scale: Option<Scale>,
}

impl OutputArgs {
    pub(crate) fn outputs(&self, paths: &[PathBuf]) -> Result<Vec<Output>, UsageError> {
        let mut framing = Framing::new();
        if let Some(region) = self.region {
            framing = framing.region(region);
        }
        if let Some(scale) = self.scale {
            framing = framing.scale(scale);
        }
        let outputs = paths.iter().map(|path| {
            // With several outputs, `--format` applies only to those with no known extension.
            let kind =
                self.format.filter(|_| paths.len() == 1 || OutputKind::from_path(path).is_none());
            Ok(output_to(path, kind)?.with_framing(framing))
        });
        let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        let is_framed = self.region.is_some() || self.scale.is_some();
        require(
            !is_framed || outputs.iter().any(is_picture),
            "--region and --scale are for PNG and GIF output",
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

/// `X,Y,W,H` or `X,Y,WxH`: the top left cell, then the size.
fn region(text: &str) -> Result<Rect, &'static str> {
    let parse = || {
        let mut fields = text.splitn(3, ',').map(str::trim);
        let (x, y) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        let (width, height) = fields.next()?.split_once([',', 'x', 'X', '×'])?;
        Some(Rect::new(x, y, width.trim().parse().ok()?, height.trim().parse().ok()?))
    };
    let region @ Rect { x, y, width, height } =
        parse().ok_or("not a region: write its top left cell and its size, like -50,-20,100,40")?;
    if width == 0 || height == 0 {
        return Err("the region is empty");
    }
    let far_corner = x.checked_add_unsigned(width).zip(y.checked_add_unsigned(height));
    far_corner.map(|_| region).ok_or("the region reaches past the largest coordinate")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_are_read_or_refused_by_name() {
        for text in ["-5,-6,70,80", "-5, -6, 70x80"] {
            assert_eq!(region(text), Ok(Rect::new(-5, -6, 70, 80)));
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
