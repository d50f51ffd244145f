//! The options of `bitlife run`, validated.

use bitlife_census::Until;
use bitlife_io::Format;
use bitlife_run::{
    Checkpoint, Destination, Goal, History, Origin, Output, OutputKind, Plan, Region, Resources,
    Share, Start,
};

use super::args::Args;
use super::summary::SummaryFormat;
use crate::args::DigestArgs;
use crate::args::{Stdout, file_names};
use crate::messages::exit::{UsageError, require};
use crate::messages::terminal;

#[derive(Debug)]
pub(super) struct Job {
    pub(super) start: Start,
    pub(super) resources: Resources,
    pub(super) plan: Plan,
    pub(super) summary: Option<SummaryFormat>,
    pub(super) digest: DigestArgs,
    pub(super) progress: bool,
    stdout: Stdout,
}

impl Job {
    /// Rejects options that contradict each other. Writes no file.
    pub(super) fn new(args: &Args, share: Share) -> anyhow::Result<Self> {
        args.engine.pin.check(args.mpi)?;
        let job = Self {
            plan: plan(args)?,
            start: args.start.start()?,
            resources: args.engine.resources_for(share)?,
            digest: args.digest,
            summary: match (args.json, args.quiet) {
                (true, _) => Some(SummaryFormat::Json),
                (false, quiet) => (!quiet).then_some(SummaryFormat::Text),
            },
            progress: !args.quiet,
            stdout: if args.mpi { Stdout::Elsewhere } else { Stdout::detect() },
        };
        require(
            job.checkpoint() != Some(Destination::Stdout),
            "--checkpoint needs a file; for a snapshot on standard output use \
             -o - --format snapshot",
        )?;
        job.check_collisions()?;
        args.plot.iter().try_for_each(|path| file_names::check_svg("--plot", path))?;
        job.check_cropping(args.format.region())?;
        args.history.iter().try_for_each(|path| file_names::check_history(path))?;
        args.stats.iter().try_for_each(|path| file_names::check_uncompressed("--stats", path))?;
        args.stats.iter().try_for_each(|path| file_names::check_writable_format(path))?;
        args.checkpoint.iter().try_for_each(|path| file_names::check_checkpoint(path))?;
        Ok(job)
    }

    fn checkpoint(&self) -> Option<Destination> {
        self.plan.checkpoint.as_ref().map(|checkpoint| Destination::new(&checkpoint.path))
    }

    /// Every destination, with the option that names it and, if it receives a board, the format.
    fn destinations(&self) -> Vec<(&'static str, Destination, Option<OutputKind>)> {
        let outputs = self.plan.outputs.iter();
        let outputs =
            outputs.map(|output| ("--output", output.destination().clone(), Some(output.kind())));
        let others = [
            ("--checkpoint", self.checkpoint(), Some(OutputKind::Cells(Format::Snapshot))),
            ("--stats", self.plan.stats.clone(), None),
            ("--plot", self.plan.plot.clone(), None),
            ("--history", self.plan.history.clone().map(|history| history.destination), None),
        ];
        outputs
            .chain(others.into_iter().filter_map(|(option, to, kind)| Some((option, to?, kind))))
            .collect()
    }

    /// Prints the summary: to standard error, if a file goes to standard output.
    pub(super) fn print(&self, summary: String) -> anyhow::Result<()> {
        match self.destinations().iter().any(|(_, to, _)| *to == Destination::Stdout) {
            true => terminal::print_to_stderr(summary),
            false => terminal::print(summary),
        }
    }

    /// Beside a picture, a region may be meant for that alone. So it must not crop the input itself, and
    /// cropping other files gets a warning.
    fn check_cropping(&self, region: Option<Region>) -> Result<(), UsageError> {
        let (data, pictures): (Vec<_>, Vec<_>) =
            self.plan.outputs.iter().partition(|it| matches!(it.kind(), OutputKind::Cells(_)));
        if !matches!(region, Some(Region::Exactly(_))) || data.is_empty() || pictures.is_empty() {
            return Ok(());
        }
        let is_input =
            |it: &&Output| self.start.inputs().any(|input| it.destination().overwrites(input));
        require(
            !data.iter().any(is_input),
            "--region crops every output, and one of them is the input; draw the picture with \
             `bitlife convert` afterwards",
        )?;
        terminal::warn("--region crops the files of cells as well as the picture");
        Ok(())
    }

