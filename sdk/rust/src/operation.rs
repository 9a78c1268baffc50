use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use serde::Serialize;

use crate::wire::{self, Empty};
use crate::{OpenOptions, Result, RunOptions, Session};

/// The common operations, for [`Session::execute`]. [`Session::call`] reaches the rest, and every option.
///
/// A `timeout_ms` of `None` is the session's. Columns and rows count from 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Operation {
    Open(OpenOptions),
    Run(RunOptions),
    Restart { graceful_timeout_ms: Option<u64> },
    Close,

    State,
    Text { full: bool },
    PackedScreen { full: bool },
    Cells { x: u16, y: u16, w: u16, h: u16 },
    GetCommand,
    GetOutput,
    GetExitCode,
    GetCwd,
    GetCursor,
    GetSize,
    GetTitle,
    GetBellCount,
    GetBellEvents,
    GetViewport,
    GetClipboard,
    GetModes,
    GetColors,
    GetPanes,
    Scroll(wire::ScrollArgs),

    Write { data: String },
    Type { data: String },
    Submit { data: Option<String> },
    Paste { data: String },
    Exec { command: String, timeout_ms: Option<u64> },
    Key { keys: Vec<String>, action: KeyAction },
    Mouse { action: MouseAction },
    Resize { cols: u16, rows: u16 },
    Signal { name: String },

    WaitTitle { text: String, regex: bool, not: bool, timeout_ms: Option<u64> },
    WaitIdle { timeout_ms: Option<u64> },
    WaitCommand { timeout_ms: Option<u64> },
    WaitInput { timeout_ms: Option<u64> },
    WaitExit { timeout_ms: Option<u64> },
    WaitReady { timeout_ms: Option<u64> },
    WaitBell { timeout_ms: Option<u64> },
    WaitClipboard(wire::ClipboardArgs),

    ExpectTitle { text: String, regex: bool, not: bool, timeout_ms: Option<u64> },
    ExpectExitCode { code: i32, timeout_ms: Option<u64> },
    ExpectOutput { text: String, regex: bool },
    ExpectBellCount { count: u32, timeout_ms: Option<u64> },
    ExpectClean { timeout_ms: Option<u64> },
    ExpectMode(wire::ModeArgs),
    ExpectCursor(wire::CursorArgs),
    ExpectColors(wire::ColorsArgs),
    ExpectPane(wire::PaneArgs),
    ExpectLines(wire::LinesArgs),
    ExpectFile(wire::FileArgs),
    Snapshot(wire::SnapshotArgs),

    Screenshot(wire::ScreenshotArgs),
    StartRecording(wire::RecordArgs),
    PauseRecording,
    ResumeRecording,
    StopRecording,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyAction {
    Press,
    Down,
    Repeat,
    Up,
}

#[derive(Clone, Debug)]
pub enum MouseAction {
    Click(wire::MouseClickArgs),
    Move(wire::MouseMoveArgs),
    Down(wire::MouseButtonArgs),
    Up(wire::MouseButtonArgs),
    Drag(wire::MouseDragArgs),
    Scroll(wire::MouseScrollArgs),
}

/// The result of an [`Operation`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum OperationResult {
    Unit,
    Open(wire::OpenResult),
    State(Box<wire::State>),
    Text(String),
    PackedScreen(wire::PackedScreen),
    Cells(Vec<wire::Cell>),
    Command(Option<String>),
    Output(Option<String>),
    ExitCode(Option<i64>),
    Cwd(Option<String>),
    Title(Option<String>),
    Cursor(wire::Cursor),
    Size(wire::Size),
    BellCount(i64),
    BellEvents(Vec<wire::BellEvent>),
    Viewport(wire::Viewport),
    Clipboard(String),
    Modes(std::collections::BTreeMap<String, bool>),
    Colors(wire::Colors),
    Panes(Vec<wire::Pane>),
    Executed(wire::ExecResult),
    /// "passed", "written" or "updated".
    Snapshot(String),
    Screenshot(wire::ImageResult),
    /// The path of the file.
    Recording(String),
}

pub(crate) fn encode_timeout(timeout_ms: Option<u64>) -> Option<i64> {
    timeout_ms.map(|ms| ms.try_into().unwrap_or(i64::MAX))
}

fn encode_wait_args(timeout_ms: Option<u64>) -> wire::Wait {
    wire::Wait { timeout: encode_timeout(timeout_ms) }
}

/// Applies `TUI_TEST_UPDATE`, under which a snapshot may be taken only once in a run, unless `update` is set.
fn apply_update_variable(update: &mut Option<bool>, update_since: &mut Option<i64>) {
    static FIRST_UPDATE_MS: LazyLock<Option<i64>> =
        LazyLock::new(|| UNIX_EPOCH.elapsed().ok()?.as_millis().try_into().ok());
    if update.is_none() && std::env::var_os("TUI_TEST_UPDATE").is_some_and(|value| value == "1") {
        (*update, *update_since) = (Some(true), *FIRST_UPDATE_MS);
    }
}

