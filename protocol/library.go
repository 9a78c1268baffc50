package protocol

// Operations that implement logic once for all the client libraries.
var (
	FindOne = declare[Query, Match](Spec{Name: "find.one", Group: GroupInspect, WireOnly: true, ReadOnly: true,
		Help: "Return the only match on the screen; zero or several matches is an error"})
	GetCellRuns = declare[CellsArgs, CellRuns](Spec{Name: "cells.runs", Group: GroupInspect, WireOnly: true, ReadOnly: true,
		Help: "Return the same data as cells, run-length encoded by style"})
)

// CellRuns lists runs row by row.
type CellRuns struct {
	Runs []CellRun `json:"runs"`
}

// CellRun is adjacent cells in a row that differ only in their characters.
type CellRun struct {
	Chars []string `json:"chars"` // one for each cell
	First Cell     `json:"first"`
}
