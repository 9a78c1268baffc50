package explore

import (
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"sync"

	"tuitest.example/tui-test/protocol"
)

const (
	// minSimilarity is the Jaccard index from which two sets of words with the same hints are one screen.
	minSimilarity        = 0.65
	minVariantSimilarity = 0.35
	maxScreensPerHint    = 32
	maxScreenCount       = 2000
	// maxStateCount bounds memory. The states are then forgotten, and the screens are kept.
	maxStateCount = 50_000
	minWordLength = 3
)

type wordSet map[string]bool

// screen is a group of similar states, such as a list at any scroll position, or a dialog.
type screen struct {
	words      wordSet
	hints      []hint
	group      string // its labelled keys
	candidates []candidate
	effects    []effect // parallel to candidates
	visitCount int
	// echoCount and textCount show whether it has a text field.
	echoCount, textCount int

	probes []probe // pending
	// base is the screen of which this is a variant, such as a list with other items, or else itself. Its probes apply here too.
	base  *screen
	exits []edge // to other screens, from any of its states
	// novelty scales its probes. It is below 1 for a variant of another screen.
	novelty float64
	// derived holds the names of the probes that were added because of a transition.
	derived        map[string]bool
	hasFieldProbes bool
	// entryGroups holds the groups that Enter has led to. A menu has many, and a list of data has one.
	entryGroups                map[string]bool
	selectionCount, sweepCount int
}

func (s *screen) hasField() bool { return s.echoCount >= 2 || s.echoCount == 1 && s.textCount <= 2 }

func (s *screen) isHinted(key string) bool {
	return slices.ContainsFunc(s.hints, func(h hint) bool { return h.key == key })
}

// markDerived reports whether name is new.
func (s *screen) markDerived(name string) bool {
	isNew := !s.derived[name]
	s.derived[name] = true
	return isNew
}

// effect is what an action has done on a screen.
type effect struct {
	tryCount, changeCount int
	endCount              int     // of exits and defects, which cost a restart
	target                *screen // the last other screen that it led to
}

// state is a screen's words, markers and styles, without digits and typed text.
type state struct {
	screen                *screen
	tryCounts             map[int]int // by index in screen.candidates
	probes                []probe     // pending
	edges                 []edge
	lineCount, visitCount int
	sweepScale            float64 // of the probes that repeat its screen's hints
}

// model is what is known of the program. Callers hold its mutex.
type model struct {
	sync.Mutex
	catalog                *catalog
	states                 map[uint64]*state
	screensByHints         map[string][]*screen
	screenCount, stepCount int
	share                  share
	vocabulary             wordSet // that the program printed by itself
	// effects sums each action's effects over all screens.
	effects map[action]effect
	// exitCounts counts the screens on which each key is probed as an exit.
	exitCounts map[string]int
}

func newModel(c *catalog) *model {
	return &model{catalog: c, states: map[uint64]*state{}, screensByHints: map[string][]*screen{}, vocabulary: wordSet{}, effects: map[action]effect{}, exitCounts: map[string]int{}}
}

func splitWords(text string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return !isLetter(r) }), func(word string) bool { return len(word) < minWordLength })
}

// addTypedWords adds to typedWords the unknown words of screenText that are the echo of input, or parts of an earlier echo.
func (m *model) addTypedWords(typedWords wordSet, a action, screenText string) {
	unknownWords := slices.DeleteFunc(splitWords(screenText), func(word string) bool { return m.vocabulary[word] || typedWords[word] })
	isEdit := a.kind == keyAction && (len(a.value) == 1 || a.value == "Backspace" || a.value == "Delete" || a.value == "Space")
	for _, word := range unknownWords {
		isTyped := isEdit && len(unknownWords) == 1 ||
			a.isText() && (len(unknownWords) == 1 || strings.Contains(a.value, word) || slices.ContainsFunc(splitWords(a.value), func(part string) bool { return strings.Contains(word, part) }))
		for typed := range typedWords {
			isTyped = isTyped || strings.Contains(typed, word)
		}
		if isTyped {
			typedWords[word] = true
		}
	}
}