    fn check_collisions(&self) -> Result<(), UsageError> {
        let all = self.destinations();
        for (index, (option, to, kind)) in all.iter().enumerate() {
            let place = if let Destination::File(path) = to {
                format!(", {}", path.display())
            } else {
                String::new()
            };
            for (other, other_to, other_kind) in &all[..index] {
                let same_content = *option == "--checkpoint" && kind == other_kind;
                require(
                    same_content || !to.collides_with(other_to),
                    &format!("{other} and {option} would write to the same place{place}"),
                )?;
            }
            require(
                kind.is_some() || !self.start.inputs().any(|input| to.overwrites(input)),
                &format!("{option} would overwrite the input"),
            )?;
        }
        Ok(())
    }

    /// Fails before the run if a file could not be written after it.
    pub(super) fn check_destinations(&self) -> anyhow::Result<()> {
        self.plan.outputs.iter().try_for_each(|output| self.stdout.check(output))?;
        self.plan.history.iter().try_for_each(|it| self.stdout.check_binary(&it.destination))?;
        Ok(self.plan.check_destinations()?)
    }

    /// Gives the input's format to outputs that have none. Also checks that the checkpoint
    /// overwrites no input, except the snapshot that this run resumes from.
    pub(super) fn adapt_to(&mut self, origin: &Origin) -> Result<(), UsageError> {
        for output in &mut self.plan.outputs {
            *output = self.stdout.with_input_format(output, origin.format);
        }
        let resumed = self.start.input().filter(|_| origin.format == Some(Format::Snapshot));
        let mut patterns = self.start.inputs().skip(resumed.iter().len());
        require(
            !self.checkpoint().is_some_and(|to| patterns.any(|input| to.overwrites(input))),
            "--checkpoint would overwrite the input, which is not a snapshot",
        )
    }

    /// Warns if the checkpoint's path holds a file that this run does not start from.
    pub(super) fn warn_of_replacing(&self) {
        let Some(Checkpoint { path, .. }) = &self.plan.checkpoint else { return };
        if path.is_file()
            && !self.start.input().is_some_and(|input| Destination::new(path).overwrites(input))
        {
            terminal::warn(format_args!(
                "the first checkpoint will replace {}; to resume from it instead, \
                 give it as the input",
                path.display()
            ));
        }
    }
}

fn plan(args: &Args) -> anyhow::Result<Plan> {
    let until =
        args.until_cycle.then_some(Until::Cycle).or(args.until_stable.then_some(Until::Stable));
    let mut plan = Plan::new(match (args.generations, args.to_generation) {
        (Some(count), _) => Goal::Advance(count),
        (None, Some(last)) => Goal::Reach(last),
        (None, None) if until.is_some() => Goal::Unlimited,
        (None, None) => Goal::Advance(1),
    });
    plan.until = until;
    plan.outputs = args.format.outputs(&args.output)?;
    plan.frame_delay = args.frame_delay.unwrap_or(plan.frame_delay);
    plan.stats = args.stats.as_ref().map(Destination::new);
    plan.plot = args.plot.as_ref().map(Destination::new);
    plan.measures.clone_from(&args.measure);
    let region = args.format.region();
    plan.history = args
        .history
        .as_ref()
        .map(|path| History::new(Destination::new(path), region.unwrap_or_default()));
    plan.every = args.every.unwrap_or_default();
    plan.checkpoint =
        args.checkpoint.as_ref().map(|path| Checkpoint::new(path, args.checkpoint_every));

    let animated = plan.outputs.iter().any(|output| output.kind() == OutputKind::Gif);
    let (measured, has_history) =
        (plan.stats.is_some() || plan.plot.is_some(), plan.history.is_some());
    require(
        animated || measured || has_history || args.every.is_none(),
        "--every needs --stats, --plot, --history or GIF output",
    )?;
    require(measured || args.measure.is_empty(), "--measure needs --stats or --plot")?;
    require(
        has_history || !plan.outputs.is_empty() || region.is_none(),
        "--region needs --output or --history",
    )?;
    require(animated || args.frame_delay.is_none(), "--frame-delay needs GIF output")?;
    Ok(plan)
}
