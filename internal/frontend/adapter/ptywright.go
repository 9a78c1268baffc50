package adapter

import (
	"maps"
	"strings"

	"tuitest.example/tui-test/internal/format/keys"
)

// What ptywright gives its plugins.
const (
	completedTurnStableMS = 300
	maxTranscriptBytes    = 128 << 10
)

// usesPtywrightAPI reports whether the plugin was written for ptywright, in which
// cursor, the text and paste actions and the all matcher have other meanings. A
// plugin that builds its tables without either global is recognized by the two
// manifest keys that ptywright requires.
func (p *plugin) usesPtywrightAPI() bool {
	return p.sources.containsName("ptywright") || p.Kind != "" && p.Runtime != "" && !p.sources.containsName("tui")
}

type ptywrightObservation struct {
	observation
	CompletedTurnStableMS int            `json:"completed_turn_stable_ms"`
	Cursor                int            `json:"cursor"` // the offset of the transcript's end
	LastEventSeq          *float64       `json:"last_event_seq"`
	Markers               map[string]int `json:"markers"`
	Params                any            `json:"params"`
	ProcessExited         bool           `json:"process_exited"`
	Transcript            string         `json:"transcript"`
}

// newArgument returns the first argument of callee's classify or of one of its predicates.
func (ad *adapter) newArgument(callee instance, observed observation, params any) any {
	if !callee.isPtywright {
		return observed
	}
	ad.mu.Lock()
	defer ad.mu.Unlock()
	argument := ptywrightObservation{
		observation: observed, CompletedTurnStableMS: completedTurnStableMS, Cursor: len(observed.transcript),
		LastEventSeq: ad.events.lastSequence, Markers: map[string]int{}, Params: params, ProcessExited: observed.ExitCode != nil,
		Transcript: strings.ToValidUTF8(observed.transcript[max(len(observed.transcript)-maxTranscriptBytes, 0):], ""),
	}
	maps.Copy(argument.Markers, ad.progress.markers)
	if params == nil {
		argument.Params = struct{}{}
	}
	return argument
}

func addMatcherDefaults(params map[string]any) map[string]any {
	merged := map[string]any{"completed_turn_stable_ms": completedTurnStableMS}
	maps.Copy(merged, params)
	return merged
}

// normalizeKeyName accepts ptywright's spelling of a key, such as shift_tab or ctrl_c.
func normalizeKeyName(name string) string {
	dashed := strings.ReplaceAll(name, "_", "-")
	if parsed, err := keys.ParseKeys([]string{dashed}); err == nil && len(parsed) == 1 && name != "_" && !strings.Contains(name, "+") {
		return dashed
	}
	return name
}