fn unit<T>(_: T) -> OperationResult {
    OperationResult::Unit
}

/// Builds arguments from the fields that are given.
macro_rules! args {
    ($type:ident { $($field:ident: $value:expr),* }) => {{
        let mut args = wire::$type::default();
        $(args.$field = $value.into();)*
        args
    }};
}

impl Operation {
    #[track_caller]
    pub(crate) fn execute(self, s: &Session) -> Result<OperationResult> {
        use OperationResult as R;
        Ok(match self {
            Self::Open(options) => R::Open(s.open(options)?),
            Self::Run(options) => R::Open(s.run(options)?),
            Self::Restart { graceful_timeout_ms } => R::Open(
                s.spawn(wire::RESTART, args!(RestartArgs { graceful_timeout: encode_timeout(graceful_timeout_ms) }))?,
            ),
            Self::Close => s.close().map(unit)?,

            Self::State => R::State(Box::new(s.call(wire::STATE, Empty {})?)),
            Self::Text { full } => R::Text(s.call(wire::TEXT, args!(TextArgs { full: full }))?.text),
            Self::PackedScreen { full } => {
                R::PackedScreen(s.call(wire::PACKED_SCREEN, args!(PackedScreenArgs { full: full }))?)
            }
            Self::Cells { x, y, w, h } => R::Cells(read_cells(s, [x, y, w, h].map(i64::from))?),
            Self::GetCommand => R::Command(s.call(wire::GET_COMMAND, Empty {})?.value),
            Self::GetOutput => R::Output(s.call(wire::GET_OUTPUT, Default::default())?.value),
            Self::GetExitCode => R::ExitCode(s.call(wire::GET_EXIT_CODE, Empty {})?.value),
            Self::GetCwd => R::Cwd(s.call(wire::GET_CWD, Empty {})?.value),
            Self::GetCursor => R::Cursor(s.call(wire::GET_CURSOR, Empty {})?.value),
            Self::GetSize => R::Size(s.call(wire::GET_SIZE, Empty {})?.value),
            Self::GetTitle => R::Title(s.call(wire::GET_TITLE, Empty {})?.value),
            Self::GetBellCount => R::BellCount(s.call(wire::GET_BELLS, Empty {})?.value),
            Self::GetBellEvents => R::BellEvents(s.call(wire::GET_BELL_EVENTS, Empty {})?.value),
            Self::GetViewport => R::Viewport(s.call(wire::GET_VIEWPORT, Empty {})?.value),
            Self::GetClipboard => R::Clipboard(s.call(wire::GET_CLIPBOARD, Empty {})?.value),
            Self::GetModes => R::Modes(s.call(wire::GET_MODES, Empty {})?.modes),
            Self::GetColors => R::Colors(s.call(wire::GET_COLORS, Empty {})?.colors),
            Self::GetPanes => R::Panes(s.call(wire::GET_PANES, Empty {})?.value),
            Self::Scroll(args) => unit(s.call(wire::SCROLL, args)?),

            Self::Write { data } => unit(s.call(wire::WRITE, args!(WriteArgs { data: data }))?),
            Self::Type { data } => unit(s.call(wire::TYPE, args!(TypeArgs { text: data }))?),
            Self::Submit { data } => unit(s.call(wire::SUBMIT, args!(TypeArgs { text: data }))?),
            Self::Paste { data } => unit(s.call(wire::PASTE, args!(PasteArgs { text: data }))?),
            Self::Exec { command, timeout_ms } => R::Executed(s.call(
                wire::EXEC,
                args!(ExecArgs { command: command, max_bytes: 0, timeout: encode_timeout(timeout_ms) }),
            )?),
            Self::Key { keys, action } => unit(s.call(action.op(), args!(KeyArgs { keys: keys }))?),
            Self::Mouse { action } => unit(action.execute(s)?),
            Self::Resize { cols, rows } => {
                unit(s.call(wire::RESIZE, args!(ResizeArgs { cols: i64::from(cols), rows: i64::from(rows) }))?)
            }
            Self::Signal { name } => unit(s.call(wire::SIGNAL, args!(SignalArgs { name: name }))?),

            Self::WaitIdle { timeout_ms } => {
                unit(s.call(wire::WAIT_IDLE, args!(IdleArgs { timeout: encode_timeout(timeout_ms) }))?)
            }
            Self::WaitCommand { timeout_ms } => unit(s.call(wire::WAIT_COMMAND, encode_wait_args(timeout_ms))?),
            Self::WaitInput { timeout_ms } => unit(s.call(wire::WAIT_INPUT, encode_wait_args(timeout_ms))?),
            Self::WaitExit { timeout_ms } => unit(s.call(wire::WAIT_EXIT, encode_wait_args(timeout_ms))?),
            Self::WaitReady { timeout_ms } => unit(s.call(wire::WAIT_READY, encode_wait_args(timeout_ms))?),
            Self::WaitBell { timeout_ms } => unit(s.call(wire::WAIT_BELL, encode_wait_args(timeout_ms))?),
            Self::WaitClipboard(args) => unit(s.call(wire::WAIT_CLIPBOARD, args)?),

            Self::WaitTitle { text, regex, not, timeout_ms } | Self::ExpectTitle { text, regex, not, timeout_ms } => {
                let args = args!(TitleArgs { text: text, regex: regex, not: not, timeout: encode_timeout(timeout_ms) });
                unit(s.call(wire::EXPECT_TITLE, args)?)
            }
            Self::ExpectExitCode { code, timeout_ms } => {
                let args = args!(ExitCodeArgs { code: i64::from(code), timeout: encode_timeout(timeout_ms) });
                unit(s.call(wire::EXPECT_EXIT_CODE, args)?)
            }
            Self::ExpectOutput { text, regex } => {
                unit(s.call(wire::EXPECT_OUTPUT, args!(OutputArgs { text: text, regex: regex }))?)
            }
            Self::ExpectBellCount { count, timeout_ms } => {
                let args = args!(BellArgs { count: i64::from(count), timeout: encode_timeout(timeout_ms) });
                unit(s.call(wire::EXPECT_BELL, args)?)
            }
            Self::ExpectClean { timeout_ms } => {
                unit(s.call(wire::EXPECT_CLEAN, args!(CleanArgs { timeout: encode_timeout(timeout_ms) }))?)
            }
            Self::ExpectMode(args) => unit(s.call(wire::EXPECT_MODE, args)?),
            Self::ExpectCursor(args) => unit(s.call(wire::EXPECT_CURSOR, args)?),
            Self::ExpectColors(args) => unit(s.call(wire::EXPECT_COLORS, args)?),
            Self::ExpectPane(args) => unit(s.call(wire::EXPECT_PANE, args)?),
            Self::ExpectLines(args) => unit(s.call(wire::EXPECT_LINES, args)?),
            Self::ExpectFile(mut args) => {
                apply_update_variable(&mut args.update, &mut args.update_since);
                unit(s.call(wire::EXPECT_FILE, args)?)
            }
            Self::Snapshot(mut args) => {
                apply_update_variable(&mut args.update, &mut args.update_since);
                R::Snapshot(s.call(wire::EXPECT_SNAPSHOT, args)?.status)
            }

            Self::Screenshot(args) => R::Screenshot(s.call(wire::SCREENSHOT, args)?),
            Self::StartRecording(args) => unit(s.call(wire::RECORD_START, args)?),
            Self::PauseRecording => unit(s.call(wire::RECORD_PAUSE, Empty {})?),
            Self::ResumeRecording => unit(s.call(wire::RECORD_RESUME, Empty {})?),
            Self::StopRecording => R::Recording(s.call(wire::RECORD_STOP, Empty {})?.path.unwrap_or_default()),
        })
    }
}

