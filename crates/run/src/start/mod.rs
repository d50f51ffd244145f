//! The board to start from: a file, a soup or an empty grid, with any patterns pasted on it.

pub(crate) mod input;

use bitlife_core::{Engine, Grid, Options, Paste, Rect, Rule, Soup, Universe};
use bitlife_io::{Comment, Format, Header, Info, Reader, Sink, Warning};

use self::input::Input;
use crate::error::{During, Result, Task};
use crate::host::Resources;

/// Sends a header and then the live cells to a sink.
pub(crate) type FillSink<'a> = Box<dyn FnOnce(&mut dyn Sink) -> bitlife_io::Result<Origin> + 'a>;

/// How to make a run's first board.
#[derive(Debug, Clone)]
#[must_use]
pub struct Start {
    pub(crate) base: Base,
    pub(crate) pastes: Vec<(Input, Reader, Paste)>,
}

/// The board before any pattern is pasted on it.
#[derive(Debug, Clone)]
pub(crate) enum Base {
    File(Input, Reader),
    Soup { soup: Soup, area: Rect, grid: Grid, rule: Rule },
    Empty(Grid, Option<Rule>),
}

/// Where a board came from, and what its files said besides the cells.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Origin {
    /// The [name](Start::name) of the start.
    pub name: String,
    /// The format of its file, if it has one.
    pub format: Option<Format>,
    /// Whether that file was compressed.
    pub gzip: bool,
    /// That file's comments, or a comment with a soup's size, seed and density. They go into the
    /// files that a run writes.
    pub comments: Vec<Comment>,
    /// The readers' warnings, each with the name of its file.
    pub warnings: Vec<(String, Warning)>,
    /// The pasted files whose rule differs from the board's, each with its rule.
    pub other_rules: Vec<(String, Rule)>,
}

impl Start {
    /// The board that `reader` reads from `input`.
    pub fn file(input: Input, reader: Reader) -> Self {
        Self { base: Base::File(input, reader), pastes: Vec::new() }
    }

    /// A soup that covers the part of `area` that is on the grid.
    pub fn soup(soup: Soup, area: Rect, grid: Grid, rule: Rule) -> Self {
        Self { base: Base::Soup { soup, area, grid, rule }, pastes: Vec::new() }
    }

    /// An empty board. Without a `rule`, it takes that of the first pasted pattern, or else
    /// Conway's.
    pub fn empty(grid: Grid, rule: Option<Rule>) -> Self {
        Self { base: Base::Empty(grid, rule), pastes: Vec::new() }
    }

    /// Adds a paste, after any earlier ones, of the pattern that `reader` reads from `input`.
    pub fn paste(mut self, input: Input, reader: Reader, paste: Paste) -> Self {
        self.pastes.push((input, reader, paste));
        self
    }

    /// Its name for a message or a title. Control characters are not escaped.
    pub fn name(&self) -> String {
        match &self.base {
            Base::Soup { .. } => "soup".into(),
            Base::File(input, _) => input.name(),
            Base::Empty(..) => self.inputs().map(Input::name).collect::<Vec<_>>().join(" + "),
        }
    }

    /// The input that is the board itself, rather than pasted on it.
    pub fn input(&self) -> Option<&Input> {
        if let Base::File(input, _) = &self.base { Some(input) } else { None }
    }

