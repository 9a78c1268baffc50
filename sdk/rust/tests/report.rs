//! The ignored tests are the run whose report the other test reads.

use std::process::Command;
use std::{env, fs, process};

use tui_test::{Result, RunOptions, Session, run_test};

fn start_program() -> Result<Session> {
    let session = Session::new("report");
    let args = vec!["-c".into(), "echo total 41; cat".into()];
    session.run(RunOptions { program: "sh".into(), args, ..Default::default() })?;
    session.get_by_text("total").expect()?;
    Ok(session)
}

#[test]
#[ignore]
fn subject_panics() -> Result<()> {
    run_test(|| {
        let session = start_program()?;
        assert_eq!(session.get_by_text("41").count()?, 2, "wrong count");
        Ok(())
    })
}

#[test]
#[ignore]
fn subject_returns_an_error() -> Result<()> {
    run_test(|| start_program()?.get_by_text("absent").wait_with_timeout(Some(0)))
}

#[test]
#[ignore]
fn subject_passes() -> Result<()> {
    run_test(|| start_program().map(drop))
}

#[test]
fn a_run_has_one_report() {
    let directory = env::temp_dir().join(format!("tui-test-report-{}", process::id()));
    let output = Command::new(env::current_exe().unwrap())
        .arg("--ignored")
        .env("TUI_TEST_RESULTS", &directory)
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", env!("CARGO_MANIFEST_DIR"))
        .env_remove("GITHUB_STEP_SUMMARY")
        .output()
        .unwrap();
    let markdown = fs::read_to_string(directory.join("report.md")).unwrap();
    fs::remove_dir_all(directory).unwrap();
    for expected in [
        "# cargo test: 2 failed, 1 passed",
        "## FAILED: `tests/report.rs::subject_panics`",
        "assertion `left == right` failed: wrong count\n  left: 1\n right: 2\nat:       tests/report.rs:21  assert_eq!(",
        "ok      expect text total  # tests/report.rs:12",
        "at:       tests/report.rs:29  run_test(",
    ] {
        assert!(markdown.contains(expected), "{expected:?} is not in:\n{markdown}");
    }
    assert!(String::from_utf8_lossy(&output.stdout).contains("\n::error file=tests/report.rs,line=21,"));
}
