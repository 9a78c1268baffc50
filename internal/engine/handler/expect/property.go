package expect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// property is something that must hold of the terminal, other than its text.
type property struct {
	subject, state string // "the cursor" must be "hidden"
	check          func(emulator.Screen) (ok bool, actual string)
}

// expectProperty waits until p holds, and not merely because it did before the
// last input.
func expectProperty(s *session.Session, c *session.Call, p property) (result protocol.AssertionResult, err error) {
	var actual string
	err = s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (ok bool, _ error) {
		if ok, actual = p.check(s.Emulator); !ok {
			return false, nil
		}
		heldBefore, _ := p.check(s.Settle.Input.ScreenBeforeWrite)
		title, isTitle := c.Args.(*protocol.TitleArgs)
		return !heldBefore || s.CanTrustState(o, isTitle && title.Not, &result.Warnings), nil
	})
	return result, s.Explain(c, err, func() session.Failure {
		return session.Failure{
			Reason:     getPropertyFailureReason(c.Op),
			Summary:    session.DescribeUnmetState(c, err, p.subject, p.state) + "; " + actual,
			Comparison: &protocol.Comparison{Kind: c.Op.Name, Expected: p.subject + " " + p.state, Actual: actual},
		}
	})
}

// getPropertyFailureReason returns "" where the reason is that of the unmet wait.
func getPropertyFailureReason(op *protocol.Spec) protocol.Reason {
	if op == protocol.ExpectMode.Spec || op == protocol.ExpectCursor.Spec || op == protocol.ExpectColors.Spec {
		return protocol.ReasonMismatch
	}
	return ""
}

// Title handles protocol.ExpectTitle and protocol.WaitTitle.
func Title(s *session.Session, c *session.Call, args *protocol.TitleArgs) (protocol.AssertionResult, error) {
	pattern, err := textmatch.Compile(args.Text, args.Regex)
	if err != nil {
		return protocol.AssertionResult{}, protocol.AsUsage(err)
	}
	return expectProperty(s, c, property{"the title '" + args.Text + "'", describeVisibility(args.Not), func(screen emulator.Screen) (bool, string) {
		title := screen.State().Title
		if title == "" {
			return args.Not, "no title set"
		}
		return pattern.MatchString(title) != args.Not, "the title is '" + title + "'"
	}})
}

func formatOnOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// Mode handles protocol.ExpectMode.
func Mode(s *session.Session, c *session.Call, args *protocol.ModeArgs) (protocol.AssertionResult, error) {
	return expectProperty(s, c, property{"the mode " + args.Name, formatOnOff(!args.Off), func(screen emulator.Screen) (bool, string) {
		on := locator.ListModes(screen)[args.Name]
		return on != args.Off, "it is " + formatOnOff(on)
	}})
}

// Cursor handles protocol.ExpectCursor.
func Cursor(s *session.Session, c *session.Call, args *protocol.CursorArgs) (protocol.AssertionResult, error) {
	describe := func(visible, hidden bool, shape string, x, y *int) (words []string) {
		if visible || hidden {
			words = append(words, describeVisibility(hidden))
		}
		if shape != "" {
			words = append(words, shape)
		}
		if x != nil {
			words = append(words, "x="+strconv.Itoa(*x))
		}
		if y != nil {
			words = append(words, "y="+strconv.Itoa(*y))
		}
		return words
	}
	expected := describe(args.Visible, args.Hidden, args.Shape, args.X, args.Y)
	if len(expected) == 0 {
		return protocol.AssertionResult{}, protocol.OptionError("expect cursor needs one of %s, %s, %s, %s and %s", "visible", "hidden", "shape", "x", "y")
	}
	return expectProperty(s, c, property{"the cursor", strings.Join(expected, ", "), func(screen emulator.Screen) (bool, string) {
		cursor := locator.DescribeCursor(screen)
		actual := describe(cursor.Visible, !cursor.Visible, cursor.Shape, &cursor.X, &cursor.Y)
		ok := !slices.ContainsFunc(expected, func(word string) bool { return !slices.Contains(actual, word) })
		return ok, "it is " + strings.Join(actual, ", ")
	}})
}