    /// All its inputs, in the order in which they are read.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.input().into_iter().chain(self.pastes.iter().map(|(input, ..)| input))
    }

    /// The soup, if it is one.
    pub fn as_soup(&self) -> Option<Soup> {
        if let Base::Soup { soup, .. } = self.base { Some(soup) } else { None }
    }

    /// The same start, with another seed if it is a soup.
    pub(crate) fn with_seed(&self, seed: u64) -> Self {
        let mut start = self.clone();
        if let Base::Soup { soup, .. } = &mut start.base {
            *soup = soup.with_seed(seed);
        }
        start
    }

    /// Makes the board.
    ///
    /// # Errors
    /// If an input cannot be read, or the board does not fit the grid or the memory.
    pub fn load(&self, resources: &Resources) -> Result<(Universe, Origin)> {
        self.load_with(&resources.options())
    }

    /// Makes the board with these options instead of those of a [`Resources`].
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with(&self, options: &Options) -> Result<(Universe, Origin)> {
        self.load_until(options, &|| false)
    }

    /// Like [`load_with`](Self::load_with), but asks `interrupted` as it reads any input but a path.
    ///
    /// # Errors
    /// As for [`load`](Self::load), or [`Error::Interrupted`](crate::Error::Interrupted).
    pub fn load_until(
        &self,
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<(Universe, Origin)> {
        let (mut universe, info) = match self.base {
            Base::File(ref input, ref reader) => input
                .load(reader, options, interrupted)
                .map(|(universe, info)| (universe, Some(info)))?,
            Base::Soup { soup, area, grid, rule } => {
                let mut universe = Universe::with_options(grid, rule, options)?;
                universe.sow(area, soup)?;
                (universe, None)
            }
            Base::Empty(grid, rule) => {
                (Universe::with_options(grid, rule.unwrap_or(Rule::LIFE), options)?, None)
            }
        };
        let mut origin = self.origin_with(info);
        for (index, (input, reader, paste)) in self.pastes.iter().enumerate() {
            let room =
                options.get_max_memory().unwrap_or(u64::MAX).saturating_sub(universe.memory_used());
            let (pattern, info) = input.load(
                reader,
                &options.clone().engine(Engine::Auto).max_memory(room),
                interrupted,
            )?;
            origin
                .warnings
                .extend(info.warnings.into_iter().map(|warning| (input.name(), warning)));
            let rule = pattern.rule();
            if index == 0 && matches!(self.base, Base::Empty(_, None)) {
                universe.set_rule(rule).during(|| Task::Pasting(input.name()))?;
            } else if rule.with_literal_b0() != universe.rule().with_literal_b0() {
                origin.other_rules.push((input.name(), rule));
            }
            let limit = options.get_max_memory();
            // The pattern counts against the limit while it is pasted.
            let reduced = limit.map(|limit| limit.saturating_sub(pattern.memory_used()));
            reduced.into_iter().try_for_each(|bytes| universe.set_max_memory(bytes))?;
            universe.paste(&pattern, *paste).during(|| Task::Pasting(input.name()))?;
            limit.into_iter().try_for_each(|bytes| universe.set_max_memory(bytes))?;
        }
        Ok((universe, origin))
    }

    /// Sends the board to `sink`. Unless it has pasted patterns, it is never held in memory.
    ///
    /// # Errors
    /// Those of [`load`](Self::load) and of the sink.
    pub fn stream(&self, resources: &Resources, sink: &mut dyn Sink) -> Result<Origin> {
        self.stream_with(resources, &Input::stream, |fill| Ok(fill(sink)?))
    }

    /// Like [`stream`](Self::stream), for a board whose constructor owns the sink. `build` gets the
    /// function that fills that sink, and `read` is how that function reads an input.
    pub(crate) fn stream_with<T>(
        &self,
        resources: &Resources,
        read: &dyn Fn(&Input, Reader, &mut dyn Sink) -> bitlife_io::Result<Info>,
        build: impl FnOnce(FillSink<'_>) -> Result<T>,
    ) -> Result<T> {
        match self.base {
            Base::Soup { soup, area, grid, rule } if self.pastes.is_empty() => {
                build(Box::new(|sink| {
                    let wanted = sink.begin(Header::new(rule, grid, 0))?;
                    soup.try_for_each_span(area, wanted, |span| sink.span(span))?;
                    Ok(self.origin())
                }))
            }
            Base::File(ref input, ref reader) if self.pastes.is_empty() => {
                let reader = reader.clone().max_memory(resources.budget().bytes);
                build(Box::new(|sink| Ok(self.origin_with(Some(read(input, reader, sink)?)))))
                    .during(|| Task::Reading(input.name()))
            }
            _ => {
                let (universe, origin) = self.load(resources)?;
                let header = Header::new(universe.rule(), universe.grid(), universe.generation());
                build(Box::new(|sink| {
                    let wanted = sink.begin(header)?;
                    universe.try_for_each_span(wanted, |span| sink.span(span))?;
                    Ok(origin)
                }))
            }
        }
    }

    /// The part of the board's [`Origin`] that is known without reading any file.
    pub fn origin(&self) -> Origin {
        self.origin_with(None)
    }

    /// The origin, with what the reader found in the board's file, if it has one.
    fn origin_with(&self, info: Option<Info>) -> Origin {
        let mut origin = Origin { name: self.name(), ..Origin::default() };
        if let Base::Soup { soup, area, .. } = self.base {
            let (width, height, seed, density) =
                (area.width, area.height, soup.seed(), soup.density());
            origin.comments.push(Comment::Text(format!(
                "From a {width}x{height} soup of seed {seed} and density {density}"
            )));
        }
        if let Some(Info { format, gzip, comments, warnings, .. }) = info {
            (origin.format, origin.gzip, origin.comments) = (Some(format), gzip, comments);
            origin.warnings.extend(warnings.into_iter().map(|warning| (self.name(), warning)));
        }
        origin
    }
}
