//! The commands in the README and the manual work as written, and their links lead somewhere.
//!
//! The `sh` blocks of a page run in order in one empty folder, so a page must make the files that
//! it uses. Some commands cannot simply run in a test, and are checked in another way:
//!
//! | command | check |
//! |---|---|
//! | `bitlife view` | it starts in a pseudo-terminal, and quits on `q` |
//! | `bitlife view --web` | it prints an address, or finds too little memory |
//! | `bitlife` with `--mpi` or `--gpu` | its arguments parse |
//! | `bitlife` in a block marked `sh slow`, or through `cargo run` | it starts, with too little memory to finish |
//! | `cargo` and `pip` | the folders, features and examples that they name exist |
//! | `sudo`, `rustup`, `ssh`, `python3` | none, since they are not bitlife |
//!
//! The Rust blocks are doctests of `bitlife-benches`, and the Python package tests the Python ones.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::harness::{BINARY, Dir};
use crate::pty::Pty;

/// Runs before each block. It puts the binary on the `PATH`, and lists the commands that need
/// another check in the file `deferred` instead of running them.
const PRELUDE: &str = r#"
PATH=$(dirname "$0"):$PATH
defer() { echo "$*" >> deferred; }
bitlife() {
    case "$speed $* " in
        slow* | *" view "* | *" --mpi "* | *" --gpu "*) defer bitlife "$@" ;;
        *) command bitlife "$@" ;;
    esac
}
cargo() { defer cargo "$@"; }
pip() { defer pip "$@"; }
for other in sudo rustup ssh python3; do eval "$other() { :; }"; done
mpirun() { while [ "$1" != bitlife ]; do shift; done; "$@"; }
srun() { mpirun "$@"; }
"#;

/// A Markdown file, split into its code blocks and the rest.
struct Page {
    path: PathBuf,
    /// The text after each opening fence, such as `sh`, and the block's code.
    blocks: Vec<(String, String)>,
    prose: String,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let pieces: Vec<_> = text.split("\n```").collect();
        let blocks = pieces.iter().skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
        Self {
            path,
            blocks: blocks.map(|(kind, code)| (kind.into(), code.into())).collect(),
            prose: pieces.iter().step_by(2).copied().collect(),
        }
    }

    /// The anchors that GitHub gives the headings.
    fn anchors(&self) -> impl Iterator<Item = String> {
        self.prose.lines().filter(|line| line.starts_with('#')).map(|line| {
            let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            title.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
        })
    }

    fn local_links(&self) -> impl Iterator<Item = &str> {
        let targets = self.prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        targets.filter(|target| !target.contains("://"))
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The README and the pages in `docs/`.
fn manual() -> impl Iterator<Item = Page> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([repository().join("README.md")]).map(Page::read)
}

fn run_commands(page: &Page) {
    let dir = Dir::new();
    for (kind, code) in &page.blocks {
        let speed = match kind.as_str() {
            "sh" => "quick",
            "sh slow" => "slow",
            "rust" | "python" | "text" | "toml" => continue,
            other => panic!("{}: no test runs a block marked {other:?}", page.path.display()),
        };
        dir.write("deferred", "");
        let script = format!("{PRELUDE}speed={speed}\n{code}");
        let ran = dir.spawn_program("sh", &["-e", "-c", &script, BINARY]).wait();
        assert_eq!(ran.code, Some(0), "{}:\n{code}\n{}", page.path.display(), ran.stderr);
        for command in dir.read("deferred").lines() {
            println!("{}: {command}", page.path.display());
            check_deferred(&dir, command);
        }
    }
}

fn check_deferred(dir: &Dir, command: &str) {
    let (program, arguments) = command.split_once(' ').unwrap();
    if let Some(arguments) = command.strip_prefix("cargo run --release -- ") {
        check_start(dir, arguments);
    } else if program != "bitlife" {
        check_names(arguments);
    } else if arguments.contains("--web") {
        check_serving(dir, arguments);
    } else if arguments.starts_with("view") {
        let mut terminal = Pty::spawn(dir, &format!("exec \"$0\" {arguments}"));
        terminal.wait_until(vt100::Screen::alternate_screen);
        terminal.press("q");
        assert_eq!(terminal.finish(), 0);
    } else if arguments.contains("--mpi") || arguments.contains("--gpu") {
        check_parsing(dir, arguments);
    } else {
        check_start(dir, arguments);
    }
}

/// Memory is the last thing to be checked, so this error shows that all else was accepted.
fn check_start(dir: &Dir, arguments: &str) {
    dir.run(&format!("{arguments} --max-memory 1K")).expect(1).says("memory");
}

fn check_serving(dir: &Dir, arguments: &str) {
    let mut running = dir.spawn(&format!("{arguments} --no-open --port 0 --max-memory 1M"));
    let first_line = BufReader::new(running.child().stdout.as_mut().unwrap()).lines().next();
    match first_line {
        Some(address) => assert!(address.unwrap().starts_with("http://127.0.0.1:")),
        None => _ = running.wait().expect(1).says("memory"),
    }
}

/// The parser reads from left to right, so it reaches `--help` only if all before it was valid.
fn check_parsing(dir: &Dir, arguments: &str) {
    dir.run(&format!("{arguments} --help")).expect(0);
}

/// Checks the folder, feature and example that a `cargo` or `pip` command names.
fn check_names(arguments: &str) {
    let words: Vec<_> = arguments.split(' ').collect();
    let value_of = |option| words.iter().skip_while(|word| **word != option).nth(1);
    let folder = match (value_of("-p"), words.iter().find(|word| word.contains("crates/"))) {
        (Some(package), _) => repository().join(package.replace("bitlife-", "crates/")),
        (None, Some(path)) => repository().join(path),
        (None, None) => repository().into(),
    };
    let path = value_of("--manifest-path").unwrap_or(&"Cargo.toml");
    let manifest = fs::read_to_string(folder.join(path)).unwrap();
    if let Some(feature) = value_of("--features") {
        assert!(manifest.contains(&format!("\n{feature} = [")), "no feature {feature}");
    }
    if let Some(example) = value_of("--example") {
        assert!(folder.join(format!("examples/{example}.rs")).exists(), "no example {example}");
    }
}

#[test]
fn every_command_works_as_written() {
    manual().for_each(|page| run_commands(&page));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let others = ["CONTRIBUTING.md", "CHANGELOG.md"].map(|name| repository().join(name));
    let mut broken = Vec::new();
    for page in manual().chain(others.map(Page::read)) {
        for link in page.local_links() {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_anchor = || Page::read(target.clone()).anchors().any(|it| it == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_crate_carries_both_licences() {
    for folder in repository().join("crates").read_dir().unwrap() {
        for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
            let path = folder.as_ref().unwrap().path().join(name);
            assert!(path.exists(), "{} is missing", path.display());
        }
    }
}
