package config

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	maxKeyDepth = 64
	maxKeyCount = 10_000
)

// DecodeTOML fills a map, or a struct that has every key. Its errors include their position.
func DecodeTOML(name string, text []byte, into any) error {
	if err := checkSyntax(name, text); err != nil {
		return err
	}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if err == nil {
		return nil
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: there is no key '%.200s'", name, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := invalid.Position()
		return fmt.Errorf("%s:%d:%d: %w", name, line, column, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// checkSyntax also rejects what exceeds maxKeyDepth or maxKeyCount, because
// decoding takes time in proportion to the square of each.
func checkSyntax(name string, text []byte) error {
	var parser unstable.Parser
	keyCount := 0
	for parser.Reset(text); parser.NextExpression(); {
		if key := findDeepKey(parser.Expression(), 0); key != nil {
			return fmt.Errorf("%s:%d: a key has more than %d levels", name, parser.Shape(key.Raw).Start.Line, maxKeyDepth)
		}
		if keyCount += countKeys(parser.Expression()); keyCount > maxKeyCount {
			return fmt.Errorf("%s has more than %d keys", name, maxKeyCount)
		}
	}
	syntaxErr, ok := errors.AsType[*unstable.ParserError](parser.Error())
	if !ok {
		return nil
	}
	start, cause := parser.Shape(parser.Range(syntaxErr.Highlight)).Start, syntaxErr.Message
	// The library would name only the first byte of a curly quote or a no-break space.
	if c, _ := utf8.DecodeRune(text[start.Offset:]); c > unicode.MaxASCII && c != utf8.RuneError {
		cause = fmt.Sprintf("unexpected character %#U; use plain quotes and spaces", c)
	}
	return fmt.Errorf("%s:%d:%d: invalid TOML: %s", name, start.Line, start.Column, cause)
}

// countKeys counts each part of a dotted key.
func countKeys(node *unstable.Node) (count int) {
	if node.Kind == unstable.Key {
		return 1
	}
	for children := node.Children(); children.Next(); {
		count += countKeys(children.Node())
	}
	return count
}

// findDeepKey returns the first part of a key under node that exceeds maxKeyDepth, or nil.
func findDeepKey(node *unstable.Node, depth int) *unstable.Node {
	for children := node.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.Key {
			if depth++; depth > maxKeyDepth {
				return child
			}
		}
	}
	for children := node.Children(); children.Next(); {
		if key := findDeepKey(children.Node(), depth); key != nil {
			return key
		}
	}
	return nil
}
