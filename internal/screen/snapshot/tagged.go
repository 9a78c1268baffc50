package snapshot

import (
	"fmt"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
)

// A tagged snapshot has its styles in its rows, after a line that names the plain style:
//
//	«plain: default»
//	╭────────────╮
//	│«bold red»FAIL«/» main.go│
//	╰────────────╯

// parseTags removes the tags from d.rows, and records their styles as the JSON format would.
func (d *document) parseTags(plainLine string) error {
	plain, err := locator.ParsePlainTag(plainLine)
	if err != nil {
		return err
	}
	d.isTagged = true
	options := Options{Style: true, Tags: true}
	var previous emulator.Style
	for y, row := range d.rows {
		runs, err := locator.ParseTaggedRow(row, plain)
		if err != nil {
			return fmt.Errorf("row %d: %w", y, err)
		}
		var text strings.Builder
		x := 0
		for _, run := range append(runs, locator.StyledRun{Text: " ", Style: plain}) { // the padding was trimmed
			if run.Text != "" && x < d.cols && !run.Style.Equal(previous) {
				d.addChange(x, y, getProperties(previous, options), getProperties(run.Style, options))
				previous = run.Style
			}
			text.WriteString(run.Text)
			x += displaywidth.String(run.Text)
		}
		d.rows[y] = strings.TrimRight(text.String(), " ")
	}
	return nil
}
