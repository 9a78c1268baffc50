package native

const tabWidth = 8

// growTabs gives new columns the default tab stops.
func (t *Terminal) growTabs() {
	known := len(t.tabs)
	if known >= t.cols {
		return
	}
	t.tabs = append(t.tabs, make([]bool, t.cols-known)...)
	for x := (known + tabWidth - 1) / tabWidth * tabWidth; x < t.cols; x += tabWidth {
		t.tabs[x] = true
	}
}

// tabForward handles CHT. As in xterm, a pending wrap stays pending.
func (t *Terminal) tabForward(n int) {
	for limit := t.rightLimit(); n > 0 && t.x < limit; {
		if t.x++; t.tabs[t.x] {
			n--
		}
	}
}

// tabBackward handles CBT. Here too, xterm keeps a pending wrap.
func (t *Terminal) tabBackward(n int) {
	for limit := t.getAddressableArea().left; n > 0 && t.x > limit; {
		if t.x--; t.tabs[t.x] {
			n--
		}
	}
}

// tab handles HT. If it skips only blanks they are marked, so that the tab can
// be read back.
func (t *Terminal) tab() {
	if t.wrapPending && t.modes&modeTabWraps != 0 && t.modes&modeAutowrap != 0 {
		t.wrap()
	}
	from := t.x
	t.tabForward(1)
	if from == t.x {
		return
	}
	for x := from; x < t.x; x++ {
		if t.visible[t.y].code(x) != codeBlank {
			return
		}
	}
	r := t.edit(t.y)
	r.extend(t.x)
	fill(r.codes[from:t.x], codeTabFill)
	r.codes[from] = codeTabStart
}

// clearTabs handles TBC.
func (t *Terminal) clearTabs(which int) {
	switch which {
	case 0:
		t.tabs[t.x] = false
	case 3:
		clear(t.tabs)
	}
}
