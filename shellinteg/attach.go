package shellinteg

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// maxWithheld bounds the output that a handshake keeps off the screen.
const maxWithheld = 1 << 20

// A Link installs hooks in a shell that started inside the session, on this
// machine or another, through the terminal alone. It sits between the terminal's
// output and the Tracker. The handshake is:
//
//  1. We type one line, valid in every supported shell, that prints a ready
//     mark and evaluates its standard input.
//  2. The ready mark proves that a shell ran the line. Only then do we send the hooks.
//  3. The hooks print an installed mark. The output since step 1 is discarded.
//
// A Link is not safe for concurrent use.
type Link struct {
	tracker   *Tracker
	handshake *handshake
	frames    frameDecoder
	chunks    []Chunk
	input     []byte
}

// AttachOptions describes the prompt at which hooks are to be installed.
type AttachOptions struct {
	// Tmux means that the prompt is in a pane whose output we do not receive yet.
	Tmux bool
	// KeepHistory leaves the history settings of a shell that outlives the session.
	KeepHistory    bool
	BracketedPaste bool
	Column, Cols   int
}

type handshake struct {
	AttachOptions
	token    string
	inPane   bool // tmux draws the echo, so the shell must erase it
	echoRows int
	ready    bool
	output   []byte
}

// NewLink returns a Link that registers inner shells with tracker.
func NewLink(tracker *Tracker) *Link { return &Link{tracker: tracker} }

// BeginAttach starts a handshake, and returns the input for its first step.
func (l *Link) BeginAttach(o AttachOptions) []byte {
	h := &handshake{AttachOptions: o, token: newToken(), inPane: o.Tmux || l.tracker.state.InPane}
	l.handshake = h
	// fish has no $0. The leading space keeps the line out of most history files.
	line := fmt.Sprintf(`printf '\033]133;R;%s;%%s\a' "$0" >`, h.token)
	if o.Tmux {
		line += `"$(tmux display -p '#{client_tty}')" && command cat`
	} else {
		line += `&2 && command cat`
	}
	if h.inPane {
		line = "stty -echo; " + line + "; stty echo"
	}
	line = `eval "$(` + line + `)"`
	if (o.Column+1+len(line))%o.Cols == 0 {
		line += " " // line editors disagree on where a full row leaves the cursor
	}
	h.echoRows = (o.Column+1+len(line))/o.Cols + 1
	if o.BracketedPaste {
		line = ansi.BracketedPasteStart + line + ansi.BracketedPasteEnd
	}
	return []byte(" " + line + "\r")
}

// CancelAttach abandons the handshake, if any, and returns the output that it withheld.
func (l *Link) CancelAttach() (withheld []byte) {
	if h := l.handshake; h != nil && !h.inPane {
		withheld = h.output
	}
	l.handshake = nil
	return withheld
}

// TakeInput returns what must now be written to the terminal, if anything.
func (l *Link) TakeInput() (input []byte) {
	input, l.input = l.input, nil
	return input
}

// Split returns the parts of p that belong to the screen and to a tmux pane, in
// order. They are valid until the next call.
func (l *Link) Split(p []byte) []Chunk {
	if l.frames.token == "" {
		l.chunks = append(l.chunks[:0], Chunk{Data: p})
	} else {
		l.chunks = l.frames.appendChunks(l.chunks[:0], p)
	}
	for i := range l.chunks {
		if h, chunk := l.handshake, &l.chunks[i]; h != nil && chunk.FromPane == (h.inPane && !h.Tmux) {
			chunk.Data = l.advanceHandshake(chunk.Data)
		}
	}
	return l.chunks
}

// advanceHandshake returns the part of p that is not withheld.
func (l *Link) advanceHandshake(p []byte) []byte {
	h := l.handshake
	h.output = append(h.output, p...)
	if _, rest, found := bytes.Cut(h.output, []byte("\x1b]133;R;"+h.token+";")); found && !h.ready {
		if shellName, _, complete := bytes.Cut(rest, []byte{bel}); complete {
			h.ready, l.input = true, h.buildPayload(len(shellName) == 0)
			l.tracker.addInnerShell(h.token, h.inPane)
			if h.Tmux {
				l.frames.token = h.token
			}
		}
	}
	if h.inPane {
		if h.ready || len(h.output) > maxWithheld {
			l.handshake = nil
		}
		return p
	}
	if _, rest, found := bytes.Cut(h.output, []byte("\x1b]133;I;"+h.token+"\a")); found {
		l.handshake = nil
		return append([]byte("\r"+ansi.EraseScreenBelow), rest...) // the shell draws its prompt again
	}
	if len(h.output) > maxWithheld {
		return l.CancelAttach()
	}
	return nil
}

// buildPayload returns the script for cat to read, and the end-of-file character.
func (h *handshake) buildPayload(isFish bool) []byte {
	mode := "inner"
	if h.KeepHistory {
		mode = "shared"
	}
	quote := quoteForSh
	script := fmt.Sprintf("__tt_token=%s __tt_inner=%s\n__tt_bash=%s\n__tt_zsh=%s\n__tt_sh=%s\n%s", h.token, mode,
		quote(readScript("bash/hooks.bash")), quote(readScript("zsh/hooks.zsh")), quote(readScript("inner/hooks.sh")), readScript("inner/attach.sh"))
	if isFish {
		quote = quoteForFish
		script = fmt.Sprintf("begin\nset -l argv %s %s\n%send\n", h.token, mode, readScript("fish/init.fish"))
	}
	switch {
	case h.Tmux:
		script += fmt.Sprintf("sh -c %s sh %s\n", quote(readScript("inner/pipe.sh")), quote(`\033`+frameName+h.token+";"))
		fallthrough
	case h.inPane:
		script += fmt.Sprintf(`printf '\033[%dA\r\033[J'`, h.echoRows)
	default:
		script += fmt.Sprintf(`printf '\033]133;I;%s\a'`, h.token)
	}
	return []byte(script + "\n\x04")
}

// readScript returns an embedded script without its comment lines and indentation.
func readScript(name string) string {
	source, err := scripts.ReadFile("scripts/" + name)
	if err != nil {
		panic(err) // name is a constant
	}
	var script strings.Builder
	for line := range strings.Lines(string(source)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			script.WriteString(line + "\n")
		}
	}
	return script.String()
}

func quoteForSh(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func quoteForFish(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}
