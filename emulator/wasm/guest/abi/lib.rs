//! The functions that a module exports to the Go host. An instance of a module holds one terminal.

mod line;

pub use line::{CellKind, Color, LineEncoder, Style};

/// The host counts the rows that enter the history, so only `trim_history` may remove any.
pub const UNLIMITED_HISTORY: usize = 1 << 30;

/// The layout that the host reads: four little-endian `u32` values.
#[derive(Default)]
#[repr(C)]
pub struct Status {
    pub cursor_x: u32,
    pub cursor_y: u32,
    pub history_length: u32,
    pub is_alternate: u32,
}

/// A terminal emulator. The methods match those of `bridge.Core` in Go.
pub trait Core {
    fn new(cols: usize, rows: usize) -> Self;
    fn write(&mut self, output: &[u8]);
    fn resize(&mut self, cols: usize, rows: usize);
    fn get_status(&self) -> Status;
    /// Encodes row `y`, which is negative in the history, and returns whether it is soft-wrapped.
    fn encode_row(&self, y: i32, encoder: &mut LineEncoder) -> bool;
    fn trim_history(&mut self, limit: usize);
}

/// A terminal and the buffers that it shares with the host.
pub struct Instance<C> {
    pub core: C,
    pub input: Vec<u8>,
    pub status: Status,
    pub line: Vec<u8>,
}

/// Exports a `Core`. Each function but `create` takes the pointer that `create` returned.
#[macro_export]
macro_rules! export_core {
    ($core:ty) => {
        type Instance = $crate::Instance<$core>;

        #[unsafe(no_mangle)]
        extern "C" fn create(cols: usize, rows: usize) -> Box<Instance> {
            let core = <$core>::new(cols, rows);
            Box::new(Instance { core, input: Vec::new(), status: Default::default(), line: Vec::new() })
        }

        /// Returns a buffer of `length` bytes for the host to fill before `write_input`.
        #[unsafe(no_mangle)]
        extern "C" fn reserve_input(instance: &mut Instance, length: usize) -> *mut u8 {
            instance.input.resize(length, 0);
            instance.input.as_mut_ptr()
        }

        #[unsafe(no_mangle)]
        extern "C" fn write_input(instance: &mut Instance) {
            instance.core.write(&instance.input);
        }

        #[unsafe(no_mangle)]
        extern "C" fn resize(instance: &mut Instance, cols: usize, rows: usize) {
            instance.core.resize(cols, rows);
        }

        #[unsafe(no_mangle)]
        extern "C" fn get_status(instance: &mut Instance) -> &$crate::Status {
            instance.status = instance.core.get_status();
            &instance.status
        }

        /// Returns the address (high 32 bits) and length of the encoded line and one more byte, which is 1 if it wraps.
        #[unsafe(no_mangle)]
        extern "C" fn encode_row(instance: &mut Instance, y: i32) -> u64 {
            let mut encoder = $crate::LineEncoder::new(std::mem::take(&mut instance.line));
            let is_wrapped = instance.core.encode_row(y, &mut encoder);
            instance.line = encoder.finish();
            instance.line.push(is_wrapped.into());
            (instance.line.as_ptr() as u64) << 32 | instance.line.len() as u64
        }

        #[unsafe(no_mangle)]
        extern "C" fn trim_history(instance: &mut Instance, limit: usize) {
            instance.core.trim_history(limit);
        }
    };
}
