//! Signals. They only set flags, so no thread waits for them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Context;
use signal_hook::{consts, flag};

use crate::exit;

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// SIGHUP is left alone so that `nohup` works. `mpirun` and Slurm pass SIGUSR1 on to the ranks
/// without killing them soon after.
const STOP_SIGNALS: &[i32] = &[
    consts::SIGINT,
    consts::SIGTERM,
    #[cfg(unix)]
    consts::SIGUSR1,
];

/// From now on, Ctrl-C and its kin ask for a stop rather than end the process.
pub(crate) fn watch() -> anyhow::Result<()> {
    for &signal in STOP_SIGNALS {
        flag::register(signal, STOP.clone()).context("cannot handle signals")?;
    }
    Ok(())
}

pub(crate) fn requested() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// From now on, a second Ctrl-C ends the process at once.
pub(crate) fn yield_to_second() -> anyhow::Result<()> {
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
