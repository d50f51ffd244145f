//! What each key does.

use crossterm::event::KeyCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    PlayOrPause,
    Step,
    Faster,
    Slower,
    FlatOut,
    Pan { right: i64, down: i64 },
    ZoomIn,
    ZoomOut,
    FitCells,
    FitBoard,
    Save,
    Help,
    Quit,
}

/// The keys as `?` shows them.
pub(super) const HELP: [(&str, &str); 10] = [
    ("space", "play or pause"),
    ("n .", "step one generation"),
    ("] [", "faster, slower"),
    ("m", "maximum speed, and back"),
    ("arrows h j k l", "pan"),
    ("+ -", "zoom in, zoom out"),
    ("f b", "fit the live cells, the board"),
    ("s", "save a pattern, snapshot or PNG"),
    ("?", "show these keys"),
    ("q", "quit"),
];

pub(super) fn action(key: KeyCode) -> Option<Action> {
    use KeyCode::{Char, Down, F, Left, Right, Up};
    Some(match key {
        Char(' ' | 'p') => Action::PlayOrPause,
        Char('n' | '.') => Action::Step,
        Char(']' | '>') => Action::Faster,
        Char('[' | '<') => Action::Slower,
        Char('m') => Action::FlatOut,
        Left | Char('h') => Action::Pan { right: -1, down: 0 },
        Right | Char('l') => Action::Pan { right: 1, down: 0 },
        Up | Char('k') => Action::Pan { right: 0, down: -1 },
        Down | Char('j') => Action::Pan { right: 0, down: 1 },
        Char('+' | '=') => Action::ZoomIn,
        Char('-' | '_') => Action::ZoomOut,
        Char('f') => Action::FitCells,
        Char('b') => Action::FitBoard,
        Char('s') => Action::Save,
        Char('?') | F(1) => Action::Help,
        Char('q' | 'Q') => Action::Quit,
        _ => return None,
    })
}
