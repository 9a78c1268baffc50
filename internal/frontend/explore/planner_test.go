package explore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/protocol"
)

// fakeProgram is a list with a confirmed deletion, a form, and a page behind a page. It records the boundaries that it reaches.
type fakeProgram struct {
	page, input string
	items       []string
	index       int
	size        protocol.Size
	isReached   map[string]bool
}

func (f *fakeProgram) observe() *protocol.Observation {
	text := map[string]string{
		"confirm": "Really?\ny yes  n no", "form": "Title: " + f.input + "\nenter save  esc cancel",
		"detail": "Details\nh history  esc back", "history": "History\np purge  esc back",
	}[f.page]
	if f.page == "list" {
		for index, item := range f.items {
			text += map[bool]string{true: "> ", false: "  "}[index == f.index] + item + "\n"
		}
		text += "a add  d delete  s stats  enter open"
	}
	return &protocol.Observation{Text: text, Cols: f.size.Cols, Rows: f.size.Rows, StyleHash: uint32(f.index)}
}

func (f *fakeProgram) apply(a action) {
	switch {
	case a.kind == resizeAction:
		f.size = protocol.Size{Cols: a.x, Rows: a.y}
		f.isReached[fmt.Sprintf("%dx%d on %s", a.x, a.y, f.page)] = true
	case a.isText() && f.page == "form":
		f.input += a.value
	case a.kind == keyAction:
		for _, key := range a.listKeys() {
			f.pressKey(key)
		}
	}
}

func (f *fakeProgram) pressKey(key string) {
	event := key + " on " + f.page
	f.isReached[event], f.isReached[fmt.Sprintf("%s with %d items", event, len(f.items))] = true, true
	if f.index >= len(f.items) && len(f.items) > 0 {
		f.isReached[event+" after the last item was removed"] = true
	}
	switch {
	case event == "Down on list":
		f.index = max(min(f.index+1, len(f.items)-1), 0)
	case event == "y on confirm":
		index := min(f.index, len(f.items)-1) // the selection is left beyond the end
		f.page, f.items = "list", slices.Delete(f.items, index, index+1)
	case event == "Enter on form":
		f.isReached["submit "+f.input] = true
		f.page, f.input = "list", ""
	case key == "Escape" || event == "n on confirm":
		f.page, f.input = "list", ""
	case len(f.items) > 0 || key == "a":
		if page := map[string]string{"a on list": "form", "d on list": "confirm", "Enter on list": "detail", "h on detail": "history"}[event]; page != "" {
			f.page = page
		}
	}
}

// exploreFake returns what stepCount planned actions reached.
func exploreFake(t *testing.T, args *protocol.ExploreArgs, seed uint64, stepCount int) map[string]bool {
	t.Helper()
	actions, err := newCatalog(args)
	if err != nil {
		t.Fatal(err)
	}
	initialSize := protocol.Size{Cols: 80, Rows: 30}
	m, random, isReached := newModel(actions), rand.New(rand.NewPCG(seed, 0)), map[string]bool{}
	for m.stepCount < stepCount {
		f := &fakeProgram{page: "list", items: strings.Fields("apples bread cheese dates eggs"), size: initialSize, isReached: isReached}
		for p := newPlanner(m, random, f.observe()); m.stepCount < stepCount && !p.isStranded(); {
			before, wasResized := f.observe(), f.size != initialSize
			a := p.chooseAction(before, wasResized)
			if a == (action{kind: resizeAction}) {
				a.x, a.y = initialSize.Cols, initialSize.Rows
			}
			f.apply(a)
			p.recordStep(a, outcome{hasChanged: f.observe().Text != before.Text}, before.Text, f.observe(), wasResized, f.size != initialSize)
		}
	}
	return isReached
}

func TestPlannerReachesBoundariesInFewSteps(t *testing.T) {
	for seed := range uint64(20) {
		isReached := exploreFake(t, &protocol.ExploreArgs{}, seed, 200)
		for _, expected := range []string{
			"p on history", "1x1 on history", "1x1 on confirm", "s on list with 0 items", "Enter on list after the last item was removed",
			"submit ", "submit 0", "submit " + wideText, "submit " + strings.Repeat("w", longTextLength),
		} {
			if !isReached[expected] {
				t.Errorf("seed %d: expected to reach %q", seed, expected)
			}
		}
	}
}

func TestPlannerSendsNoExcludedKey(t *testing.T) {
	for event := range exploreFake(t, &protocol.ExploreArgs{ExcludeKey: []string{"y", "Down", "Backspace", "0"}}, 1, 1000) {
		if key, _, _ := strings.Cut(event, " on "); key == "y" || key == "Down" || key == "Backspace" || key == "0" || strings.HasPrefix(event, "submit 0") {
			t.Errorf("expected no excluded key, got %q", event)
		}
	}
}
