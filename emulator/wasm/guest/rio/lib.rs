//! Rio's terminal as a WebAssembly module.

use abi::{CellKind, Color, Core, LineEncoder, Status, Style, UNLIMITED_HISTORY};
use rio_vt::ansi::CursorShape;
use rio_vt::config::colors::AnsiColor;
use rio_vt::crosswords::pos::Line;
use rio_vt::crosswords::square::{ContentTag, Hyperlink, Wide};
use rio_vt::crosswords::style::{self, StyleFlags as Flags};
use rio_vt::crosswords::{Crosswords, CrosswordsSize, Mode};
use rio_vt::event::{VoidListener, WindowId};
use rio_vt::performer::handler::Processor;

struct Rio {
    term: Crosswords<VoidListener>,
    parser: Processor,
}

abi::export_core!(Rio);

impl Core for Rio {
    fn new(cols: usize, rows: usize) -> Self {
        let size = CrosswordsSize::new(cols, rows);
        let term = Crosswords::new(size, CursorShape::Block, VoidListener, WindowId::from(0), 0, UNLIMITED_HISTORY);
        Self { term, parser: Processor::default() }
    }

    fn write(&mut self, output: &[u8]) {
        self.parser.advance(&mut self.term, output);
    }

    fn resize(&mut self, cols: usize, rows: usize) {
        self.term.resize(CrosswordsSize::new(cols, rows));
    }

    fn get_status(&self) -> Status {
        let cursor = self.term.grid.cursor.pos;
        Status {
            cursor_x: cursor.col.0 as u32,
            cursor_y: cursor.row.0 as u32,
            history_length: self.term.history_size() as u32,
            is_alternate: self.term.mode().contains(Mode::ALT_SCREEN).into(),
        }
    }

    fn encode_row(&self, y: i32, encoder: &mut LineEncoder) -> bool {
        let grid = &self.term.grid;
        let squares = &grid[Line(y)].inner;
        // The low 21 bits of a square are its code point.
        for run in squares.chunk_by(|a, b| a.raw() >> 21 == b.raw() >> 21) {
            let extras = run[0].extras_id_checked().and_then(|id| grid.extras_table.get(id));
            encoder
                .set_style(convert_style(grid.style_of(&run[0]), extras.and_then(|extras| extras.hyperlink.as_ref())));
            let marks = extras.map(|extras| extras.zerowidth.as_slice()).unwrap_or_default();
            let (kind, has_text) = (convert_kind(run[0].wide()), run[0].content_tag() == ContentTag::Codepoint);
            for square in run {
                encoder.add_cell(kind, if has_text { square.c() } else { ' ' }, marks);
            }
        }
        squares.last().is_some_and(|square| square.wrapline())
    }

    fn trim_history(&mut self, limit: usize) {
        self.term.grid.update_history(limit);
        self.term.grid.update_history(UNLIMITED_HISTORY);
    }
}

fn convert_kind(wide: Wide) -> CellKind {
    match wide {
        Wide::Narrow => CellKind::Single,
        Wide::Wide => CellKind::Wide,
        Wide::Spacer => CellKind::WideTail,
        Wide::LeadingSpacer => CellKind::Filler,
    }
}

fn convert_style(style: style::Style, link: Option<&Hyperlink>) -> Style {
    let has_flag = |flag| style.flags.intersects(flag);
    Style {
        colors: [
            convert_color(style.fg),
            convert_color(style.bg),
            style.underline_color.map(convert_color).unwrap_or_default(),
        ],
        attributes: [
            Flags::BOLD,
            Flags::DIM,
            Flags::ITALIC,
            Flags::ALL_BLINK,
            Flags::INVERSE,
            Flags::HIDDEN,
            Flags::STRIKEOUT,
        ]
        .map(has_flag),
        underlines: [
            Flags::UNDERLINE,
            Flags::DOUBLE_UNDERLINE,
            Flags::UNDERCURL,
            Flags::DOTTED_UNDERLINE,
            Flags::DASHED_UNDERLINE,
        ]
        .map(has_flag),
        // Rio generates an ID with this suffix for a link that has none.
        link: link.map(|link| [link.uri(), if link.id().ends_with("_rio") { "" } else { link.id() }].map(String::from)),
    }
}

fn convert_color(color: AnsiColor) -> Color {
    match color {
        AnsiColor::Named(name) => Color::from_name(name as usize),
        AnsiColor::Indexed(index) => Color::from_index(index),
        AnsiColor::Spec(rgb) => Color::from_rgb(rgb.r, rgb.g, rgb.b),
    }
}
