package native

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/xterm"
)

// reportStatus handles DSR.
func (t *Terminal) reportStatus(private bool) {
	x, y := t.getPosition()
	t.window.ReportStatus(private, t.parser.arg(0, 0), t.parser.arg(1, 0), x, y)
}

// reportTabStops handles DECRQPSR 2.
func (t *Terminal) reportTabStops() {
	var stops []string
	for x, stop := range t.tabs[:t.cols] {
		if stop {
			stops = append(stops, strconv.Itoa(x+1))
		}
	}
	t.window.Reply("\x1bP2$u%s\x1b\\", strings.Join(stops, "/"))
}

func (t *Terminal) dispatchDCS(payload string) {
	if name, ok := strings.CutPrefix(payload, "$q"); ok {
		t.reportSetting(name)
	} else if names, ok := strings.CutPrefix(payload, "+q"); ok {
		t.window.ReportCapabilities(names)
	}
}

// reportSetting handles DECRQSS.
func (t *Terminal) reportSetting(name string) {
	answer := func(format string, args ...any) {
		t.window.Reply("\x1bP1$r"+format+name+xterm.ST, args...)
	}
	switch name {
	case "m":
		sgr := emulator.AppendSGR(nil, t.unpack())
		answer("%s", sgr[len("\x1b["):len(sgr)-len("m")])
	case "r":
		answer("%d;%d", t.margins.top+1, t.margins.bottom+1)
	case "s":
		answer("%d;%d", t.margins.left+1, t.margins.right+1)
	case "t", "*|":
		answer("%d", t.rows)
	case "$|":
		answer("%d", t.cols)
	case " q":
		const steadyBlock = 2
		answer("%d", cmp.Or(t.cursorStyle, steadyBlock))
	case `"p`:
		answer("%d;1", 60+t.level)
	case `"q`:
		answer("%d", t.style/protected)
	case "*x":
		answer("%d", t.extent)
	case "$}", "$~": // there is no status line
		answer("0")
	default:
		t.window.Reply("\x1bP0$r\x1b\\")
	}
}

// reportCommonStyle handles XTREPORTSGR: the attributes and colours that all cells
// of a rectangle share, in xterm's order and notation.
func (t *Terminal) reportCommonStyle() {
	var common style
	a, ok := t.parseArea(0)
	if ok {
		common = t.visible[a.top].style(a.left)
	}
	for y := a.top; ok && y <= a.bottom; y++ {
		for x := a.left; x <= a.right; x++ {
			common = intersectStyles(common, t.visible[y].style(x))
		}
	}
	s := (&pen{style: common}).unpack()
	reply := "\x1b[0"
	for _, attribute := range []struct {
		isSet     bool
		parameter string
	}{
		{s.Attrs&emulator.Bold != 0, ";1"},
		{s.Underline != emulator.UnderlineNone && s.Underline != emulator.UnderlineDouble, ";4"},
		{s.Attrs&emulator.Blink != 0, ";5"},
		{s.Attrs&emulator.Inverse != 0, ";7"},
		{s.Attrs&emulator.Hidden != 0, ";8"},
		{s.Attrs&emulator.Dim != 0, ";2"},
		{s.Attrs&emulator.Italic != 0, ";3"},
		{s.Attrs&emulator.Strike != 0, ";9"},
		{s.Underline == emulator.UnderlineDouble, ";21"},
	} {
		if attribute.isSet {
			reply += attribute.parameter
		}
	}
	t.window.Reply("%s%s%sm", reply, formatReportedColor(s.Fg, 30), formatReportedColor(s.Bg, 40))
}

func intersectStyles(a, b style) style {
	for _, field := range [...]style{fgMask, bgMask, underlineMask} {
		if a&field != b&field {
			a &^= field
		}
	}
	return a & b
}

// formatReportedColor returns the SGR parameter of a colour. The base is 30 or 40.
func formatReportedColor(color emulator.Color, base int) string {
	if rgb, ok := color.RGB(); ok {
		return fmt.Sprintf(";%d:2::%d:%d:%d", base+8, rgb.R, rgb.G, rgb.B)
	}
	switch index, ok := color.Index(); {
	case !ok:
		return ""
	case index >= 16:
		return fmt.Sprintf(";%d:5:%d", base+8, index)
	case index >= 8:
		return fmt.Sprintf(";%d", base+60+int(index)-8)
	default:
		return fmt.Sprintf(";%d", base+int(index))
	}
}

// XTCHECKSUM's flags.
const (
	checksumPositive = 1 << iota
	checksumNoAttributes
	checksumKeepBlanks
	checksumSkipUndrawn
	checksumWholeCharacters
)

// reportChecksum handles DECRQCRA as xterm 379 does: the negated sum of the cells'
// characters and attributes.
func (t *Terminal) reportChecksum(id int) {
	sum, first := 0, true
	a, ok := t.parseArea(2)
	for y := a.top; ok && y <= a.bottom; y++ {
		r := t.visible[y]
		for x := a.left; x <= a.right; x++ {
			drawn := r.code(x) >= codeWideTail
			if !drawn && !first && t.checksumFlags&checksumSkipUndrawn != 0 {
				continue
			}
			if value := t.computeCellChecksum(r, x); first || drawn || value != ' ' || t.checksumFlags&checksumKeepBlanks != 0 {
				sum += value
			}
			first = false
		}
	}
	if t.checksumFlags&checksumPositive == 0 {
		sum = -sum
	}
	t.window.Reply("\x1bP%d!~%04X\x1b\\", id, uint16(sum))
}

func (t *Terminal) computeCellChecksum(r *row, x int) int {
	value := int(' ')
	if cluster := r.appendCluster(t.parser.cluster[:0], x); len(cluster) > 0 && r.style(x)&attrStyle(emulator.Hidden) == 0 {
		char, _ := utf8.DecodeRune(cluster)
		if value = int(char); t.checksumFlags&checksumWholeCharacters == 0 {
			value &= 0xff
		}
	}
	if t.checksumFlags&checksumNoAttributes == 0 {
		for i, bits := range [...]style{
			underlineMask, attrStyle(emulator.Inverse), attrStyle(emulator.Blink), attrStyle(emulator.Bold),
		} {
			if r.style(x)&bits != 0 {
				value += 0x10 << i
			}
		}
	}
	return value
}
