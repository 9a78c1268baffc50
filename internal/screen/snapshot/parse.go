package snapshot

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"golang.org/x/text/unicode/norm"

	"tuitest.example/tui-test/protocol"
)

// document is a parsed snapshot, normalized for comparison.
type document struct {
	cols  int
	label string // the title as the top border shows it
	// rows have no borders and no trailing blanks, whose count depends on the writer's character width table.
	rows     []string
	isTagged bool
	metadata
}

// Equal reports whether two snapshots show the same. Line endings, a byte order
// mark, blank lines, space outside the box, a tab for a blank, the form of an
// accent and the layout of the JSON make no difference.
func Equal(stored, rendered string) bool {
	if stored == rendered {
		return true
	}
	expected, expectedErr := parse(stored)
	actual, actualErr := parse(rendered)
	return expectedErr == nil && actualErr == nil && reflect.DeepEqual(expected, actual)
}

func parse(text string) (document, error) {
	var d document
	if !utf8.ValidString(text) {
		return d, errors.New("it is not UTF-8")
	}
	text = strings.NewReplacer("\ufeff╭", "╭", "\ufeff«", "«", "\r\n", "\n", "\r", "\n", "\t", " ").Replace(norm.NFC.String(text))
	lines, opened := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n"), false
	plainLine := ""
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if !opened && plainLine == "" && strings.HasPrefix(line, "«") {
			plainLine = line
		} else if top, ok := cutDelimiters(line, "╭", "╮"); ok && !opened {
			d.label, opened = strings.Trim(top, "─"), true
		} else if row, ok := cutDelimiters(line, "│", "│"); ok && opened {
			d.rows = append(d.rows, strings.TrimRight(row, " "))
		} else if bottom, ok := cutDelimiters(line, "╰", "╯"); ok && opened {
			d.cols = utf8.RuneCountInString(bottom)
			err := d.parseMetadata(strings.Join(lines[i+1:], "\n"))
			if err == nil && plainLine != "" {
				err = d.parseTags(plainLine)
			}
			return d, err
		} else {
			return d, fmt.Errorf("line %d is not part of the box: %q", i+1, displaywidth.TruncateString(line, 40, "…"))
		}
	}
	return d, errors.New("it does not hold a whole box")
}

func (d *document) parseMetadata(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if err := protocol.Unmarshal([]byte(text), &d.metadata); err != nil {
		return fmt.Errorf("the JSON below the box is broken: %w", err)
	}
	if len(d.Colors) == 0 {
		d.Colors = nil
	}
	if d.Title != "" {
		d.label = "" // it only repeats the title, truncated by the writer's width table
	}
	return nil
}

func cutDelimiters(s, prefix, suffix string) (string, bool) {
	s, hasPrefix := strings.CutPrefix(s, prefix)
	s, hasSuffix := strings.CutSuffix(s, suffix)
	return s, hasPrefix && hasSuffix
}
