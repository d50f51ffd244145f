//! The options of `bitlife run`, validated.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use bitlife_io::Format;

use super::Args;
use crate::destination::Destination;
use crate::exit::Usage;
use crate::naming;
use crate::output::{FRAME_DELAY, Kind, Output};
use crate::resources::{Resources, Share};
use crate::start::Start;

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) start: Start,
    pub(crate) resources: Resources,
    pub(super) goal: Goal,
    pub(super) until_cycle: bool,
    pub(super) output: Option<Output>,
    pub(super) frame_delay: Duration,
    pub(super) stats: Option<Destination>,
    pub(super) plot: Option<Destination>,
    pub(super) every: NonZeroU64,
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) summary: Option<Style>,
    pub(super) progress: bool,
}

/// Where the run ends, unless something stops it earlier.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Advance(u64),
    Reach(u64),
    Open,
}

#[derive(Debug)]
pub(super) struct Checkpoint {
    pub(super) path: PathBuf,
    pub(super) interval: Duration,
}

/// How the summary is printed.
#[derive(Debug, Clone, Copy)]
pub(super) enum Style {
    People,
    Json,
}

impl Plan {
    /// Refuses options that contradict each other. Writes nothing.
    pub(crate) fn new(args: &Args, share: Share) -> anyhow::Result<Self> {
        args.engine.pin.check(args.mpi)?;
        let output = args.output.as_deref().map(|path| args.shape.plan(path)).transpose()?;
        let plan = Self {
            start: args.start.plan()?,
            resources: args.engine.plan_for(share)?,
            goal: match (args.generations, args.to_generation) {
                (Some(count), _) => Goal::Advance(count),
                (None, Some(last)) => Goal::Reach(last),
                (None, None) if args.until_cycle => Goal::Open,
                (None, None) => Goal::Advance(1),
            },
            until_cycle: args.until_cycle,
            output: output.map(|output| if args.mpi { output.relayed() } else { output }),
            frame_delay: args.frame_delay.unwrap_or(FRAME_DELAY),
            stats: args.stats.as_deref().map(Destination::new),
            plot: args.plot.as_deref().map(Destination::new),
            every: args.every.unwrap_or(NonZeroU64::MIN),
            checkpoint: (args.checkpoint.clone())
                .map(|path| Checkpoint { path, interval: args.checkpoint_every }),
            summary: match (args.json, args.quiet) {
                (true, _) => Some(Style::Json),
                (false, quiet) => (!quiet).then_some(Style::People),
            },
            progress: !args.quiet,
        };

        let sampled = plan.animation().is_some() || plan.stats.is_some() || plan.plot.is_some();
        require(sampled || args.every.is_none(), "--every needs --stats, --plot or GIF output")?;
        require(
            plan.animation().is_some() || args.frame_delay.is_none(),
            "--frame-delay needs GIF output",
        )?;
        require(
            plan.checkpoint_destination() != Some(Destination::Stdout),
            "--checkpoint needs a file; for a snapshot on standard output use -o - --format snapshot",
        )?;
        plan.refuse_collisions()?;
        args.plot.iter().try_for_each(|path| naming::check_plot(path))?;
        args.stats.iter().try_for_each(|path| naming::check_uncompressed("--stats", path))?;
        args.checkpoint.iter().try_for_each(|path| naming::check_checkpoint(path))?;
        Ok(plan)
    }

    /// The output, if it is a film of the run rather than its end.
    pub(super) fn animation(&self) -> Option<&Output> {
        self.output.as_ref().filter(|output| output.kind() == Kind::Gif)
    }

    pub(crate) fn checkpoint_path(&self) -> Option<&Path> {
        self.checkpoint.as_ref().map(|checkpoint| checkpoint.path.as_path())
    }

    /// The checkpoint's path, if it holds a file that this run does not start from.
    pub(super) fn replaced_checkpoint(&self) -> Option<&Path> {
        let is_input = |path| self.overwrites_input(&Destination::new(path));
        self.checkpoint_path().filter(|path| path.is_file() && !is_input(path))
    }

    fn checkpoint_destination(&self) -> Option<Destination> {
        self.checkpoint_path().map(Destination::new)
    }

    fn destinations(&self) -> Vec<(&'static str, Destination)> {
        let all = [
            ("--output", self.output.as_ref().map(|output| output.destination.clone())),
            ("--checkpoint", self.checkpoint_destination()),
            ("--stats", self.stats.clone()),
            ("--plot", self.plot.clone()),
        ];
        all.into_iter().filter_map(|(option, to)| Some((option, to?))).collect()
    }

    pub(super) fn writes_to_stdout(&self) -> bool {
        self.destinations().iter().any(|(_, to)| *to == Destination::Stdout)
    }

    fn overwrites_input(&self, to: &Destination) -> bool {
        self.start.path().is_some_and(|input| to.collides_with(&Destination::File(input.into())))
    }

    fn refuse_collisions(&self) -> Result<(), Usage> {
        let all = self.destinations();
        let snapshot = Some(Kind::Cells(Format::Snapshot));
        let output_is_snapshot = self.output.as_ref().map(Output::kind) == snapshot;
        for (index, (option, to)) in all.iter().enumerate() {
            for (other, other_to) in &all[..index] {
                let same_content = *option == "--checkpoint" && output_is_snapshot;
                require(
                    same_content || !to.collides_with(other_to),
                    &format!("{other} and {option} would write to the same place"),
                )?;
            }
            let holds_board = matches!(*option, "--output" | "--checkpoint");
            require(
                holds_board || !self.overwrites_input(to),
                &format!("{option} would overwrite the input"),
            )?;
        }
        Ok(())
    }

    /// Fails before the run if a file could not be written after it.
    pub(crate) fn check_destinations(&self) -> anyhow::Result<()> {
        self.output.iter().try_for_each(Output::check_destination)?;
        let checkpoint = self.checkpoint_destination();
        [&checkpoint, &self.stats, &self.plot]
            .into_iter()
            .flatten()
            .try_for_each(Destination::check)
    }

    /// A checkpoint may replace the snapshot that it resumes, but not a pattern.
    pub(super) fn check_input(&self, format: Option<Format>) -> Result<(), Usage> {
        let replaced = self.checkpoint_destination().is_some_and(|to| self.overwrites_input(&to));
        require(
            !replaced || format == Some(Format::Snapshot),
            "--checkpoint would overwrite the input, which is not a snapshot",
        )
    }
}

impl Goal {
    /// The last generation of a run that starts at `first`.
    pub(super) fn last(self, first: u64) -> anyhow::Result<u64> {
        match self {
            Self::Advance(count) => first.checked_add(count).with_context(|| {
                format!("the board is at generation {first}, and the last possible is {}", u64::MAX)
            }),
            Self::Reach(last) => {
                ensure!(
                    last >= first,
                    "the board is at generation {first}, already past --to-generation {last}"
                );
                Ok(last)
            }
            Self::Open => Ok(u64::MAX),
        }
    }
}

fn require(condition: bool, complaint: &str) -> Result<(), Usage> {
    if condition { Ok(()) } else { Err(Usage(complaint.into())) }
}
