//! Signals. They only set flags, so no thread waits for them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Context;
use signal_hook::{consts, flag};

use crate::exit;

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

/// From now on, a second Ctrl-C ends the process at once.
pub(crate) fn yield_to_second() -> anyhow::Result<()> {
    if is_ignored(consts::SIGINT) {
        return Ok(());
    }
    if requested() {
        // `timeout` signals a process and then its group, which is one request and not two.
        std::thread::sleep(Duration::from_millis(20));
    }
    let armed = Arc::new(AtomicBool::new(requested()));
    flag::register_conditional_shutdown(consts::SIGINT, exit::INTERRUPTED.into(), armed.clone())?;
    flag::register(consts::SIGINT, armed)?;
    Ok(())
}

/// Makes a write past `ulimit -f` fail like one to a full disk, rather than end the process.
pub(crate) fn survive_file_size_limit() -> anyhow::Result<()> {
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default()).context("cannot handle signals")?;
    Ok(())
}
