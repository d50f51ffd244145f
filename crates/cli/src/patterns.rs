//! `bitlife patterns`.

use crate::messages::terminal;

pub(crate) fn run() -> anyhow::Result<()> {
    terminal::print(terminal::fields(&bitlife_run::objects::patterns()))
}
