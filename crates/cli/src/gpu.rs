//! `--gpu`: choosing the adapter, or the way to get a build that can.

#[cfg(feature = "gpu")]
use bitlife_gpu::{Error, Gpu};

#[derive(Debug, Clone, clap::Args)]
pub(crate) struct GpuArgs {
    /// Run a torus or a board with dead edges on a GPU (needs a build with the gpu feature)
    #[arg(long, conflicts_with_all = ["mpi", "backend"])]
    pub(crate) gpu: bool,

    /// A part of the GPU's name, or its number; a software one must be named [default: the best]
    #[arg(long, value_name = "NAME", requires = "gpu")]
    adapter: Option<String>,
}

#[cfg(feature = "gpu")]
impl GpuArgs {
    pub(crate) fn open(&self) -> anyhow::Result<Gpu> {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.payload().downcast_ref::<String>().is_some_and(|text| Gpu::is_caught(text)) {
                usual(panic);
            }
        }));
        self.adapter.as_deref().map_or_else(Gpu::best, Gpu::named).map_err(advise)
    }
}

#[cfg(feature = "gpu")]
const NVIDIA_WITHOUT_VULKAN: &str = ". In a container, an NVIDIA card needs \
    NVIDIA_DRIVER_CAPABILITIES=all; a MIG partition has no Vulkan";

/// An error with the option that would help.
#[cfg(feature = "gpu")]
pub(crate) fn advise(error: Error) -> anyhow::Error {
    let advice = match &error {
        Error::NoAdapter { wanted: Some(_), found, .. } if !found.is_empty() => {
            "give --adapter a part of one's name, or its number"
        }
        Error::NoAdapter { found, .. } if !found.is_empty() => {
            "install your GPU's driver, name one of those with --adapter, or drop --gpu"
        }
        Error::NoAdapter { .. } => {
            "install your GPU's driver (on Linux, its Vulkan driver and libvulkan1), or drop --gpu"
        }
        Error::Topology(_) => "choose one with --size and --topology, or drop --gpu",
        Error::Memory { limit: Some(_), .. } => "raise --max-memory, or use a smaller board",
        Error::Memory { .. } | Error::TooWide { .. } => "use a smaller board, or drop --gpu",
        _ => return error.into(),
    };
    let finds_no_card = matches!(error, Error::NoAdapter { wanted: None, .. });
    let causes =
        if finds_no_card && cfg!(target_os = "linux") { NVIDIA_WITHOUT_VULKAN } else { "" };
    anyhow::anyhow!("{error}; {advice}{causes}")
}

#[cfg(not(feature = "gpu"))]
pub(crate) fn missing() -> anyhow::Error {
    let text = "this build has no GPU support; get one with `cargo install --locked --path crates/cli --features gpu`";
    crate::messages::exit::UsageError(text.into()).into()
}
