use crate::wire::{OpenArgs, Profile, RunArgs, Timeouts};

/// The emulator. `Xtermjs` selects `Native`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    #[default]
    Native,
    Charm,
    Alacritty,
    Ghostty,
    Rio,
    Xtermjs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
    Powershell,
    Pwsh,
    Cmd,
    Xonsh,
    Elvish,
    Nushell,
}

/// The name on the wire of a variant that is one word.
pub(crate) fn encode_variant_name(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// Declares the options that opening a shell and running a program share, in addition to the listed fields.
macro_rules! spawn_options {
    ($(#[$doc:meta])* $name:ident => $args:ident { $($(#[$help:meta])* $field:ident: $type:ty = $convert:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$help])* pub $field: $type,)*
            pub backend: Backend,
            /// Timeouts, colours, scrollback, redaction and recording. No `tui-test.toml` is read.
            pub profile: Profile,
            pub cols: u16,
            pub rows: u16,
            /// The child's directory, if not this process's.
            pub cwd: Option<String>,
            /// Variables to set over those of this process.
            pub env: Vec<(String, String)>,
            /// `Some(true)` fails unless a prompt appears; `Some(false)` does not wait for one.
            pub wait_ready: Option<bool>,
            /// Replace a live child, in place of reusing it.
            pub restart: bool,
            /// These override the profile's timeouts.
            pub timeouts: Timeouts,
            /// The reports to write for each failed expectation.
            pub artifacts: Option<crate::wire::Artifacts>,
            /// The [`id`](crate::Workspace::id) of a workspace to run in.
            pub workspace: Option<String>,
            /// Undelivered input is an error, and so is closing the session after an unexpected death. True by default.
            pub strict: bool,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($field: Default::default(),)*
                    backend: Backend::Native,
                    profile: Profile::default(),
                    cols: 80,
                    rows: 30,
                    cwd: None,
                    env: Vec::new(),
                    wait_ready: None,
                    restart: false,
                    timeouts: Timeouts::default(),
                    artifacts: None,
                    workspace: None,
                    strict: true,
                }
            }
        }

        impl From<$name> for $args {
            fn from(options: $name) -> Self {
                Self {
                    $($field: $convert(options.$field),)*
                    backend: Some(encode_variant_name(options.backend)),
                    profile: Some(options.profile),
                    cols: Some(options.cols.into()),
                    rows: Some(options.rows.into()),
                    cwd: options.cwd,
                    env: Some(options.env.iter().map(|(key, value)| format!("{key}={value}")).collect()),
                    wait_ready: options.wait_ready,
                    no_wait_ready: options.wait_ready.map(|required| !required),
                    restart: Some(options.restart),
                    timeout_text: options.timeouts.text,
                    timeout_idle: options.timeouts.idle,
                    timeout_command: options.timeouts.command,
                    timeout_exit: options.timeouts.exit,
                    timeout_ready: options.timeouts.ready,
                    artifacts: options.artifacts,
                    workspace: options.workspace,
                    strict: Some(options.strict),
                    ..Default::default()
                }
            }
        }
    };
}

spawn_options! {
    /// How to start a shell.
    OpenOptions => OpenArgs {
        /// The shell, if not the platform's usual one.
        shell: Option<Shell> = |shell: Option<Shell>| shell.map(encode_variant_name),
        /// Skip the user's start-up files.
        no_rc: bool = Some,
    }
}

spawn_options! {
    /// How to start a program.
    RunOptions => RunArgs {
        program: String = Some,
        args: Vec<String> = Some,
    }
}
