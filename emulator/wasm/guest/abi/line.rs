//! Encodes a row in the format that `emulator/internal/bridge/line.go` defines.

const STYLE_RECORD: u8 = 1;
const CELL_RECORD: u8 = 2;
const MAX_CLUSTER_BYTES: usize = 64;

/// The values of `emulator.CellKind`.
#[derive(Clone, Copy, PartialEq)]
pub enum CellKind {
    Single,
    Wide,
    WideTail,
    Filler,
}

/// The representation of `emulator.Color`. The default is the terminal's default colour.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Color(u32);

impl Color {
    pub fn from_index(index: u8) -> Self {
        Self(u32::from_be_bytes([1, 0, 0, index]))
    }

    pub fn from_rgb(red: u8, green: u8, blue: u8) -> Self {
        Self(u32::from_be_bytes([2, red, green, blue]))
    }

    /// Converts a named colour. Those from 16 up are the default foreground and background.
    pub fn from_name(number: usize) -> Self {
        if number < 16 { Self::from_index(number as u8) } else { Self::default() }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Style {
    /// Foreground, background and underline.
    pub colors: [Color; 3],
    /// Bold, dim, italic, blink, inverse, hidden and strike.
    pub attributes: [bool; 7],
    /// Single, double, curly, dotted and dashed.
    pub underlines: [bool; 5],
    /// The URI and the ID.
    pub link: Option<[String; 2]>,
}

pub struct LineEncoder {
    bytes: Vec<u8>,
    style: Style,
    /// The length of `bytes` without the trailing unstyled blanks.
    trimmed_length: usize,
    is_styled: bool,
}

impl LineEncoder {
    /// Reuses the allocation of `bytes`.
    pub fn new(mut bytes: Vec<u8>) -> Self {
        bytes.clear();
        Self { bytes, style: Style::default(), trimmed_length: 0, is_styled: false }
    }

    /// Sets the style of the cells that follow.
    pub fn set_style(&mut self, style: Style) {
        if style == self.style {
            return;
        }
        self.bytes.push(STYLE_RECORD);
        self.bytes.extend(style.colors.iter().flat_map(|color| color.0.to_le_bytes()));
        self.bytes.push(style.attributes.iter().rev().fold(0, |bits, &is_set| bits << 1 | u8::from(is_set)));
        self.bytes.push(style.underlines.iter().position(|&is_set| is_set).map_or(0, |index| index as u8 + 1));
        for text in style.link.as_ref().unwrap_or(&Default::default()) {
            self.bytes.extend((text.len() as u16).to_le_bytes());
            self.bytes.extend(text.as_bytes());
        }
        self.is_styled = style != Style::default();
        self.style = style;
    }

    /// Adds a cell. The emulators store a blank as NUL, a tab or a space.
    #[inline]
    pub fn add_cell(&mut self, kind: CellKind, base: char, marks: &[char]) {
        let base = if base <= ' ' { ' ' } else { base };
        let is_ascii = kind == CellKind::Single && base <= '~' && marks.is_empty();
        if is_ascii {
            self.bytes.push(base as u8);
        } else {
            self.add_cell_record(kind, base, marks);
        }
        if self.is_styled || !is_ascii || base != ' ' {
            self.trimmed_length = self.bytes.len();
        }
    }

    fn add_cell_record(&mut self, kind: CellKind, base: char, marks: &[char]) {
        self.bytes.extend([CELL_RECORD, kind as u8, 0]);
        let start = self.bytes.len();
        for character in std::iter::once(&base).chain(marks) {
            if self.bytes.len() - start + character.len_utf8() > MAX_CLUSTER_BYTES {
                break;
            }
            self.bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
        self.bytes[start - 1] = (self.bytes.len() - start) as u8;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.trimmed_length);
        self.bytes
    }
}
