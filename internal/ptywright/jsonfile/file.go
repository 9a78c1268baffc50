// Package jsonfile reads JSON that people write into structs, and says where a
// file is wrong: its line, column and key. The rules come from struct tags, and
// so does the JSON Schema that editors get:
//
//	need      "*" if the key must be there, or the values of "type" that need it
//	enum      the values that a string may have
//	min, max  a number's range, or the least length of a list
//	help      one line for people
//
// Unknown keys are ignored, unless the struct is Closed.
package jsonfile

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Error is something wrong at one position in a file.
type Error struct {
	File         string
	Line, Column int    // from 1; 0 for the file as a whole
	Key          string // such as steps[2].text
	Cause        string
}

func (f *Error) Error() string {
	if f.Line == 0 {
		return f.File + ": " + f.Describe()
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Describe())
}

// Describe returns the error without its file and line.
func (f *Error) Describe() string { return strings.TrimPrefix(f.Key+": "+f.Cause, ": ") }

// Unwrap classifies the error as a usage error.
func (f *Error) Unwrap() error { return protocol.Usagef("%s", f.Error()) }

// AsError returns err as an Error. Any other error is about the file as a whole.
func AsError(err error) *Error {
	if fileErr, ok := errors.AsType[*Error](err); ok {
		return fileErr
	}
	return &Error{Cause: err.Error()}
}

// NewKeyError is for a Check method that knows which of its keys is wrong.
func NewKeyError(key, format string, args ...any) error {
	return &Error{Key: key, Cause: fmt.Sprintf(format, args...)}
}

// Document is a file's text.
type Document struct {
	Name string // identifies it in errors
	Text string

	positions map[string]position
}

type position struct{ line, column int }

// Decode fills a struct. Any error is an *Error.
func (d *Document) Decode(into any) error {
	var root any
	if err := protocol.Unmarshal([]byte(d.Text), &root); err != nil {
		at := position{1, 1}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			at, err = at.after(d.Text[:syntax.ByteOffset]), syntax.Err
		}
		return &Error{File: d.Name, Line: at.line, Column: at.column, Cause: "invalid JSON: " + err.Error()}
	}
	fileErr := fill(reflect.ValueOf(into).Elem(), root, "")
	if fileErr == nil {
		return nil
	}
	// Only the path to the key is indexed, as a cassette can have millions of values.
	at := findPosition(d.indexPositions(func(key string) bool { return strings.HasPrefix(fileErr.Key, key) }), fileErr.Key)
	fileErr.File, fileErr.Line, fileErr.Column = d.Name, at.line, at.column
	return fileErr
}

// Line is where a key's value starts.
func (d *Document) Line(key string) int {
	if d.positions == nil {
		// Only steps are looked up, at the top of a script or flow or in a cassette's spec.
		d.positions = d.indexPositions(func(key string) bool { return len(key) <= maxIndexedKeyLength && !strings.Contains(key, "].") })
	}
	return findPosition(d.positions, key).line
}

const maxIndexedKeyLength = 64

// findPosition returns the position of a key or, if it is missing, of its closest ancestor.
func findPosition(positions map[string]position, key string) position {
	for {
		if at, ok := positions[key]; ok || key == "" {
			return at
		}
		key = key[:max(strings.LastIndexAny(key, ".["), 0)]
	}
}

// indexPositions notes where each included value starts. The text is known to be valid.
func (d *Document) indexPositions(includesKey func(key string) bool) map[string]position {
	positions := map[string]position{}
	decoder := jsontext.NewDecoder(strings.NewReader(d.Text), protocol.JSONOptions())
	endKinds := []jsontext.Kind{jsontext.KindEndObject, jsontext.KindEndArray, jsontext.KindInvalid}
	at, passed := position{1, 1}, 0
	var visit func(key string)
	visit = func(key string) {
		if !includesKey(key) {
			_ = decoder.SkipValue()
			return
		}
		start := len(d.Text) - len(strings.TrimLeft(d.Text[decoder.InputOffset():], " \t\r\n,:"))
		at, passed = at.after(d.Text[passed:start]), start
		positions[key] = at
		kind := decoder.PeekKind()
		if kind != jsontext.KindBeginObject && kind != jsontext.KindBeginArray {
			_ = decoder.SkipValue()
			return
		}
		_, _ = decoder.ReadToken()
		for i := 0; !slices.Contains(endKinds, decoder.PeekKind()); i++ {
			inner := fmt.Sprintf("[%d]", i)
			if kind == jsontext.KindBeginObject {
				name, _ := decoder.ReadToken()
				inner = name.String()
			}
			visit(join(key, inner))
		}
		_, _ = decoder.ReadToken()
	}
	visit("")
	return positions
}

func (p position) after(text string) position {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p, text = position{p.line + strings.Count(text, "\n"), 1}, text[last+1:]
	}
	return position{p.line, p.column + utf8.RuneCountInString(text)}
}

func join(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

// Compact writes plain values as JavaScript's JSON.stringify does.
func Compact(value any) string {
	data, _ := protocol.Marshal(value, jsontext.EscapeForJS(false)) // plain values
	return string(data)
}

// Indented is Compact with two spaces for each level.
func Indented(value any) string {
	data, _ := protocol.Marshal(value, jsontext.EscapeForJS(false), jsontext.WithIndent("  ")) // plain values
	return string(data)
}

// Write replaces a file atomically.
func Write(path string, value any) error { return files.WriteText(path, Indented(value)+"\n") }
