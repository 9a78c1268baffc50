//! The unmodified source of `alacritty_terminal`, without its PTY and event loop, which do not compile for wasm32.
//! `make backends` extracts that source under `.cache`.
#![allow(warnings, clippy::all)]

#[path = "../../../../.cache/tools/backends/vendor/alacritty_terminal/src/event.rs"]
pub mod event;
#[path = "../../../../.cache/tools/backends/vendor/alacritty_terminal/src/grid/mod.rs"]
pub mod grid;
#[path = "../../../../.cache/tools/backends/vendor/alacritty_terminal/src/index.rs"]
pub mod index;
#[path = "../../../../.cache/tools/backends/vendor/alacritty_terminal/src/selection.rs"]
pub mod selection;
#[path = "../../../../.cache/tools/backends/vendor/alacritty_terminal/src/term/mod.rs"]
pub mod term;
#[path = "../../../../.cache/tools/backends/vendor/alacritty_terminal/src/vi_mode.rs"]
pub mod vi_mode;

pub use {grid::Grid, term::Term, vte};
