package semantic

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"sort"

	"tuitest.example/tui-test/protocol"
)

// History is the recorded revisions of a tree. It keeps them encoded, and builds
// a tree only for the time that is requested.
type History struct {
	entries      []historyEntry
	lastRevision uint64
}

type historyEntry struct {
	timeMS   float64
	revision uint64
	isDelta  bool
	data     jsontext.Value
}

// AppendSnapshot records a whole tree in any version of the protocol.
func (h *History) AppendSnapshot(timeMS float64, revision uint64, snapshot jsontext.Value) {
	h.entries, h.lastRevision = append(h.entries, historyEntry{timeMS, revision, false, snapshot}), revision
}

// AppendDelta records a change to baseRevision, which must be the latest one.
func (h *History) AppendDelta(timeMS float64, revision, baseRevision uint64, change jsontext.Value) error {
	if len(h.entries) == 0 || baseRevision != h.lastRevision {
		return fmt.Errorf("revision %d is a delta of revision %d, which does not precede it", revision, baseRevision)
	}
	h.entries, h.lastRevision = append(h.entries, historyEntry{timeMS, revision, true, change}), revision
	return nil
}

// ListNodes returns the displayed nodes of the latest tree at or before timeMS,
// or nil if there is none.
func (h *History) ListNodes(timeMS float64) ([]protocol.Node, error) {
	entries := h.entries[:sort.Search(len(h.entries), func(index int) bool { return h.entries[index].timeMS > timeMS })]
	for index, entry := range slices.Backward(entries) {
		if entry.isDelta {
			continue
		}
		tree, err := buildTree(entry, entries[index+1:])
		if err != nil {
			return nil, fmt.Errorf("revision %d: %w", entries[len(entries)-1].revision, err)
		}
		return tree.ListNodes(false, func(text string) string { return text }), nil
	}
	return nil, nil
}

func buildTree(keyframe historyEntry, deltas []historyEntry) (*Tree, error) {
	tree, err := parseDocument(keyframe.data)
	if err != nil {
		return nil, err
	}
	for _, entry := range deltas {
		change := delta{Revision: entry.revision}
		if err := protocol.Unmarshal(entry.data, &change); err != nil {
			return nil, newMalformedError("%v", err)
		}
		if err := tree.applyDelta(&change); err != nil {
			return nil, err
		}
	}
	tree.upgradeVersion()
	delete(tree.root, "sessionId") // there is no connection to compare it with
	data, err := tree.marshal()
	if err != nil {
		return nil, err
	}
	return parseTree(data, "", 1)
}

// upgradeVersion rewrites the fields that versions 1 and 2 spell differently.
func (tree *document) upgradeVersion() {
	wrapKnown := func(value []byte) jsontext.Value { return fmt.Appendf(nil, `{"status":"known","value":%s}`, value) }
	if tree.root["coordinateSpace"] == nil {
		tree.root["coordinateSpace"] = wrapKnown([]byte(`"viewport-cells"`))
	}
	for _, node := range tree.nodes {
		if value := node["value"]; len(value) > 0 && value[0] == '"' {
			node["value"] = wrapKnown(value)
		}
		if bounds := node["bounds"]; bounds != nil && node["geometry"] == nil {
			node["geometry"] = fmt.Appendf(nil, `{"intendedRect":%s}`, wrapKnown(bounds))
		}
	}
}
