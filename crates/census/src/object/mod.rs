//! Objects: what a cluster of cells consists of, and what each part is called.

pub(crate) mod apgcode;
pub(crate) mod classifier;
pub(crate) mod names;
pub(crate) mod orbit;
mod separate;

/// A still life, an oscillator or a spaceship that cannot be separated into smaller ones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Its canonical apgcode. One that would be longer than 1,280 characters is replaced as in
    /// Catagolue: by `ov_s` and the population, or by `ov_p` or `ov_q` and the period.
    pub apgcode: String,
    /// Its common name, if it has one and the rule is Conway's.
    pub name: Option<&'static str>,
    /// Its live cells as (x, y), in the phase and the orientation of the apgcode. There are none if
    /// it has no full apgcode.
    pub cells: Vec<(i64, i64)>,
}
