package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const (
	// The interval between frames doubles for each frameBytes of screens, which bounds a session's size in the page.
	frameIntervalMS = 10
	frameBytes      = 3 << 20
	// maxOutputBytes is how much of the printed text is kept, from its end.
	maxOutputBytes = 2 << 20
	// maxCrashBytes is how much of a crash report is searched for its cause, which Python prints last.
	maxCrashBytes = 64 << 10
	// maxLineBytes is how much of a step's command line is shown.
	maxLineBytes = 400
)

// Playback is a trace with its screens rendered for the page.
type Playback struct {
	Name       string            `json:"name"`
	Command    string            `json:"command"`
	DurationMS float64           `json:"duration"`
	Steps      []Step            `json:"steps"`
	Markers    []protocol.Marker `json:"markers"`
	Frames     []Frame           `json:"frames"` // in order of time
	Last       int               `json:"last"`
	// Output is all the text that was printed, including erased text.
	Output          []OutputChunk `json:"output"`
	OutputTruncated bool          `json:"output_truncated,omitempty"`
	// CrashReport is the first output that looks like a crash report.
	CrashReport *CrashReport `json:"crash,omitempty"`
	// Warning says why there are no frames between some of the steps.
	Warning string `json:"warning,omitempty"`
	ScreenSet
}

// Step is a step with its screens, which are indexes into the ScreenSet.
type Step struct {
	Number   int     `json:"number"`
	Line     string  `json:"line"`
	Location string  `json:"location,omitempty"` // file:line
	Source   string  `json:"source,omitempty"`   // the line of code there
	StartMS  float64 `json:"start"`
	EndMS    float64 `json:"end"`
	Before   int     `json:"before"`
	After    int     `json:"after"`
	Error    string  `json:"error,omitempty"`

	afterScreen trace.Screen
}

// Frame is a screen and the time that it appeared.
type Frame struct {
	TimeMS float64 `json:"time"`
	Screen int     `json:"screen"`
}

// OutputChunk is text, and the time of the frame that it led to.
type OutputChunk struct {
	TimeMS float64 `json:"time"`
	Text   string  `json:"text"`
}

// CrashReport is a crash report, and the time of the frame that it led to.
type CrashReport struct {
	TimeMS  float64 `json:"time"`
	Cause   string  `json:"cause"`
	Excerpt string  `json:"excerpt"`
	report  string
}

// NewPlayback draws a trace's screens.
func NewPlayback(t *trace.Trace) *Playback {
	p := &Playback{
		Name: t.Session, Command: script.Join(t.Command), DurationMS: t.DurationMS,
		Steps: []Step{}, Markers: []protocol.Marker{}, Frames: []Frame{}, Output: []OutputChunk{},
	}
	if err := p.replay(t); err != nil {
		p.Warning = err.Error()
	}
	if p.CrashReport != nil {
		p.CrashReport.Cause = TruncateLine(transcript.FindCrashCause(p.CrashReport.report))
		p.CrashReport.Excerpt = p.CrashReport.formatExcerpt()
	}
	screenIndexes := make([]int, len(t.Screens))
	for i, screen := range t.Screens {
		screenIndexes[i] = p.addScreen(screen.Draw())
	}
	for i, s := range t.Steps {
		p.Steps = append(p.Steps, Step{
			Number: t.Number(i), Line: TruncateLine(s.Line()), Location: s.Location, StartMS: s.StartMS, EndMS: s.EndMS,
			Before: screenIndexes[s.Before], After: screenIndexes[s.After], Error: s.Error, afterScreen: t.Screens[s.After],
		})
		// Steps can be closer together than the cast's events.
		p.Frames = append(p.Frames, Frame{s.StartMS, screenIndexes[s.Before]}, Frame{s.EndMS, screenIndexes[s.After]})
	}
	for _, m := range t.Markers {
		p.Markers = append(p.Markers, m.Marker)
	}
	p.Last = screenIndexes[t.Last]
	p.Frames = append(p.Frames, Frame{t.DurationMS, p.Last})
	slices.SortStableFunc(p.Frames, func(a, b Frame) int { return cmp.Compare(a.TimeMS, b.TimeMS) })
	p.Frames = slices.CompactFunc(p.Frames, func(a, b Frame) bool { return p.Screens[a.Screen].equal(&p.Screens[b.Screen]) })
	return p
}

// TruncateLine limits line to maxLineBytes bytes.
func TruncateLine(line string) string {
	if len(line) <= maxLineBytes {
		return line
	}
	return strings.ToValidUTF8(line[:maxLineBytes], "") + "…"
}

func (p *Playback) replay(t *trace.Trace) error {
	player, err := t.Play(0)
	if err != nil {
		return err
	}
	p.Frames = append(p.Frames, Frame{0, p.addScreen(player.Screen())})
	stream, outputBytes := transcript.NewStream(), 0
	for player.NextMS <= t.DurationMS {
		var text strings.Builder
		now := player.NextMS
		frameEndMS := min(now+frameIntervalMS*math.Exp2(float64(p.bytes/frameBytes)), t.DurationMS)
		for player.NextMS <= frameEndMS {
			now = player.NextMS
			event, err := player.Advance()
			if err != nil {
				return err
			}
			if event.Code == "o" {
				stream.Feed([]byte(event.Data))
				text.Write(stream.Text())
				stream.Consume(len(stream.Text()))
			}
		}
		now = min(now+trace.Millis(cast.MergeWindow), t.DurationMS) // by when all of the last event's output had arrived
		if screen := p.addScreen(player.Screen()); screen != p.Frames[len(p.Frames)-1].Screen {
			p.Frames = append(p.Frames, Frame{now, screen})
		}
		if text.Len() == 0 {
			continue
		}
		p.detectCrash(now, text.String())
		p.Output, outputBytes = append(p.Output, OutputChunk{now, text.String()}), outputBytes+text.Len()
		for ; outputBytes > maxOutputBytes && len(p.Output) > 1; p.Output, p.OutputTruncated = p.Output[1:], true {
			outputBytes, p.Output[0].Text = outputBytes-len(p.Output[0].Text), ""
		}
	}
	return nil
}

// detectCrash keeps the start of the first crash report in the output.
func (p *Playback) detectCrash(ms float64, text string) {
	if p.CrashReport == nil {
		start := transcript.FindCrashStart(text)
		if start < 0 {
			return
		}
		p.CrashReport, text = &CrashReport{TimeMS: ms}, text[start:]
	}
	if a := p.CrashReport; len(a.report) < maxCrashBytes {
		a.report += strings.ToValidUTF8(text[:min(len(text), maxCrashBytes-len(a.report))], "")
	}
}

func (p *Playback) findMarker(kind string) *protocol.Marker {
	if i := slices.IndexFunc(p.Markers, func(m protocol.Marker) bool { return m.Kind == kind }); i >= 0 {
		return &p.Markers[i]
	}
	return nil
}
