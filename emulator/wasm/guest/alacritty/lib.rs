//! Alacritty's terminal as a WebAssembly module.

use abi::{CellKind, Color, Core, LineEncoder, Status, Style, UNLIMITED_HISTORY};
use alacritty_core::event::VoidListener;
use alacritty_core::grid::Dimensions;
use alacritty_core::index::Line;
use alacritty_core::term::cell::{Cell, Flags};
use alacritty_core::term::test::TermSize;
use alacritty_core::term::{Config, Term, TermMode};
use alacritty_core::vte::ansi;

struct Alacritty {
    term: Term<VoidListener>,
    parser: ansi::Processor,
}

abi::export_core!(Alacritty);

impl Core for Alacritty {
    fn new(cols: usize, rows: usize) -> Self {
        let config = Config { scrolling_history: UNLIMITED_HISTORY, ..Config::default() };
        Self { term: Term::new(config, &TermSize::new(cols, rows), VoidListener), parser: ansi::Processor::new() }
    }

    fn write(&mut self, output: &[u8]) {
        self.parser.advance(&mut self.term, output);
    }

    fn resize(&mut self, cols: usize, rows: usize) {
        self.term.resize(TermSize::new(cols, rows));
    }

    fn get_status(&self) -> Status {
        let cursor = self.term.grid().cursor.point;
        Status {
            cursor_x: cursor.column.0 as u32,
            cursor_y: cursor.line.0 as u32,
            history_length: self.term.history_size() as u32,
            is_alternate: self.term.mode().contains(TermMode::ALT_SCREEN).into(),
        }
    }

    fn encode_row(&self, y: i32, encoder: &mut LineEncoder) -> bool {
        let cells = &self.term.grid()[Line(y)][..];
        for run in cells.chunk_by(|a, b| a.fg == b.fg && a.bg == b.bg && a.flags == b.flags && a.extra == b.extra) {
            encoder.set_style(convert_style(&run[0]));
            let (kind, marks) = (convert_kind(run[0].flags), run[0].zerowidth().unwrap_or_default());
            for cell in run {
                encoder.add_cell(kind, cell.c, marks);
            }
        }
        cells.last().is_some_and(|cell| cell.flags.contains(Flags::WRAPLINE))
    }

    fn trim_history(&mut self, limit: usize) {
        self.term.grid_mut().update_history(limit);
        self.term.grid_mut().update_history(UNLIMITED_HISTORY);
    }
}

fn convert_kind(flags: Flags) -> CellKind {
    if flags.contains(Flags::WIDE_CHAR) {
        CellKind::Wide
    } else if flags.contains(Flags::WIDE_CHAR_SPACER) {
        CellKind::WideTail
    } else if flags.contains(Flags::LEADING_WIDE_CHAR_SPACER) {
        CellKind::Filler
    } else {
        CellKind::Single
    }
}

fn convert_style(cell: &Cell) -> Style {
    const BLINK: Flags = Flags::empty(); // Alacritty does not store it
    let has_flag = |flag| cell.flags.intersects(flag);
    Style {
        colors: [
            convert_color(cell.fg),
            convert_color(cell.bg),
            cell.underline_color().map(convert_color).unwrap_or_default(),
        ],
        attributes: [Flags::BOLD, Flags::DIM, Flags::ITALIC, BLINK, Flags::INVERSE, Flags::HIDDEN, Flags::STRIKEOUT]
            .map(has_flag),
        underlines: [
            Flags::UNDERLINE,
            Flags::DOUBLE_UNDERLINE,
            Flags::UNDERCURL,
            Flags::DOTTED_UNDERLINE,
            Flags::DASHED_UNDERLINE,
        ]
        .map(has_flag),
        // Alacritty generates an ID with this suffix for a link that has none.
        link: cell
            .hyperlink()
            .map(|link| [link.uri(), if link.id().ends_with("_alacritty") { "" } else { link.id() }].map(String::from)),
    }
}

fn convert_color(color: ansi::Color) -> Color {
    match color {
        ansi::Color::Named(name) => Color::from_name(name as usize),
        ansi::Color::Indexed(index) => Color::from_index(index),
        ansi::Color::Spec(rgb) => Color::from_rgb(rgb.r, rgb.g, rgb.b),
    }
}
