package diff

import (
	"strings"

	"tuitest.example/tui-test/protocol"
)

// maxNodeLines bounds the output for a large tree.
const maxNodeLines = 200

// Nodes lists the subtrees that are gone (-) and new (+), and the nodes that
// have changed (~) other than by moving.
func Nodes(old, now []protocol.Node) (lines []string) {
	before, after := indexByRef(old), indexByRef(now)
	removedDepth := -1 // the depth of the subtree that was reported as removed
	for _, n := range old {
		if _, stays := after[n.Ref]; stays || n.Depth <= removedDepth {
			removedDepth = -1
		}
		if _, stays := after[n.Ref]; !stays && removedDepth < 0 {
			lines, removedDepth = append(lines, "- "+n.String()), n.Depth
		}
	}
	for _, n := range now {
		switch was, known := before[n.Ref]; {
		case !known:
			lines = append(lines, "+ "+strings.Repeat(" ", n.Depth)+n.String())
		case was != n.String():
			lines = append(lines, "~ "+n.String())
		}
	}
	if len(lines) > maxNodeLines {
		lines = append(lines[:maxNodeLines], "[more nodes changed; read the tree]")
	}
	return lines
}

func indexByRef(nodes []protocol.Node) map[string]string {
	lines := make(map[string]string, len(nodes))
	for _, n := range nodes {
		lines[n.Ref] = n.String()
	}
	return lines
}
