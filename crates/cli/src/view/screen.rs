//! The screen: a title line, the picture, a status line, and what appears over them.

use bitlife_io::with_commas;
use bitlife_run::Follow;
use crossterm::style::{ContentStyle, Stylize};
use textwrap::WordSplitter;

use super::buffer::{Buffer, width};
use super::half_blocks::{ColorDepth, HalfBlocks};
use super::keys;
use super::viewer::{Mode, Notice, Viewer};
use super::worker::Picture;
use crate::messages::{human, terminal};

/// The rows of the title line and the status line.
const BARS: u16 = 2;
/// Characters between the items of a line.
const GAP: &str = "  ";

/// The picture's size in pixels, in a terminal of `columns` and `rows`.
pub(super) fn pixels((columns, rows): (u16, u16)) -> (u32, u32) {
    (columns.max(1).into(), 2 * u32::from(rows.saturating_sub(BARS).max(1)))
}

/// The upper pixel of a character, unless that is in the title line.
pub(super) fn pixel_at(column: u16, row: u16) -> Option<(u32, u32)> {
    Some((column.into(), 2 * u32::from(row.checked_sub(1)?)))
}

/// A piece of text in one style.
type Span = (String, ContentStyle);

#[derive(Clone, Copy)]
struct Theme {
    bar: ContentStyle,
    faint: ContentStyle,
    accent: ContentStyle,
    playing: ContentStyle,
    paused: ContentStyle,
    error: ContentStyle,
}

impl Theme {
    fn new(colors: ColorDepth) -> Self {
        const BAR: [u8; 3] = [52, 57, 68];
        let on = |background, foreground| match colors {
            ColorDepth::None => ContentStyle::new().reverse(),
            _ => colors.style(foreground, background),
        };
        Self {
            bar: on(BAR, [236, 239, 244]),
            faint: on(BAR, [160, 168, 180]),
            accent: on(BAR, [164, 222, 92]).bold(),
            playing: on([36, 188, 164], [13, 17, 23]).bold(),
            paused: on([240, 200, 96], [13, 17, 23]).bold(),
            error: on([150, 36, 44], [255, 255, 255]),
        }
    }
}

/// Draws the whole screen, for a terminal of `columns` and `rows`.
pub(super) fn draw(viewer: &Viewer, (columns, rows): (u16, u16), colors: ColorDepth) -> Buffer {
    let buffer = Buffer::new(columns.into(), rows.into());
    let status_row = buffer.rows.saturating_sub(1);
    let mut screen = Screen { buffer, status_row, theme: Theme::new(colors), viewer };
    if let Some(Picture { shades, offset, .. }) = &viewer.picture {
        let picture = HalfBlocks { shades, offset: *offset, grid: viewer.grid, colors };
        picture.draw(&mut screen.buffer, 1..status_row);
    }
    match &viewer.notice {
        Some(Notice::Note(text)) => screen.notice(text, screen.theme.playing),
        Some(Notice::Error(text)) => screen.notice(text, screen.theme.error),
        None => {}
    }
    if matches!(viewer.mode, Mode::Help) {
        screen.help();
    }
    screen.title();
    match &viewer.mode {
        Mode::Watching | Mode::Help => screen.status(),
        Mode::TypingName { typed } => screen.prompt(typed),
        Mode::ConfirmReplace { name } => {
            let question = format!(" replace {}? (y/n)", terminal::escape(name));
            screen.line(status_row, &[(question, screen.theme.paused)], screen.theme.paused);
        }
    }
    screen.buffer
}

fn total_width(spans: &[Span]) -> usize {
    spans.iter().map(|(text, _)| width(text)).sum()
}

struct Screen<'a> {
    buffer: Buffer,
    status_row: usize,
    theme: Theme,
    viewer: &'a Viewer,
}

