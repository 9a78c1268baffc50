use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::connection::lock;
use crate::{Operation, OperationResult, Result, Session};

/// A session that a [`SessionRegistry`] holds.
pub type SessionHandle = Session;

/// Sessions by name. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct SessionRegistry(Arc<Mutex<BTreeMap<String, Session>>>);

impl SessionRegistry {
    pub fn new() -> Self {
        Self::default()
    }

    /// The session of a name, which need not be open.
    pub fn session(&self, name: impl Into<String>) -> SessionHandle {
        lock(&self.0).entry(name.into()).or_insert_with_key(|name| Session::new(name)).clone()
    }

    #[track_caller]
    pub fn execute(&self, name: &str, operation: Operation) -> Result<OperationResult> {
        self.session(name).execute(operation)
    }

    /// The names of the open sessions, in order.
    pub fn sessions(&self) -> Vec<String> {
        self.list_sessions().iter().filter(|session| session.is_open()).map(|session| session.name().into()).collect()
    }

    #[track_caller]
    pub fn close(&self, name: &str) -> Result<()> {
        self.session(name).close()
    }

    /// Closes every session, even after a failure, and returns the first error.
    #[track_caller]
    pub fn close_all(&self) -> Result<()> {
        let results: Vec<_> = self.list_sessions().iter().map(Session::close).collect();
        results.into_iter().collect()
    }

    #[track_caller]
    pub fn recording(&self, name: &str) -> Result<String> {
        self.session(name).recording()
    }

    fn list_sessions(&self) -> Vec<Session> {
        lock(&self.0).values().cloned().collect()
    }
}