// colorCheck is one colour of the palette, and what it must be.
type colorCheck struct {
	name, text string
	getColor   func(*emulator.Palette) emulator.RGB
	expected   locator.Color
}

func parseColorChecks(args *protocol.ColorsArgs) ([]colorCheck, error) {
	checks := slices.DeleteFunc([]colorCheck{
		{name: "foreground", text: args.Foreground, getColor: func(p *emulator.Palette) emulator.RGB { return p.Foreground }},
		{name: "background", text: args.Background, getColor: func(p *emulator.Palette) emulator.RGB { return p.Background }},
		{name: "cursor", text: args.Cursor, getColor: func(p *emulator.Palette) emulator.RGB { return p.Cursor }},
	}, func(check colorCheck) bool { return check.text == "" })
	for _, entry := range args.Palette {
		slot, text, ok := strings.Cut(entry, "=")
		n, err := strconv.ParseUint(strings.TrimSpace(slot), 10, 8)
		if !ok || err != nil {
			return nil, protocol.OptionError("invalid %s '"+protocol.EscapeFormat(entry)+"': expected N=COLOR, with N from 0 to 255", "palette")
		}
		checks = append(checks, colorCheck{name: "slot " + slot, text: text, getColor: func(p *emulator.Palette) emulator.RGB { return p.Slots[n] }})
	}
	if len(checks) == 0 {
		return nil, protocol.OptionError("expect colors needs one of %s, %s, %s and %s", "foreground", "background", "cursor", "palette")
	}
	for i := range checks {
		var err error
		if checks[i].expected, err = locator.ParseColor(checks[i].text); err != nil {
			return nil, protocol.AsUsage(err)
		}
		if checks[i].expected == 0 {
			return nil, protocol.Usagef("the %s cannot be compared with 'default'; give a colour", checks[i].name)
		}
	}
	return checks, nil
}

// Colors handles protocol.ExpectColors.
func Colors(s *session.Session, c *session.Call, args *protocol.ColorsArgs) (protocol.AssertionResult, error) {
	checks, err := parseColorChecks(args)
	if err != nil {
		return protocol.AssertionResult{}, err
	}
	return expectProperty(s, c, property{"the colours", "as given", func(screen emulator.Screen) (bool, string) {
		var mismatches []string
		for _, check := range checks {
			actual := check.getColor(screen.Palette())
			if expected, _ := check.expected.Resolve(screen.Palette()); actual != expected {
				mismatches = append(mismatches, fmt.Sprintf("%s is %s, not %s", check.name, actual, expected))
			}
		}
		return len(mismatches) == 0, strings.Join(mismatches, "; ")
	}})
}

// Clipboard handles protocol.WaitClipboard.
func Clipboard(s *session.Session, c *session.Call, args *protocol.ClipboardArgs) (result protocol.AssertionResult, err error) {
	p := property{"the clipboard", "changed", func(screen emulator.Screen) (bool, string) {
		return screen.State().ClipboardWrites > s.SeenClipboardWrites, "nothing new was copied"
	}}
	if args.Text != nil {
		pattern, err := textmatch.Compile(*args.Text, args.Regex)
		if err != nil {
			return result, protocol.AsUsage(err)
		}
		p = property{"the clipboard", "set to contain '" + *args.Text + "'", func(screen emulator.Screen) (bool, string) {
			clipboard := screen.State().Clipboard
			return pattern.MatchString(clipboard), "it holds '" + s.Excerpt(clipboard, 200) + "'"
		}}
	} else if args.Regex {
		return result, protocol.OptionError("%s needs TEXT", "regex")
	}
	if result, err = expectProperty(s, c, p); err == nil {
		s.SeenClipboardWrites = s.Emulator.State().ClipboardWrites
	}
	return result, err
}
