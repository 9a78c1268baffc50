package semantic

import (
	"encoding/json/jsontext"
	"maps"
	"strconv"

	"tuitest.example/tui-test/protocol"
)

type fields = map[string]jsontext.Value

// delta is a tree given as its differences from the one sent before.
type delta struct {
	Revision uint64   `json:"revision"`
	Base     uint64   `json:"baseRevision"`
	Add      []fields `json:"addNodes"`
	Remove   []string `json:"removeNodeIds"`
	Update   []struct {
		ID    string   `json:"id"`
		Set   fields   `json:"set"`
		Clear []string `json:"clear"`
	} `json:"updateNodes"`
	Snapshot fields `json:"snapshot"`
}

// apply returns the whole tree that the program could have sent.
func (d *delta) apply(base jsontext.Value) (jsontext.Value, error) {
	tree, err := parseDocument(base)
	if err == nil {
		err = tree.applyDelta(d)
	}
	if err != nil {
		return nil, err
	}
	return tree.marshal()
}

// document is a snapshot that is decoded just far enough to apply deltas to it.
type document struct {
	root  fields
	nodes []fields
	ids   []string // of nodes, by index
	byID  map[string]fields
}

func parseDocument(snapshot jsontext.Value) (*document, error) {
	tree := &document{byID: map[string]fields{}}
	var nodes []fields
	if protocol.Unmarshal(snapshot, &tree.root) != nil || protocol.Unmarshal(tree.root["nodes"], &nodes) != nil {
		return nil, newMalformedError("a snapshot has no nodes")
	}
	tree.appendNodes(nodes)
	return tree, nil
}

func (tree *document) appendNodes(nodes []fields) {
	for _, node := range nodes {
		id := getNodeID(node)
		tree.nodes, tree.ids, tree.byID[id] = append(tree.nodes, node), append(tree.ids, id), node
	}
}

func (tree *document) applyDelta(d *delta) error {
	for _, id := range d.Remove {
		if tree.byID[id] == nil {
			return newMalformedError("a delta removes the unknown node %q", id)
		}
		delete(tree.byID, id)
	}
	if len(d.Remove) > 0 {
		count := 0
		for index, id := range tree.ids {
			if tree.byID[id] != nil {
				tree.nodes[count], tree.ids[count] = tree.nodes[index], id
				count++
			}
		}
		tree.nodes, tree.ids = tree.nodes[:count], tree.ids[:count]
	}
	for _, update := range d.Update {
		if tree.byID[update.ID] == nil {
			return newMalformedError("a delta updates the unknown node %q", update.ID)
		}
		patch(tree.byID[update.ID], update.Set, update.Clear)
	}
	tree.appendNodes(d.Add)
	var cleared []string
	_ = protocol.Unmarshal(d.Snapshot["clear"], &cleared) // it is optional
	patch(tree.root, d.Snapshot, cleared)
	tree.root["revision"] = strconv.AppendUint(nil, d.Revision, 10)
	return nil
}

func (tree *document) marshal() (jsontext.Value, error) {
	tree.root["nodes"], _ = protocol.Marshal(tree.nodes) // these came from JSON
	return protocol.Marshal(tree.root)
}

func getNodeID(node fields) (id string) {
	_ = protocol.Unmarshal(node["id"], &id) // a node without one is refused with its tree
	return id
}

func patch(target, set fields, cleared []string) {
	maps.Copy(target, set)
	for _, key := range cleared {
		delete(target, key)
	}
}
