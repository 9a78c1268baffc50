package snapshot

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// A diff shows this many rows, and this many changes of style, and counts the rest.
const maxShown = 12

// Diff explains how a screen differs from its stored snapshot, without a final
// newline. It returns "" if they are Equal.
func Diff(stored, rendered string) string {
	if Equal(stored, rendered) {
		return ""
	}
	expected, err := parse(stored)
	if err != nil {
		return fmt.Sprintf("the snapshot file is damaged: %v", err)
	}
	actual, err := parse(rendered)
	if err != nil {
		return fmt.Sprintf("the screen is not a snapshot: %v", err)
	}
	var lines []string
	sameSize := expected.cols == actual.cols && len(expected.rows) == len(actual.rows)
	if !sameSize {
		lines = append(lines, fmt.Sprintf("size: expected %dx%d, actual %dx%d", expected.cols, len(expected.rows), actual.cols, len(actual.rows)))
	}
	lines = append(lines, diffTitle(expected, actual)...)
	lines = append(lines, diffRows(expected.rows, actual.rows)...)
	if sameSize {
		lines = append(lines, diffStyles(expected, actual)...)
	}
	if len(lines) == 0 {
		return "the file was edited where it does not describe the screen"
	}
	return strings.Join(lines, "\n")
}

// GetHints suggests next steps for a difference that the options or the file cause, not the screen.
func GetHints(stored, actual string) (hints []protocol.Hint) {
	expected, err := parse(stored)
	if err != nil {
		return protocol.HintRewriteSnapshot.List()
	}
	current, _ := parse(actual) // Render wrote it
	if (expected.Title == "") != (current.Title == "") {
		hints = protocol.HintSnapshotTitle.List()
	}
	hasOtherStyles := (expected.Colors == nil) != (current.Colors == nil) || hasFullStyle(expected) != hasFullStyle(current)
	if expected.isTagged != current.isTagged || !expected.isTagged && hasOtherStyles {
		hints = append(hints, protocol.HintSnapshotStyles.List()...)
	}
	return hints
}

// DiffLines explains how one plain text differs from another.
func DiffLines(expectedText, actualText string) string {
	expected, actual := strings.Split(expectedText, "\n"), strings.Split(actualText, "\n")
	var lines []string
	if len(expected) != len(actual) {
		lines = append(lines, fmt.Sprintf("rows: expected %d, actual %d", len(expected), len(actual)))
	}
	return strings.Join(append(lines, diffRows(expected, actual)...), "\n")
}

func diffTitle(expected, actual document) []string {
	switch {
	case expected.Title == actual.Title:
		return nil
	case expected.Title == "":
		return []string{fmt.Sprintf("title: expected none, actual %q", actual.Title)}
	case actual.Title == "":
		return []string{fmt.Sprintf("title: expected %q, actual none", expected.Title)}
	}
	return []string{fmt.Sprintf("title: expected %q, actual %q", expected.Title, actual.Title)}
}

func diffRows(expected, actual []string) []string {
	rows := max(len(expected), len(actual))
	expected, actual = append(expected, make([]string, rows-len(expected))...), append(actual, make([]string, rows-len(actual))...)
	var entries []string
	for y := range rows {
		if expected[y] != actual[y] {
			entries = append(entries, fmt.Sprintf("row %d:\n  expected │%s\n  actual   │%s\n            %s",
				y, expected[y], actual[y], formatCarets(expected[y], actual[y])))
		}
	}
	return truncateLines(entries, "rows")
}

func truncateLines(entries []string, what string) []string {
	if len(entries) <= maxShown {
		return entries
	}
	return append(entries[:maxShown], fmt.Sprintf("and %d more %s", len(entries)-maxShown, what))
}

