package transcript

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"

	"tuitest.example/tui-test/emulator/native"
)

const (
	alternateScreenMode = 1049
	// maxRepeatCount bounds what one REP sequence adds to the text.
	maxRepeatCount = 500
)

// Stream accumulates all the text that a program printed, in the order that it did
// so, even text that was then erased. A move to another row or to the left
// becomes a newline, and a move to the right or to a column becomes a space.
type Stream struct {
	parser *ansi.Parser
	text   []byte
	// IsTruncated means that text was dropped from the start of Text since the last Consume.
	IsTruncated bool
	lastRune    rune // kept when the text is consumed

	movedLeft   bool // since the last character, so the next one starts a line
	lineDrawing bool
}

// NewStream starts with no text.
func NewStream() *Stream {
	s := &Stream{parser: ansi.NewParser(), lastRune: '\n'}
	s.parser.SetHandler(ansi.Handler{Print: s.print, Execute: s.execute, HandleCsi: s.handleCSI, HandleEsc: s.handleESC})
	return s
}

// Feed adds output.
func (s *Stream) Feed(p []byte) {
	for _, b := range p {
		// Inside a string, the parser takes part of a UTF-8 character for an 8-bit terminator.
		if state := s.parser.State(); b < utf8.RuneSelf || state == parser.GroundState || state == parser.Utf8State {
			s.parser.Advance(b)
		}
	}
	length := len(s.text)
	s.text = truncateStart(s.text)
	s.IsTruncated = s.IsTruncated || len(s.text) < length
}

// Text returns the text not yet consumed. It is valid until the next Feed.
func (s *Stream) Text() []byte { return s.text }

// Consume drops the first n bytes of Text.
func (s *Stream) Consume(n int) { s.text, s.IsTruncated = s.text[n:], false }

func (s *Stream) print(r rune) {
	if s.movedLeft {
		s.breakLine()
	}
	if s.lineDrawing {
		r = native.TranslateLineDrawing(r)
	}
	s.appendRune(r)
}

func (s *Stream) appendRune(r rune) {
	s.text, s.lastRune = utf8.AppendRune(s.text, r), r
}

func (s *Stream) execute(b byte) {
	switch b {
	case ansi.CR, ansi.BS:
		s.movedLeft = true
	case ansi.LF, ansi.HT:
		s.movedLeft = false
		s.appendRune(rune(b))
	}
}

func (s *Stream) handleCSI(cmd ansi.Cmd, params ansi.Params) {
	param, _, _ := params.Param(0, 1)
	if cmd.Prefix() == '?' && (cmd.Final() == 'h' || cmd.Final() == 'l') && param == alternateScreenMode {
		s.breakLine()
	}
	if cmd.Prefix() != 0 || cmd.Intermediate() != 0 {
		return
	}
	switch final := cmd.Final(); final {
	case 'A', 'B', 'E', 'F', 'H', 'd', 'e', 'f', 'u': // CUU, CUD, CNL, CPL, CUP, VPA, VPR, HVP, SCORC
		s.breakLine()
	case 'D', 'Z': // CUB, CBT
		s.movedLeft = true
	case 'C', 'I', 'a', 'G', '`': // CUF, CHT, HPR, CHA, HPA
		if (final == 'G' || final == '`') && param <= 1 {
			s.movedLeft = true
		} else {
			s.print(' ')
		}
	case 'b': // REP
		for i := 0; i < min(param, maxRepeatCount) && s.lastRune >= ' '; i++ {
			s.appendRune(s.lastRune)
		}
	}
}

func (s *Stream) handleESC(cmd ansi.Cmd) {
	switch intermediate, final := cmd.Intermediate(), cmd.Final(); {
	case intermediate == '(': // SCS for G0, which curses uses for borders
		s.lineDrawing = final == '0'
	case intermediate == 0 && strings.IndexByte("8DEMc", final) >= 0: // DECRC, IND, NEL, RI, RIS
		s.lineDrawing = s.lineDrawing && final != 'c'
		s.breakLine()
	}
}

func (s *Stream) breakLine() {
	if s.movedLeft = false; s.lastRune != '\n' {
		s.appendRune('\n')
	}
}
