//! Bands on threads, with channels for a network, against a per-cell reference.
//! The command's tests run the same code under a real `mpirun`.

mod bands;
mod channels;
