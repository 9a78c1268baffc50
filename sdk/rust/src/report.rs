//! Adds the results of `cargo test` to the run's report, which the engine builds.

use std::cell::RefCell;
use std::fmt::Debug;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe, Location};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};
use std::time::Instant;
use std::{env, thread};

use crate::connection::next_id;
use crate::{Result, Session, wire};

struct RunningTest {
    reference: wire::TestReference,
    /// Clones that keep the sessions open after a failure. They are kept only if `TUI_TEST_HOLD` is set.
    held_sessions: Vec<Session>,
    panic_location: Option<String>,
}

thread_local! {
    static RUNNING_TEST: RefCell<Option<RunningTest>> = const { RefCell::new(None) };
}

/// The workspace's root, to which the compiler's source paths are relative.
static ROOT_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
    let package =
        env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| env::current_dir().unwrap_or_default(), PathBuf::from);
    package.ancestors().find(|directory| directory.join("Cargo.lock").exists()).unwrap_or(&package).to_owned()
});

pub(crate) fn format_location(location: &Location) -> String {
    format!("{}:{}", location.file(), location.line())
}

/// Adds a session that has just opened to the test that this thread is running, if any.
pub(crate) fn add_session(session: &Session) -> Result<()> {
    let reference = RUNNING_TEST.with_borrow_mut(|test| {
        let test = test.as_mut()?;
        test.held_sessions.extend(env::var_os("TUI_TEST_HOLD").map(|_| session.clone()));
        Some(test.reference.clone())
    });
    reference.map_or(Ok(()), |reference| session.call(wire::REPORT_ADD_SESSION, reference).map(drop))
}

/// Runs the body of a test, and adds its result to the run's report, with the sessions that this thread opens.
/// A panic or an `Err` is a failure, and is passed on to the caller.
#[track_caller]
pub fn run_test<T, E: Debug>(body: impl FnOnce() -> std::result::Result<T, E>) -> std::result::Result<T, E> {
    let caller = Location::caller();
    install_panic_hook();
    let reference = wire::TestReference { test_id: Some(next_id().to_string()) };
    RUNNING_TEST.set(Some(RunningTest { reference, held_sessions: Vec::new(), panic_location: None }));
    let start_time = Instant::now();
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    let test = RUNNING_TEST.take().expect("run_test must not be nested");
    let (message, location) = match &outcome {
        Ok(Ok(_)) => (None, None),
        Ok(Err(error)) => (Some(format!("{error:?}")), None),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            (Some(text.unwrap_or("the test panicked").to_owned()), test.panic_location.clone())
        }
    };
    let args = wire::ReportTestArgs {
        test_id: test.reference.test_id.clone(),
        status: Some(if message.is_some() { "failed" } else { "passed" }.into()),
        location: location.or_else(|| Some(format_location(caller))),
        message,
        duration_ms: start_time.elapsed().as_millis().try_into().ok(),
        ..describe_test(caller.file())
    };
    if let Err(error) = finish_test(test, args) {
        eprintln!("tui-test: the report was not written: {error}");
    }
    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
}

/// A panic's payload does not have its location.
fn install_panic_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let _ = RUNNING_TEST.try_with(|test| {
                if let Ok(Some(test)) = test.try_borrow_mut().as_deref_mut() {
                    test.panic_location = info.location().map(format_location);
                }
            });
            previous_hook(info);
        }));
    });
}

fn describe_test(file: &str) -> wire::ReportTestArgs {
    let name = thread::current().name().unwrap_or("test").to_owned(); // the test harness names the thread
    // The executable is TARGET/PROFILE/deps/NAME, or deeper. Cargo tags the target directory.
    let executable = env::current_exe().unwrap_or_default();
    let target_directory = executable.ancestors().find(|directory| directory.join("CACHEDIR.TAG").exists());
    wire::ReportTestArgs {
        runner: Some("cargo test".into()),
        run_id: Some(get_run_id()),
        root: Some(ROOT_DIRECTORY.display().to_string()),
        directory: Some(target_directory.unwrap_or(Path::new("target")).join("tui-test").display().to_string()),
        name: Some(format!("{file}::{name}")),
        file: Some(file.into()),
        rerun: Some(["cargo", "test", "--", "--exact", &name].map(String::from).into()),
        ..Default::default()
    }
}

/// Each test executable has its own process, and all have cargo as their parent.
fn get_run_id() -> String {
    #[cfg(unix)]
    let process_id = std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    let process_id = std::process::id();
    process_id.to_string()
}

fn finish_test(test: RunningTest, args: wire::ReportTestArgs) -> Result<()> {
    let engine = Session::new("report"); // these operations use no session
    if let Some(message) = &args.message {
        let instructions = engine.call(wire::HOLD_START, test.reference.clone())?.text;
        if !instructions.is_empty() {
            let _ = writeln!(io::stderr(), "\n{message}\n{instructions}"); // eprintln would be captured
            engine.call(wire::HOLD_WAIT, test.reference)?;
        }
    }
    drop(test.held_sessions);
    let output = engine.call(wire::REPORT_ADD_TEST, args)?;
    if !output.text.is_empty() {
        println!("{}{}", output.annotations, output.text);
    }
    Ok(())
}
