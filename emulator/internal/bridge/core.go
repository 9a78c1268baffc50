// Package bridge makes an emulator.Emulator from a third-party emulator, the Core.
//
// The Core decides the cells, the cursor position and the history. A native
// terminal reads the same output and supplies the rest of the contract: modes,
// titles, colours, replies, synchronized frames and row identity.
package bridge

import "tuitest.example/tui-test/emulator"

// Core is a third-party emulator's grid. It never receives a partial character or
// sequence, a control string, or mode 2026.
type Core interface {
	// Write interprets valid UTF-8 text and C0 controls, or after a crash an emulator.Dump.
	Write(text []byte)
	WriteSequence(sequence *Sequence)
	// SetLink starts an OSC 8 link, or ends it if link is nil.
	SetLink(link *emulator.Link)
	Resize(cols, rows int)

	// ReadStatus is called between any of the above and AppendLine or TrimHistory.
	ReadStatus() Status
	// AppendLine appends row y, which is negative in the history, in the encoding of LineEncoder.
	AppendLine(dst []byte, y int) (line []byte, isWrapped bool)
	// TrimHistory may drop the oldest rows, and returns how many remain. Apart
	// from an erase, reset or resize, nothing else may drop any. The bridge has
	// copied them, and needs up to limit of them only for Resize to rewrap.
	TrimHistory(length, limit int) int

	// Err reports a crash, after which every method but Close does nothing.
	Err() error
	Close()
}

// Status describes the screen that a Core is showing.
type Status struct {
	CursorX, CursorY int
	HistoryLength    int
	IsAlternate      bool
}

// Backend describes a third-party emulator.
type Backend struct {
	NewCore func(cols, rows int) Core
	// PrimaryAttributes and SecondaryAttributes are the parameters of its answers
	// to DA1 and DA2, from which programs such as tmux choose what to send. Empty
	// means the answer of the native backend.
	PrimaryAttributes, SecondaryAttributes string
	// UnsupportedModes are private modes that it lacks. They are ignored, and
	// DECRQM reports them as unknown.
	UnsupportedModes []int
}
