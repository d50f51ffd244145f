//! Selects loom's atomics in the files of `bitlife-core` that the model includes.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(loom)");
    println!("cargo::rustc-cfg=loom");
}
