//! A separate test binary, because it stops the engine that all tests of a process share.
#![cfg(unix)]

use std::process::Command;

use tui_test::{Result, RunOptions, Session};

#[test]
fn a_hung_engine_fails_the_call_and_the_next_call_starts_another() -> Result<()> {
    let cat = || RunOptions { program: "cat".into(), ..Default::default() };
    let session = Session::new("stuck");
    let engine = session.run(cat())?.pid;
    assert!(Command::new("sh").args(["-c", &format!("kill -STOP {engine}")]).status().unwrap().success());
    let error = session.get_by_text("absent").expect().unwrap_err();
    assert!(error.message.contains("not responding"), "{error}");
    assert_ne!(session.run(cat())?.pid, engine);
    Ok(())
}
