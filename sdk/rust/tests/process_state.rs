//! A separate test binary, because it changes the umask, environment and directory of its process.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::{env, fs};

use tui_test::{Result, RunOptions, Session};

unsafe extern "C" {
    safe fn umask(mask: u32) -> u32;
}

#[test]
fn the_child_gets_the_current_umask_and_exact_bytes() -> Result<()> {
    Session::new("first").run(RunOptions { program: "cat".into(), ..Default::default() })?; // starts the engine
    let name = OsStr::from_bytes(b"caf\xe9");
    let directory = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&directory).unwrap();
    env::set_current_dir(&directory).unwrap();
    // SAFETY: no other thread of this process reads the environment.
    unsafe { env::set_var("WORD", name) };
    umask(0o057);
    let script = r#"echo $(umask) $(printf %s "$WORD" "${PWD##*/}" | od -An -tx1); cat"#;
    let session = Session::new("second");
    session.run(RunOptions { program: "sh".into(), args: vec!["-c".into(), script.into()], ..Default::default() })?;
    session.get_by_text("0057 63 61 66 e9 63 61 66 e9").expect()?;
    Ok(())
}
