use std::path::Path;

use crate::{Result, Session, wire};

/// A test's private work, home and temporary directories, as `isolate` gives in a `.tui` file. A session runs in
/// it through the `workspace` option. Dropping it closes those sessions and deletes the directories.
#[derive(Debug)]
pub struct Workspace {
    /// Only carries the calls; it is never opened.
    session: Session,
    created: wire::Workspace,
}

impl Workspace {
    /// Creates a workspace with copies of `paths`.
    pub fn new(paths: &[&str]) -> Result<Self> {
        let paths = Some(paths.iter().map(|&path| path.into()).collect());
        Self::with_args(wire::CreateWorkspaceArgs { paths, ..Default::default() })
    }

    /// [`Self::new`], with `keep_home` or a base `directory` for the paths.
    pub fn with_args(args: wire::CreateWorkspaceArgs) -> Result<Self> {
        let session = Session::new("workspace");
        let created = session.call(wire::WORKSPACE_CREATE, args)?;
        Ok(Self { session, created })
    }

    /// The value for the `workspace` option of [`crate::OpenOptions`] and [`crate::RunOptions`].
    pub fn id(&self) -> String {
        self.created.id.clone()
    }

    pub fn work_directory(&self) -> &Path {
        Path::new(&self.created.work_directory)
    }

    pub fn home_directory(&self) -> &Path {
        Path::new(&self.created.home_directory)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // At worst, the engine removes it when this process exits.
        let _ = self.session.call(wire::WORKSPACE_REMOVE, wire::RemoveWorkspaceArgs { id: Some(self.id()) });
    }
}
