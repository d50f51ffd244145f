//! The binary in a real pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::harness::{BINARY, Dir, signal};

/// Only a test that is about to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Pty {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// The terminal's settings before the program started.
    settings: String,
}

impl Pty {
    /// Runs a shell command, in which `$0` is the binary, in 80 columns and 24 rows.
    pub(crate) fn spawn(dir: &Dir, script: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let settings = format!("{:?}", pair.master.get_termios().unwrap());
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", script, BINARY]);
        command.cwd(dir.path("."));
        command.env("COLORTERM", "truecolor");
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();

        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        let keyboard = pair.master.take_writer().unwrap();
        let emulator = vt100::Parser::new(24, 80, 0);
        Self { master: pair.master, child, keyboard, output, emulator, settings }
    }

    pub(crate) fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub(crate) fn resize(&mut self, cols: u16, rows: u16) {
        self.emulator.screen_mut().set_size(rows, cols);
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    pub(crate) fn signal(&self, name: &str) {
        signal(self.child.process_id().unwrap(), name);
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + PATIENCE;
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
    pub(crate) fn finish(&mut self) -> u32 {
        self.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(self.emulator.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        let code = self.child.wait().unwrap().exit_code();
        assert_eq!(format!("{:?}", self.master.get_termios().unwrap()), self.settings);
        code
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}
