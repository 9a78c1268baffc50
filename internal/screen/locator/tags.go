package locator

import (
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
)

// TaggedRows is StyledText for a snapshot: the tag that names the plain style,
// and every row of the live screen, with its tags closed and padded to the screen's width.
func TaggedRows(s emulator.Screen) (plainTag string, rows []string) {
	var g grid
	g.reset(s, false)
	plain := getPlainStyle(&g)
	for y := range g.rows {
		cells := g.row(y)
		row, cellCount, lastStyle := appendStyledCells(nil, cells, plain)
		if !lastStyle.Equal(plain) {
			row = append(row, "«/»"...)
		}
		rows = append(rows, string(row)+strings.Repeat(" ", len(cells)-cellCount))
	}
	if plain == (emulator.Style{}) {
		return "«plain: default»", rows
	}
	return "«plain: " + formatStyleTag(plain, emulator.Style{}) + "»", rows
}

// StyledRun is text in one style.
type StyledRun struct {
	Text  string
	Style emulator.Style
}

// ParsePlainTag reads a line such as «plain: white on blue».
func ParsePlainTag(line string) (emulator.Style, error) {
	tag, hasPrefix := strings.CutPrefix(line, "«plain: ")
	tag, hasSuffix := strings.CutSuffix(tag, "»")
	if !hasPrefix || !hasSuffix {
		return emulator.Style{}, fmt.Errorf("expected «plain: STYLE», found %.40q", line)
	}
	return parseTag(tag, emulator.Style{})
}

// ParseTaggedRow is the inverse of the tagging of StyledText.
func ParseTaggedRow(row string, plain emulator.Style) ([]StyledRun, error) {
	var runs []StyledRun
	for style := plain; row != ""; {
		text, rest, hasTag := strings.Cut(row, "«")
		rest, isEscaped := strings.CutPrefix(rest, "«")
		if isEscaped {
			text += "«"
		}
		if runs, row = append(runs, StyledRun{text, style}), rest; !hasTag || isEscaped {
			continue
		}
		tag, rest, isClosed := strings.Cut(rest, "»")
		if !isClosed {
			return nil, fmt.Errorf("the tag «%.20s is not closed", tag)
		}
		var err error
		if style, err = parseTag(tag, plain); err != nil {
			return nil, err
		}
		row = rest
	}
	return runs, nil
}

// parseTag is the inverse of formatStyleTag.
func parseTag(tag string, plain emulator.Style) (emulator.Style, error) {
	style := plain
	tag, uri, hasLink := strings.Cut(tag, "link=")
	if hasLink {
		style.Link = &emulator.Link{URI: uri}
	}
	target := &style.Fg
	for word := range strings.FieldsSeq(tag) {
		name, colorText, _ := strings.Cut(word, "=")
		shape, isUnderline := strings.CutSuffix(name, "underline")
		var color Color
		var err error
		switch bit := slices.Index(attrNames[:], word); {
		case word == "/":
		case word == "on":
			target = &style.Bg
		case bit >= 0:
			style.Attrs |= 1 << bit
		case isUnderline:
			if style.Underline = emulator.UnderlineSingle; shape != "" {
				style.Underline, err = parseUnderline(strings.TrimSuffix(shape, "-"))
			}
			if colorText != "" && err == nil {
				color, err = ParseColor(colorText)
				style.UnderlineColor = emulator.Color(color)
			}
		default:
			color, err = ParseColor(word)
			*target = emulator.Color(color)
		}
		if err != nil {
			return style, fmt.Errorf("invalid word %.20q in a style tag", word)
		}
	}
	return style, nil
}