// formatCarets marks the columns in which two rows differ.
func formatCarets(a, b string) string {
	expected, actual := splitColumns(a), splitColumns(b)
	marks := []byte(strings.Repeat(" ", max(len(expected), len(actual))))
	for x := range marks {
		if getColumnAt(expected, x) != getColumnAt(actual, x) {
			marks[x] = '^'
		}
	}
	return strings.TrimRight(string(marks), " ")
}

// splitColumns returns the character that covers each column of a row.
func splitColumns(row string) []string {
	var covered []string
	for g := displaywidth.StringGraphemes(row); g.Next(); {
		covered = append(covered, slices.Repeat([]string{g.Value()}, max(g.Width(), 1))...)
	}
	return covered
}

func getColumnAt(row []string, x int) string {
	if x >= len(row) {
		return " "
	}
	return row[x]
}

// diffStyles replays both lists of changes and describes each run of cells that differs.
func diffStyles(expected, actual document) []string {
	switch {
	case expected.isTagged && !actual.isTagged:
		return []string{"styles: the snapshot has style tags"}
	case actual.isTagged && !expected.isTagged:
		return []string{"styles: the snapshot has no style tags"}
	case reflect.DeepEqual(expected.Colors, actual.Colors):
		return nil
	case expected.isTagged:
	case expected.Colors == nil:
		return []string{"styles: the snapshot has none"}
	case actual.Colors == nil:
		return []string{"styles: expected some, actual none"}
	}
	var entries []string
	expectedStyle, actualStyle := getProperties(emulator.Style{}, Options{Style: true, Tags: true}), getProperties(emulator.Style{}, Options{Style: true, Tags: true})
	difference := ""
	for y, row := range actual.rows {
		start := 0
		endRun := func(end int) {
			if difference != "" && start < end {
				entries = append(entries, fmt.Sprintf("row %d, %s: %s", y, describeRun(row, start, end), difference))
			}
			start = end
		}
		for x := range actual.cols {
			expectedChange, actualChange := expected.Colors[formatCellKey(x, y)], actual.Colors[formatCellKey(x, y)]
			if expectedChange == nil && actualChange == nil {
				continue
			}
			maps.Copy(expectedStyle, expectedChange)
			maps.Copy(actualStyle, actualChange)
			if next := describeDifference(expectedStyle, actualStyle); next != difference {
				endRun(x)
				difference = next
			}
		}
		endRun(actual.cols)
	}
	entries = truncateLines(entries, "differences of style")
	if !expected.isTagged && hasFullStyle(expected) != hasFullStyle(actual) {
		entries = append(entries, "only one of the two records links and underline colours")
	}
	return entries
}

func hasFullStyle(d document) bool {
	for _, change := range d.Colors {
		if change["link"] != nil || change["underline_color"] != nil {
			return true
		}
	}
	return false
}

func describeRun(row string, start, end int) string {
	var text strings.Builder
	for x, g := 0, displaywidth.StringGraphemes(row); x < end && g.Next(); x += g.Width() {
		if x >= start {
			text.WriteString(g.Value())
		}
	}
	position := fmt.Sprintf("columns %d-%d", start, end-1)
	if end == start+1 {
		position = fmt.Sprintf("column %d", start)
	}
	if shown := strings.TrimSpace(text.String()); shown != "" {
		return fmt.Sprintf("%s ('%s')", position, shown)
	}
	return position
}

func describeDifference(expectedStyle, actualStyle properties) string {
	var expected, actual []string
	for _, name := range slices.Sorted(maps.Keys(expectedStyle)) {
		if a, b := describeProperty(name, expectedStyle[name]), describeProperty(name, actualStyle[name]); a != b {
			expected, actual = append(expected, a), append(actual, b)
		}
	}
	if expected == nil {
		return ""
	}
	return "expected " + strings.Join(expected, ", ") + "; actual " + strings.Join(actual, ", ")
}

func describeProperty(name string, value any) string {
	switch value {
	case true:
		return name
	case false, "", nil:
		return "no " + name
	}
	return fmt.Sprint(name, " ", value)
}
