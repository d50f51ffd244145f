//! From a count of live cells to a shade, and from a shade to a colour.

const BACKGROUND: [u8; 3] = [13, 17, 23];

/// The colours of shades 1 to 255 are interpolated between these, and get steadily lighter. The
/// first is much lighter than the background, so that a lone cell shows at any scale.
const RAMP: [(u8, [u8; 3]); 5] = [
    (1, [56, 76, 176]),
    (52, [32, 132, 200]),
    (103, [36, 188, 164]),
    (166, [164, 222, 92]),
    (255, [255, 248, 214]),
];

/// The shade of a block of `area` cells of which `live` are alive. The square root spreads out the
/// low densities that are typical of Life.
pub(super) fn shade(live: u128, area: f64) -> u8 {
    // Converting all 128 bits is many times slower.
    let live = u64::try_from(live).map_or_else(|_| live as f64, |live| live as f64);
    if live == 0.0 { 0 } else { (1.5 + 254.0 * (live / area).sqrt()) as u8 }
}

/// The red, green and blue in which pictures draw a shade: near black for 0, then from blue through
/// green to near white for 255.
pub fn color(shade: u8) -> [u8; 3] {
    let Some(&[(from, dark), (to, light)]) =
        RAMP.windows(2).find(|pair| (pair[0].0..=pair[1].0).contains(&shade))
    else {
        return BACKGROUND;
    };
    let part = f32::from(shade - from) / f32::from(to - from);
    [0, 1, 2].map(|i| (f32::from(dark[i]) * (1.0 - part) + f32::from(light[i]) * part + 0.5) as u8)
}

/// The colour table of an image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Palette {
    /// Dead and alive.
    Cells,
    /// Every shade.
    Density,
}

impl Palette {
    pub(super) fn colors(self) -> Vec<u8> {
        match self {
            Self::Cells => [0, u8::MAX].into_iter().flat_map(color).collect(),
            Self::Density => (0..=u8::MAX).flat_map(color).collect(),
        }
    }

    pub(super) fn index(self, shade: u8) -> u8 {
        match self {
            Self::Cells => u8::from(shade != 0),
            Self::Density => shade,
        }
    }
}
