//! Signal handling. The handlers only set flags, which the running work and one watcher thread
//! poll.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use bitlife_io::SafeFile;
use signal_hook::{consts, flag, low_level};

use crate::messages::{exit, terminal};

const POLL: Duration = Duration::from_millis(25);

static ACKNOWLEDGED: AtomicBool = AtomicBool::new(false);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The signals that request a stop. SIGUSR1 is among them because `mpirun` and Slurm forward it to
/// the ranks without killing them soon afterwards.
const STOP_SIGNALS: &[i32] = &[
    consts::SIGINT,
    consts::SIGTERM,
    #[cfg(unix)]
    consts::SIGUSR1,
    #[cfg(unix)]
    consts::SIGHUP,
];

/// Whether `signal` was ignored when the process started, as under `nohup`, and so must stay
/// ignored. Safe code can find that out only on Linux. Elsewhere, only SIGHUP is assumed to be
/// ignored.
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

/// Makes Ctrl-C and the other stop signals set the flag that [`requested`] reads, instead of ending
/// the process.
pub(crate) fn watch() -> anyhow::Result<()> {
    for &signal in STOP_SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        flag::register(signal, STOP.clone()).context("cannot handle signals")?;
    }
    Ok(())
}

pub(crate) fn requested() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// Records that the user has been told about the first signal, so that they are not told twice.
pub(crate) fn acknowledge() {
    ACKNOWLEDGED.store(true, Ordering::Relaxed);
}

/// Prints a note as soon as the first signal arrives, and [aborts](abort) on a Ctrl-C after it.
/// Call [`watch`] first.
pub(crate) fn abort_on_second() -> anyhow::Result<()> {
    let ctrl_c = Arc::new(AtomicBool::new(false));
    if !is_ignored(consts::SIGINT) {
        flag::register(consts::SIGINT, ctrl_c.clone()).context("cannot handle signals")?;
    }
    after_first(move || {
        // `timeout` signals a process and then its group. Count those two signals as one.
        thread::sleep(POLL);
        ctrl_c.store(false, Ordering::Relaxed);
        if !ACKNOWLEDGED.load(Ordering::Relaxed) {
            terminal::note("interrupted; finishing the current work (Ctrl-C again aborts it)");
        }
        wait_for(&ctrl_c);
        abort();
    });
    Ok(())
}

/// Makes the first stop signal [abort] the process.
pub(crate) fn abort_on_first() -> anyhow::Result<()> {
    watch().map(|()| after_first(abort))
}

/// Removes any partly written files, and ends the process.
fn abort() {
    SafeFile::abandon_all(|| low_level::exit(exit::INTERRUPTED.into()))
}

/// Calls `act` on a new thread after the first stop signal. If no thread can be started, `act` is
/// never called, but the signal still stops a run.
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
pub(crate) fn ignore_file_size_signal() -> anyhow::Result<()> {
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default()).context("cannot handle signals")?;
    Ok(())
}
