package explore

import (
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/protocol"
)

// Prior weights of actions, before anything is known of their effect.
const (
	hintWeight       = 5.0
	activationWeight = 3.0 // Enter and Down, which operate most menus
	navigationWeight = 1.0
	rareKeyWeight    = 0.1
	textWeight       = 0.12
	resizeWeight     = 0.5
	mouseWeight      = 0.6
)

// Texts that expose the most common defects in parsing and truncation. None may look like a hint.
const (
	wideText       = "aé日本語テキストéééé日本語テキスト"
	markupText     = `[/bold](*\%s`
	hugeNumberText = "99999999999999999999"
	longTextLength = 130
)

// candidate is an action and its prior weight. A mouse action has no position yet.
type candidate struct {
	action
	weight float64
}

// matches ignores the position of a mouse action, and the repeats of a key.
func (c candidate) matches(a action) bool {
	return c.kind == a.kind && c.value == a.value && (a.kind != resizeAction || c.action == a) && (a.kind != clickAction || c.count == a.count)
}

// catalog holds the actions that do not depend on the screen.
type catalog struct {
	candidates   []candidate
	excludedKeys []keys.Key
	neverTexts   []string
}

func listBoundaryTexts() []string {
	return []string{
		"Zed two", "1", "7", "42", "1.5", "1e999", "  ", "é", "日本語", "👩‍💻🙂", "e\u0301",
		"(", "[*", `\`, `'"`, "%s%n{0}", "[/bold]<br>&", "ab,cd;ef:gh=ij", "../out",
	}
}

func newCatalog(args *protocol.ExploreArgs) (*catalog, error) {
	// These stop the program, or make it dump core, by design.
	excludedKeys, err := keys.ParseKeys(append([]string{"Ctrl+Z", "Ctrl+\\"}, args.ExcludeKey...))
	if err != nil {
		return nil, protocol.AsUsage(err)
	}
	c := &catalog{excludedKeys: excludedKeys, neverTexts: args.Never}
	addKeys := func(weight float64, names string) {
		for name := range strings.FieldsSeq(names) {
			c.addCandidate(newKeyAction(name), weight)
		}
	}
	addKeys(activationWeight, "Enter Down")
	addKeys(navigationWeight, "Up Left Right Tab Escape Space Backspace")
	addKeys(navigationWeight/2, "Shift+Tab Home End PageUp PageDown Delete j k ? /")
	addKeys(rareKeyWeight*2, "Ctrl+c")
	for char := 'a'; char <= 'z'; char++ {
		addKeys(rareKeyWeight*2, string(char))
	}
	for char := '!'; char <= '~'; char++ {
		addKeys(rareKeyWeight/2, string(char))
	}
	for _, letter := range "abdefgklnoprtuvwxy" { // not the aliases of Backspace, Tab and Enter, or flow control
		addKeys(rareKeyWeight, "Ctrl+"+string(letter))
	}
	for number := 1; number <= 12; number++ {
		addKeys(rareKeyWeight, "F"+strconv.Itoa(number))
	}
	for _, text := range []string{"0", "-1", "abc", hugeNumberText, wideText, strings.Repeat("w", longTextLength)} {
		c.addCandidate(newTextAction(text), 2.5*textWeight)
	}
	for _, text := range listBoundaryTexts() {
		c.addCandidate(newTextAction(text), textWeight)
	}
	for _, text := range []string{"one\ntwo\n", "one\ttwo", "日本語🙂 é", strings.Repeat("long text ", 30)} {
		c.addCandidate(action{kind: pasteAction, value: text}, textWeight)
	}
	for _, size := range [][2]int{{1, 1}, {8, 4}, {20, 8}, {80, 2}, {4, 30}, {40, 12}, {200, 60}} {
		c.addCandidate(action{kind: resizeAction, x: size[0], y: size[1]}, resizeWeight)
	}
	c.addCandidate(action{kind: clickAction, value: "left", count: 1}, 5*mouseWeight)
	for _, a := range []action{
		{kind: clickAction, value: "left", count: 2}, {kind: clickAction, value: "right", count: 1}, {kind: dragAction},
		{kind: scrollAction, value: "up", count: 3}, {kind: scrollAction, value: "down", count: 3},
	} {
		c.addCandidate(a, mouseWeight)
	}
	return c, nil
}

func (c *catalog) addCandidate(a action, weight float64) {
	if c.isAllowed(a) && !slices.ContainsFunc(c.candidates, func(existing candidate) bool { return existing.action == a }) {
		c.candidates = append(c.candidates, candidate{a, weight})
	}
}

// isAllowed rejects an excluded key, also inside a text, and a text whose echo would violate an invariant.
func (c *catalog) isAllowed(a action) bool {
	names := strings.Fields(a.value)
	switch {
	case a.isText():
		if slices.ContainsFunc(c.neverTexts, func(text string) bool { return strings.Contains(a.value, text) }) {
			return false
		}
		names = strings.Split(a.value, "")
		for index, name := range names {
			names[index] = strings.NewReplacer("\n", "Enter", "\t", "Tab", " ", "Space").Replace(name)
		}
	case a.kind != keyAction:
		return true
	}
	parsed, err := keys.ParseKeys(names)
	return err == nil && !slices.ContainsFunc(parsed, func(key keys.Key) bool { return slices.Contains(c.excludedKeys, key) })
}

// listCandidates returns the catalog, with the weight of hinted keys raised.
func (c *catalog) listCandidates(hints []hint) []candidate {
	candidates := slices.Clone(c.candidates)
	for _, h := range hints {
		a, weight := newKeyAction(h.key), hintWeight
		if !h.isLabelled {
			weight /= 2
		}
		if index := slices.IndexFunc(candidates, func(existing candidate) bool { return existing.action == a }); index >= 0 {
			candidates[index].weight = max(candidates[index].weight, weight)
		} else if c.isAllowed(a) {
			candidates = append(candidates, candidate{a, weight})
		}
	}
	return candidates
}
