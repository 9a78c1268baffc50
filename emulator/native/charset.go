package native

// charsets is the state of ISO 2022's character sets. Zero means ASCII throughout.
type charsets struct {
	slots  [4]charset // G0 to G3
	locked uint8      // the slot in use
	single uint8      // the slot for the next character only, or zero
}

type charset uint8

const (
	charsetASCII charset = iota
	charsetBritish
	charsetLineDrawing
)

// designate handles SCS. Other national sets read as ASCII, as in xterm under UTF-8.
func (c *charsets) designate(slot, name byte) {
	switch name {
	case '0':
		c.slots[slot] = charsetLineDrawing
	case 'A':
		c.slots[slot] = charsetBritish
	default:
		c.slots[slot] = charsetASCII
	}
}

// active reports whether the next character needs translate.
func (c *charsets) active() bool { return c.slots[c.locked&3] != charsetASCII || c.single != 0 }

// lineDrawing is DEC Special Graphics, from '_' to '~'.
var lineDrawing = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

// TranslateLineDrawing returns the character that char selects in DEC Special Graphics.
func TranslateLineDrawing(char rune) rune {
	if '_' <= char && char <= '~' {
		return lineDrawing[char-'_']
	}
	return char
}

func (c *charsets) translate(char rune) rune {
	set := c.slots[c.locked]
	if c.single != 0 {
		set, c.single = c.slots[c.single], 0
	}
	switch {
	case set == charsetLineDrawing:
		return TranslateLineDrawing(char)
	case set == charsetBritish && char == '#':
		return '£'
	}
	return char
}
