//! The `bitlife` binary, run as its users run it.

mod bench;
mod files;
mod gpu;
mod harness;
mod hashlife;
mod limits;
#[cfg(unix)]
mod manual;
#[cfg(all(feature = "mpi", unix))]
mod mpi;
mod objects;
mod paste;
#[cfg(unix)]
mod pty;
#[cfg(unix)]
mod recovery;
mod run;
mod studies;
mod usage;
#[cfg(unix)]
mod view;
mod watching;
mod web;
