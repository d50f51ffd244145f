//! Signals. They only set flags, which the work and one small thread look at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use bitlife_io::SafeFile;
use signal_hook::{consts, flag, low_level};

use crate::{exit, terminal};

const POLL: Duration = Duration::from_millis(25);

static ACKNOWLEDGED: AtomicBool = AtomicBool::new(false);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// `mpirun` and Slurm pass SIGUSR1 on to the ranks without killing them soon after.
const STOP_SIGNALS: &[i32] = &[
    consts::SIGINT,
    consts::SIGTERM,
    #[cfg(unix)]
    consts::SIGUSR1,
    #[cfg(unix)]
    consts::SIGHUP,
];

/// Whether a signal was ignored from the start, as under `nohup`, and so must stay that way.
/// Only Linux tells that to safe code. Elsewhere SIGHUP alone is left as it is.
fn is_ignored(signal: i32) -> bool {
    static IGNORED: LazyLock<Option<u64>> = LazyLock::new(|| {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        u64::from_str_radix(
            status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(),
            16,
        )
        .ok()
    });
    const HANG_UP: i32 = 1;
    IGNORED.map_or(signal == HANG_UP, |mask| mask >> (signal - 1) & 1 == 1)
}

/// From now on, Ctrl-C and its kin ask for a stop rather than end the process.
pub(crate) fn watch() -> anyhow::Result<()> {
    for &signal in STOP_SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        flag::register(signal, STOP.clone()).context("cannot handle signals")?;
    }
    Ok(())
}

pub(crate) fn requested() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// Notes that the user has been told that the first signal was heard.
pub(crate) fn acknowledge() {
    ACKNOWLEDGED.store(true, Ordering::Relaxed);
}

/// From now on, the first signal is acknowledged at once, and a Ctrl-C after it [gives up](give_up).
/// Call [`watch`] first.
pub(crate) fn give_up_on_second() -> anyhow::Result<()> {
    let ctrl_c = Arc::new(AtomicBool::new(false));
    if !is_ignored(consts::SIGINT) {
        flag::register(consts::SIGINT, ctrl_c.clone()).context("cannot handle signals")?;
    }
    after_first(move || {
        // `timeout` signals a process and then its group, which is one request and not two.
        thread::sleep(POLL);
        ctrl_c.store(false, Ordering::Relaxed);
        if !ACKNOWLEDGED.load(Ordering::Relaxed) {
            terminal::note("interrupted; finishing the work in hand (Ctrl-C again gives that up)");
        }
        wait_for(&ctrl_c);
        give_up();
    });
    Ok(())
}

/// From now on, any signal [gives up](give_up).
pub(crate) fn give_up_on_first() -> anyhow::Result<()> {
    watch().map(|()| after_first(give_up))
}

/// Ends the process, and leaves no partial file behind.
fn give_up() {
    SafeFile::abandon_all(|| low_level::exit(exit::INTERRUPTED.into()))
}

/// Where there is no room for another thread, a signal still stops a run.
fn after_first(act: impl FnOnce() + Send + 'static) {
    let _ = thread::Builder::new().stack_size(64 << 10).spawn(|| {
        wait_for(&STOP);
        act();
    });
}

fn wait_for(flag: &AtomicBool) {
    while !flag.load(Ordering::Relaxed) {
        thread::sleep(POLL);
    }
}

/// Makes a write past `ulimit -f` fail like one to a full disk, rather than end the process.
pub(crate) fn survive_file_size_limit() -> anyhow::Result<()> {
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default()).context("cannot handle signals")?;
    Ok(())
}
