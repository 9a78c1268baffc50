package native

import "tuitest.example/tui-test/emulator/internal/xterm"

// executeControl handles a C0 control, in any state but a string.
func (t *Terminal) executeControl(b byte) {
	switch b {
	case xterm.ESC:
		t.parser.begin(stateEscape)
		return
	case '\r':
		t.carriageReturn()
	case '\n', '\v', '\f':
		t.index()
		if t.modes&modeNewline != 0 {
			t.carriageReturn()
		}
	case '\b':
		t.moveLeft(1)
	case '\t':
		t.tab()
	case xterm.BEL:
		t.window.Bells++
	case 0x0e: // SO
		t.charsets.locked = 1
	case 0x0f: // SI
		t.charsets.locked = 0
	case xterm.CAN, xterm.SUB:
		t.parser.state = stateGround
	}
	t.last = 0
}

func (t *Terminal) dispatchEscape(final byte) {
	p := &t.parser
	switch p.intermediate {
	case 0:
		if final == '[' {
			p.begin(stateCSI)
			return
		}
		if p.text.Begin(final) {
			p.state = stateString
		}
		t.dispatchPlainEscape(final)
	case '(', ')', '*', '+':
		t.charsets.designate(p.intermediate-'(', final)
	case '#':
		if final == '8' {
			t.drawAlignmentPattern()
		}
	}
	t.last = 0
}

func (t *Terminal) dispatchPlainEscape(final byte) {
	switch final {
	case '6':
		t.backIndex()
	case '7':
		t.saved = t.cursor
	case '8':
		t.restoreCursor()
	case '9':
		t.forwardIndex()
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.set(modeKeypad, final == '=')
	case 'D':
		t.index()
	case 'E': // NEL
		t.index()
		t.carriageReturn()
	case 'H': // HTS
		t.tabs[t.x] = true
	case 'M':
		t.reverseIndex()
	case 'N', 'O': // SS2, SS3
		t.charsets.single = 2 + final - 'N'
	case 'V', 'W': // SPA, EPA
		t.protect(protectISO, final == 'V')
	case 'Z': // DECID
		t.window.Identify(0, 'c', 0)
	case 'c':
		t.hardReset()
	case 'n', 'o': // LS2, LS3
		t.charsets.locked = 2 + final - 'n'
	}
}

func (t *Terminal) dispatchCSI(final byte) {
	switch p := &t.parser; {
	case final == 'm' && p.prefix|p.intermediate == 0:
		t.selectRendition()
		return
	case p.colons != 0:
	case p.intermediate != 0:
		t.dispatchIntermediateCSI(final)
	case p.prefix != 0:
		t.dispatchPrivateCSI(final)
	default:
		t.dispatchPlainCSI(final)
	}
	t.last = 0
}

func (t *Terminal) dispatchPlainCSI(final byte) {
	p := &t.parser
	n, which := p.arg(0, 1), p.arg(0, 0)
	switch final {
	case '@': // ICH
		t.shiftChars(n)
	case 'A':
		t.moveUp(n)
	case 'B':
		t.moveDown(n)
	case 'C':
		t.moveRight(n)
	case 'D':
		t.moveLeft(n)
	case 'E': // CNL
		t.moveDown(n)
		t.carriageReturn()
	case 'F': // CPL
		t.moveUp(n)
		t.carriageReturn()
	case 'G', '`': // CHA, HPA
		_, y := t.getPosition()
		t.moveTo(n-1, y)
	case 'H', 'f': // CUP, HVP
		t.moveTo(p.arg(1, 1)-1, n-1)
	case 'I':
		t.tabForward(n)
	case 'J':
		t.eraseDisplay(which, false)
	case 'K':
		t.eraseLine(which, false)
	case 'L':
		t.insertLines(n)
	case 'M':
		t.deleteLines(n)
	case 'P': // DCH
		t.shiftChars(-n)
	case 'S':
		t.scrollUp(n)
	case 'T', '^': // SD; with more parameters, xterm's highlight tracking
		if p.count <= 1 {
			t.shiftDown(t.margins.top, n)
		}
	case 'X':
		t.eraseChars(n)
	case 'Z':
		t.tabBackward(n)
	case 'a': // HPR
		x, y := t.getPosition()
		t.moveTo(x+n, y)
	case 'b':
		t.repeat(n)
	case 'c':
		t.window.Identify(0, final, which)
	case 'd': // VPA
		x, _ := t.getPosition()
		t.moveTo(x, n-1)
	case 'e': // VPR
		x, y := t.getPosition()
		t.moveTo(x, y+n)
	case 'g':
		t.clearTabs(which)
	case 'h', 'l': // SM, RM
		for _, mode := range p.args() {
			t.modes.set(ansiMode(int(mode)), final == 'h')
		}
	case 'n':
		t.reportStatus(false)
	case 'r':
		t.setTopAndBottom(n, p.arg(1, maxSide))
	case 's':
		if t.modes&modeSideMargins != 0 {
			t.setLeftAndRight(n, p.arg(1, maxSide))
		} else {
			t.saved = t.cursor
		}
	case 't':
		t.window.Operate(which, p.arg(1, 0), t.cols, t.rows)
	case 'u':
		t.restoreCursor()
	}
}

