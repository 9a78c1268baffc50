package tape

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

const (
	keyNames     = "Backspace Delete Insert Enter Escape Tab Space Up Down Left Right PageUp PageDown"
	commandNames = keyNames + " ScrollUp ScrollDown Ctrl Alt Shift Type Sleep Wait Hide Show Screenshot Copy Paste Output Require Set Env Source"
)

const (
	maxTapeBytes   = 1 << 20 // of a tape and the files that it includes, together
	maxRepeatCount = 65535
)

// tape is a parsed tape, with its Source commands expanded.
type tape struct {
	settings
	start        *location
	outputs      []output
	requirements []token
	env          []string // KEY=VALUE, in order
	actions      []action
	warnings     []protocol.TapeMessage
}

// action is a command that runs in order, unlike a setting or a declaration.
type action struct {
	name     string // one of commandNames
	location *location
	text     string   // of Type and Copy; the path of Screenshot
	keys     []string // as `key press` names them
	count    int
	// duration is the delay after each key, the length of Sleep, or the timeout of Wait.
	duration    time.Duration
	pattern     *regexp.Regexp
	wholeScreen bool // Wait+Screen
}

// parser keeps the first error, after which it sees only the end of the file.
type parser struct {
	*tape
	directory      string // that relative paths start at
	remainingBytes int
	preambleEnded  bool

	lexer   lexer
	current token
	err     *Error
}

// parse reads the tape called name from source.
func parse(name string, source io.Reader, directory string) (*tape, *Error) {
	p := &parser{directory: directory, remainingBytes: maxTapeBytes}
	p.tape = &tape{settings: newSettings(), start: &location{Path: name, Line: 1, Column: 1}}
	p.parseFile(*p.start, source)
	return p.tape, p.err
}

func (p *parser) parseFile(start location, source io.Reader) (commandCount int) {
	data, err := io.ReadAll(io.LimitReader(files.Decoded(source), int64(p.remainingBytes)+1))
	p.lexer, p.remainingBytes = lexer{string(data), start}, p.remainingBytes-len(data)
	switch {
	case err != nil:
		p.fail(&start, kindSource, "cannot read the tape: %v", err)
	case p.remainingBytes < 0:
		p.fail(&start, kindUnsupported, "a tape and the files that it includes may total at most %d MiB", maxTapeBytes>>20)
	case !utf8.Valid(data):
		for r, size := utf8.DecodeRuneInString(p.lexer.rest); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRuneInString(p.lexer.rest) {
			p.lexer.advance(size)
		}
		p.fail(new(p.lexer.position), kindSyntax, "the tape is not UTF-8; save it in that encoding")
	}
	for p.takeToken(); p.current.kind != tokenEnd; commandCount++ {
		p.parseCommand(p.takeToken())
	}
	return commandCount
}

func (p *parser) fail(at *location, kind, format string, args ...any) {
	if p.err == nil {
		p.err = newError(at, kind, format, args...)
	}
	p.current = token{location: at}
}

// takeToken returns the current token, and reads the next.
func (p *parser) takeToken() token {
	taken := p.current
	if p.err == nil {
		p.current, p.err = p.lexer.readToken()
	}
	if p.err != nil {
		p.current = token{location: p.err.Location}
	}
	return taken
}

// acceptToken takes the current token if it is one of texts.
func (p *parser) acceptToken(kind tokenKind, texts ...string) (text string, accepted bool) {
	if !p.current.is(kind, texts...) {
		return "", false
	}
	return p.takeToken().text, true
}

// expectToken takes a token of the given kind; description names it in the error.
func (p *parser) expectToken(kind tokenKind, command token, description string) token {
	switch {
	case p.current.kind == kind:
	case p.current.kind == tokenEnd || p.current.location.Line != command.location.Line:
		p.fail(command.location, kindSyntax, "%s expects %s, found %v", command.text, description, p.current)
	case kind == tokenString && p.current.kind != tokenJSON:
		p.fail(p.current.location, kindSyntax, "%s expects %s, found %v; put it in quotes", command.text, description, p.current)
	default:
		p.fail(p.current.location, kindSyntax, "%s expects %s, found %v", command.text, description, p.current)
	}
	return p.takeToken()
}

func (p *parser) warn(at *location, message string) {
	p.warnings = append(p.warnings, protocol.TapeMessage{Kind: "IgnoredLateSetting", Location: at, Message: message})
}

