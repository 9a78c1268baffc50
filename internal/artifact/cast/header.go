package cast

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// Header describes a cast of any version.
type Header struct {
	Cols, Rows    int
	Title         string
	IdleTimeLimit time.Duration    // zero when unset
	Palette       emulator.Palette // the default palette with the cast's theme applied
}

// headerFields is the union of the header fields of all versions.
type headerFields struct {
	Version       int         `json:"version"`
	Width         int         `json:"width"`
	Height        int         `json:"height"`
	Title         string      `json:"title"`
	IdleTimeLimit float64     `json:"idle_time_limit"`
	Theme         themeFields `json:"theme"`
	Term          struct {
		Cols  int         `json:"cols"`
		Rows  int         `json:"rows"`
		Theme themeFields `json:"theme"`
	} `json:"term"`
}

type themeFields struct {
	Foreground string `json:"fg"`
	Background string `json:"bg"`
	Palette    string `json:"palette"`
}

func (r *Reader) readHeader(line []byte) error {
	firstLine := r.lineNumber
	switch {
	case bytes.IndexByte(line, 0) >= 0:
		return &SyntaxError{firstLine, errors.New("not UTF-8 text; if the cast is compressed, decompress it first")}
	case line[0] != '{':
		return &SyntaxError{firstLine, errors.New(`expected an asciicast header, such as {"version":2,"width":80,"height":24}`)}
	}
	text := bytes.Clone(line)
	fields, err := decodeHeader(text)
	if isIncomplete(err) {
		if text, err = r.appendRemainingLines(text); err != nil {
			return err
		}
		// A truncated v1 cast is readable if its fields precede its events.
		if fields, err = decodeHeader(text); isIncomplete(err) && fields.Version == 1 {
			err = nil
		}
	}
	if err == nil {
		r.Header, err = fields.convert()
	}
	if r.relative = fields.Version != 2; err == nil && fields.Version == 1 {
		r.lineNumber = firstLine
		err = r.seekV1Events(text)
	}
	if err != nil {
		return &SyntaxError{firstLine, err}
	}
	return nil
}

func decodeHeader(text []byte) (fields headerFields, err error) {
	err = json.Unmarshal(text, &fields, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if typeErr, ok := errors.AsType[*json.SemanticError](err); ok {
		return fields, fmt.Errorf("the header's %q cannot be this %v", typeErr.JSONPointer.LastToken(), typeErr.JSONKind)
	}
	if err != nil {
		return fields, fmt.Errorf("the header is %w", describeJSONError(err))
	}
	return fields, nil
}

func (f *headerFields) convert() (Header, error) {
	header := Header{Cols: f.Width, Rows: f.Height, Title: f.Title, Palette: emulator.DefaultPalette()}
	theme := f.Theme
	switch f.Version {
	case 1, 2:
	case 3:
		header.Cols, header.Rows, theme = f.Term.Cols, f.Term.Rows, f.Term.Theme
	default:
		return header, fmt.Errorf("asciicast version %d is not supported: expected 1, 2 or 3", f.Version)
	}
	var err error
	if header.IdleTimeLimit, err = convertSeconds(f.IdleTimeLimit); err != nil {
		return header, fmt.Errorf("idle_time_limit: %w", err)
	}
	if err := theme.applyTo(&header.Palette); err != nil {
		return header, fmt.Errorf("theme: %w", err)
	}
	return header, checkSize(header.Cols, header.Rows)
}

// applyTo sets the colours that the theme has; any of its fields may be absent.
func (t themeFields) applyTo(palette *emulator.Palette) error {
	var firstErr error
	setColor := func(target *emulator.RGB, text string) {
		if text != "" {
			color, err := protocol.ParseHexColor(text)
			*target, firstErr = color, cmp.Or(firstErr, err)
		}
	}
	setColor(&palette.Foreground, t.Foreground)
	setColor(&palette.Cursor, t.Foreground)
	setColor(&palette.Background, t.Background)
	colors := strings.SplitN(t.Palette, ":", len(palette.Slots))
	for index, text := range colors {
		setColor(&palette.Slots[index], text)
	}
	if len(colors) == 8 { // they serve as the bright colours too
		copy(palette.Slots[8:], palette.Slots[:8])
	}
	return firstErr
}
