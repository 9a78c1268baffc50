package shellinteg

import (
	"strconv"
	"strings"
)

// A mark is one report from a shell. Our scripts print OSC 133 with options:
//
//	ESC ] 133 ; KIND [; STATUS] ; id=TOKEN.SERIAL [; KEY=VALUE]... BEL
//
// SERIAL rises with each mark, except that a repainted prompt repeats its own.
// The keys are cmdline_url (the command's text) and cwd, both percent-encoded;
// k=s on a continuation prompt; s, a status for a prompt's start to give to
// a command whose end went unmarked; cue, for a prompt that cannot hold its
// own mark (see cue.go); in, a prompt's input method (see command.go); and
// readonly, a variable that the hooks must set and cannot.
type mark struct {
	kind      byte
	token     string
	serial    uint64
	secondary bool
	status    *int
	command   *string
	cwd       string
	cue       string

	inputMethod      inputMethod
	readOnlyVariable string
}

// The kinds of mark.
const (
	promptStart  = 'A'
	promptEnd    = 'B'
	commandStart = 'C'
	commandEnd   = 'D'
	optionsOnly  = 'E'
)

// parseMark reads the body of an OSC 133, 633 or 7.
func parseMark(body string) (m mark, ok bool) {
	number, rest, _ := strings.Cut(body, ";")
	if number == "7" {
		m = mark{kind: optionsOnly, cwd: parseURLPath(rest)}
		return m, m.cwd != ""
	}
	kind, options, _ := strings.Cut(rest, ";")
	if number != "133" && number != "633" || len(kind) != 1 {
		return m, false
	}
	m.kind = kind[0]
	if number == "633" && (m.kind == 'E' || m.kind == 'P') {
		return parseVSCodeMark(m.kind, options)
	}
	if m.kind == 'P' { // the semantic prompts proposal's other name for A
		m.kind = promptStart
	}
	if m.kind == commandEnd {
		status, _, _ := strings.Cut(options, ";")
		m.status = parseStatus(status)
	}
	// cmd cannot encode its directory, which therefore takes the rest of the mark.
	options, m.cwd, _ = strings.Cut(options, ";raw_cwd=")
	for option := range strings.SplitSeq(options, ";") {
		m.setOption(option)
	}
	return m, promptStart <= m.kind && m.kind <= optionsOnly
}

func (m *mark) setOption(option string) {
	switch key, value, _ := strings.Cut(option, "="); key {
	case "id":
		token, serial, _ := strings.Cut(value, ".")
		m.token = token
		m.serial, _ = strconv.ParseUint(serial, 10, 64) // cmd has none
	case "k":
		m.secondary = value == "s" || value == "c"
	case "cue":
		m.cue = value
	case "in":
		m.inputMethod = inputMethod(value)
	case "readonly":
		m.readOnlyVariable = value
	case "s":
		m.status = parseStatus(value)
	case "cmdline_url":
		m.command = new(unescape(value, "%"))
	case "cwd":
		m.cwd = unescape(value, "%")
	}
}

// parseVSCodeMark reads the command line (E) or a property (P) of OSC 633.
func parseVSCodeMark(kind byte, options string) (mark, bool) {
	value, _, _ := strings.Cut(options, ";")
	value = unescape(strings.ReplaceAll(value, `\\`, `\x5c`), `\x`)
	if kind == 'E' {
		return mark{kind: optionsOnly, command: &value}, true
	}
	cwd, ok := strings.CutPrefix(value, "Cwd=")
	return mark{kind: optionsOnly, cwd: cwd}, ok
}

func parseStatus(s string) *int {
	status, err := strconv.Atoi(s)
	if err != nil {
		return nil
	}
	return &status
}

// parseURLPath returns the path of file://host/path, or "". Shells often leave
// the path unescaped, which net/url would refuse or cut at "?" and "#".
func parseURLPath(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	slash := strings.IndexByte(rest, '/')
	if slash < 0 {
		return ""
	}
	path := unescape(rest[slash:], "%")
	if len(path) >= len("/C:") && path[2] == ':' {
		return path[1:]
	}
	return path
}

// unescape decodes each prefix that has two hex digits after it, and keeps the rest.
func unescape(s, prefix string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, prefix)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if len(after) >= 2 {
			if b, err := strconv.ParseUint(after[:2], 16, 8); err == nil {
				out.WriteByte(byte(b))
				s = after[2:]
				continue
			}
		}
		out.WriteString(prefix)
		s = after
	}
}