// findState returns the state of an observation, and creates it if it is new.
func (m *model) findState(o *protocol.Observation, typedWords wordSet) *state {
	hash, words := fnv.New64a(), wordSet{}
	var signature []byte
	for line := range strings.Lines(o.Text) {
		for _, word := range splitWords(line) {
			if !typedWords[word] {
				words[word], signature = true, append(signature, word...)
			}
		}
		if strings.ContainsAny(line, ">▶▸►›❯→*●✓") || strings.Contains(line, "[x]") { // a selection marker
			signature = append(signature, '>')
		}
	}
	_, _ = hash.Write(signature) // it cannot fail
	id := hash.Sum64() + uint64(o.StyleHash)
	if m.states[id] == nil {
		if len(m.states) >= maxStateCount {
			m.forgetStates()
		}
		maps.Copy(m.vocabulary, words)
		m.states[id] = &state{screen: m.findScreen(o, words), lineCount: countTextLines(o.Text), tryCounts: map[int]int{}}
	}
	return m.states[id]
}

func (m *model) forgetStates() {
	clear(m.states)
	for _, screens := range m.screensByHints {
		for _, s := range screens {
			s.exits = nil
		}
	}
}

func (m *model) findScreen(o *protocol.Observation, words wordSet) *screen {
	hints := findHints(o.Text)
	var labelledKeys []string
	for _, h := range hints {
		if h.isLabelled {
			labelledKeys = append(labelledKeys, h.key)
		}
	}
	slices.Sort(labelledKeys)
	group := strings.Join(labelledKeys, " ")
	if m.screenCount >= maxScreenCount && m.screensByHints[group] == nil {
		group = ""
	}
	var nearest *screen
	bestSimilarity := -1.0
	for _, s := range m.screensByHints[group] {
		if similarity := measureSimilarity(s.words, words); similarity > bestSimilarity {
			nearest, bestSimilarity = s, similarity
		}
	}
	if bestSimilarity >= minSimilarity || len(m.screensByHints[group]) >= maxScreensPerHint {
		return nearest
	}
	s := &screen{words: words, hints: hints, group: group, candidates: m.catalog.listCandidates(hints), novelty: 1, derived: map[string]bool{}, entryGroups: map[string]bool{}}
	if s.base = s; nearest != nil && slices.ContainsFunc(hints, hint.isShortcut) { // prompts are similar, but their fields differ
		if s.novelty = min(1.2-1.3*bestSimilarity, 0.8); bestSimilarity >= minVariantSimilarity {
			s.base, s.derived, s.novelty = nearest.base, nearest.derived, s.novelty/2
		}
	}
	s.novelty /= 1 + float64(len(m.screensByHints[group]))/maxScreensPerHint
	m.addProbes(&s.probes, s, s.novelty, m.listScreenProbes(s, o.Mouse)...)
	s.effects = make([]effect, len(s.candidates))
	m.screensByHints[group] = append(m.screensByHints[group], s)
	m.screenCount++
	return s
}

func measureSimilarity(a, b wordSet) float64 {
	sharedCount := 0
	for word := range a {
		if b[word] {
			sharedCount++
		}
	}
	return float64(sharedCount+1) / float64(len(a)+len(b)-sharedCount+1)
}

// outcome is the result of one action.
type outcome struct {
	target                       *state
	hasChanged, isEcho, hasEnded bool
}

// recordOutcome learns from the candidate at index, which was tried in source.
func (m *model) recordOutcome(source *state, index int, o outcome) {
	s := source.screen
	a := s.candidates[index].action
	total := m.effects[a]
	for _, e := range []*effect{&s.effects[index], &total} {
		if e.tryCount++; o.hasEnded {
			e.endCount++
		} else if o.hasChanged {
			e.changeCount++
		}
	}
	if m.effects[a] = total; !o.hasEnded && o.target.screen != s {
		s.effects[index].target = o.target.screen
	}
	if a.isText() {
		s.textCount++
	}
	if o.isEcho {
		s.echoCount++
	}
}
