package protocol

// Query selects text on the screen: either the flat form that flags set, or a
// Locator that a library built.
type Query struct {
	Text       string `json:"text" arg:"required" min:"1" help:"the text to look for; with --role, --name or --ref it is optional"`
	Regex      bool   `json:"regex" help:"the text is a regular expression"`
	Word       bool   `json:"word" help:"a match may not start or end inside a word"`
	Full       bool   `json:"full" conflicts:"region" help:"search the scrollback too"`
	Whitespace string `json:"whitespace" default:"exact" enum:"exact,normalize" help:"whether runs of white space count as one space"`
	Match      string `json:"match" listed:"match_mode" enum:"any,unique,first,last" help:"which matches to select"`
	Nth        *int   `json:"nth" conflicts:"match" help:"select one match, counting from 0"`
	RegionOptions

	AfterText   string `json:"after_text" min:"1" help:"only after this text"`
	AfterRegex  bool   `json:"after_regex" requires:"after-text" help:"that text is a regular expression"`
	AfterMatch  string `json:"after_match" requires:"after-text" enum:"any,unique,first,last" help:"which match of it"`
	AfterNth    *int   `json:"after_nth" requires:"after-text" conflicts:"after-match" help:"which match of it, counting from 0"`
	BeforeText  string `json:"before_text" min:"1" help:"only before this text"`
	BeforeRegex bool   `json:"before_regex" requires:"before-text" help:"that text is a regular expression"`
	BeforeMatch string `json:"before_match" requires:"before-text" enum:"any,unique,first,last" help:"which match of it"`
	BeforeNth   *int   `json:"before_nth" requires:"before-text" conflicts:"before-match" help:"which match of it, counting from 0"`

	Fg             string  `json:"fg" min:"1" help:"foreground: default, a name, 0-255, #rrggbb or r,g,b"`
	Bg             string  `json:"bg" min:"1" help:"background, in the same forms"`
	UnderlineColor string  `json:"underline_color" min:"1" help:"underline colour, in the same forms"`
	UnderlineStyle string  `json:"underline_style" min:"1" help:"none, single, double, curly, dotted or dashed"`
	Bold           *bool   `json:"bold" help:"bold, or with =false not bold"`
	Dim            *bool   `json:"dim" help:"dim, or with =false not dim"`
	Italic         *bool   `json:"italic" help:"italic, or with =false not italic"`
	Inverse        *bool   `json:"inverse" help:"inverse, or with =false not inverse"`
	Hidden         *bool   `json:"hidden" help:"hidden, or with =false not hidden"`
	Strikethrough  *bool   `json:"strikethrough" help:"struck through, or with =false not"`
	Blink          *bool   `json:"blink" help:"blinking, or with =false not"`
	Link           *string `json:"link" help:"linked to this URI; empty for no link"`

	NodeQuery

	Locator *Locator `json:"locator" flag:"-" help:"a chained or composed locator, instead of all the above"`
}

// RegionOptions limits an operation to part of the screen.
type RegionOptions struct {
	Region string `json:"region" min:"1" help:"only this rectangle, as X,Y,W,H"`
	PaneScope
}

// MaskOptions excludes nondeterministic parts of the screen.
type MaskOptions struct {
	Mask       []string `json:"mask" help:"ignore text that matches this regex"`
	MaskRegion []string `json:"mask_region" help:"ignore this rectangle, as X,Y,W,H"`
	MaskPane   []string `json:"mask_pane" help:"ignore the content of this pane"`
	RegionOptions
}

// Filter selects lines of long output.
type Filter struct {
	Grep     string `json:"grep" help:"only lines that match this regex"`
	Context  int    `json:"context" requires:"grep" help:"lines to keep around each match"`
	Tail     int    `json:"tail" help:"only this many lines from the end"`
	MaxBytes *int   `json:"max_bytes" help:"the maximum number of bytes to print, 0 for all; exec and read default to 32768"`
}

// OmittedCounts counts the output that exceeded the limits.
type OmittedCounts struct {
	OmittedBytes int64 `json:"omitted_bytes,omitempty"`
	OmittedLines int   `json:"omitted_lines,omitempty"`
}
