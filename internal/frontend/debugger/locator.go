package debugger

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/pane"
	"tuitest.example/tui-test/protocol"
)

// buildLocator returns the arguments of `expect text` that select the text at a
// position and no other, and a description for the user. It prefers a pane, then a style, to an index.
func buildLocator(ctx context.Context, terminal *client.Terminal, size protocol.Size, position protocol.Position) (arguments, description string) {
	description = fmt.Sprintf("x=%d y=%d  ", position.Column, position.Row)
	row, err := client.Call(ctx, terminal, protocol.GetCells, protocol.CellsArgs{Y: position.Row, W: size.Cols, H: 1})
	if err != nil || position.Column >= len(row.Cells) {
		return "", description + "cannot read the screen"
	}
	text, cell := findPhrase(row.Cells, position.Column)
	if text == "" {
		return "", description + "no text"
	}
	var query protocol.Query
	var flags []string
	matchIndex := -1
	candidates := slices.Insert(listQueries(text, cell), 1, listPaneQueries(ctx, terminal, text, position)...)
	for _, candidate := range candidates {
		found, err := client.Call(ctx, terminal, protocol.FindText, candidate.query)
		index := slices.IndexFunc(found.Matches, func(m protocol.Match) bool {
			return m.Start.Row == position.Row && m.Start.Column <= position.Column && position.Column < m.Spans[0].End
		})
		if err == nil && index >= 0 && (matchIndex < 0 || len(found.Matches) == 1) {
			query, flags, matchIndex = candidate.query, candidate.flags, index
			if len(found.Matches) == 1 {
				break
			}
			flags = []string{"--nth", strconv.Itoa(index)}
		}
	}
	if matchIndex < 0 {
		return "", description + "this text is masked, or has just changed"
	}
	words := append([]string{query.Text}, flags...)
	if strings.HasPrefix(text, "-") {
		words = append(flags, "--", text)
	}
	return script.Join(words), description + script.Join(words) + "  " + describeStyle(cell)
}

type candidateQuery struct {
	query protocol.Query
	flags []string
}

// listQueries returns the plain query, then one for each of the cell's distinguishing styles.
func listQueries(text string, cell protocol.Cell) []candidateQuery {
	candidates := []candidateQuery{{query: protocol.Query{Text: text}}}
	if cell.Inverse {
		candidates = append(candidates, candidateQuery{protocol.Query{Text: text, Inverse: new(true)}, []string{"--inverse"}})
	}
	if cell.Bold {
		candidates = append(candidates, candidateQuery{protocol.Query{Text: text, Bold: new(true)}, []string{"--bold"}})
	}
	if color := formatColor(cell.Fg); color != "default" {
		candidates = append(candidates, candidateQuery{protocol.Query{Text: text, Fg: color}, []string{"--fg", color}})
	}
	if color := formatColor(cell.Bg); color != "default" {
		candidates = append(candidates, candidateQuery{protocol.Query{Text: text, Bg: color}, []string{"--bg", color}})
	}
	return candidates
}

// listPaneQueries returns a query for each titled pane that contains the position.
func listPaneQueries(ctx context.Context, terminal *client.Terminal, text string, position protocol.Position) (candidates []candidateQuery) {
	panes, _ := client.Call(ctx, terminal, protocol.GetPanes, protocol.None{}) // the other queries remain
	for _, pane := range panes.Value {
		x, y := position.Column-pane.Region.X, position.Row-pane.Region.Y
		if pane.Title != "" && 0 <= x && x < pane.Region.W && 0 <= y && y < pane.Region.H {
			candidates = append(candidates, candidateQuery{protocol.Query{Text: text, Pane: pane.Title}, []string{"--pane", pane.Title}})
		}
	}
	return candidates
}

func describeStyle(cell protocol.Cell) string {
	var flags []string
	for _, candidate := range listQueries("", cell) {
		flags = append(flags, candidate.flags...)
	}
	if flags == nil {
		return ""
	}
	return "(style: " + script.Join(flags) + ")"
}

func formatColor(color any) string {
	text := fmt.Sprint(color)
	if index, err := strconv.Atoi(text); err == nil && index < len(locator.ColorNames()) {
		return locator.ColorNames()[index]
	}
	return text
}

// findPhrase returns the text around a column, up to a change of style, a
// box-drawing character or two blanks, and the cell whose style it has.
func findPhrase(cells []protocol.Cell, column int) (text string, picked protocol.Cell) {
	getStyle := func(c protocol.Cell) protocol.Cell {
		c.Char, c.X = "", 0
		return c
	}
	isBlank := func(x int) bool { return x < 0 || x >= len(cells) || cells[x].Char == " " }
	picked = cells[column]
	isInPhrase := func(x int) bool {
		if isBlank(x) && (isBlank(x-1) || isBlank(x+1)) {
			return false
		}
		isBoxDrawing := strings.ContainsFunc(cells[x].Char, pane.IsDrawing)
		return !isBoxDrawing && getStyle(cells[x]) == getStyle(picked)
	}
	start, end := column, column
	for isInPhrase(column) && start > 0 && isInPhrase(start-1) {
		start--
	}
	for end < len(cells) && isInPhrase(end) {
		end++
	}
	for _, cell := range cells[start:end] {
		text += cell.Char
	}
	return strings.TrimSpace(text), picked
}