func (p *parser) parseCommand(command token) {
	if command.kind != tokenKeyword || !hasWord(commandNames, command.text) {
		p.failUnknownCommand(command)
		return
	}
	switch command.text {
	case "Set":
		p.parseSetting(command)
	case "Output":
		p.parseOutput(command)
	case "Source":
		p.parseSource(command)
	case "Require":
		if program := p.expectToken(tokenString, command, "a program's name"); p.preambleEnded {
			p.warn(command.location, "Require is ignored after the first command or Env; move it to the top")
		} else {
			p.requirements = append(p.requirements, program)
		}
	case "Env":
		name := p.expectToken(tokenString, command, "a variable's name")
		entry := name.text + "=" + p.expectToken(tokenString, command, "a string value").text
		if name.text == "" || strings.Contains(name.text, "=") || strings.Contains(entry, "\x00") {
			p.fail(name.location, kindInvalidValue, "invalid variable %v: a name is not empty and has no =, and neither part has a NUL", name)
		}
		p.env, p.preambleEnded = append(p.env, entry), true
	default:
		p.actions, p.preambleEnded = append(p.actions, p.parseAction(command)), true
	}
}

func (p *parser) failUnknownCommand(command token) {
	switch nearest := suggest.FindNearest(command.text, strings.Fields(commandNames)); {
	case command.kind == tokenKeyword && hasWord(settingNames, command.text):
		p.fail(command.location, kindSyntax, "%s is a setting; write Set %s", command.text, command.text)
	case command.is(tokenKeyword, "End"):
		p.fail(command.location, kindUnsupported, "tapes have no End key; in a shell, use Ctrl+E")
	case command.kind == tokenString && nearest != "":
		p.fail(command.location, kindSyntax, "unknown command %v; did you mean %s?", command, nearest)
	default:
		p.fail(command.location, kindSyntax, "expected a command, found %v", command)
	}
}

func (p *parser) parseAction(command token) action {
	a := action{name: command.text, location: command.location, count: 1}
	switch command.text {
	case "Hide", "Show", "Paste":
	case "Type":
		a.duration = p.parseDelay(command, p.typingSpeed)
		a.text = p.parseStrings(command)
	case "Copy":
		a.text = p.parseStrings(command)
	case "Sleep":
		a.duration = p.parseDuration(command, "ms", "s", "m")
	case "Wait":
		p.parseWait(command, &a)
	case "Ctrl", "Alt", "Shift":
		a.keys = p.parseChord(command)
	case "Screenshot":
		path := p.expectToken(tokenString, command, "a path that ends in .png")
		if a.text = p.resolvePath(path.text); !strings.EqualFold(filepath.Ext(path.text), ".png") {
			p.fail(path.location, kindInvalidValue, "the path of a Screenshot must end in .png, unlike %v", path)
		}
	default:
		a.keys, a.duration = []string{command.text}, p.parseDelay(command, p.typingSpeed)
		if p.current.kind == tokenNumber {
			a.count = p.parseInteger("a repeat count", p.takeToken(), 0, maxRepeatCount)
		}
	}
	return a
}

func (p *parser) parseStrings(command token) string {
	parts := []string{p.expectToken(tokenString, command, "a string").text}
	for p.current.kind == tokenString {
		parts = append(parts, p.takeToken().text)
	}
	return strings.Join(parts, " ")
}

// parseDelay reads an optional @DURATION.
func (p *parser) parseDelay(command token, defaultDelay time.Duration) time.Duration {
	if _, found := p.acceptToken(tokenSymbol, "@"); !found {
		return defaultDelay
	}
	return p.parseDuration(command, "ms", "s", "m")
}

func (p *parser) parseDuration(command token, units ...string) time.Duration {
	number := p.expectToken(tokenNumber, command, "a duration, such as 500ms or 2s")
	unit, found := p.acceptToken(tokenKeyword, units...)
	if !found {
		unit = "s"
		if next := p.current; next.kind != tokenEnd && next.location.Line == number.location.Line && next.location.Column == number.location.Column+len(number.text) && !next.isDelimited {
			p.fail(next.location, kindInvalidValue, "unknown unit %v; expected %s", next, strings.Join(units, ", "))
		}
	}
	duration, err := time.ParseDuration(number.text + unit)
	if err != nil || duration > replay.MaxVideoDuration {
		p.fail(number.location, kindInvalidValue, "invalid duration %.40q: expected a decimal number, up to %v hours", number.text+unit, replay.MaxVideoDuration.Hours())
	}
	return duration
}

