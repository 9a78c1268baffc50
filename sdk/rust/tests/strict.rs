use std::thread;

use tui_test::*;

const CRASH_ON_ENTER: &str = "echo ready; read line; kill -SEGV $$";

fn start_script(script: &str, strict: bool) -> Session {
    let session = Session::new("strict");
    let args = vec!["-c".into(), script.into()];
    session.run(RunOptions { program: "sh".into(), args, strict, ..Default::default() }).unwrap();
    session.get_by_text("ready").expect().unwrap();
    session
}

fn press_enter(session: &Session) -> Result<OperationResult> {
    session.execute(Operation::Submit { data: None })
}

#[test]
#[should_panic(expected = "died with exit code 139")]
fn a_crash_after_the_last_assertion_fails_the_test() {
    press_enter(&start_script(CRASH_ON_ENTER, true)).unwrap();
}

#[test]
fn a_crash_passes_without_strict() {
    assert!(thread::spawn(|| press_enter(&start_script(CRASH_ON_ENTER, false))).join().is_ok());
}

#[test]
fn a_key_for_an_exited_program_is_an_error() -> Result<()> {
    let session = start_script("echo ready", true);
    session.execute(Operation::WaitExit { timeout_ms: None })?;
    assert_eq!(press_enter(&session).unwrap_err().kind, ErrorKind::Assertion);
    Ok(())
}

#[test]
fn expect_for_fails_when_the_match_disappears() -> Result<()> {
    let session = start_script(r"echo ready; read line; sleep 0.1; printf '\033[2J'; cat", true);
    session.get_by_text("ready").expect_for(20)?;
    press_enter(&session)?;
    assert_eq!(session.get_by_text("ready").expect_for(60_000).unwrap_err().kind, ErrorKind::Assertion);
    Ok(())
}
