package trace

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/protocol"
)

const replayScrollback = 10000

// Moment is a point in a trace.
type Moment struct {
	TimeMS       float64
	Step         int       // the number of the last step that had begun; of nested steps, the innermost open one
	storedScreen *ScreenID // nil if the screen must be replayed from the cast
	tree         []protocol.Node
}

// Find parses a position: milliseconds, step:N, before:N, a mark's label, exit, crash, start or
// end. The empty position is the failure, or else the end.
func (t *Trace) Find(at string) (Moment, error) {
	moment, err := t.parsePosition(at)
	if err == nil && t.trees != nil {
		if moment.tree, err = t.trees.ListNodes(moment.TimeMS); err != nil {
			err = protocol.Usagef("%s: %v", semanticsName, err)
		}
	}
	return moment, err
}

func (t *Trace) parsePosition(at string) (Moment, error) {
	for _, m := range slices.Backward(t.Markers) {
		if m.Kind == Mark && (at == m.Label || at == "mark:"+m.Label) || (m.Kind == Exit || m.Kind == Crash) && (at == m.Kind || at == Exit) {
			return t.getMomentAt(m.TimeMS, &m.Screen), nil
		}
	}
	if side, number, _ := strings.Cut(at, ":"); side == "step" || side == "before" {
		n, _ := strconv.Atoi(number)
		if n <= t.Dropped || n > t.Dropped+len(t.Steps) {
			return Moment{}, protocol.Usagef("there is no step '%s'; the trace has steps %d to %d", number, t.Number(0), t.Number(len(t.Steps)-1))
		}
		return t.getStepMoment(n-t.Dropped-1, side == "before"), nil
	}
	switch failure := t.FindFailedStep(); {
	case at == "" && failure >= 0:
		return t.getStepMoment(failure, false), nil
	case at == "", at == "end":
		return t.getMomentAt(t.DurationMS, &t.Last), nil
	case at == "start":
		return t.getMomentAt(0, nil), nil
	}
	ms, err := strconv.ParseFloat(strings.TrimSuffix(at, "ms"), 64)
	switch {
	case err != nil || ms < 0 || math.IsNaN(ms):
		return Moment{}, protocol.Usagef("invalid trace position '%s': expected milliseconds, step:N, before:N, start, end or a mark%s", at, t.listMarks())
	case ms >= t.DurationMS:
		return t.getMomentAt(t.DurationMS, &t.Last), nil
	}
	return t.getMomentAt(ms, nil), nil
}

func (t *Trace) listMarks() string {
	var labels []string
	for _, m := range t.Markers {
		if m.Kind == Mark && len(labels) < 10 {
			labels = append(labels, m.Label)
		}
	}
	if labels == nil {
		return ""
	}
	return " (" + strings.Join(labels, ", ") + ")"
}

func (t *Trace) getStepMoment(index int, before bool) Moment {
	step := &t.Steps[index]
	if before {
		return Moment{TimeMS: step.StartMS, Step: t.Number(index), storedScreen: &step.Before}
	}
	return Moment{TimeMS: step.EndMS, Step: t.Number(index), storedScreen: &step.After}
}

func (t *Trace) getMomentAt(ms float64, storedScreen *ScreenID) Moment {
	m := Moment{TimeMS: ms, storedScreen: storedScreen}
	var step *Step
	for i := range t.Steps {
		if t.Steps[i].StartMS <= ms {
			step, m.Step = &t.Steps[i], t.Number(i)
		}
	}
	for step != nil && step.parentNumber > 0 && step.EndMS < ms {
		step, m.Step = &t.Steps[step.parentNumber-1], step.parentNumber
	}
	return m
}

// ScreenAt returns the screen at a moment. With full it has its history, which
// only the cast holds.
func (t *Trace) ScreenAt(m Moment, full bool) (emulator.Screen, error) {
	if m.storedScreen != nil && (!full || t.Cast == nil) {
		return t.Screens[*m.storedScreen].Draw(), nil
	}
	player, err := t.Play(replayScrollback)
	if err != nil {
		return nil, err
	}
	for player.NextMS <= m.TimeMS {
		if _, err := player.Advance(); err != nil {
			return nil, err
		}
	}
	return player.Screen(), nil
}

// Player feeds a trace's cast to an emulator, one event at a time.
type Player struct {
	// NextMS is the time of the next event, or infinity after the last.
	NextMS float64

	term   *native.Terminal
	events *cast.Reader
	next   cast.Event
}

// Play starts before the first output.
func (t *Trace) Play(scrollback int) (*Player, error) {
	if t.Cast == nil {
		return nil, protocol.Usagef("this session was not recorded, so it has screens only at its steps and marks")
	}
	events, err := cast.NewReader(bytes.NewReader(t.Cast))
	if err != nil {
		return nil, newCorruptError(err)
	}
	palette, err := config.Palette(t.Colors)
	if err != nil {
		return nil, protocol.Usagef("%s line 1: %v", journalName, err)
	}
	p := &Player{events: events}
	p.term = native.New(emulator.Config{Cols: events.Header.Cols, Rows: events.Header.Rows, Scrollback: scrollback, Palette: palette})
	return p, p.readAhead()
}

// Screen is the terminal as it is now. It changes with each Advance.
func (p *Player) Screen() emulator.Screen { return p.term }

// Advance plays the next event, and returns it.
func (p *Player) Advance() (cast.Event, error) {
	event := p.next
	switch event.Code {
	case "o":
		p.term.Feed([]byte(event.Data))
		p.term.TakeReplies()
	case "r":
		p.term.Resize(event.Cols, event.Rows)
	}
	return event, p.readAhead()
}

func (p *Player) readAhead() (err error) {
	p.NextMS = math.Inf(1)
	if p.next, err = p.events.Next(); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return newCorruptError(err)
	}
	p.NextMS = Millis(p.next.Time)
	return nil
}

func newCorruptError(err error) error { return protocol.Usagef("%s %v", castName, err) }
