package adapter

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"strings"
	"sync"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// The state names that the host interprets.
const (
	stateStarting    = "starting"
	statePluginError = "plugin_error"
	stateUnknown     = "unknown" // of a macro or matcher plugin, which need not classify
)

// statusRows is the number of bottom rows that form the status text, on a screen with more than twice as many.
const statusRows = 3

// adapter binds a plugin to one session.
type adapter struct {
	instance
	id       string
	terminal *client.Terminal
	owned    bool // it started the program
	cli      bool // the session is a daemon's

	lifetime context.Context
	end      context.CancelFunc
	turn     chan struct{} // a semaphore, held during an intent or a turn

	mu         sync.Mutex
	lastIntent string
	before     *protocol.AdapterObservation // the observation at the last input, until the screen changes
	progress   outputProgress
	events     eventQueue

	findPlugin func(name string, needs ...string) (*plugin, error)
	predicates map[string]instance // other plugins, whose predicates its matchers call
}

func newAdapter(id string, in instance) *adapter {
	ad := &adapter{instance: in, id: id, turn: make(chan struct{}, 1), predicates: map[string]instance{}}
	ad.lifetime, ad.end = context.WithCancel(context.Background())
	return ad
}

func (ad *adapter) getSummary(state *protocol.Classification) protocol.AdapterInfo {
	return protocol.AdapterInfo{Adapter: ad.id, CLI: ad.cli, Plugin: ad.Name, Session: ad.terminal.Session, State: state}
}

// observation is the argument of classify and of predicates.
type observation struct {
	protocol.AdapterObservation
	Sequence uint64 `json:"sequence"`
	// StableMS is the time since the last input or observed change. Only waits set it.
	StableMS *int64 `json:"stable_ms,omitempty"`

	transcript string // read only for a ptywright plugin
}

func (ad *adapter) observe(ctx context.Context) (observed observation, _ error) {
	s, err := client.Call(ctx, ad.terminal, protocol.GetState, protocol.None{})
	if err != nil {
		return observed, err
	}
	observed.AdapterObservation = protocol.AdapterObservation{
		Activity: s.Program.Activity, AlternateScreen: s.Modes["alternate_screen"], Cursor: s.Cursor,
		ExitCode: s.Exited, Screen: s.Text, BodyText: s.Text, Title: s.Title,
	}
	rows := strings.Split(s.Text, "\n")
	if s.Cursor.Y < len(rows) {
		observed.Line = rows[s.Cursor.Y]
	}
	if body := len(rows) - statusRows; body > statusRows {
		observed.BodyText, observed.StatusText = strings.Join(rows[:body], "\n"), strings.Join(rows[body:], "\n")
	}
	if ad.isPtywright {
		observed.transcript, err = ad.readTranscript(ctx)
	}
	ad.mu.Lock()
	defer ad.mu.Unlock()
	ad.progress.update(observed)
	observed.LastIntent, observed.Sequence = ad.lastIntent, ad.progress.sequence
	return observed, err
}

// observeInWait is observe with StableMS.
func (ad *adapter) observeInWait(ctx context.Context) (observation, error) {
	observed, err := ad.observe(ctx)
	ad.mu.Lock()
	defer ad.mu.Unlock()
	observed.StableMS = new(time.Since(ad.progress.changedAt).Milliseconds())
	return observed, err
}

// classify returns the state plugin_error along with any error.
func (ad *adapter) classify(observed observation) (protocol.Classification, error) {
	if !ad.has(classifyFunction) {
		return protocol.Classification{State: stateUnknown, Sequence: observed.Sequence}, nil
	}
	var answer jsontext.Value
	result := classifyResult{Classification: protocol.Classification{Confidence: 1}}
	err := ad.call(classifyFunction, &answer, ad.newArgument(ad.instance, observed, nil))
	if err == nil && (protocol.Unmarshal(answer, &result.State) != nil && protocol.Unmarshal(answer, &result) != nil || result.State == "") {
		err = ad.wrapError(classifyFunction, errors.New(`it must return the name of a state, or {state = "name"}`))
	}
	if err != nil {
		result = classifyResult{Classification: protocol.Classification{State: statePluginError, Evidence: err.Error()}}
	}
	ad.mu.Lock()
	defer ad.mu.Unlock()
	for _, mark := range result.HostMarks {
		ad.progress.addMarker(mark.Label, len(observed.transcript))
	}
	ad.events.push(result.Events)
	result.Sequence, result.Events = observed.Sequence, nil
	return result.Classification, err
}

type classifyResult struct {
	protocol.Classification
	HostMarks []struct{ Label string } `json:"host_marks"`
}

// attachEvents moves the queued events into a state that is about to be returned to a client.
func (ad *adapter) attachEvents(state protocol.Classification) protocol.Classification {
	ad.mu.Lock()
	defer ad.mu.Unlock()
	state.Events, ad.events.pending = ad.events.pending, nil
	return state
}

func (ad *adapter) inspect(ctx context.Context) (protocol.Inspection, error) {
	observed, err := ad.observe(ctx)
	if err != nil {
		return protocol.Inspection{}, err
	}
	state, _ := ad.classify(observed)
	return protocol.Inspection{AdapterInfo: ad.getSummary(new(ad.attachEvents(state))), Look: observed.AdapterObservation}, nil
}

func (ad *adapter) getState(ctx context.Context) (protocol.Classification, error) {
	inspection, err := ad.inspect(ctx)
	if err != nil {
		return protocol.Classification{}, err
	}
	return *inspection.State, nil
}

// State handles adapter.state.
func (h *Host) State(ctx context.Context, _ protocol.Caller, a *protocol.AdapterID) (result protocol.ClassifyResult, _ error) {
	ad, err := h.find(a.Adapter, mayReadScreen)
	if err == nil {
		result.State, err = ad.getState(ctx)
	}
	return result, err
}

// Inspect handles adapter.inspect.
func (h *Host) Inspect(ctx context.Context, _ protocol.Caller, a *protocol.AdapterID) (protocol.Inspection, error) {
	ad, err := h.find(a.Adapter, mayReadScreen)
	if err != nil {
		return protocol.Inspection{}, err
	}
	return ad.inspect(ctx)
}

// Snapshot handles adapter.snapshot.
func (h *Host) Snapshot(ctx context.Context, _ protocol.Caller, a *protocol.AdapterID) (none protocol.AdapterScreen, _ error) {
	ad, err := h.find(a.Adapter, mayReadScreen)
	if err != nil {
		return none, err
	}
	frame, err := client.Call(ctx, ad.terminal, protocol.NextFrame, protocol.FrameArgs{})
	if err != nil {
		return none, err
	}
	plain, err := client.Call(ctx, ad.terminal, protocol.GetText, protocol.TextArgs{})
	return protocol.AdapterScreen{Cursor: frame.Cursor, Lines: frame.Lines, PlainText: plain.Text, Size: frame.Size}, err
}

// Transcript handles adapter.transcript.
func (h *Host) Transcript(ctx context.Context, _ protocol.Caller, a *protocol.AdapterID) (protocol.Text, error) {
	ad, err := h.find(a.Adapter, mayReadTranscript)
	if err != nil {
		return protocol.Text{}, err
	}
	return client.Call(ctx, ad.terminal, protocol.GetText, protocol.TextArgs{Full: true})
}
