// Package jsonquery converts the JSON queries of `expect query` and the related
// commands to locators. It validates their structure; package locator validates
// texts, patterns and colours.
package jsonquery

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"

	"tuitest.example/tui-test/protocol"
)

// maxDepth bounds the work of decoding, as each level decodes its selector's body again.
const maxDepth = 64

type query struct {
	Selector *struct {
		Kind string         `json:"kind"`
		Body jsontext.Value `json:"selector"`
	} `json:"selector"`
	Occurrence jsontext.Value `json:"occurrence"`
	Within     *query         `json:"within"`
	Direction  string         `json:"direction"`
	Style      style          `json:"style"`
}

// style converts to protocol.TextStyle, whose colours have other JSON names.
type style struct {
	Fg             string `json:"foreground"`
	Bg             string `json:"background"`
	UnderlineColor string `json:"underline_color"`
	UnderlineStyle string `json:"underline_style"`
	Bold           *bool  `json:"bold"`
	Dim            *bool  `json:"dim"`
	Italic         *bool  `json:"italic"`
	Inverse        *bool  `json:"inverse"`
	Hidden         *bool  `json:"hidden"`
	Strikethrough  *bool  `json:"strikethrough"`
	Blink          *bool  `json:"blink"`
}

// convert returns nil for a style with no properties.
func (s style) convert() *protocol.TextStyle {
	if s == (style{}) {
		return nil
	}
	return new(protocol.TextStyle(s))
}

type anchor struct {
	Text       *string        `json:"text"`
	Regex      bool           `json:"regex"`
	Occurrence jsontext.Value `json:"occurrence"`
}

// Parse returns the locator that a JSON query describes.
func Parse(data []byte) (*protocol.Locator, error) {
	var root query
	if err := protocol.UnmarshalStrictField(data, &root); err != nil {
		return nil, err
	}
	c := new(converter)
	locator := c.convertQuery(&root)
	return locator, c.err
}

// converter keeps the first error, and converts no further query after it.
type converter struct {
	depth int
	err   error
}

// require records message as an error unless condition holds.
func (c *converter) require(condition bool, message string) {
	if !condition {
		c.err = cmp.Or(c.err, errors.New(message))
	}
}

func (c *converter) decodeBody(q *query, target any) {
	c.require(len(q.Selector.Body) > 0, `"selector" needs its own "selector", with the fields of its kind`)
	if err := protocol.UnmarshalStrictField(q.Selector.Body, target); err != nil {
		c.err = cmp.Or(c.err, fmt.Errorf("%s selector: %w", q.Selector.Kind, err))
	}
}

func (c *converter) convertQuery(q *query) *protocol.Locator {
	if q == nil {
		return nil
	}
	c.depth++
	defer func() { c.depth-- }()
	c.require(c.depth <= maxDepth, fmt.Sprintf("queries are nested more than %d levels deep", maxDepth))
	if c.require(q.Selector != nil, `a query needs a "selector"`); c.err != nil {
		return new(protocol.Locator)
	}
	l := c.convertSelector(q)
	direction := cmp.Or(q.Direction, "within")
	c.require(slices.Contains([]string{"within", "after", "before"}, direction), fmt.Sprintf("invalid direction %q: expected within, after or before", direction))
	c.require(direction == "within" || q.Within != nil, fmt.Sprintf(`direction %q needs a parent query in "within"`, direction))
	if q.Within != nil {
		l.Parent, l.Direction = c.convertQuery(q.Within), direction
	}
	l.MatchStyle = q.Style.convert()
	c.setOccurrence(l, q.Occurrence)
	return l
}

