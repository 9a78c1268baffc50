use std::process::Command;
use std::{env, thread};

use tui_test::*;

fn sh(script: &str) -> RunOptions {
    RunOptions { program: "sh".into(), args: vec!["-c".into(), script.into()], ..Default::default() }
}

#[test]
fn threads_get_their_own_sessions_and_replies() {
    thread::scope(|scope| {
        for n in 0..8 {
            scope.spawn(move || {
                let session = Session::new("same");
                session.run(sh(&format!("echo {n}"))).unwrap();
                session.execute(Operation::WaitExit { timeout_ms: None }).unwrap();
                for _ in 0..50 {
                    assert_eq!(
                        session.execute(Operation::Text { full: false }),
                        Ok(OperationResult::Text(n.to_string()))
                    );
                }
            });
        }
    });
}

#[test]
fn interrupt_cancels_a_wait() -> Result<()> {
    let session = Session::new("interrupted");
    session.run(sh("read x"))?;
    let waiter = session.clone();
    let wait = thread::spawn(move || waiter.execute(Operation::WaitExit { timeout_ms: Some(u64::MAX) }));
    session.interrupt()?;
    assert!(session.is_open());
    assert_eq!(wait.join().unwrap().unwrap_err().details.unwrap().reason, wire::Reason::Cancelled);
    Ok(())
}

#[test]
fn registry_shares_by_name_and_keeps_recordings() -> Result<()> {
    let registry = SessionRegistry::new();
    registry.session("a").run(sh("echo kept; read x"))?;
    registry.session("a").get_by_text("kept").expect()?;
    let mixed = registry.session("a").get_by_text("kept").or(&registry.session("b").get_by_text("x"));
    assert_eq!(mixed.count().unwrap_err().kind, ErrorKind::Usage);
    assert_eq!(registry.sessions(), ["a"]);
    registry.close_all()?;
    assert!(registry.sessions().is_empty());
    assert!(registry.recording("a")?.contains("kept"));
    Ok(())
}

#[test]
fn dropping_ends_the_child() -> Result<()> {
    let pid = Session::new("dropped").run(sh("read x"))?.shell_pid;
    assert!(!Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success());
    Ok(())
}

#[test]
#[ignore = "run by the tests below, for its output"]
fn failing() {
    let session = Session::new("failing");
    session.run(RunOptions { strict: false, ..sh("echo $((6 * 7)) on screen; read x") }).unwrap();
    session.get_by_text("on screen").expect().unwrap();
    session.call(wire::KILL, wire::Empty {}).unwrap();
    session.execute(Operation::Submit { data: None }).unwrap();
    panic!("a plain assertion");
}

fn run_failing_test(env: &[(&str, &str)]) -> String {
    let mut test = Command::new(env::current_exe().unwrap());
    let output = test.args(["--ignored", "--exact", "failing"]).envs(env.iter().copied()).output().unwrap();
    String::from_utf8([output.stderr, output.stdout].concat()).unwrap()
}

#[test]
fn a_panic_shows_the_screen_and_earlier_warnings() {
    let output = run_failing_test(&[]);
    assert!(output.contains("Terminal content:\n42 on screen") && output.starts_with("tui-test: "), "{output}");
}

#[test]
fn a_missing_or_wrong_binary_says_how_to_install() {
    for binary in ["no-such-tui-test", "false"] {
        let output = run_failing_test(&[("TUI_TEST_BIN", binary)]);
        assert!(output.contains(&format!("cannot use {binary}")) && output.contains("make install"), "{output}");
    }
}

#[test]
fn a_failure_names_its_artifacts_and_a_trace_is_saved() -> Result<()> {
    let dir = env::temp_dir().join(format!("tui-test-artifacts-{}", std::process::id()));
    let artifacts = wire::Artifacts { dir: dir.to_str().map(String::from), ..Default::default() };
    let session = Session::new("traced");
    session.run(RunOptions { artifacts: Some(artifacts), ..sh("echo present") })?;
    session.mark("started")?;
    let error = session.get_by_text("absent").expect().unwrap_err();
    assert_eq!(error.details.unwrap().locator.unwrap().selectors, ["absent"]);
    assert!(std::fs::read_to_string(error.artifact.unwrap().report.unwrap()).unwrap().contains("mark started"));
    assert!(std::fs::exists(session.save_trace(dir.join("t.tuitrace").to_str())?.trace.unwrap()).unwrap());
    assert_eq!(session.finish_trace(true)?.trace, None);
    std::fs::remove_dir_all(dir).unwrap();
    Ok(())
}

#[test]
fn a_form_by_role() -> Result<()> {
    let tool = |name| format!("{}/../../.cache/tools/bin/{name}", env!("CARGO_MANIFEST_DIR"));
    let session = Session::new("form");
    session.run(RunOptions {
        program: tool("termwright-probe"),
        args: vec![tool("textual-form")],
        ..Default::default()
    })?;
    let app = session.get_by_role("application", "");
    app.wait_with_timeout(Some(60_000))?;
    app.get_by_role("textbox", "user").fill("ada")?;
    app.get_by_role("checkbox", "").check()?;
    let send = session.tree()?.into_iter().find(|node| node.name == "Send").unwrap();
    app.get_by_node(wire::NodeQuery { r#ref: Some(send.r#ref), ..Default::default() }).click()?;
    app.get_by_text("ada, 0 characters, remember=True").expect()?;
    app.get_by_role("checkbox", "").uncheck()?;
    // After SIGHUP, the probe would leave its temporary directory.
    session.execute(Operation::Key { keys: vec!["Ctrl+Q".into()], action: tui_test::KeyAction::Press })?;
    session.execute(Operation::WaitExit { timeout_ms: None }).map(drop)
}

#[test]
fn a_long_text_arrives_whole() -> Result<()> {
    let session = Session::new("long");
    session.run(sh(r#"yes 'wörld "1"' | head -n 9000; echo end"#))?;
    session.execute(Operation::WaitExit { timeout_ms: None })?;
    let expected = "wörld \"1\"\n".repeat(9000) + "end";
    for _ in 0..2 {
        assert_eq!(session.execute(Operation::Text { full: true })?, OperationResult::Text(expected.clone()));
    }
    Ok(())
}
