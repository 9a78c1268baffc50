package locator

import (
	"cmp"
	"fmt"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// ParseRegion reads X,Y,W,H. It gives nil for no text.
func ParseRegion(text string) (*protocol.Region, error) {
	if text == "" {
		return nil, nil
	}
	var r protocol.Region
	if _, err := fmt.Sscanf(strings.ReplaceAll(text, " ", "")+"\n", "%d,%d,%d,%d\n", &r.X, &r.Y, &r.W, &r.H); err != nil {
		return nil, protocol.Usagef("invalid region '%s': expected X,Y,W,H, such as 0,0,40,10", text)
	}
	if err := CheckRegion(&r); err != nil {
		return nil, protocol.Usagef("%v", err)
	}
	return &r, nil
}

// ParseScreenRegion is ParseRegion for a region that must start on the screen.
func ParseScreenRegion(s emulator.Screen, text string) (*protocol.Region, error) {
	region, err := ParseRegion(text)
	return region, cmp.Or(err, checkOnScreen(s, region))
}

func checkOnScreen(s emulator.Screen, r *protocol.Region) error {
	if size := s.State(); r != nil && (r.X >= size.Cols || r.Y >= size.Rows) {
		return protocol.Usagef("the region %s lies outside the %dx%d screen", formatRegion(r), size.Cols, size.Rows)
	}
	return nil
}
