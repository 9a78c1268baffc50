package transcript

// Position is an offset in a Buffer, with the terminal's state at that offset.
type Position struct {
	Offset int64
	Start  Start
}

// Unfinished is the end of a Span that is still growing.
const Unfinished = -1

// Span is a range of a Buffer.
type Span struct {
	From Position
	To   int64 // an offset, or Unfinished
}
