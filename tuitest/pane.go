package tuitest

import (
	"context"
	"fmt"
	"strconv"

	"tuitest.example/tui-test/protocol"
)

// PaneInfo describes a box on the screen, or an area between dividers.
type PaneInfo = protocol.Pane

// Pane limits a search, read or snapshot to a pane: part of its title, or a /regex/.
func Pane(title string) Option { return With("pane", title) }

// PaneIndex is [Pane] by the index that [Terminal.Panes] reports.
func PaneIndex(index int) Option { return Pane(strconv.Itoa(index)) }

// Focused limits a call to the focused pane. With [Pane], that pane must be the focused one.
func Focused() Option { return With("focused", true) }

// Border includes the pane's border, with its title and footer.
func Border() Option { return With("border", true) }

// Line limits a call to one line, from 0. Line -1 is the last with text.
func Line(index int) Option { return With("line", index) }

// Selected limits a call to the selected line.
func Selected() Option { return With("selected", true) }

// Word rejects a match that starts or ends inside a word.
func Word() Option { return With("word", true) }

// Count expects exactly this many matches.
func Count(count int) Option { return With("count", count) }

// Styles adds colours and attributes to a snapshot or [Terminal.Text], as tags in the text.
func Styles() Option { return With("styles", true) }

// MaskPane makes a snapshot or an idle wait ignore the content of these panes.
func MaskPane(titles ...string) Option { return With("mask_pane", titles) }

// MaskRegion makes a snapshot or an idle wait ignore a rectangle.
func MaskRegion(x, y, w, h int) Option {
	return With("mask_region", []string{fmt.Sprintf("%d,%d,%d,%d", x, y, w, h)})
}

// GetByPane matches a pane's content, for further searches within it. It takes
// [Focused], with which title may be empty, [Border], [Line] and [Selected].
func (t *Terminal) GetByPane(title string, opts ...Option) Locator {
	return Locator{t: t}.next(protocol.Locator{Pane: title}, opts)
}

// Panes lists the panes now on the screen.
func (t *Terminal) Panes(ctx context.Context) ([]PaneInfo, error) {
	result, err := Call(ctx, t, protocol.GetPanes, protocol.None{})
	return result.Value, err
}

// ExpectPane waits until one pane matches title. It takes [Focused] and [Not].
func (t *Terminal) ExpectPane(ctx context.Context, title string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectPane, protocol.PaneArgs{Title: title}, opts...)
}

// ExpectLines waits until each non-blank line contains its pattern, in order.
// It takes [Pane], [Focused], [Region], [Regex] and [Word].
func (t *Terminal) ExpectLines(ctx context.Context, patterns []string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectLines, protocol.LinesArgs{Patterns: patterns}, opts...)
}
