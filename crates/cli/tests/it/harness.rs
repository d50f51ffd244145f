//! Runs the binary in a temporary directory, and checks what it printed.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_bitlife");
/// Only a hang takes this long.
const DEADLINE: Duration = Duration::from_secs(120);

pub(crate) const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";
pub(crate) const BLINKER: &str = "x = 3, y = 1\n3o!\n";
pub(crate) const R_PENTOMINO: &str = "x = 3, y = 3\nb2o$2o$bo!\n";
pub(crate) const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                              2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

/// A macrocell file with a block in each 8 × 8 of a square of side 2⁴⁰, which makes 2⁷⁶ cells.
pub(crate) fn blocks() -> String {
    let branches = (4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n**$**$\n{}", branches.collect::<String>())
}

/// A temporary directory to run in. Arguments are given as one line, split at spaces.
pub(crate) struct Dir(tempfile::TempDir);

impl Dir {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let dir = Self::new();
        dir.write(name, content);
        dir
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        self.spawn(line).wait()
    }

    pub(crate) fn run_with_stdin(&self, line: &str, stdin: &str) -> Ran {
        let mut running = self.spawn(line);
        running.child().stdin.as_mut().unwrap().write_all(stdin.as_bytes()).unwrap();
        running.wait()
    }

    /// What a successful command prints when `--json` is added.
    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).expect(0).json()
    }

    /// Runs under a shell's `ulimit`.
    #[cfg(unix)]
    pub(crate) fn run_limited(&self, limit: &str, line: &str) -> Ran {
        let script = format!("ulimit {limit} && exec \"$0\" {line}");
        self.spawn_program("sh", &["-c", &script, BINARY]).wait()
    }

    pub(crate) fn spawn(&self, line: &str) -> Running {
        self.spawn_program(BINARY, &line.split(' ').collect::<Vec<_>>())
    }

    pub(crate) fn spawn_program(&self, program: &str, args: &[&str]) -> Running {
        // In a background job these signals are ignored, and a child would inherit that. Installing
        // a handler prevents it, because a child does not inherit handlers.
        #[cfg(unix)]
        {
            static HANDLERS: std::sync::Once = std::sync::Once::new();
            HANDLERS.call_once(|| {
                for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGHUP] {
                    let always = std::sync::Arc::new(true.into());
                    signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, always)
                        .unwrap();
                }
            });
        }
        let mut command = Command::new(program);
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running(command.spawn().unwrap_or_else(|error| panic!("{program}: {error}")))
    }
}

/// A finished command.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}

/// A running command. It is killed if the test fails first.
pub(crate) struct Running(Child);

impl Running {
    pub(crate) fn child(&mut self) -> &mut Child {
        &mut self.0
    }

    #[cfg(unix)]
    pub(crate) fn signal(&mut self, name: &str) {
        signal(self.0.id(), name);
    }

    pub(crate) fn wait(mut self) -> Ran {
        drop(self.0.stdin.take());
        let (stdout, stderr) = (drain(self.0.stdout.take()), drain(self.0.stderr.take()));
        wait_until("the command ends", || self.0.try_wait().unwrap().is_some());
        let code = self.0.wait().unwrap().code();
        Ran { code, stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Reads a pipe on another thread, so that the command never blocks on it.
fn drain(pipe: Option<impl Read + Send + 'static>) -> JoinHandle<String> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            pipe.read_to_end(&mut bytes).unwrap();
        }
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

#[cfg(unix)]
pub(crate) fn signal(process: u32, name: &str) {
    let script = format!("kill -{name} {process}");
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < DEADLINE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(2));
    }
}

/// The part of a summary that says what the board is.
#[track_caller]
pub(crate) fn state(summary: &Value) -> [Value; 5] {
    ["generation", "population", "bounding_box", "rule", "digest"]
        .map(|key| summary.get(key).unwrap().clone())
}
