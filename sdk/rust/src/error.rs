use std::fmt;

use crate::wire::{Artifact, Details, Failure, Kind};

pub type Result<T> = std::result::Result<T, TuiTestError>;

/// Any failure. The message of a failed expectation ends with the screen.
#[derive(Clone, PartialEq)]
pub struct TuiTestError {
    pub kind: Kind,
    pub message: String,
    pub details: Option<Box<Details>>,
    /// The paths of the reports written for the failure, if `artifacts` was set.
    pub artifact: Option<Box<Artifact>>,
}

impl TuiTestError {
    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), details: None, artifact: None }
    }
}

impl From<Failure> for TuiTestError {
    fn from(failure: Failure) -> Self {
        let (details, artifact) = (failure.details.map(Box::new), failure.artifact.map(Box::new));
        Self { kind: failure.kind, message: failure.message, details, artifact }
    }
}

impl From<serde_json::Error> for TuiTestError {
    fn from(error: serde_json::Error) -> Self {
        Self::new(Kind::Internal, format!("a message to or from tui-test is malformed: {error}"))
    }
}

impl fmt::Display for TuiTestError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// `unwrap` and a test's `?` print this form, so it keeps the screen readable.
impl fmt::Debug for TuiTestError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for TuiTestError {}
