//! Lists the files of `page/`, for the server to include.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=page");
    let mut list = String::new();
    for entry in fs::read_dir("page")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        list += &format!(
            r#"({name:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/page/", {name:?}))),"#
        );
    }
    fs::write(
        PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("page.rs"),
        format!("&[{list}]"),
    )
}
