//! Converts Python's values to the types of the Rust crates.

use std::fmt::Display;
use std::str::FromStr;

use bitlife_census::Until;
use bitlife_core::{Blend, Engine, Rect, Topology};
use pyo3::prelude::*;
use pyo3::types::PyFloat;

use crate::errors::invalid;

/// A whole number from 0 up, which may be written as a float such as `1e9`.
#[derive(Clone, Copy)]
pub(crate) struct Count(pub(crate) u64);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let count = match value.cast::<PyFloat>().map(|float| float.value()) {
            Ok(float) => (float.fract() == 0.0).then_some(float as i128),
            Err(_) => Some(value.extract::<i128>()?),
        };
        let count = count.and_then(|count| count.try_into().ok()).map(Self);
        count.ok_or_else(|| {
            invalid(format!("expected a whole number from 0 to 2**64 - 1, not {}", *value))
        })
    }
}

/// `(x, y, width, height)`, within the range of the coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Region(pub(crate) Rect);

impl FromPyObject<'_, '_> for Region {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let [x, y, width, height] = value.extract::<[i128; 4]>()?;
        let rect = || {
            let rect = Rect::new(
                x.try_into().ok()?,
                y.try_into().ok()?,
                width.try_into().ok()?,
                height.try_into().ok()?,
            );
            (rect.is_empty() || rect.intersection(Rect::ALL) == Some(rect)).then_some(Self(rect))
        };
        rect().ok_or_else(|| {
            invalid(format!("a region is (x, y, width, height), with no side below 0 and within 2**62 of the origin, not {}", *value))
        })
    }
}

/// The cells of a file or a picture: a [`Region`], or `"all"`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shown(pub(crate) bitlife_run::Region);

impl FromPyObject<'_, '_> for Shown {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.extract::<&str>() {
            Ok("all") => Ok(Self(bitlife_run::Region::All)),
            Ok(text) => {
                Err(invalid(format!("a region is (x, y, width, height) or \"all\", not {text:?}")))
            }
            Err(_) => value.extract().map(|Region(rect)| Self(bitlife_run::Region::Exactly(rect))),
        }
    }
}

/// A [`Count`], or a random one for `None`.
#[derive(Clone, Copy)]
pub(crate) struct Seed(pub(crate) u64);

impl FromPyObject<'_, '_> for Seed {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.extract::<Option<Count>>()? {
            Some(Count(seed)) => Ok(Self(seed)),
            // With 53 bits, the seed survives JSON and floats.
            None => {
                value.py().import("secrets")?.call_method1("randbits", (53,))?.extract().map(Self)
            }
        }
    }
}

/// A string that the libraries parse.
pub(crate) struct Parsed<T>(pub(crate) T);

impl<T: FromStr<Err: Display>> FromPyObject<'_, '_> for Parsed<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value.extract::<&str>()?.parse().map(Self).map_err(invalid)
    }
}

/// An enum whose values have names.
pub(crate) trait NamedValues: Copy + 'static {
    const NAMED: &[(&str, Self)];
}

/// An enum value that is given by its name.
pub(crate) struct Choice<T>(pub(crate) T);

impl<T: NamedValues> FromPyObject<'_, '_> for Choice<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let given = value.extract::<&str>()?;
        let found = T::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(given));
        found.map(|&(_, choice)| Self(choice)).ok_or_else(|| {
            let names: Vec<_> = T::NAMED.iter().map(|&(name, _)| name).collect();
            invalid(format!("{given:?} is none of {}", names.join(", ")))
        })
    }
}

impl NamedValues for Topology {
    const NAMED: &[(&str, Self)] = &[
        ("bounded", Self::Bounded),
        ("torus", Self::Torus),
        ("klein", Self::Klein),
        ("cross", Self::Cross),
        ("sphere", Self::Sphere),
        ("infinite", Self::Infinite),
    ];
}

impl NamedValues for Until {
    const NAMED: &[(&str, Self)] = &[("stable", Self::Stable), ("cycle", Self::Cycle)];
}

impl NamedValues for Engine {
    const NAMED: &[(&str, Self)] = &[
        ("auto", Self::Auto),
        ("dense", Self::Dense),
        ("sparse", Self::Sparse),
        ("hashlife", Self::HashLife),
    ];
}

impl NamedValues for Blend {
    const NAMED: &[(&str, Self)] =
        &[("add", Self::Add), ("replace", Self::Replace), ("toggle", Self::Toggle)];
}