func (c *converter) convertSelector(q *query) *protocol.Locator {
	switch q.Selector.Kind {
	case "text":
		return c.convertText(q)
	case "style":
		var body struct {
			Style style `json:"style"`
			Full  bool  `json:"full"`
		}
		c.decodeBody(q, &body)
		c.require(body.Style != style{}, "a style selector needs at least one style property")
		return &protocol.Locator{Style: body.Style.convert(), Full: body.Full}
	case "link":
		var body struct {
			URI  *string `json:"uri"`
			Full bool    `json:"full"`
		}
		c.decodeBody(q, &body)
		c.require(body.URI != nil, `a link selector needs a "uri"`)
		return &protocol.Locator{Link: body.URI, Full: body.Full}
	case "and", "or", "filter":
		c.require(q.Within == nil && q.Style == style{}, "composition nodes do not accept scope or style fields")
		return c.convertComposition(q)
	}
	c.require(false, fmt.Sprintf("invalid selector kind %q: expected text, style, link, and, or or filter", q.Selector.Kind))
	return new(protocol.Locator)
}

func (c *converter) convertText(q *query) *protocol.Locator {
	var body struct {
		Text       *string `json:"text"`
		Regex      bool    `json:"regex"`
		Full       bool    `json:"full"`
		Whitespace string  `json:"whitespace"`
		Scope      struct {
			After  *anchor `json:"after"`
			Before *anchor `json:"before"`
		} `json:"scope"`
	}
	c.decodeBody(q, &body)
	c.require(body.Text != nil, `a text selector needs a "text"`)
	return &protocol.Locator{
		Text: body.Text, Regex: body.Regex, Full: body.Full, Whitespace: body.Whitespace,
		After: c.convertAnchor(body.Scope.After, body.Whitespace), Before: c.convertAnchor(body.Scope.Before, body.Whitespace),
	}
}

func (c *converter) convertAnchor(a *anchor, whitespace string) *protocol.Locator {
	if a == nil {
		return nil
	}
	c.require(a.Text != nil, `an anchor needs a "text"`)
	l := &protocol.Locator{Text: a.Text, Regex: a.Regex, Whitespace: whitespace}
	c.setOccurrence(l, a.Occurrence)
	return l
}

func (c *converter) convertComposition(q *query) *protocol.Locator {
	if q.Selector.Kind == "filter" {
		var body struct {
			Input  *query `json:"input"`
			Has    *query `json:"has"`
			HasNot *query `json:"has_not"`
		}
		c.decodeBody(q, &body)
		c.require(body.Input != nil && cmp.Or(body.Has, body.HasNot) != nil, `a filter needs an "input", and "has" or "has_not"`)
		return &protocol.Locator{Parent: c.convertQuery(body.Input), Has: c.convertQuery(body.Has), HasNot: c.convertQuery(body.HasNot)}
	}
	var body struct {
		Left  *query `json:"left"`
		Right *query `json:"right"`
	}
	c.decodeBody(q, &body)
	if c.require(body.Left != nil && body.Right != nil, fmt.Sprintf(`%q needs a "left" and a "right" query`, q.Selector.Kind)); c.err != nil {
		return new(protocol.Locator)
	}
	operands := []protocol.Locator{*c.convertQuery(body.Left), *c.convertQuery(body.Right)}
	if q.Selector.Kind == "and" {
		return &protocol.Locator{And: operands}
	}
	return &protocol.Locator{Or: operands}
}

func (c *converter) setOccurrence(l *protocol.Locator, occurrence jsontext.Value) {
	var isValid bool
	switch occurrence.Kind() {
	case jsontext.KindInvalid, jsontext.KindNull:
		return
	case jsontext.KindString:
		isValid = protocol.Unmarshal(occurrence, &l.Match) == nil && slices.Contains([]string{"any", "unique", "first", "last"}, l.Match)
	default:
		var index struct {
			Nth *int `json:"nth"`
		}
		isValid = protocol.UnmarshalStrict(occurrence, &index) == nil && index.Nth != nil && *index.Nth >= 0
		l.Nth = index.Nth
	}
	c.require(isValid, `invalid occurrence: expected "any", "unique", "first", "last" or {"nth":N}, with N from 0`)
}
