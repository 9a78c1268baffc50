//! What the engine is told about this process, which a child inherits.

use std::env;
use std::ffi::{OsStr, OsString};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use crate::wire;

/// The directory and the environment are sent as base64, since they need not be UTF-8.
#[derive(Serialize)]
pub(crate) struct Caller {
    #[serde(flatten)]
    fields: wire::Caller,
    #[serde(skip_serializing_if = "Option::is_none")]
    dir_base64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    env_base64: Option<Vec<String>>,
}

impl Caller {
    #[track_caller]
    pub(crate) fn new(spawns: bool) -> Self {
        let encode = |text: &OsStr| BASE64_STANDARD.encode(text.as_encoded_bytes());
        let encode_variable = |(key, value): (OsString, OsString)| encode(&[key, value].join(OsStr::new("=")));
        Self {
            fields: wire::Caller {
                umask: spawns.then(get_umask).flatten(),
                library: Some(true),
                attachments: Some(true),
                location: Some(crate::report::format_location(std::panic::Location::caller())),
                ..Default::default()
            },
            dir_base64: env::current_dir().ok().map(|directory| encode(directory.as_os_str())),
            env_base64: spawns.then(|| env::vars_os().map(encode_variable).collect()),
        }
    }
}

/// Reads the umask without setting it, which would affect the files that other threads create.
fn get_umask() -> Option<i64> {
    let octal = if cfg!(target_os = "linux") {
        let status = std::fs::read("/proc/self/status").ok()?;
        String::from_utf8_lossy(&status).lines().find_map(|line| line.strip_prefix("Umask:"))?.to_owned()
    } else if cfg!(unix) {
        String::from_utf8(std::process::Command::new("/bin/sh").args(["-c", "umask"]).output().ok()?.stdout).ok()?
    } else {
        return None;
    };
    i64::from_str_radix(octal.trim(), 8).ok()
}
