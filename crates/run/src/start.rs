//! The board to start from: a file, a soup or nothing, with any patterns pasted on it.

use std::io;
use std::path::{Path, PathBuf};

use bitlife_core::{Engine, Grid, Options, Paste, Rect, Rule, Soup, Universe};
use bitlife_io::{Classic, Comment, Format, Info, Reader, Warning};

use crate::error::{During, Result, Task};
use crate::resources::Resources;

/// A place to read a pattern from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Standard input.
    Stdin,
    /// A file.
    Path(PathBuf),
    /// A name, and what a file would hold, such as an apgcode.
    Text(String, String),
}

impl Input {
    /// The file of this name, or standard input for `-`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        if path == Path::new("-") { Self::Stdin } else { Self::Path(path.into()) }
    }

    /// The [`Classic`] of this name, or the object of this apgcode.
    pub fn named(name: &str) -> Option<Self> {
        let is_code = ["xs", "xp", "xq"].iter().any(|kind| name.starts_with(kind))
            && name.contains('_')
            && !name.contains(['.', '/']);
        // A classic is none of Golly's files, though it is kept as RLE.
        let classic = Classic::named(name).map(|classic| {
            Self::Text(classic.name().into(), format!("#B0 literal\n{}", classic.rle()))
        });
        classic.or_else(|| is_code.then(|| Self::Text(name.into(), format!("#N {name}\n{name}"))))
    }

    /// What to call it in a message. It is not escaped.
    pub fn name(&self) -> String {
        match self {
            Self::Stdin => "standard input".into(),
            Self::Path(path) => path.display().to_string(),
            Self::Text(name, _) => name.clone(),
        }
    }

    fn read(&self, reader: &Reader, options: &Options) -> Result<(Universe, Info)> {
        let reader = reader.clone().max_memory(options.get_max_memory().unwrap_or(u64::MAX));
        let loaded = match self {
            Self::Path(path) => reader.load_file(path, options),
            Self::Stdin => reader.load(io::stdin().lock(), options),
            Self::Text(_, text) => reader.load(text.as_bytes(), options),
        };
        loaded.during(|| Task::Reading(self.name()))
    }
}

/// How to make a run's first board.
#[derive(Debug, Clone)]
#[must_use]
pub struct Start {
    pub(crate) base: Base,
    pub(crate) pastes: Vec<(Input, Reader, Paste)>,
}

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
    /// That file's comments or a soup's recipe, which go into the files that a run writes.
    pub comments: Vec<Comment>,
    /// What the readers have to tell the user, each with the name of its file.
    pub warnings: Vec<(String, Warning)>,
    /// The pasted files that have another rule than the board, each with that rule.
    pub other_rules: Vec<(String, Rule)>,
}

impl Start {
    /// The board that a reader makes of an input.
    pub fn file(input: Input, reader: Reader) -> Self {
        Self { base: Base::File(input, reader), pastes: Vec::new() }
    }

    /// A soup that covers `area`, as far as that is on the grid.
    pub fn soup(soup: Soup, area: Rect, grid: Grid, rule: Rule) -> Self {
        Self { base: Base::Soup { soup, area, grid, rule }, pastes: Vec::new() }
    }

    /// No cells. Without a rule it takes the first pasted pattern's, or else Conway's.
    pub fn empty(grid: Grid, rule: Option<Rule>) -> Self {
        Self { base: Base::Empty(grid, rule), pastes: Vec::new() }
    }

    /// Pastes the pattern that a reader makes of an input, after those so far.
    pub fn paste(mut self, input: Input, reader: Reader, paste: Paste) -> Self {
        self.pastes.push((input, reader, paste));
        self
    }

    /// What to call it in a message or a title. It is not escaped.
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

    /// Everything that it reads, in order.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.input().into_iter().chain(self.pastes.iter().map(|(input, ..)| input))
    }

    /// The soup, if it is one.
    pub fn as_soup(&self) -> Option<Soup> {
        if let Base::Soup { soup, .. } = self.base { Some(soup) } else { None }
    }

    /// Makes the board.
    ///
    /// # Errors
    /// If an input cannot be read, or the board does not fit the grid or the memory.
    pub fn load(&self, resources: &Resources) -> Result<(Universe, Origin)> {
        self.load_with(&resources.options())
    }

    /// Makes the board with options of the caller's own.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with(&self, options: &Options) -> Result<(Universe, Origin)> {
        let (mut universe, info) = match self.base {
            Base::File(ref input, ref reader) => {
                input.read(reader, options).map(|(universe, info)| (universe, Some(info)))?
            }
            Base::Soup { soup, area, grid, rule } => {
                let mut universe = Universe::with_options(grid, rule, options)?;
                universe.sow(area, soup)?;
                (universe, None)
            }
            Base::Empty(grid, rule) => {
                (Universe::with_options(grid, rule.unwrap_or(Rule::LIFE), options)?, None)
            }
        };
        let mut origin = self.origin(info);
        for (index, (input, reader, paste)) in self.pastes.iter().enumerate() {
            let room =
                options.get_max_memory().unwrap_or(u64::MAX).saturating_sub(universe.memory_used());
            let (pattern, info) =
                input.read(reader, &options.clone().engine(Engine::Auto).max_memory(room))?;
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
            let beside = limit.map(|limit| limit.saturating_sub(pattern.memory_used()));
            beside.into_iter().try_for_each(|bytes| universe.set_max_memory(bytes))?;
            universe.paste(&pattern, *paste).during(|| Task::Pasting(input.name()))?;
            limit.into_iter().try_for_each(|bytes| universe.set_max_memory(bytes))?;
        }
        Ok((universe, origin))
    }

    /// The origin of a board that was made of this start in some other way, with what the reader of
    /// its file found.
    pub fn origin(&self, info: Option<Info>) -> Origin {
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
