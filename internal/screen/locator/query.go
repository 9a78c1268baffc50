package locator

import (
	"reflect"

	"tuitest.example/tui-test/protocol"
)

// FromQuery returns the locator that a query describes. Its errors are usage errors.
func FromQuery(q *protocol.Query) (protocol.Locator, error) {
	if q.Locator != nil {
		return *q.Locator, rejectFlatParameters(q)
	}
	region, err := ParseRegion(q.Region)
	l := protocol.Locator{
		Text: &q.Text, Regex: q.Regex, Word: q.Word, Whitespace: q.Whitespace, Link: q.Link,
		Match: q.Match, Nth: q.Nth, Full: q.Full, Region: region, PaneScope: q.PaneScope,
	}
	if q.Given() && q.Text == "" {
		l.Text, l.Node = nil, &q.NodeQuery
	} else if q.Given() {
		l.Parent = &protocol.Locator{Node: &q.NodeQuery}
	}
	style := protocol.TextStyle{
		Fg: q.Fg, Bg: q.Bg, UnderlineColor: q.UnderlineColor, UnderlineStyle: q.UnderlineStyle,
		Bold: q.Bold, Dim: q.Dim, Italic: q.Italic, Inverse: q.Inverse,
		Hidden: q.Hidden, Strikethrough: q.Strikethrough, Blink: q.Blink,
	}
	if style != (protocol.TextStyle{}) {
		l.Style = &style
	}
	if q.AfterText != "" {
		l.After = &protocol.Locator{Text: &q.AfterText, Regex: q.AfterRegex, Whitespace: q.Whitespace, Match: q.AfterMatch, Nth: q.AfterNth}
	}
	if q.BeforeText != "" {
		l.Before = &protocol.Locator{Text: &q.BeforeText, Regex: q.BeforeRegex, Whitespace: q.Whitespace, Match: q.BeforeMatch, Nth: q.BeforeNth}
	}
	return l, err
}

// rejectFlatParameters returns an error for any parameter that q.Locator would override.
func rejectFlatParameters(q *protocol.Query) error {
	for _, p := range protocol.ParamsOf(reflect.TypeFor[protocol.Query]()) {
		if value := p.Field(q); p.Key != "locator" && !value.IsZero() && (p.Default == "" || value.String() != p.Default) {
			return protocol.Usagef("%q cannot be used with \"locator\"; express it in the locator", p.Key)
		}
	}
	return nil
}
