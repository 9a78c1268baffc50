//! Drives programs in a real terminal. Start with [`Session`].
//!
//! The engine is one `tui-test serve --stdio` child, found by `TUI_TEST_BIN` or on the `PATH`. Its sessions belong
//! to this process, and end with it. Calls block, and may be made from any number of threads.

mod caller;
mod connection;
mod error;
mod locator;
mod operation;
mod options;
mod registry;
mod report;
mod retry;
mod session;
/// Every operation of the engine, with its types, for [`Session::call`].
#[rustfmt::skip]
pub mod wire;
mod workspace;

pub use connection::Op;
pub use error::{Result, TuiTestError};
pub use locator::{Locator, LocatorDirection, Scope, TextSelector};
pub use operation::{KeyAction, MouseAction, Operation, OperationResult};
pub use options::{Backend, OpenOptions, RunOptions, Shell};
pub use registry::{SessionHandle, SessionRegistry};
pub use report::run_test;
pub use retry::wait_until_passes;
pub use session::Session;
pub use wire::{Cell, Kind as ErrorKind, Match as TextMatch, OpenResult, Profile, State, TextStyle, Timeouts};
pub use workspace::Workspace;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct DocumentationExamples;
