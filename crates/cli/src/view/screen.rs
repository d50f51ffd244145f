//! The screen: a title line, the picture, a status line, and what appears over them.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Modifier, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

use super::half_blocks::{ColorDepth, HalfBlocks};
use super::keys;
use super::viewer::{Mode, Notice, Viewer};
use crate::messages::{human, terminal};

/// The title line and the status line.
const BARS: u16 = 2;
/// Characters between the items of a line.
const GAP: &str = "  ";

/// The picture's size in pixels, in a terminal of so many columns and rows.
pub(super) fn pixels((columns, rows): (u16, u16)) -> (u32, u32) {
    (columns.max(1).into(), 2 * u32::from(rows.saturating_sub(BARS).max(1)))
}

/// The upper pixel of a character, unless that is in the title line.
pub(super) fn pixel_at(column: u16, row: u16) -> Option<(u32, u32)> {
    Some((column.into(), 2 * u32::from(row.checked_sub(1)?)))
}

struct Theme {
    bar: Style,
    faint: Style,
    accent: Style,
    playing: Style,
    paused: Style,
    problem: Style,
}

impl Theme {
    fn new(colors: ColorDepth) -> Self {
        let foreground = |rgb| Style::new().fg(colors.nearest(rgb));
        let on = |background, rgb| match colors {
            ColorDepth::None => Style::new().add_modifier(Modifier::REVERSED),
            _ => foreground(rgb).bg(colors.nearest(background)),
        };
        Self {
            bar: on([52, 57, 68], [236, 239, 244]),
            faint: foreground([160, 168, 180]),
            accent: foreground([164, 222, 92]).bold(),
            playing: on([36, 188, 164], [13, 17, 23]).bold(),
            paused: on([240, 200, 96], [13, 17, 23]).bold(),
            problem: on([150, 36, 44], [255, 255, 255]),
        }
    }
}

pub(super) fn draw(frame: &mut Frame<'_>, viewer: &Viewer, colors: ColorDepth) {
    let theme = Theme::new(colors);
    let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
    let [title, picture, status] = Layout::vertical(rows).areas(frame.area());

    if let Some(latest) = &viewer.picture {
        frame.render_widget(
            HalfBlocks { shades: &latest.shades, offset: latest.offset, grid: viewer.grid, colors },
            picture,
        );
    }
    draw_title(frame, title, viewer, &theme);
    match &viewer.mode {
        Mode::Watching | Mode::Help => draw_status(frame, status, viewer, &theme),
        Mode::TypingName { typed } => draw_prompt(frame, status, typed, viewer, &theme),
        Mode::ConfirmReplace { name } => {
            let question = format!(" replace {}? (y/n)", terminal::escape(name));
            frame.render_widget(Line::styled(question, theme.paused), status);
        }
    }
    match &viewer.notice {
        Some(Notice::Note(text)) => draw_notice(frame, picture, text, theme.playing),
        Some(Notice::Error(text)) => draw_notice(frame, picture, text, theme.problem),
        None => {}
    }
    if matches!(viewer.mode, Mode::Help) {
        draw_help(frame, picture, &theme);
    }
}

fn draw_title(frame: &mut Frame<'_>, area: Rect, viewer: &Viewer, theme: &Theme) {
    let left = Line::from_iter([
        Span::from(format!(" {}{GAP}", viewer.name)).bold(),
        Span::styled(viewer.rule.as_str(), theme.faint),
    ]);
    let (scale, (x, y)) = (viewer.camera.scale(), viewer.camera.center());
    let zoom = format!("{}:{}", scale.pixels_per_cell(), scale.cells_per_pixel());
    let speed = match viewer.speed.per_second() {
        None => "max".into(),
        Some(speed @ 0x10_0000..) => format!("2^{}/s", speed.ilog2()),
        Some(speed) => format!("{}/s", human::count(speed)),
    };
    let place = if viewer.following { "following" } else { "at" };
    let items = [(place, format!("{x},{y}")), ("zoom", zoom), ("speed", speed)];
    // What the keys change matters more than the end of a long name.
    let right = labelled(items, theme);
    let sides = [Constraint::Fill(1), Constraint::Length(right.width() as u16 + 1)];
    let [name, view] = Layout::horizontal(sides).areas(area);
    frame.render_widget(left.style(theme.bar), name);
    frame.render_widget(right.style(theme.bar), view);
}

