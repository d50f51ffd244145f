//! Choosing an adapter, and opening its device.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use pollster::block_on;
use wgpu::{AdapterInfo, Backends, BufferUsages, DeviceType};

use crate::error::{Error, Result};

/// Above this percentage of the card's free memory, a driver would spill into slow host memory.
const MOST_MEMORY: u8 = 97;

/// Larger buffers gain nothing, and a board needs a spare one.
const MOST_BUFFER_BYTES: u64 = 1 << 30;

/// The kinds of hardware adapter, in order of preference.
const HARDWARE: [DeviceType; 4] =
    [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::VirtualGpu, DeviceType::Other];

/// Makers' numbers on the PCI bus.
const AMD: u32 = 0x1002;
const NVIDIA: u32 = 0x10de;

/// Who made a card, as far as the first kernel depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Make {
    Amd,
    Nvidia,
    Other,
}

/// An open device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) buffer_bytes: u64,
    info: AdapterInfo,
    /// The first thing that went wrong, after which nothing on the device is trusted.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The best hardware adapter.
    ///
    /// # Errors
    /// [`Error::NoAdapter`], also if there is only software, or [`Error::Lost`] if it cannot be opened.
    pub fn best() -> Result<Self> {
        Self::open(None)
    }

    /// The best adapter, software included, that has this in its name, in any case. A number that
    /// an adapter has in the list of [`Error::NoAdapter`], counted from 0, names that one.
    ///
    /// # Errors
    /// As for [`best`](Self::best).
    pub fn named(part: &str) -> Result<Self> {
        Self::open(Some(part))
    }

    fn open(wanted: Option<&str>) -> Result<Self> {
        let defaults = wgpu::InstanceDescriptor {
            backends: Backends::PRIMARY,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
                for_resource_creation: Some(MOST_MEMORY),
                for_device_loss: None,
            },
            ..defaults.with_env()
        });
        let adapters = block_on(instance.enumerate_adapters(Backends::all()));
        let known: Vec<_> = adapters
            .iter()
            .map(wgpu::Adapter::get_info)
            .map(|info| (info.name, info.device_type))
            .collect();
        let adapter = &adapters[choose(&known, wanted)?];
        let limits = adapter.limits();
        let buffer_bytes = limits
            .max_buffer_size
            .min(limits.max_storage_buffer_binding_size)
            .min(MOST_BUFFER_BYTES);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: wgpu::Features::IMMEDIATES,
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::Lost(error.to_string()))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, cause| {
            _ = on_loss
                .set(format!("the device was lost. {cause}").trim_end_matches([' ', '.']).into())
        });
        Ok(Self { device, queue, buffer_bytes, info: adapter.get_info(), failure })
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// How it is reached: `vulkan`, `metal` or `dx12`.
    pub fn api(&self) -> &'static str {
        self.info.backend.to_str()
    }

    /// Whether its memory is the host's, as for an integrated GPU or software.
    pub fn shares_memory(&self) -> bool {
        matches!(self.info.device_type, DeviceType::IntegratedGpu | DeviceType::Cpu)
    }

    /// Whether a panic with this message is one that a board catches, and reports as [`Error::Lost`].
    /// `wgpu` panics if the device is lost while it waits, and a panic hook may want to say nothing of that.
    pub fn is_caught(message: &str) -> bool {
        message.starts_with("Error in Device::poll")
    }

    pub(crate) fn make(&self) -> Make {
        match self.info.vendor {
            AMD => Make::Amd,
            NVIDIA => Make::Nvidia,
            _ => Make::Other,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::Lost(cause.clone())))
    }

    pub(crate) fn fail(&self, cause: impl ToString) -> Error {
        Error::Lost(self.failure.get_or_init(|| cause.to_string()).clone())
    }

    /// Waits for a submission, or else for all.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let poll = || self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        let polled =
            catch_unwind(AssertUnwindSafe(poll)).map_err(|_| self.fail("the device was lost"))?;
        polled.map_err(|error| self.fail(error))?;
        self.check()
    }

    /// A buffer of zeros, unless there is no memory for it.
    pub(crate) fn buffer(&self, size: u64, usage: BufferUsages) -> Option<wgpu::Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        block_on(scope.pop()).is_none().then_some(buffer)
    }
}

/// The index of the adapter to take.
fn choose(adapters: &[(String, DeviceType)], wanted: Option<&str>) -> Result<usize> {
    let rank = |index: &usize| HARDWARE.iter().position(|&kind| kind == adapters[*index].1);
    let number = wanted.and_then(|it| it.parse().ok()).filter(|&number| number < adapters.len());
    let suits = |index: &usize| match wanted {
        _ if number.is_some() => number == Some(*index),
        Some(part) => adapters[*index].0.to_lowercase().contains(&part.to_lowercase()),
        None => rank(index).is_some(),
    };
    (0..adapters.len())
        .filter(suits)
        .min_by_key(|index| rank(index).unwrap_or(HARDWARE.len()))
        .ok_or_else(|| {
            let describe = |(number, (name, kind)): (usize, &(String, _))| {
                format!(
                    "{number}: {name}{}",
                    if *kind == DeviceType::Cpu { ", in software" } else { "" }
                )
            };
            Error::NoAdapter {
                wanted: wanted.map(Into::into),
                found: adapters.iter().enumerate().map(describe).collect(),
            }
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_comes_first_and_software_only_by_name() {
        let kinds = [
            ("llvmpipe", DeviceType::Cpu),
            ("Intel UHD", DeviceType::IntegratedGpu),
            ("Intel Arc", DeviceType::DiscreteGpu),
        ];
        let adapters = kinds.map(|(name, kind)| (name.to_owned(), kind));
        let chosen = [None, Some("intel"), Some("uhd"), Some("PIPE"), Some("1")]
            .map(|part| choose(&adapters, part).unwrap());
        assert_eq!(chosen, [2, 2, 1, 0, 1]);
        let refusal = choose(&adapters[..1], None).unwrap_err().to_string();
        assert_eq!(refusal, "no GPU was found; the adapters are: 0: llvmpipe, in software");
    }
}
