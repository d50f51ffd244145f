//! Giving the card its work in submissions that are short enough for a desktop's watchdog.
//!
//! Work is counted in about cell updates. How much of it goes into one submission is learnt from how
//! long the last ones took, and a dispatch with more is cut up. The host records a submission while the card runs the one before.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePipeline};

use crate::adapter::Gpu;
use crate::error::Result;

/// A system resets a card that is busy with one submission for about two seconds.
const SUBMISSION_TIME: Duration = Duration::from_millis(30);

/// The work of the first submission, which even software does in time.
const FIRST_WORK: u64 = 1 << 27;
const MOST_GROWTH: f64 = 4.0;

/// The most dispatches in a submission.
const MOST_DISPATCHES: usize = 256;

/// What every card allows in one dispatch.
const MOST_WORKGROUPS: u64 = 65_535;

/// A compiled shader.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pipeline: ComputePipeline,
    workgroup: u32,
}

impl Program {
    pub(crate) const WORKGROUP: u32 = 64;

    /// The source has a function `run(id: u32)`, and a struct `Job` that starts with `first` and `end`.
    pub(crate) fn new(gpu: &Gpu, source: &str, workgroup: u32) -> Self {
        let source = format!(
            "const WORKGROUP = {workgroup}u;\n{}\n{source}",
            include_str!("shaders/common.wgsl")
        );
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { pipeline, workgroup }
    }

    fn bind(&self, gpu: &Gpu, buffers: &[&Buffer]) -> BindGroup {
        let resources = buffers.iter().map(|buffer| buffer.as_entire_binding());
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &entries,
        })
    }
}

/// One call of a program's `run` for each of `invocations`.
pub(crate) struct Dispatch<'a> {
    pub(crate) program: &'a Program,
    pub(crate) buffers: &'a [&'a Buffer],
    /// The rest of its `Job`.
    pub(crate) job: &'a [u32],
    pub(crate) invocations: u32,
    pub(crate) work_of_each: u64,
}

#[derive(Debug)]
pub(crate) struct Queue {
    pub(crate) gpu: Gpu,
    /// Open from one dispatch to the next. It must end before anything else uses the encoder.
    pass: Option<ComputePass<'static>>,
    encoder: Option<CommandEncoder>,
    /// Making one for every dispatch would take longer than a pass over a small board.
    bind_groups: HashMap<(ComputePipeline, Vec<Buffer>), BindGroup>,
    dispatches: usize,
    /// The work that is recorded, and the most for a submission.
    work: u64,
    pub(crate) most_work: u64,
    running: Option<Running>,
    /// How many have been made, and the card's own count of those that it has completed. On Metal,
    /// nothing else tells that one was aborted.
    pub(crate) submissions: u32,
    pub(crate) completed: Buffer,
    counter: Program,
}

#[derive(Debug)]
struct Running {
    index: wgpu::SubmissionIndex,
    work: u64,
    since: Instant,
}

impl Queue {
    pub(crate) fn new(gpu: &Gpu) -> Option<Self> {
        Some(Self {
            gpu: gpu.clone(),
            pass: None,
            encoder: None,
            bind_groups: HashMap::new(),
            dispatches: 0,
            completed: gpu.buffer(4, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?,
            counter: Program::new(gpu, include_str!("shaders/completed.wgsl"), 1),
            work: 0,
            most_work: FIRST_WORK,
            running: None,
            submissions: 0,
        })
    }

    pub(crate) fn encoder(&mut self) -> &mut CommandEncoder {
        self.pass = None;
        self.encoder
            .get_or_insert_with(|| self.gpu.device.create_command_encoder(&Default::default()))
    }

    pub(crate) fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<()> {
        let (workgroup, mut first) = (u64::from(dispatch.program.workgroup), 0);
        while first < dispatch.invocations {
            let workgroups =
                (self.most_work / dispatch.work_of_each / workgroup).clamp(1, MOST_WORKGROUPS);
            let count = (dispatch.invocations - first).min((workgroups * workgroup) as u32);
            let work = u64::from(count) * dispatch.work_of_each;
            if self.work > 0 && self.work + work > self.most_work
                || self.dispatches == MOST_DISPATCHES
            {
                self.submit()?;
            }
            self.record(dispatch, first, count);
            (self.work, first) = (self.work + work, first + count);
        }
        Ok(())
    }

    fn record(
        &mut self,
        Dispatch { program, buffers, job, .. }: &Dispatch<'_>,
        first: u32,
        count: u32,
    ) {
        self.dispatches += 1;
        if self.pass.is_none() {
            self.pass =
                Some(self.encoder().begin_compute_pass(&Default::default()).forget_lifetime());
        }
        let key = (program.pipeline.clone(), buffers.iter().copied().cloned().collect());
        let group = self.bind_groups.entry(key).or_insert_with(|| program.bind(&self.gpu, buffers));
        let pass = self.pass.as_mut().expect("it was just begun");
        pass.set_pipeline(&program.pipeline);
        pass.set_bind_group(0, &*group, &[]);
        // An immediate needs no buffer, which a full card might refuse.
        pass.set_immediates(0, bytemuck::cast_slice(&[&[first, first + count], *job].concat()));
        pass.dispatch_workgroups(count.div_ceil(program.workgroup), 1, 1);
    }

    /// Sends what is recorded, and waits for the submission before it.
    pub(crate) fn submit(&mut self) -> Result<()> {
        if self.encoder.is_none() {
            return self.gpu.check();
        }
        let (program, completed) = (&self.counter.clone(), &self.completed.clone());
        self.record(
            &Dispatch { program, buffers: &[completed], job: &[], invocations: 1, work_of_each: 1 },
            0,
            1,
        );
        self.dispatches = 0;
        self.pass = None;
        let commands = self.encoder.take().map(CommandEncoder::finish);
        let index = self
            .gpu
            .queue
            .submit(commands)
            .ok_or_else(|| self.gpu.fail("it has refused a submission"))?;
        self.submissions = self.submissions.wrapping_add(1);
        self.wait()?;
        self.running =
            Some(Running { index, work: std::mem::take(&mut self.work), since: Instant::now() });
        Ok(())
    }

    /// Sends what is recorded, and waits until all is done.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.submit()?;
        self.wait()
    }

    fn wait(&mut self) -> Result<()> {
        let Some(Running { index, work, since }) = self.running.take() else {
            return self.gpu.check();
        };
        self.gpu.wait(Some(index))?;
        self.most_work = next_most_work(self.most_work, work, since.elapsed());
        Ok(())
    }
}

/// A submission with little work is mostly overhead, and tells nothing.
fn next_most_work(most: u64, work: u64, took: Duration) -> u64 {
    let growth = SUBMISSION_TIME.div_duration_f64(took).min(MOST_GROWTH);
    match (work as f64 * growth) as u64 {
        _ if work < most / 4 => most,
        fitting if growth < 1.0 => fitting.max(FIRST_WORK / 16),
        fitting => fitting.max(most),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn submissions_settle_on_their_time_at_any_speed_and_never_near_a_watchdogs() {
        for per_second in [4e8, 1e11, 5e13] {
            let time = |work: u64| Duration::from_secs_f64(work as f64 / per_second + 1e-4);
            let works = std::iter::successors(Some(FIRST_WORK), |&most| {
                Some(next_most_work(most, most, time(most)))
            });
            let times: Vec<_> = works.map(|work| time(work).as_millis()).take(12).collect();
            assert!(
                times.iter().all(|&time| time < 500) && (28..=31).contains(&times[11]),
                "{times:?}"
            );
        }
    }
}