func (p *parser) parseInteger(name string, value token, minimum, maximum int) int {
	number, err := strconv.Atoi(value.text)
	if err != nil || number < minimum || number > maximum {
		p.fail(value.location, kindInvalidValue, "%s must be an integer from %d to %d, not %v", name, minimum, maximum, value)
	}
	return number
}

func (p *parser) parsePattern(value token) *regexp.Regexp {
	pattern, err := regexp.Compile(value.text)
	if err != nil {
		p.fail(value.location, kindInvalidValue, "%.200v", err)
	}
	return pattern
}

func (p *parser) parseWait(command token, a *action) {
	if _, found := p.acceptToken(tokenSymbol, "+"); found {
		scope, found := p.acceptToken(tokenString, "Line", "Screen")
		if a.wholeScreen = scope == "Screen"; !found {
			p.fail(p.current.location, kindSyntax, "Wait+ expects Line or Screen, found %v", p.current)
		}
	}
	if a.duration = p.parseDelay(command, p.waitTimeout); a.duration == 0 {
		p.fail(command.location, kindInvalidValue, "the timeout of Wait must be above 0")
	}
	if a.pattern = p.waitPattern; p.current.kind == tokenRegex {
		a.pattern = p.parsePattern(p.takeToken())
	}
}

// parseChord returns the keys of Ctrl+..., Alt+... or Shift+.... Only Ctrl takes
// further modifiers, or several keys.
func (p *parser) parseChord(command token) (keys []string) {
	modifiers, isCtrl := command.text+"+", command.text == "Ctrl"
	namedKeys := []string{"Enter", "Tab"}
	if isCtrl {
		namedKeys = []string{"Enter", "Space", "Backspace", "Up", "Down", "Left", "Right"}
	}
	for p.current.is(tokenSymbol, "+") && (isCtrl || keys == nil) {
		p.takeToken()
		switch key := p.takeToken(); {
		case isCtrl && keys == nil && key.is(tokenKeyword, "Alt", "Shift"):
			modifiers += key.text + "+"
		case key.is(tokenString, "+"):
			keys = append(keys, modifiers+"Plus")
		case key.is(tokenKeyword, namedKeys...), key.is(tokenSymbol, "-", "@", "[", "]", "^", `\`), key.kind == tokenString && utf8.RuneCountInString(key.text) == 1:
			keys = append(keys, modifiers+key.text)
		case len(key.text) == 1:
			p.fail(key.location, kindSyntax, `put this key in quotes: %s%v`, modifiers, key)
		default:
			p.fail(key.location, kindSyntax, "%s expects one character or one of %s, found %v", modifiers, strings.Join(namedKeys, ", "), key)
		}
	}
	if keys == nil {
		p.fail(command.location, kindSyntax, "%s expects a key, as in %sC", command.text, modifiers)
	}
	return keys
}

func (p *parser) resolvePath(path string) string { return protocol.Caller{Dir: p.directory}.Abs(path) }

func (p *parser) parseOutput(command token) {
	path := p.expectToken(tokenString, command, "a path")
	switch {
	case command.location.IncludedFrom != nil:
	case p.preambleEnded:
		p.fail(command.location, kindSyntax, "Output must come before the first command or Env")
	case p.err == nil:
		p.err = p.addOutput(path.text, p.directory, path.location)
	}
}

func (p *parser) parseSource(command token) {
	path := p.expectToken(tokenString, command, "a path that ends in .tape")
	switch {
	case command.location.IncludedFrom != nil:
		p.fail(command.location, kindSource, "an included tape cannot use Source")
	case !strings.EqualFold(filepath.Ext(path.text), ".tape"):
		p.fail(path.location, kindSource, "the path of Source must end in .tape, unlike %v", path)
	}
	if p.err != nil {
		return
	}
	file, err := os.Open(p.resolvePath(path.text))
	if err != nil {
		p.fail(path.location, kindSource, "cannot read the tape: %v", err)
		return
	}
	defer file.Close()
	outerLexer, outerToken := p.lexer, p.current
	if p.parseFile(location{Path: file.Name(), Line: 1, Column: 1, IncludedFrom: command.location}, file) == 0 {
		p.fail(path.location, kindSource, "the tape %v has no commands", path)
	}
	if p.err == nil {
		p.lexer, p.current = outerLexer, outerToken
	}
}
