//! The options that shape an output file.

use std::path::Path;

use bitlife_core::Rect;
use bitlife_io::Format;
use bitlife_io::picture::{self, Framing, Scale};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::exit::Usage;
use crate::output::{Kind, Output};

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// The output's format [default: by its extension, else the input's, else rle]
    #[arg(long, value_name = "F", value_parser = kinds(), ignore_case = true, requires = "output")]
    format: Option<Kind>,

    /// Draw only this part of the board (PNG and GIF)
    #[arg(long, value_name = "X,Y,W,H", value_parser = picture::parse_region)]
    #[arg(allow_hyphen_values = true, requires = "output")]
    region: Option<Rect>,

    /// Pixels per cell, such as 8, or cells per pixel, such as 1/16 (PNG and GIF)
    #[arg(long, value_name = "S", requires = "output")]
    scale: Option<Scale>,
}

impl OutputArgs {
    pub(crate) fn plan(&self, path: &Path) -> anyhow::Result<Output> {
        let mut framing = Framing::new();
        if let Some(region) = self.region {
            framing = framing.region(region);
        }
        if let Some(scale) = self.scale {
            framing = framing.scale(scale);
        }
        let output = Output::new(path, self.format, framing);
        if (self.region.is_some() || self.scale.is_some()) && !output.is_picture() {
            return Err(Usage("--region and --scale are for PNG and GIF output".into()).into());
        }
        Ok(output)
    }
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    let names = Format::ALL.iter().map(|format| format.name()).chain(["png", "gif"]);
    PossibleValuesParser::new(names).try_map(|name| match name.to_ascii_lowercase().as_str() {
        "png" => Ok(Kind::Png),
        "gif" => Ok(Kind::Gif),
        name => name.parse().map(Kind::Cells),
    })
}
