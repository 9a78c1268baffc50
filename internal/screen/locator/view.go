package locator

import (
	"image"
	"slices"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// View is the part of a screen that a read, a snapshot or a wait is about:
// a scope, less what is masked. A nil View is the whole screen.
type View struct {
	scope    *scope
	masks    []*scope
	patterns []*textmatch.Pattern
	stated   StatedStyles
}

// CompileView checks options against a screen's size. It returns nil if they
// leave the whole screen. Its errors are usage errors.
func CompileView(s emulator.Screen, options protocol.MaskOptions, stated StatedStyles) (*View, error) {
	v := &View{stated: stated}
	var err error
	if v.scope, err = compileScopeOn(s, options.PaneScope, options.Region); err != nil {
		return nil, err
	}
	if slices.Contains(options.MaskRegion, "") || slices.Contains(options.MaskPane, "") {
		return nil, protocol.Usagef("a region or pane to mask is empty; was a variable not set?")
	}
	for index, text := range slices.Concat(options.MaskPane, options.MaskRegion) {
		paneName, region := text, ""
		if index >= len(options.MaskPane) {
			paneName, region = "", text
		}
		mask, err := compileScopeOn(s, protocol.PaneScope{Pane: paneName}, region)
		if err != nil {
			return nil, err
		}
		v.masks = append(v.masks, mask)
	}
	for _, text := range options.Mask {
		pattern, err := textmatch.Compile(text, true)
		if err != nil {
			return nil, protocol.Usagef("%v", err)
		}
		v.patterns = append(v.patterns, pattern)
	}
	if v.scope == nil && len(v.masks)+len(v.patterns) == 0 {
		return nil, nil
	}
	return v, nil
}

func compileScopeOn(s emulator.Screen, source protocol.PaneScope, regionText string) (*scope, error) {
	region, err := ParseScreenRegion(s, regionText)
	if err != nil {
		return nil, err
	}
	sc, err := compileScope(source, region)
	if err != nil {
		return nil, protocol.Usagef("%v", err)
	}
	return sc, nil
}

// String describes the view's scope for a message.
func (v *View) String() string {
	if v == nil || v.scope == nil {
		return "the screen"
	}
	return v.scope.String()
}

// Apply returns a copy of the view's part of the live screen, and the position
// of its top left cell. A masked region or pane is filled with Placeholder, and
// cells that a popup hides are blank. The only error is *ScopeError.
func (v *View) Apply(s emulator.Screen) (_ emulator.Screen, origin image.Point, _ error) {
	if v == nil {
		return s, origin, nil
	}
	g := grid{stated: v.stated}
	g.reset(s, false)
	sc := v.scope
	if sc == nil {
		sc = new(scope)
	}
	bounds, p, err := sc.resolve(&g)
	if err != nil {
		return nil, origin, err
	}
	cropped := crop(s, &protocol.Region{X: bounds.Min.X, Y: bounds.Min.Y, W: bounds.Dx(), H: bounds.Dy()})
	for _, mask := range v.masks {
		masked, maskedPane, err := mask.resolve(&g)
		if err != nil {
			return nil, origin, err
		}
		cropped.fill(masked.Sub(bounds.Min), emulator.Cell{Text: Placeholder}, func(x, y int) bool {
			return maskedPane == nil || !maskedPane.IsHidden(bounds.Min.X+x, bounds.Min.Y+y)
		})
	}
	if p != nil {
		for _, popup := range p.Popups {
			cropped.fill(popup.Sub(bounds.Min), emulator.Blank(), func(int, int) bool { return true })
		}
	}
	cropped.hideMatches(v.patterns)
	return cropped, bounds.Min, nil
}

// fill replaces the cells of area that satisfy include, and hides the cursor if it is in one.
func (v *view) fill(area image.Rectangle, with emulator.Cell, include func(x, y int) bool) {
	area = area.Intersect(image.Rect(0, 0, v.state.Cols, v.state.Rows))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if include(x, y) {
				replaceCell(v.cells[y], x, with)
			}
		}
	}
	if cursor := &v.state.Cursor; image.Pt(cursor.X, cursor.Y).In(area) && include(cursor.X, cursor.Y) {
		*cursor = emulator.Cursor{}
	}
}

// replaceCell also blanks the other half of a wide character.
func replaceCell(cells []emulator.Cell, x int, with emulator.Cell) {
	if kind := cells[x].Kind; kind == emulator.Wide && x+1 < len(cells) {
		cells[x+1] = emulator.Blank()
	} else if kind == emulator.WideTail && x > 0 {
		cells[x-1] = emulator.Blank()
	}
	cells[x] = with
}
