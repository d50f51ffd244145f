//! What a page says about the board, beside its picture.

use bitlife_io::Comment;
use bitlife_run::{Controller, Speed};
use serde_json::{Value, json};

use super::share::TimeShare;
use crate::protocol::text::{Area, Text};

/// A page gets this many of a file's comments and warnings, cut to this many characters.
const MOST_LINES: usize = 200;
const MOST_CHARACTERS: usize = 500;

/// The latest count of the live cells.
#[derive(Debug, Default)]
pub(super) struct Population {
    revision: Option<u64>,
    board: u64,
    generation: u64,
    cells: u128,
    share: TimeShare<30>,
}

impl Population {
    pub(super) fn update(&mut self, controller: &Controller) {
        let is_due = self.share.allows(controller) || self.board != controller.board_number();
        if self.revision != Some(controller.revision()) && is_due {
            (self.revision, self.board) = (Some(controller.revision()), controller.board_number());
            self.generation = controller.universe().generation();
            self.cells = self.share.spend(|| controller.universe().exact_population());
        }
    }
}

pub(super) fn of(controller: &Controller, speed: Speed, population: &Population) -> Value {
    let (player, universe, grid) =
        (controller.player(), controller.universe(), controller.universe().grid());
    json!({
        "type": "status",
        "revision": controller.revision(),
        "counted": { "generation": Text(population.generation), "population": Text(population.cells) },
        "playing": player.is_playing(),
        "goal": player.goal().map(Text),
        "power": speed.per_second().map(u64::ilog2),
        "rate": player.rate(),
        "engine": Text(universe.engine()),
        "backend": Text(universe.backend()),
        "threads": universe.threads(),
        "rule": format!("{}{grid}", universe.rule()),
        "grid": {
            "topology": Text(grid.topology()),
            "width": grid.width().map(Text),
            "height": grid.height().map(Text),
            "extent": Area::from(grid.extent()),
        },
        "canUndo": controller.can_undo(),
        "canRedo": controller.can_redo(),
    })
}

/// What changes only with the board.
pub(super) fn origin(controller: &Controller) -> Value {
    let (origin, soup) = (controller.origin(), controller.player().start().as_soup());
    let cut = |text: &str| text.chars().take(MOST_CHARACTERS).collect::<String>();
    let title = origin.comments.iter().find(|it| matches!(it, Comment::Name(_))).map(Comment::text);
    let comments = origin.comments.iter().filter(|it| !matches!(it, Comment::Name(_)));
    let warnings = origin.warnings.iter().map(|(name, warning)| cut(&format!("{name}: {warning}")));
    // The rest of a path is the server's business.
    let file = std::path::Path::new(&origin.name).file_name().filter(|_| origin.format.is_some());
    json!({
        "type": "board",
        "name": cut(title.or(file.and_then(|name| name.to_str())).unwrap_or(&origin.name)),
        "comments": comments.take(MOST_LINES).map(|it| cut(it.text())).collect::<Vec<_>>(),
        "warnings": warnings.take(MOST_LINES).collect::<Vec<_>>(),
        "soup": soup.map(|soup| json!({ "seed": Text(soup.seed()), "density": soup.density() })),
    })
}
