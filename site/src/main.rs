//! Builds the static site: `cargo run --manifest-path site/Cargo.toml [FOLDER]`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = env::args_os().nth(1).map_or("target/site".into(), PathBuf::from);
    let module = compile(own)?;
    fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&out)?;
    copy_page(&own.join("../crates/web/page"), &out)?;
    println!("The site is in {}. Any web server can serve it.", out.display());
    Ok(())
}

fn compile(own: &Path) -> Result<PathBuf> {
    let target_dir = env::var_os("CARGO_TARGET_DIR").map_or(own.join("target"), PathBuf::from);
    // `core`'s kernels use vectors in any case. The flag lets the compiler use them everywhere else.
    let flags = format!(r#"target.{TARGET}.rustflags=["-Ctarget-feature=+simd128"]"#);
    let status = Command::new(env!("CARGO"))
        .args(["build", "--lib", "--release", "--locked", "--target", TARGET, "--config", &flags])
        .arg("--manifest-path")
        .arg(own.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(&target_dir)
        .status()
        .context("cannot run cargo")?;
    ensure!(
        status.success(),
        "cannot compile for WebAssembly; `rustup target add {TARGET}` installs that target"
    );
    Ok(target_dir.join(TARGET).join("release/bitlife.wasm"))
}

/// The served page becomes the static one by a single word.
fn copy_page(page: &Path, out: &Path) -> Result<()> {
    for entry in fs::read_dir(page)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension != "ts") {
            let text = fs::read_to_string(entry.path())?;
            let text = text.replace(
                r#"name="bitlife-host" content="server""#,
                r#"name="bitlife-host" content="worker""#,
            );
            fs::write(out.join(entry.file_name()), text)?;
        }
    }
    Ok(())
}
