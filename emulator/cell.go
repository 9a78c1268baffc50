package emulator

// Cell is one column of one row, as readers see it. Backends store cells in
// their own, smaller forms.
type Cell struct {
	// Text is a grapheme cluster: " " for a blank, "" for a WideTail.
	Text string
	Kind CellKind
	Style
}

// Blank is a cell that nothing has been drawn in.
func Blank() Cell { return Cell{Text: " "} }

// CellKind says how a cell relates to its neighbours.
type CellKind uint8

// The kinds of cell. The last three are blanks.
const (
	Single   CellKind = iota
	Wide              // the first half of a wide character
	WideTail          // the second half
	Filler            // the last column, left over when a wide character wrapped
	TabStart          // where a tab began
	TabFill           // the other blanks that the tab skipped
)

// Style is how a cell is drawn. The zero value is the default.
type Style struct {
	Fg, Bg, UnderlineColor Color
	Attrs                  Attr
	Underline              Underline
	Link                   *Link // nil outside an OSC 8 link; compare with Equal
}

// Equal reports whether two styles have the same appearance and link.
func (s Style) Equal(o Style) bool {
	if s.Link != nil && o.Link != nil && *s.Link == *o.Link {
		o.Link = s.Link
	}
	return s == o
}

// Link is an OSC 8 hyperlink. It never changes once made.
type Link struct {
	URI, ID string
}

// Attr is a set of SGR attributes.
type Attr uint8

// The SGR attributes.
const (
	Bold Attr = 1 << iota
	Dim
	Italic
	Blink
	Inverse
	Hidden
	Strike
	Overline
)

// Underline is an underline style, numbered as in SGR 4:n.
type Underline uint8

// The underline styles.
const (
	UnderlineNone Underline = iota
	UnderlineSingle
	UnderlineDouble
	UnderlineCurly
	UnderlineDotted
	UnderlineDashed
)

func (u Underline) String() string {
	return [...]string{"none", "single", "double", "curly", "dotted", "dashed"}[u]
}