impl Screen<'_> {
    fn title(&mut self) {
        let (viewer, Theme { bar, faint, .. }) = (self.viewer, self.theme);
        let name = format!(" {}{GAP}", viewer.name);
        self.line(0, &[(name, bar.bold()), (viewer.rule.clone(), faint)], bar);

        let (scale, (x, y)) = (viewer.camera.scale(), viewer.camera.center());
        let zoom = format!("{}:{}", scale.pixels_per_cell(), scale.cells_per_pixel());
        let speed = match viewer.speed.per_second() {
            None => "max".into(),
            Some(speed @ 0x10_0000..) => format!("2^{}/s", speed.ilog2()),
            Some(speed) => format!("{}/s", with_commas(speed)),
        };
        let place = if viewer.follow == Follow::On { "following" } else { "at" };
        // These overwrite the end of a long name, which matters less.
        let right = self.labelled([place, "zoom", "speed"], &[format!("{x},{y}"), zoom, speed]);
        let start = self.buffer.columns.saturating_sub(total_width(&right) + 1);
        let end = self.spans(start, 0, &right);
        self.buffer.fill(end, 0, bar);
    }

    fn status(&mut self) {
        let (viewer, Theme { faint, accent, playing, paused, .. }) = (self.viewer, self.theme);
        let (state, style) =
            if viewer.playing { (" playing ", playing) } else { (" paused  ", paused) };
        let mut left = vec![(state.into(), style)];
        left.extend(viewer.drawing.then(|| (" drawing".into(), accent)));
        if let Some(picture) = &viewer.picture {
            let rate = if viewer.playing { picture.rate } else { 0.0 };
            let rate = match rate {
                0.01..9.95 => format!("{rate:.1}/s"),
                1e9.. => format!("{}/s", human::rate(rate)),
                _ => format!("{}/s", with_commas(rate.round() as u64)),
            };
            let values = [with_commas(picture.generation), with_commas(picture.population), rate];
            let long = self.labelled(["generation", "population", "rate"], &values);
            let fits = total_width(&left) + total_width(&long) <= self.buffer.columns;
            left.extend(if fits { long } else { self.labelled(["gen", "pop", "rate"], &values) });
        }
        self.status_line(&left, &[("?".into(), accent), (" keys".into(), faint)]);
    }

    fn prompt(&mut self, typed: &str) {
        let Theme { bar, faint, paused, .. } = self.theme;
        let mut left = vec![(" save as ".into(), paused), (" ".into(), bar)];
        // If the name is too long for the line, show its end.
        let typed = terminal::escape(typed);
        let room = self.buffer.columns.saturating_sub(total_width(&left) + 1);
        let mut ends = typed.char_indices().map(|(start, _)| &typed[start..]);
        left.extend(ends.find(|end| width(end) <= room).map(|end| (end.into(), bar)));
        self.buffer.cursor = Some((total_width(&left), self.status_row));
        left.extend(typed.is_empty().then(|| (self.viewer.default_file_name(), faint)));
        self.status_line(&left, &[("Enter saves, Esc cancels".into(), faint)]);
    }

    /// Wraps `text` over the last rows of the picture.
    fn notice(&mut self, text: &str, style: ContentStyle) {
        let options = textwrap::Options::new(self.buffer.columns.max(4) - 2);
        let lines = textwrap::wrap(text, options.word_splitter(WordSplitter::NoHyphenation));
        let top = self.status_row.saturating_sub(lines.len()).max(1);
        for (y, line) in (top..self.status_row).zip(lines) {
            self.line(y, &[(format!(" {line}"), style)], style);
        }
    }

    /// Lists the keys in a box in the middle of the picture. A small window shows the first ones.
    fn help(&mut self) {
        const KEYS_WIDTH: usize = 14;
        let Theme { bar, faint, accent, .. } = self.theme;
        let (columns, rows) = (self.buffer.columns, self.status_row.saturating_sub(1));
        let longest = keys::HELP.iter().map(|(_, meaning)| meaning.len()).max().unwrap_or(0);
        // The box has a border and two columns of padding on each side.
        let box_width = (KEYS_WIDTH + GAP.len() + longest + 6).min(columns);
        let (inside, text_width) = (box_width.saturating_sub(2), box_width.saturating_sub(6));
        let shown = &keys::HELP[..keys::HELP.len().min(rows.saturating_sub(2))];
        let left = (columns - box_width).div_ceil(2);
        let top = 1 + rows.saturating_sub(shown.len() + 2).div_ceil(2);

        self.buffer.put(left, top, &format!("╭{}╮", "─".repeat(inside)), faint);
        self.buffer.put(left + 1, top, " Keys ", faint.bold());
        for (y, (keys, meaning)) in (top + 1..).zip(shown) {
            let room = text_width.saturating_sub(KEYS_WIDTH + GAP.len());
            let line = [
                ("│  ".into(), faint),
                (format!("{keys:>KEYS_WIDTH$}{GAP}"), accent),
                (format!("{meaning:room$.room$}"), bar),
                ("  │".into(), faint),
            ];
            self.spans(left, y, &line);
        }
        self.buffer.put(left, top + 1 + shown.len(), &format!("╰{}╯", "─".repeat(inside)), faint);
    }

    fn labelled(&self, labels: [&str; 3], values: &[String; 3]) -> Vec<Span> {
        let Theme { bar, faint, .. } = self.theme;
        let items = labels.iter().zip(values);
        items
            .flat_map(|(label, value)| [(format!("{GAP}{label} "), faint), (value.clone(), bar)])
            .collect()
    }

    /// Leaves out `right` if there is no room for both.
    fn status_line(&mut self, left: &[Span], right: &[Span]) {
        self.line(self.status_row, left, self.theme.bar);
        if total_width(left) + total_width(right) + 2 <= self.buffer.columns {
            self.spans(self.buffer.columns - 1 - total_width(right), self.status_row, right);
        }
    }

    /// Writes a whole row: the spans, and then spaces in the style `rest`.
    fn line(&mut self, y: usize, spans: &[Span], rest: ContentStyle) {
        let end = self.spans(0, y, spans);
        self.buffer.fill(end, y, rest);
    }

    /// Writes the spans from column `x`, and returns the column after them.
    fn spans(&mut self, x: usize, y: usize, spans: &[Span]) -> usize {
        spans.iter().fold(x, |x, (text, style)| self.buffer.put(x, y, text, *style))
    }
}
