use std::path::PathBuf;
use std::process::{Child, Output, Stdio};
use std::time::{Duration, Instant};

use assert_cmd::Command;
use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_bitlife");
/// Only a hang takes this long.
const DEADLINE: Duration = Duration::from_secs(120);

pub(crate) const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";
pub(crate) const BLINKER: &str = "x = 3, y = 1\n3o!\n";
pub(crate) const R_PENTOMINO: &str = "x = 3, y = 3\nb2o$2o$bo!\n";

pub(crate) fn bitlife() -> Command {
    let mut command = Command::new(BINARY);
    command.timeout(DEADLINE);
    command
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

    pub(crate) fn bitlife(&self) -> Command {
        let mut command = bitlife();
        command.current_dir(self.0.path());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        self.bitlife().args(line.split(' ')).output().unwrap().into()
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
        // A child inherits the signals that are ignored here, as in a background job, but no handler.
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGHUP] {
            let always = std::sync::Arc::new(true.into());
            signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, always).unwrap();
        }
        let mut command = std::process::Command::new(program);
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running(Some(command.spawn().unwrap_or_else(|error| panic!("{program}: {error}"))))
    }
}

/// A finished command.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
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

/// A command that prints little. It is killed if the test fails first.
pub(crate) struct Running(Option<Child>);

impl Running {
    pub(crate) fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&mut self, name: &str) {
        signal(self.child().id(), name);
    }

    pub(crate) fn wait(mut self) -> Ran {
        drop(self.child().stdin.take());
        wait_until("the command ends", || self.child().try_wait().unwrap().is_some());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[cfg(unix)]
pub(crate) fn signal(process: u32, name: &str) {
    Command::new("sh").arg("-c").arg(format!("kill -{name} {process}")).assert().success();
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The part of a summary that says what the board is.
#[track_caller]
pub(crate) fn state(summary: &Value) -> [Value; 5] {
    ["generation", "population", "bounding_box", "rule", "digest"]
        .map(|key| summary.get(key).unwrap().clone())
}
