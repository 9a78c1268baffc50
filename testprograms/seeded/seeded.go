// Package seeded lists the defects of the programs on which explore is tested and benchmarked.
package seeded

import "tuitest.example/tui-test/protocol"

// Defect is one defect, which its program has when Name is its argument.
type Defect struct {
	Program, Name string
	Kind          protocol.DefectKind
}

// ListPrograms returns the programs that `make tools` builds. Each is correct without an argument.
func ListPrograms() []string {
	return []string{"seeded-curses", "seeded-bubbletea", "seeded-textual", "seeded-ink"}
}

// ListDefects returns every defect.
func ListDefects() []Defect {
	const crash, hang = protocol.DefectCrash, protocol.DefectHang
	return []Defect{
		{"seeded-curses", "empty-delete", crash},
		{"seeded-curses", "narrow-detail", crash},
		{"seeded-curses", "priority-parse", crash},
		{"seeded-curses", "sort-loop", hang},
		{"seeded-curses", "help-quit", protocol.DefectUnrestored},
		{"seeded-curses", "byte-truncation", protocol.DefectReplacement},
		{"seeded-bubbletea", "cursor-range", crash},
		{"seeded-bubbletea", "click-range", crash},
		{"seeded-bubbletea", "split-zero", crash},
		{"seeded-bubbletea", "empty-backspace", crash},
		{"seeded-bubbletea", "narrow-rule", crash},
		{"seeded-bubbletea", "refresh-deadlock", hang},
		{"seeded-textual", "empty-delete", crash},
		{"seeded-textual", "empty-average", crash},
		{"seeded-textual", "narrow-columns", crash},
		{"seeded-textual", "age-parse", crash},
		{"seeded-textual", "search-regex", crash},
		{"seeded-textual", "export-loop", hang},
		{"seeded-ink", "stale-index", crash},
		{"seeded-ink", "empty-name", crash},
		{"seeded-ink", "narrow-bar", crash},
		{"seeded-ink", "normalize-loop", hang},
		{"seeded-ink", "open-frame", protocol.DefectOpenFrame},
		{"seeded-ink", "about-quit", protocol.DefectUnrestored},
	}
}
