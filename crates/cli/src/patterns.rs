//! `bitlife patterns`.

use bitlife_io::Classic;

use crate::messages::terminal;

pub(crate) fn run() -> anyhow::Result<()> {
    let rows = Classic::ALL.iter().map(|classic| (classic.name(), classic.behaviour().to_string()));
    terminal::print(terminal::fields(&rows.collect::<Vec<_>>()))
}
