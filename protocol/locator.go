package protocol

// Locator is one stage of a query for cells on the screen. It is a plain
// value, resolved again at each use.
//
// A stage finds Text, or else runs of cells in a Style or Link, or else starts
// from its Parent's matches, unless it finds a Node. A stage with only a PaneScope
// matches that pane or line. And, Or, Has and HasNot then apply in that order,
// and Match or Nth selects from what is left.
type Locator struct {
	Text       *string `json:"text,omitempty" help:"text to find"`
	Regex      bool    `json:"regex,omitempty" help:"treat the text as a regular expression"`
	Word       bool    `json:"word,omitempty" help:"a match may not start or end inside a word"`
	Whitespace string  `json:"whitespace,omitempty" help:"exact (the default), or normalize to read any run of whitespace as one space"`

	Style *TextStyle `json:"style,omitempty" help:"style that the text must have; alone, finds runs of cells in that style"`
	Link  *string    `json:"link,omitempty" help:"OSC 8 target that the text must have, empty for none; alone, finds runs of linked cells"`

	MatchStyle *TextStyle `json:"match_style,omitempty" help:"keep the matches that are wholly in this style, before one is selected"`

	Node *NodeQuery `json:"node,omitempty" help:"find nodes of the semantic tree, instead of text"`

	After  *Locator `json:"after,omitempty" help:"search only after this anchor, which must select one match"`
	Before *Locator `json:"before,omitempty" help:"search only before this anchor, which must select one match"`

	Parent    *Locator `json:"parent,omitempty" help:"search relative to each match of this locator"`
	Direction string   `json:"direction,omitempty" help:"where to search from the parent: within (the default), after or before"`

	And    []Locator `json:"and,omitempty" help:"keep the cells that all of these locators match"`
	Or     []Locator `json:"or,omitempty" help:"take the cells that any of these locators matches"`
	Has    *Locator  `json:"has,omitempty" help:"keep the matches that contain a match of this locator"`
	HasNot *Locator  `json:"has_not,omitempty" help:"keep the matches that contain no match of this locator"`

	Match string `json:"match,omitempty" help:"which matches to select: any, unique, first or last"`
	Nth   *int   `json:"nth,omitempty" help:"select the match with this index, counting from 0"`

	Full   bool    `json:"full,omitempty" help:"search the scrollback too"`
	Region *Region `json:"region,omitempty" help:"search only this rectangle of the screen"`
	PaneScope
}

// TextStyle lists the properties that cells must have. Omitted properties match any value.
type TextStyle struct {
	Fg             string `json:"fg,omitempty" help:"foreground colour: default, a name, 0-255, #rrggbb or r,g,b"`
	Bg             string `json:"bg,omitempty" help:"background colour: default, a name, 0-255, #rrggbb or r,g,b"`
	UnderlineColor string `json:"underline_color,omitempty" help:"underline colour: default, a name, 0-255, #rrggbb or r,g,b"`
	UnderlineStyle string `json:"underline_style,omitempty" help:"none, single, double, curly, dotted or dashed"`
	Bold           *bool  `json:"bold,omitempty" help:"whether the text is bold"`
	Dim            *bool  `json:"dim,omitempty" help:"whether the text is dim"`
	Italic         *bool  `json:"italic,omitempty" help:"whether the text is italic"`
	Inverse        *bool  `json:"inverse,omitempty" help:"whether the text is in inverse video"`
	Hidden         *bool  `json:"hidden,omitempty" help:"whether the text is concealed"`
	Strikethrough  *bool  `json:"strikethrough,omitempty" help:"whether the text is struck through"`
	Blink          *bool  `json:"blink,omitempty" help:"whether the text blinks"`
}

// Region is a rectangle of the screen, in cells.
type Region struct {
	H int `json:"h" help:"height in cells"`
	W int `json:"w" help:"width in cells"`
	X int `json:"x" help:"leftmost column, counting from 0"`
	Y int `json:"y" help:"top row, counting from 0"`
}

// Match is one occurrence of a locator. End is just past its last cell,
// in that cell's row, and Spans has one entry for each row touched.
type Match struct {
	End   Position `json:"end"`
	Node  *Node    `json:"node,omitempty"` // if the locator was for nodes
	Spans []Span   `json:"spans"`
	Start Position `json:"start"`
	Text  string   `json:"text"`
}

// Position is a cell's coordinates.
type Position struct {
	Column int `json:"column"`
	Row    int `json:"row"`
}

// Span is the columns of one row from Start up to, but not including, End.
type Span struct {
	End   int `json:"end"`
	Row   int `json:"row"`
	Start int `json:"start"`
}
