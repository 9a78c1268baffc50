use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::connection::{Connection, Op, lock, next_id};
use crate::{Locator, OpenOptions, Operation, OperationResult, Result, RunOptions, Scope, TextSelector, wire};

/// One terminal. Clones share it, and it is closed when the last clone or locator is dropped. If that happens in a
/// panic, as after a failed `assert!`, the screen is printed first. Otherwise the drop panics if the checks of
/// [`Session::verify`] fail on a strict session.
#[derive(Clone)]
pub struct Session(Arc<Inner>);

struct Inner {
    name: String,
    /// The name in the engine, which is unique, so that tests on other threads cannot collide with this session.
    key: String,
    used: AtomicBool,
    recording_path: Mutex<Option<String>>,
}

impl Session {
    /// Makes a session that is not yet open. It is separate from any other of the same name.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        let key = format!("{name}-{}-{}", std::process::id(), next_id());
        Self(Arc::new(Inner { name, key, used: false.into(), recording_path: Mutex::default() }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Starts a shell and waits for its prompt, or reuses the live child.
    #[track_caller]
    pub fn open(&self, options: OpenOptions) -> Result<wire::OpenResult> {
        self.spawn(wire::OPEN, options.into())
    }

    /// Starts a program, or reuses the live child.
    #[track_caller]
    pub fn run(&self, options: RunOptions) -> Result<wire::OpenResult> {
        self.spawn(wire::RUN, options.into())
    }

    #[track_caller]
    pub(crate) fn spawn<A: Serialize>(&self, op: Op<A, wire::OpenResult>, args: A) -> Result<wire::OpenResult> {
        let opened = self.call(op, args)?;
        crate::report::add_session(self)?;
        *lock(&self.0.recording_path) = Some(opened.recording.clone()).filter(|path| !path.is_empty());
        Ok(wire::OpenResult { session: self.0.name.clone(), ..opened })
    }

    #[track_caller]
    pub fn execute(&self, operation: Operation) -> Result<OperationResult> {
        operation.execute(self)
    }

    /// Calls any operation of [`wire`], with all of its options.
    #[track_caller]
    pub fn call<A: Serialize, R: DeserializeOwned>(&self, op: Op<A, R>, args: A) -> Result<R> {
        self.0.call(op, args)
    }

    /// Ends the child and every process that it started. It may be called again.
    #[track_caller]
    pub fn close(&self) -> Result<()> {
        self.call(wire::CLOSE, Default::default()).map(drop)
    }

    /// Adds a marker named `label` to the trace and the recording.
    #[track_caller]
    pub fn mark(&self, label: impl Into<String>) -> Result<()> {
        self.call(wire::MARK, wire::MarkArgs { label: Some(label.into()) }).map(drop)
    }

    /// Writes the session so far to a file or, given `None`, to a new directory of reports in the trace directory.
    #[track_caller]
    pub fn save_trace(&self, path: Option<&str>) -> Result<wire::SavedTrace> {
        self.call(wire::TRACE_SAVE, wire::SaveTraceArgs { path: path.map(String::from), failed: None })
    }

    /// Reports the test's result, which with the profile's trace mode decides whether the trace is kept.
    #[track_caller]
    pub fn finish_trace(&self, failed: bool) -> Result<wire::SavedTrace> {
        self.call(wire::TRACE_FINISH, wire::FinishTraceArgs { failed: Some(failed) })
    }

    /// Kills the child, and fails the waits that other threads have running. The screen stays readable.
    pub fn interrupt(&self) -> Result<()> {
        self.call(wire::INTERRUPT, wire::Empty {}).map(drop)
    }

    /// Makes the checks that closing a strict session makes, and keeps the session open.
    pub fn verify(&self) -> Result<()> {
        self.call(wire::VERIFY, wire::Empty {}).map(drop)
    }

    pub fn is_open(&self) -> bool {
        self.call(wire::GET_SIZE, wire::Empty {}).is_ok()
    }

    /// The asciicast of the whole session, even after it has closed.
    #[track_caller]
    pub fn recording(&self) -> Result<String> {
        Ok(self.call(wire::RECORDING_READ, wire::Empty {})?.text)
    }

    pub fn recording_path(&self) -> Option<String> {
        lock(&self.0.recording_path).clone()
    }

    pub fn get_by_text(&self, selector: impl Into<TextSelector>) -> Locator {
        Locator::new(self, selector.into().into())
    }

    /// Matches the content of a pane, or one line of it, for further searches within it.
    pub fn get_by_pane(&self, scope: impl Into<Scope>) -> Locator {
        Locator::new(self, scope.into().into())
    }

    /// Finds runs of cells in a style.
    pub fn get_by_style(&self, style: wire::TextStyle) -> Locator {
        Locator::new(self, wire::Locator { style: Some(style), ..Default::default() })
    }

    /// Finds runs of cells that link to a URI.
    pub fn get_by_link(&self, uri: impl Into<String>) -> Locator {
        Locator::new(self, wire::Locator { link: Some(uri.into()), ..Default::default() })
    }

    /// Finds nodes of the semantic tree with a role, whose name contains `name` in any case.
    pub fn get_by_role(&self, role: impl Into<String>, name: impl Into<String>) -> Locator {
        self.get_by_node(wire::NodeQuery { role: Some(role.into()), name: Some(name.into()), ..Default::default() })
    }

    /// Finds nodes by role, name, ref, test id or state.
    pub fn get_by_node(&self, query: wire::NodeQuery) -> Locator {
        Locator::new(self, wire::Locator { node: Some(query), ..Default::default() })
    }

    /// Waits for the semantic tree of a program with a Termwright probe, and lists it depth first.
    #[track_caller]
    pub fn tree(&self) -> Result<Vec<wire::Node>> {
        Ok(self.call(wire::TREE, Default::default())?.nodes)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Session").field(&self.0.name).finish()
    }
}

impl Inner {
    #[track_caller]
    fn call<A: Serialize, R: DeserializeOwned>(&self, op: Op<A, R>, args: A) -> Result<R> {
        let connection = Connection::shared()?;
        self.used.store(true, Ordering::Relaxed);
        connection.call(next_id(), &self.key, op, &args)
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        if !*self.used.get_mut() {
            return;
        }
        if thread::panicking()
            && let Ok(screen) = self.call(wire::TEXT, Default::default())
        {
            eprintln!("session '{}'{}{}", self.name, wire::SCREEN_MARKER, screen.text);
        }
        // After any other error, the session ends with this process at the latest.
        let args = wire::CloseArgs { failed: thread::panicking().then_some(true), ..Default::default() };
        if let Err(error) = self.call(wire::CLOSE, args)
            && error.kind == wire::Kind::Assertion
            && !thread::panicking()
        {
            panic!("session '{}': {error}", self.name);
        }
    }
}
