//! The colours of a picture.

use std::str::FromStr;

use crate::error::{Error, Result, excerpt};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The colours of shades 1 to 255 are interpolated between these. The first stands out from the
/// background, so that a lone cell shows at any scale.
type Ramp = [(u8, Rgb); 5];

const DARK_RAMP: Ramp = [
    (1, [56, 76, 176]),
    (52, [32, 132, 200]),
    (103, [36, 188, 164]),
    (166, [164, 222, 92]),
    (255, [255, 248, 214]),
];

const LIGHT_RAMP: Ramp = [
    (1, [140, 196, 222]),
    (52, [64, 156, 204]),
    (103, [36, 102, 184]),
    (166, [52, 52, 132]),
    (255, [24, 28, 48]),
];

/// A picture's colours. As text it is `dark`, `light`, or the CSS colours of the background and of the
/// cells, such as `ivory,#036`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// On near black, from blue through green to near white.
    #[default]
    Dark,
    /// On white, from light blue to near black.
    Light,
    /// Two colours, and their blends for densities.
    Custom {
        /// The colour of dead cells.
        background: Rgb,
        /// The colour of live cells.
        cells: Rgb,
    },
}

impl Theme {
    /// The colour of a [shade](super::Shades).
    pub fn color(self, shade: u8) -> Rgb {
        let (background, ramp) = match self {
            Self::Dark => ([13, 17, 23], DARK_RAMP),
            Self::Light => ([255; 3], LIGHT_RAMP),
            Self::Custom { background, .. } if shade == 0 => return background,
            Self::Custom { background, cells } => {
                return blend(background, cells, 0.3 + 0.7 * f32::from(shade) / 255.0);
            }
        };
        match ramp.windows(2).find(|pair| (pair[0].0..=pair[1].0).contains(&shade)) {
            Some(&[(from, first), (to, second)]) => {
                blend(first, second, f32::from(shade - from) / f32::from(to - from))
            }
            _ => background,
        }
    }

    /// The colour of a shade, drawn over the background with this opacity.
    pub(super) fn faded(self, shade: u8, opacity: f32) -> Rgb {
        blend(self.color(0), self.color(shade), opacity)
    }
}

/// The colour of a shade in the default theme.
pub fn color(shade: u8) -> Rgb {
    Theme::default().color(shade)
}

fn blend(from: Rgb, to: Rgb, part: f32) -> Rgb {
    [0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - part) + f32::from(to[i]) * part + 0.5) as u8)
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let opaque = |text: &str| {
            let parsed = color::parse_color(text.trim()).ok()?.to_alpha_color::<color::Srgb>();
            let [red, green, blue, alpha] = parsed.to_rgba8().to_u8_array();
            (alpha == u8::MAX).then_some([red, green, blue])
        };
        // A colour such as `rgb(0,0,0)` has commas of its own.
        let split_at = |(at, _)| {
            Some(Self::Custom { background: opaque(&text[..at])?, cells: opaque(&text[at + 1..])? })
        };
        match text.trim().to_ascii_lowercase().as_str() {
            "dark" => Ok(Self::Dark),
            "light" => Ok(Self::Light),
            _ => text.match_indices(',').find_map(split_at).ok_or_else(|| {
                Error::malformed(format!(
                    "{} is not a theme: write dark, light, or the colours of the background and \
                     of the cells, such as ivory,#036",
                    excerpt(text)
                ))
            }),
        }
    }
}