impl KeyAction {
    fn op(self) -> crate::Op<wire::KeyArgs, wire::InputResult> {
        match self {
            Self::Press => wire::KEY_PRESS,
            Self::Down => wire::KEY_DOWN,
            Self::Repeat => wire::KEY_REPEAT,
            Self::Up => wire::KEY_UP,
        }
    }
}

impl MouseAction {
    #[track_caller]
    fn execute(self, s: &Session) -> Result<wire::InputResult> {
        match self {
            Self::Click(args) => s.call(wire::MOUSE_CLICK, args),
            Self::Move(args) => s.call(wire::MOUSE_MOVE, args),
            Self::Down(args) => s.call(wire::MOUSE_DOWN, args),
            Self::Up(args) => s.call(wire::MOUSE_UP, args),
            Self::Drag(args) => s.call(wire::MOUSE_DRAG, args),
            Self::Scroll(args) => s.call(wire::MOUSE_SCROLL, args),
        }
    }
}

fn read_cells(s: &Session, [x, y, w, h]: [i64; 4]) -> Result<Vec<wire::Cell>> {
    let mut cells = Vec::new();
    for wire::CellRun { chars, first } in s.call(wire::CELLS_RUNS, args!(CellsArgs { x: x, y: y, w: w, h: h }))?.runs {
        cells.extend(chars.into_iter().zip(first.x..).map(|(char, x)| wire::Cell { char, x, ..first.clone() }));
    }
    Ok(cells)
}
