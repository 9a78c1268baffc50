package tuitest

import (
	"time"

	"tuitest.example/tui-test/protocol"
)

// Size sets the terminal's size in cells; 80 by 30 by default.
func Size(cols, rows int) Option { return Option{[]param{{"cols", cols}, {"rows", rows}}} }

// Dir sets the child's directory, or for a snapshot the one that holds __snapshots__; this process's by default.
func Dir(path string) Option { return With("cwd", path) }

// Env sets variables, as KEY=VALUE, over those of this process.
func Env(entries ...string) Option { return With("env", entries) }

// UnsetEnv removes variables.
func UnsetEnv(keys ...string) Option { return With("unset_env", keys) }

// Shell picks the shell, such as "bash", "zsh", "fish" or "pwsh".
func Shell(name string) Option { return With("shell", name) }

// NoRC skips the user's start-up files.
func NoRC() Option { return With("no_rc", true) }

// Backend picks the emulator: "native", "charm", "alacritty", "rio" or "ghostty".
// The last three need a checkout in which `make backends` has run.
func Backend(name string) Option { return With("backend", name) }

// Profile sets timeouts, colours, scrollback and recording. No tui-test.toml is read.
func Profile(p protocol.Profile) Option { return With("profile", p) }

// Redact masks values in results, errors, images and recordings.
func Redact(values ...string) Option { return With("redact", values) }

// RedactPattern masks whatever matches these regular expressions.
func RedactPattern(patterns ...string) Option { return With("redact_pattern", patterns) }

// WaitReady fails the start unless a prompt appears or, given false, does not wait for one.
func WaitReady(required bool) Option {
	return Option{[]param{{"wait_ready", required}, {"no_wait_ready", !required}}}
}

// Name names the session. If one of that name is live in this process, it is reused.
func Name(name string) Option { return With("name", name) }

// Replace ends a live session of the same [Name], in place of reusing it.
func Replace() Option { return With("restart", true) }

// Retries tries a start that failed this many more times.
func Retries(n int) Option { return With("retries", n) }

// SnapshotDir is the directory that holds __snapshots__; this process's by default.
func SnapshotDir(path string) Option { return With("snapshot_dir", path) }

// OnWarning sets a function that receives warnings, such as for a click when the program has not
// enabled the mouse.
func OnWarning(warn func(string)) Option { return With("on_warning", warn) }

// Grace is how long a restart gives the child to exit after Ctrl+C.
func Grace(d time.Duration) Option { return With("graceful_timeout", toMilliseconds(d)) }

// Strict makes undelivered input an error, and makes Close and Restart call
// [Terminal.Verify] first. Package must turns it on.
func Strict(on bool) Option { return With("strict", on) }