func (t *Terminal) dispatchPrivateCSI(final byte) {
	p := &t.parser
	which := p.arg(0, 0)
	switch string([]byte{p.prefix, final}) {
	case "?h", "?l": // DECSET, DECRST
		for _, mode := range p.args() {
			t.setPrivateMode(int(mode), final == 'h')
		}
	case "?s":
		t.saveModes(p.args())
	case "?r":
		t.restoreModes(p.args())
	case "?J":
		t.eraseDisplay(which, true)
	case "?K":
		t.eraseLine(which, true)
	case "?W": // DECST8C
		if which == 5 {
			t.tabs = t.tabs[:0]
			t.growTabs()
		}
	case "?n":
		t.reportStatus(true)
	case "?S": // XTSMGRAPHICS: there are none
		t.window.Reply("\x1b[?%d;3;0S", which)
	case ">c", "=c", ">q":
		t.window.Identify(p.prefix, final, which)
	case ">m", ">n": // XTMODKEYS
		if which == xterm.OtherKeys || p.count == 0 && final == 'm' {
			t.modifyOtherKeys = uint8(min(p.arg(1, 0), 2))
		}
	case "?m": // XTQMODKEYS
		if which == xterm.OtherKeys {
			t.window.Reply("\x1b[>4;%dm", t.modifyOtherKeys)
		}
	case "?u":
		t.window.Reply("\x1b[?%du", t.kitty.Flags)
	case ">u":
		t.kitty.Push(which)
	case "<u":
		t.kitty.Pop(p.arg(0, 1))
	case "=u":
		t.kitty.Change(which, p.arg(1, 1))
	}
}

func (t *Terminal) dispatchIntermediateCSI(final byte) {
	p := &t.parser
	n, which := p.arg(0, 1), p.arg(0, 0)
	sequence := []byte{p.prefix, p.intermediate, final}
	if p.prefix == 0 {
		sequence = sequence[1:]
	}
	switch string(sequence) {
	case " @": // SL
		t.shiftColumns(t.margins.left, -n)
	case " A": // SR
		t.shiftColumns(t.margins.left, n)
	case " q": // DECSCUSR
		if which <= 6 {
			t.cursorStyle = which
		}
	case "!p":
		t.softReset()
	case `"p`: // DECSCL
		if 61 <= which && which <= 65 {
			t.softReset()
			t.level = min(which-60, vt420)
		}
	case `"q`: // DECSCA
		t.protect(protectDEC, which == 1)
	case "#y": // XTCHECKSUM
		t.checksumFlags = which
	case "#|":
		t.reportCommonStyle()
	case "$p", "?$p":
		t.reportMode(which, p.prefix == '?')
	case "$r", "$t":
		t.restyleArea(final == 't')
	case "$v":
		t.copyArea()
	case "$w":
		if which == 2 {
			t.reportTabStops()
		}
	case "$x":
		t.fillArea()
	case "$z", "${":
		t.eraseArea(final == '{')
	case "'}": // DECIC
		t.shiftColumns(t.x, n)
	case "'~": // DECDC
		t.shiftColumns(t.x, -n)
	case "*x": // DECSACE
		t.extent = which
	case "*y":
		t.reportChecksum(which)
	}
}

func (t *Terminal) dispatchString(s *xterm.String) {
	payload := s.Take()
	if s.Kind == xterm.DCS {
		t.dispatchDCS(string(payload))
	} else if link, ok := xterm.ParseLink(payload); ok {
		t.setExtras(t.extras().underlineColor, link)
	} else {
		t.window.Command(payload, s.Terminator)
	}
}
