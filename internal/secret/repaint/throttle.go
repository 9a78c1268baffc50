package repaint

import "time"

const (
	// minFrameDelay joins the reads of one redraw into one frame.
	minFrameDelay = 4 * time.Millisecond
	// A frame is delayed by delayFactor times the cost of the last, which bounds
	// the share of a flood's time that painting takes.
	delayFactor   = 4
	maxFrameDelay = 250 * time.Millisecond
)

// GetFrameDelay returns how long to collect output after a frame that took paintDuration.
func GetFrameDelay(paintDuration time.Duration) time.Duration {
	return min(max(delayFactor*paintDuration, minFrameDelay), maxFrameDelay)
}
