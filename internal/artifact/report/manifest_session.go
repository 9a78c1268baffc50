package report

import (
	"cmp"
	"slices"

	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/protocol"
)

// maxRecentOperations bounds the manifest. timeline.json has every step.
const maxRecentOperations = 100

// sessionSummary is the part of a manifest that describes the session.
type sessionSummary struct {
	Outcome          string             `json:"outcome"`
	RecentOperations []operationSummary `json:"recent_operations"`
	Process          processSummary     `json:"process"`
	Terminal         terminalSummary    `json:"terminal"`
}

type operationSummary struct {
	Sequence    int     `json:"sequence"`
	Name        string  `json:"name"`
	StartedMS   float64 `json:"started_ms"`
	EndedMS     float64 `json:"ended_ms"`
	Result      string  `json:"result"` // ok, or the kind of the error
	IsAssertion bool    `json:"is_assertion"`
}

type processSummary struct {
	trace.Process
	State string `json:"state"` // running or exited
}

type terminalSummary struct {
	Size          protocol.Size `json:"size"`
	Title         string        `json:"title,omitempty"`
	Cursor        cursorSummary `json:"cursor"`
	ScreenHistory struct {
		Screens []screenSummary `json:"screens"`
	} `json:"screen_history"`
}

type cursorSummary struct {
	protocol.Position
	Visible bool   `json:"visible"`
	Shape   string `json:"shape,omitempty"`
}

type screenSummary struct {
	Sequence    int           `json:"sequence"`
	FirstSeenMS float64       `json:"first_seen_ms"`
	LastSeenMS  float64       `json:"last_seen_ms"`
	Size        protocol.Size `json:"size"`
	Cursor      cursorSummary `json:"cursor"`
	Text        string        `json:"text"`
}

func summarizeSession(t *trace.Trace, p *Playback, failed bool, earlierScreenCount int) sessionSummary {
	summary := sessionSummary{Outcome: "passed", RecentOperations: listRecentOperations(t), Process: processSummary{t.Process, "running"}}
	if failed {
		summary.Outcome = "failed"
	}
	if t.Exited != nil {
		summary.Process.State = "exited"
	}
	screens := listRecentScreens(p, earlierScreenCount)
	last := screens[len(screens)-1]
	summary.Terminal = terminalSummary{Size: last.Size, Title: p.Screens[p.Last].Title, Cursor: last.Cursor}
	summary.Terminal.ScreenHistory.Screens = screens
	return summary
}

func listRecentOperations(t *trace.Trace) []operationSummary {
	operations := []operationSummary{}
	for i := max(len(t.Steps)-maxRecentOperations, 0); i < len(t.Steps); i++ {
		step := &t.Steps[i]
		op := protocol.Lookup(step.Operation)
		operations = append(operations, operationSummary{
			Sequence: t.Number(i), Name: step.GetName(), StartedMS: step.StartMS, EndedMS: step.EndMS, Result: cmp.Or(string(step.ErrorKind), "ok"),
			IsAssertion: op != nil && (op.Group == protocol.GroupExpect || op.Group == protocol.GroupWait),
		})
	}
	return operations
}

// listRecentScreens returns the last screen, after up to earlierCount others that differ in their text.
func listRecentScreens(p *Playback, earlierCount int) (screens []screenSummary) {
	endMS := p.DurationMS
	for _, frame := range slices.Backward(p.Frames) {
		screen, text := p.Screens[frame.Screen], p.getText(frame.Screen)
		if len(screens) == 0 || screens[0].Text != text {
			if len(screens) > earlierCount {
				break
			}
			cursor := cursorSummary{protocol.Position{Column: screen.Cursor[0], Row: screen.Cursor[1]}, screen.Shape != "", screen.Shape}
			screens = slices.Insert(screens, 0, screenSummary{LastSeenMS: endMS, Size: protocol.Size{Cols: screen.Cols, Rows: len(screen.Rows)}, Cursor: cursor, Text: text})
		}
		screens[0].FirstSeenMS, endMS = frame.TimeMS, frame.TimeMS
	}
	for i := range screens {
		screens[i].Sequence = i + 1
	}
	return screens
}
