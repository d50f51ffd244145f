//! The step kernel's source, made from a rule's gates.
//!
//! An invocation walks down one strip, two rows at a time. Each pair goes through all the generations
//! of a pass in registers, and comes out of each a row higher:
//!
//! ```text
//!     read       rows y, y + 1
//!       generation 1:  y - 1, y            Each generation keeps what it needs of the pair before.
//!         generation 2:  y - 2, y - 1      There is no shared memory, and no barrier.
//!           …
//!     write      rows y - depth, y - depth + 1
//! ```

mod cache;
mod formula;
mod generation;
pub(crate) mod tune;

use std::fmt;

use bitlife_core::GateSet;

pub(crate) use self::cache::Kernels;
use self::generation::Generation;

/// The shape of a kernel. It changes speed, and never a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tuning {
    /// The generations in a pass.
    pub depth: u32,
    /// The rows that one invocation writes.
    pub strip_rows: u32,
    /// The invocations in a workgroup.
    pub workgroup: u32,
    /// Some cards make any gate of three inputs in one instruction, and others do not.
    pub gates: GateSet,
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, strip_rows, workgroup, gates } = *self;
        let inputs = if gates == GateSet::TwoInputs { 2 } else { 3 };
        write!(
            f,
            "depth {depth}, strips of {strip_rows} rows, workgroups of {workgroup}, gates of {inputs} inputs"
        )
    }
}

/// The shader for a pass of these generations.
fn source<'a>(generations: impl Iterator<Item = &'a Generation>, wraps: bool) -> String {
    let (mut kept, mut body, mut depth) = (String::new(), String::new(), 0);
    for generation in generations {
        depth += 1;
        let name = format!("kept{depth}_");
        kept += &generation.declarations(&name);
        body += &generation.statements(&name);
        body += &format!("upper = on_board(upper, columns, y - {depth}u);\n");
        body += &format!("lower = on_board(lower, columns, y + 1u - {depth}u);\n");
    }
    let shader = include_str!("../shaders/step.wgsl")
        .replace("// KEPT", &kept)
        .replace("// GENERATIONS", &body);
    format!("const DEPTH = {depth}u;\nconst WRAPS = {wraps};\n{shader}")
}
