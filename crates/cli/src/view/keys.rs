//! What each key does.

use crossterm::event::KeyCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    PlayOrPause,
    Step,
    StepBack,
    Restart,
    NewSoup,
    Faster,
    Slower,
    ToggleMaxSpeed,
    Pan { right: i64, down: i64 },
    ZoomIn,
    ZoomOut,
    FitCells,
    FitBoard,
    Follow,
    Draw,
    Undo,
    Redo,
    Save,
    Help,
    Quit,
}

/// The keys as `?` shows them.
pub(super) const HELP: [(&str, &str); 14] = [
    ("space", "play or pause"),
    ("n ,", "step forward, step back"),
    ("r x", "restart, a new soup"),
    ("] [", "faster, slower"),
    ("m", "maximum speed, and back"),
    ("arrows h j k l", "pan; or drag"),
    ("+ -", "zoom in, zoom out; or the wheel"),
    ("f b", "fit the live cells, the board"),
    ("c", "follow the live cells"),
    ("d", "draw with the mouse"),
    ("u U", "undo, redo"),
    ("s", "save the cells, or the view as PNG"),
    ("?", "show these keys"),
    ("q", "quit"),
];

pub(super) fn action(key: KeyCode) -> Option<Action> {
    use KeyCode::{Char, Down, F, Left, Right, Up};
    Some(match key {
        Char(' ' | 'p') => Action::PlayOrPause,
        Char('n' | '.') => Action::Step,
        Char(',' | 'N') => Action::StepBack,
        Char('r') => Action::Restart,
        Char('x') => Action::NewSoup,
        Char(']' | '>') => Action::Faster,
        Char('[' | '<') => Action::Slower,
        Char('m') => Action::ToggleMaxSpeed,
        Left | Char('h') => Action::Pan { right: -1, down: 0 },
        Right | Char('l') => Action::Pan { right: 1, down: 0 },
        Up | Char('k') => Action::Pan { right: 0, down: -1 },
        Down | Char('j') => Action::Pan { right: 0, down: 1 },
        Char('+' | '=') => Action::ZoomIn,
        Char('-' | '_') => Action::ZoomOut,
        Char('f') => Action::FitCells,
        Char('b') => Action::FitBoard,
        Char('c') => Action::Follow,
        Char('d') => Action::Draw,
        Char('u') => Action::Undo,
        Char('U') => Action::Redo,
        Char('s') => Action::Save,
        Char('?') | F(1) => Action::Help,
        Char('q' | 'Q') => Action::Quit,
        _ => return None,
    })
}