fn draw_status(frame: &mut Frame<'_>, area: Rect, viewer: &Viewer, theme: &Theme) {
    let (state, style) =
        if viewer.playing { (" playing ", theme.playing) } else { (" paused  ", theme.paused) };
    let mut left = Line::from(Span::styled(state, style));
    left.extend(viewer.drawing.then(|| Span::styled(" drawing", theme.accent)));
    if let Some(picture) = &viewer.picture {
        let rate = if viewer.playing { picture.rate } else { 0.0 };
        let rate = match rate {
            0.01..9.95 => format!("{rate:.1}/s"),
            1e9.. => format!("{}/s", human::rate(rate)),
            _ => format!("{}/s", human::count(rate.round() as u64)),
        };
        let values = [human::count(picture.generation), human::count(picture.population), rate];
        let [long, short] = [["generation", "population", "rate"], ["gen", "pop", "rate"]]
            .map(|labels| labelled(labels.into_iter().zip(values.clone()), theme));
        left.extend(if left.width() + long.width() <= area.width.into() { long } else { short });
    }
    let hint =
        Line::from_iter([Span::styled("?", theme.accent), Span::styled(" keys", theme.faint)]);
    draw_bar(frame, area, left, hint, theme);
}

fn labelled<'a>(items: impl IntoIterator<Item = (&'a str, String)>, theme: &Theme) -> Line<'a> {
    let item =
        |(label, value)| [Span::styled(format!("{GAP}{label} "), theme.faint), Span::from(value)];
    items.into_iter().flat_map(item).collect()
}

/// Leaves out `right` if there is no room for both.
fn draw_bar(frame: &mut Frame<'_>, area: Rect, left: Line<'_>, right: Line<'_>, theme: &Theme) {
    let fits = left.width() + right.width() + 2 <= area.width.into();
    frame.render_widget(left.style(theme.bar), area);
    if fits {
        frame.render_widget(right.right_aligned(), Rect { width: area.width - 1, ..area });
    }
}

fn draw_prompt(frame: &mut Frame<'_>, area: Rect, typed: &str, viewer: &Viewer, theme: &Theme) {
    let mut line = Line::from_iter([Span::styled(" save as ", theme.paused), Span::from(" ")]);
    // A name too long for the line shows its end.
    let typed = terminal::escape(typed);
    let room = usize::from(area.width).saturating_sub(line.width() + 1);
    let mut ends = typed.char_indices().map(|(start, _)| Span::from(&typed[start..]));
    line.extend(ends.find(|end| end.width() <= room));
    frame.set_cursor_position(Position::new(area.x + line.width() as u16, area.y));
    if typed.is_empty() {
        line.push_span(Span::styled(viewer.default_file_name(), theme.faint));
    }
    draw_bar(
        frame,
        area,
        line,
        Span::styled("Enter saves, Esc cancels", theme.faint).into(),
        theme,
    );
}

fn draw_notice(frame: &mut Frame<'_>, picture: Rect, text: &str, style: Style) {
    // Wrapping at words can waste part of each line.
    let (width, room) = (Span::from(text).width(), usize::from(picture.width.max(4) - 2));
    let lines = if width <= room { 1 } else { width.div_ceil(room * 3 / 4) };
    let rows = [Constraint::Fill(1), Constraint::Length(lines.try_into().unwrap_or(u16::MAX))];
    let [_, area] = Layout::vertical(rows).areas(picture);
    let block = Block::new().padding(Padding::horizontal(1));
    frame.render_widget(Clear, area);
    frame.render_widget(
        Paragraph::new(text).wrap(Wrap { trim: true }).block(block).style(style),
        area,
    );
}

fn draw_help(frame: &mut Frame<'_>, picture: Rect, theme: &Theme) {
    let lines = keys::HELP.map(|(keys, meaning)| {
        Line::from_iter([Span::styled(format!("{keys:>14}{GAP}"), theme.accent), meaning.into()])
    });
    let width = lines.iter().map(Line::width).max().unwrap_or(0) as u16;
    let area =
        picture.centered(Constraint::Length(width + 6), Constraint::Length(lines.len() as u16 + 2));
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.faint)
        .title(" Keys ".bold())
        .padding(Padding::horizontal(2));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines.to_vec()).block(block).style(theme.bar), area);
}
