//! The binary in a real pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{self, Command};

use crate::harness::{BINARY, Dir, signal};

/// Only a test that is about to fail waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Pty {
    master: Arc<blocking::Pty>,
    child: Child,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// The terminal's settings before the program started.
    settings: String,
}

impl Pty {
    /// Runs a shell command, in which `$0` is the binary, in 80 columns and 24 rows.
    pub(crate) fn spawn(dir: &Dir, script: &str) -> Self {
        let (master, slave) = blocking::open().unwrap();
        master.resize(Size::new(24, 80)).unwrap();
        let (settings, master) = (settings(&master), Arc::new(master));
        let command = Command::new("sh").args(["-c", script, BINARY]).current_dir(dir.path("."));
        let command = command.env("COLORTERM", "truecolor").env_remove("NO_COLOR");
        let child = command.spawn(slave).unwrap();

        let (sender, output) = mpsc::channel();
        let reader = Arc::clone(&master);
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = (&*reader).read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        let emulator = vt100::Parser::new(24, 80, 0);
        Self { master, child, output, emulator, settings }
    }

    pub(crate) fn press(&mut self, keys: &str) {
        (&*self.master).write_all(keys.as_bytes()).unwrap();
    }

    pub(crate) fn resize(&mut self, cols: u16, rows: u16) {
        self.emulator.screen_mut().set_size(rows, cols);
        self.master.resize(Size::new(rows, cols)).unwrap();
    }

    pub(crate) fn signal(&self, name: &str) {
        signal(self.child.id(), name);
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        while !holds(self.emulator.screen()) {
            let left = deadline.checked_duration_since(Instant::now());
            let Some(bytes) = left.and_then(|left| self.output.recv_timeout(left).ok()) else {
                panic!("the screen stayed at:\n{}", self.emulator.screen().contents());
            };
            self.emulator.process(&bytes);
        }
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, text: &str) {
        self.wait_until(|screen| screen.contents().contains(text));
    }

    /// Waits for the program's end, checks that it left the terminal as it found it, and returns
    /// its exit code.
    #[track_caller]
    pub(crate) fn finish(&mut self) -> i32 {
        self.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(self.emulator.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        let code = self.child.wait().unwrap().code().unwrap();
        assert_eq!(settings(&self.master), self.settings);
        code
    }
}

fn settings(master: &blocking::Pty) -> String {
    format!("{:?}", rustix::termios::tcgetattr(master).unwrap())
}

impl Drop for Pty {
    fn drop(&mut self) {
        // The shell leads the session, so its end hangs up the programs that it has started.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
