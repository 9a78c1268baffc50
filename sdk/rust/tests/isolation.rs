use std::time::Duration;

use tui_test::*;

#[test]
fn a_workspace_holds_a_programs_files() {
    let workspace = Workspace::new(&["Cargo.toml"]).unwrap();
    let session = Session::new("isolated");
    let args = vec!["-c".into(), "mv Cargo.toml ~/moved; read x".into()];
    session
        .run(RunOptions { program: "sh".into(), args, workspace: Some(workspace.id()), ..Default::default() })
        .unwrap();

    let moved = workspace.home_directory().join("moved");
    let text = wait_until_passes(Duration::from_secs(30), || std::fs::read_to_string(&moved)).unwrap();
    assert_eq!(text, include_str!("../Cargo.toml"));
    drop(workspace);
    assert!(!moved.exists() && !session.is_open());
}

#[test]
fn wait_until_passes_returns_the_last_error_or_a_misuse() {
    assert_eq!(wait_until_passes(Duration::from_millis(20), || Err::<(), _>("never")), Err("never"));
    let misuse = wait_until_passes(Duration::MAX, || Session::new("closed").execute(Operation::State));
    assert_eq!(misuse.unwrap_err().kind, ErrorKind::NoSession);
}
