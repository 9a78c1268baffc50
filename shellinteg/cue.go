package shellinteg

// Some shells cannot print a mark at the right offset. They name a cue instead: the ordinary
// output after which the mark applies.
const (
	// frameCue defers a prompt's end until elvish has drawn "> " and shown the
	// cursor. Its placeholder for a prompt not yet computed, "???> ", is skipped.
	frameCue = "frame"
	// redrawCue does the same for a prompt that is on the screen already.
	redrawCue = "redraw"
	// queryCue defers it until PSReadLine has asked where the cursor is.
	queryCue = "query"
	// lineCue starts a command at the end of the line, as cmd has no hook for it.
	lineCue = "line"
)

const (
	showCursor  = "\x1b[?25h"
	queryCursor = "\x1b[6n"
)

// A cue scans the output, a byte at a time, for the offset of a mark.
type cue struct {
	kind       byte   // of the mark that is due
	text, then string // awaited in turn
	recent     [len(showCursor)]byte
}

func newCue(name string) cue {
	switch name {
	case frameCue:
		return cue{kind: promptEnd, text: "> ", then: showCursor}
	case redrawCue:
		return cue{kind: promptEnd, text: showCursor}
	case queryCue:
		return cue{kind: promptEnd, text: queryCursor}
	case lineCue:
		return cue{kind: commandStart, text: "\n"}
	default:
		return cue{}
	}
}

func (c *cue) isPending() bool { return c.text != "" }

// step takes the next byte, and reports whether the mark is due after it.
func (c *cue) step(b byte) bool {
	c.recent[copy(c.recent[:], c.recent[1:])] = b
	if string(c.recent[len(c.recent)-len(c.text):]) != c.text || string(c.recent[len(c.recent)-3:]) == "?> " {
		return false
	}
	c.text, c.then = c.then, ""
	return !c.isPending()
}
