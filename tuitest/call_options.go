package tuitest

import (
	"time"

	"tuitest.example/tui-test/protocol"
)

// Timeout limits a wait or expectation. With 0 it checks once.
func Timeout(d time.Duration) Option { return With("timeout", toMilliseconds(d)) }

// Regex interprets the text as a regular expression.
func Regex() Option { return With("regex", true) }

// Not expects absence.
func Not() Option { return With("not", true) }

// New counts only text drawn since the last input.
func New() Option { return With("new", true) }

// Stream matches the output as it was printed, and consumes it up to the match.
func Stream() Option { return With("stream", true) }

// Full includes the history as well as the screen.
func Full() Option { return With("full", true) }

// Normalize reads any run of white space as one space.
func Normalize() Option { return With("whitespace", "normalize") }

// After makes a chained locator search after each match of its parent, not within it.
func After() Option { return With("direction", "after") }

// Before makes a chained locator search before each match of its parent.
func Before() Option { return With("direction", "before") }

// Region limits a call to a rectangle of the screen.
func Region(x, y, w, h int) Option { return With("region", protocol.Region{X: x, Y: y, W: w, H: h}) }

// Mask makes a snapshot or an idle wait ignore the matches of these regular expressions.
func Mask(patterns ...string) Option { return With("mask", patterns) }

// Update writes the snapshot from the screen, once that is idle.
func Update(on bool) Option { return With("update", on) }

// IncludeStyle puts colours, attributes and links in a snapshot.
func IncludeStyle() Option { return With("include_style", true) }

// IncludeTitle puts the window title in a snapshot.
func IncludeTitle() Option { return With("include_title", true) }

// Check fails [Terminal.Exec] unless the command exits with 0.
func Check() Option { return With("check", true) }

// Secret keeps typed text out of results, errors and recordings.
func Secret() Option { return With("secret", true) }

// Delay sets the time between typed keys, in place of the usual pauses.
func Delay(d time.Duration) Option { return With("delay", toMilliseconds(d)) }

// Button picks the mouse button: "left", "middle" or "right".
func Button(name string) Option { return With("button", name) }

// Clicks sets the number of clicks.
func Clicks(n int) Option { return With("clicks", n) }

// Alt holds Alt while the mouse acts.
func Alt() Option { return With("alt", true) }

// Ctrl holds Ctrl while the mouse acts.
func Ctrl() Option { return With("ctrl", true) }

// Shift holds Shift while the mouse acts.
func Shift() Option { return With("shift", true) }

// Zoom scales an image or a video.
func Zoom(factor float64) Option { return With("zoom", factor) }

// Background sets the colour around the window, as #rrggbb.
func Background(color string) Option { return With("background", color) }

// Transparent makes the space around the window transparent.
func Transparent() Option { return With("transparent", true) }

// FPS sets a video's maximum frame rate.
func FPS(n int) Option { return With("fps", n) }

// Speed plays a video this many times faster.
func Speed(factor float64) Option { return With("speed", factor) }

// IdleTimeLimit shortens the pauses in a video.
func IdleTimeLimit(d time.Duration) Option { return With("idle_time_limit", d.Seconds()) }

// For makes an expectation keep holding for d after it first passes.
func For(d time.Duration) Option { return With("for", toMilliseconds(d)) }

// AllowBlank writes a snapshot even if the screen is blank.
func AllowBlank() Option { return With("allow_blank", true) }
