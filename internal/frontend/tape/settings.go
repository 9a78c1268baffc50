package tape

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/artifact/render/theme"
	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

const settingNames = "Shell Columns Rows Width Height FontFamily FontSize LetterSpacing LineHeight Padding Margin MarginFill " +
	"WindowBar WindowBarSize BorderRadius Theme Framerate PlaybackSpeed LoopOffset TypingSpeed CursorBlink WaitTimeout WaitPattern"

const (
	windowBarStyles = "Colorful ColorfulRight Rings RingsRight"
	maxColumns      = 2000
	maxRows         = 1000
	maxImageSide    = 16384
	maxLength       = 10000 // of a padding, margin, bar or radius, as in a style
)

// settings holds the values of Set. A size that is 0 was not set.
type settings struct {
	shell                                        string
	columns, rows, width, height                 int
	fontFamily                                   string
	fontSize, letterSpacing, lineHeight          float64
	padding, margin, windowBarSize, borderRadius int
	marginFill                                   string // a colour that starts with #, or an absolute path
	windowBar                                    string
	colors                                       map[string]string
	framerate                                    int
	playbackSpeed, loopOffsetPercent             float64
	typingSpeed, waitTimeout                     time.Duration
	cursorBlink                                  bool
	waitPattern                                  *regexp.Regexp

	locations map[string]*location // of the value of each setting that was applied
}

func newSettings() settings {
	colors, _ := theme.Resolve(theme.Default)
	return settings{
		shell: getDefaultShell(), fontFamily: "JetBrains Mono", fontSize: 22, letterSpacing: 1, lineHeight: 1,
		padding: 60, windowBarSize: 30, marginFill: colors["background"], colors: colors,
		framerate: 50, playbackSpeed: 1, typingSpeed: 50 * time.Millisecond, cursorBlink: true,
		waitTimeout: 15 * time.Second, waitPattern: regexp.MustCompile(">$"), locations: map[string]*location{},
	}
}

func (p *parser) parseSetting(command token) {
	name := p.takeToken()
	if name.kind != tokenKeyword || !hasWord(settingNames, name.text) {
		hint := "expected one of " + strings.ReplaceAll(settingNames, " ", ", ")
		if nearest := suggest.FindNearest(name.text, strings.Fields(settingNames)); nearest != "" {
			hint = "did you mean " + nearest + "?"
		}
		p.fail(name.location, kindSyntax, "unknown setting %v; %s", name, hint)
		return
	}
	updated, valueLocation := p.settings, p.current.location
	if p.parseSettingValue(name, &updated); p.preambleEnded && name.text != "TypingSpeed" && name.text != "Shell" {
		p.warn(command.location, "Set "+name.text+" is ignored after the first command or Env; move it to the top")
		return
	}
	p.settings = updated
	p.locations[name.text] = valueLocation
	for _, pair := range [][2]string{{"Width", "Columns"}, {"Height", "Rows"}} {
		if p.locations[pair[0]] != nil && p.locations[pair[1]] != nil {
			p.fail(name.location, kindInvalidValue, "a tape cannot set both %s and %s", pair[0], pair[1])
		}
	}
}

func (p *parser) parseSettingValue(name token, s *settings) {
	takeValue := func() token {
		if p.current.kind == tokenNumber {
			return p.takeToken()
		}
		return p.expectToken(tokenString, name, "a value")
	}
	takeInteger := func(minimum, maximum int) int { return p.parseInteger(name.text, takeValue(), minimum, maximum) }
	takeDecimal := func(minimum, maximum float64) float64 {
		value := takeValue()
		number, err := strconv.ParseFloat(value.text, 64)
		if isInRange := minimum <= number && number <= maximum; err != nil || !isInRange {
			p.fail(value.location, kindInvalidValue, "%s must be a number from %v to %v, not %v", name.text, minimum, maximum, value)
		}
		return number
	}
	takeChoice := func(choices string) string {
		value := takeValue()
		if !hasWord(choices, value.text) && (value.text != "" || name.text != "WindowBar") {
			p.fail(value.location, kindInvalidValue, "%s must be one of %s, not %v", name.text, strings.ReplaceAll(choices, " ", ", "), value)
		}
		return value.text
	}
	switch name.text {
	case "Shell":
		s.shell = takeChoice(integratedShells + " " + posixShells)
	case "Columns":
		s.columns = takeInteger(3, maxColumns)
	case "Rows":
		s.rows = takeInteger(1, maxRows)
	case "Width":
		s.width = takeInteger(1, maxImageSide)
	case "Height":
		s.height = takeInteger(1, maxImageSide)
	case "FontFamily":
		s.fontFamily = takeValue().text
	case "FontSize":
		s.fontSize = takeDecimal(1, 1000)
	case "LetterSpacing":
		s.letterSpacing = takeDecimal(-10, 1000)
	case "LineHeight":
		s.lineHeight = takeDecimal(0.5, 10)
	case "Padding":
		s.padding = takeInteger(0, maxLength)
	case "Margin":
		s.margin = takeInteger(0, maxLength)
	case "MarginFill":
		s.marginFill = p.parseMarginFill(takeValue())
	case "WindowBar":
		s.windowBar = takeChoice(windowBarStyles)
	case "WindowBarSize":
		s.windowBarSize = takeInteger(0, maxLength)
	case "BorderRadius":
		s.borderRadius = takeInteger(0, maxLength)
	case "Theme":
		s.colors = p.parseTheme(name)
	case "Framerate":
		s.framerate = takeInteger(1, 255)
	case "PlaybackSpeed":
		s.playbackSpeed = takeDecimal(0.001, 1000)
	case "LoopOffset":
		s.loopOffsetPercent = takeDecimal(0, 100)
		p.acceptToken(tokenSymbol, "%")
	case "TypingSpeed":
		s.typingSpeed = p.parseDuration(name, "ms", "s")
	case "WaitTimeout":
		s.waitTimeout = p.parseDuration(name, "ms", "s", "m")
	case "WaitPattern":
		if p.current.kind == tokenRegex {
			s.waitPattern = p.parsePattern(p.takeToken())
		} else {
			s.waitPattern = p.parsePattern(takeValue())
		}
	case "CursorBlink":
		value, found := p.acceptToken(tokenKeyword, "true", "false")
		if s.cursorBlink = value == "true"; !found {
			p.fail(p.current.location, kindInvalidValue, "CursorBlink must be true or false, without quotes, not %v", p.current)
		}
	}
}

func (p *parser) parseMarginFill(value token) string {
	if !strings.HasPrefix(value.text, "#") {
		return p.resolvePath(value.text)
	}
	if _, err := protocol.ParseHexColor(value.text); err != nil {
		p.fail(value.location, kindInvalidValue, "MarginFill: %.200v", err)
	}
	return value.text
}

func (p *parser) parseTheme(name token) map[string]string {
	kind := tokenString
	if p.current.kind == tokenJSON {
		kind = tokenJSON
	}
	value := p.expectToken(kind, name, "a name or a JSON object")
	colors, err := theme.Resolve(cmp.Or(value.text, theme.Default))
	if err != nil {
		p.fail(value.location, kindInvalidValue, "%v", err)
	}
	return colors
}
