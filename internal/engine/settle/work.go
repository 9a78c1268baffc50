package settle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
)

const (
	// minPeriod is the least period assumed for a periodic process, since a sample may catch one that is nearly due.
	minPeriod = 10 * time.Millisecond
	// maxQuietTime caps the two periods that a periodic program must be quiet for. It is three frames at 60 Hz.
	maxQuietTime = 50 * time.Millisecond
	// timerSlack is how late a timer may fire: event loops round up to milliseconds, and Linux adds up to 0.5% of the timeout.
	timerSlack = 5 * time.Millisecond
	// cpuBurst between two idle samples is work on the input. A frame tick costs far less.
	cpuBurst = 10 * time.Millisecond
)

// processRecord is what earlier samples showed of one process.
type processRecord struct {
	// period is the longest timer of a periodic process, and 0 for a quiescent one.
	period time.Duration
	// timerCountAtInput counts its threads that had a timer within the horizon before the input.
	timerCountAtInput int
	// quiescentTime is when it was last known to be blocked with no timer due within the horizon.
	quiescentTime time.Time
	// busyBeforeInput means that it has not been seen blocked since before the input.
	busyBeforeInput bool
	// alwaysBusy means that it also kept running for BusyTimeout after an input.
	alwaysBusy bool
	// isNew means that it started after the input, and has not yet read the terminal.
	isNew bool

	cpuAtInput, cpuTime time.Duration
	lastRunTime         time.Time // when cpuTime was last seen to change
	socketsAtInput      []pty.Socket
}

// setBaseline makes a process's present state the state before the input.
func (r *processRecord) setBaseline(p *pty.ProcessSample, now time.Time) {
	r.isNew, r.busyBeforeInput, r.cpuAtInput, r.cpuTime = false, p.Running, p.CPUTime, p.CPUTime
	if r.alwaysBusy = r.alwaysBusy && p.Running; !p.Running || r.socketsAtInput == nil {
		r.socketsAtInput = p.Sockets
	}
	if !p.Running {
		r.timerCountAtInput = countTimers(p)
	}
	switch _, longest, hasTimer := p.GetTimerRange(probe.Horizon); {
	case !hasTimer && !p.Running:
		r.period, r.quiescentTime = 0, now
	case hasTimer && now.Sub(r.quiescentTime) > probe.Horizon: // otherwise a recent input set that timer
		r.period = max(r.period, longest, minPeriod)
	}
}

// countTimers counts the timers within the horizon.
func countTimers(p *pty.ProcessSample) (count int) {
	for _, timer := range p.Timers {
		if timer <= probe.Horizon {
			count++
		}
	}
	return count
}

// isAwaitingReply reports whether a socket was opened or written since the input, and not answered.
func (r *processRecord) isAwaitingReply(socket pty.Socket) bool {
	var before pty.Socket
	i := slices.IndexFunc(r.socketsAtInput, func(old pty.Socket) bool { return old.ID == socket.ID })
	if i >= 0 {
		before = r.socketsAtInput[i]
	}
	sent, received := socket.SentSegments-before.SentSegments, socket.ReceivedSegments-before.ReceivedSegments
	switch {
	case i < 0 && received == 0:
		return true
	case !socket.HasCounters || sent == 0:
		return false
	}
	return received == 0 || socket.SentLast > 0 || socket.SentLast == 0 && received < sent
}

// treeState is the meaning of one sample.
type treeState struct {
	running string // describes a runnable process that is awaited
	waiting string // describes a timer or a socket that is awaited
	// hidden means that work could be pending unseen: some process is periodic or opaque.
	hidden bool
	opaque bool
	// mayAwaitReply means that a socket has no counters to show whether it was written.
	mayAwaitReply bool
	// hasTimer includes timers beyond the horizon.
	hasTimer      bool
	readsTerminal bool
	usedCPU       bool // a burst of work has ended since the last idle sample
	quietTime     time.Duration
	// lastTimerDelay is the time until the last visible timer within workLimits.timerWindow is due.
	lastTimerDelay time.Duration
}

// workLimits says which work is awaited.
type workLimits struct {
	horizon     time.Duration // timers up to this long
	timerWindow time.Duration // see Requirement.TimerWindow
	pastHorizon bool          // no timer or socket is awaited any more
	onlyDrawing bool          // only a periodic timer matters, as it may draw the next frame
	ignoredPID  int           // a shell whose own timers are unrelated to its command
}

// classify interprets a sample, and updates the records.
func (d *Detector) classify(o *probe.Observation, sample *pty.TreeSample, limits workLimits) (state treeState) {
	state.quietTime = 2 * minPeriod
	if len(sample.Processes) == 0 && !sample.Unstable {
		state.hidden, state.opaque = true, true
	}
	onlyBusyProcessesRan := false
	for i := range sample.Processes {
		p := &sample.Processes[i]
		r := d.getRecord(p, o.Now)
		if p.CPUTime != r.cpuTime {
			r.lastRunTime = o.Now
		}
		state.readsTerminal = state.readsTerminal || p.ReadsTerminal
		if p.Running {
			r.alwaysBusy = r.alwaysBusy || r.busyBeforeInput && o.Now.Sub(d.Input.Time) >= BusyTimeout && !o.HasUnreadInput()
			if r.alwaysBusy {
				onlyBusyProcessesRan, state.hidden, state.opaque = true, true, true
			} else {
				state.running = p.Name + " is running"
			}
			continue
		}
		state.usedCPU = state.usedCPU || p.CPUTime-r.cpuTime >= cpuBurst
		r.cpuTime, r.busyBeforeInput, r.alwaysBusy = p.CPUTime, false, false
		if r.isNew && p.ReadsTerminal { // an interactive program has started, and its timers are its own
			r.setBaseline(p, o.Now)
			r.socketsAtInput = nil
		}
		if (p.Opaque || p.Relay) && (r.isNew || p.ReadsTerminal || p.CPUTime != r.cpuAtInput || !o.Line().Known || o.HasUnreadInput()) {
			state.hidden, state.opaque = true, true
		}
		if p.PID != limits.ignoredPID {
			classifyWaits(o, p, r, limits, &state)
		}
	}
	if sample.Unstable && !onlyBusyProcessesRan {
		state.running = cmp.Or(state.running, "the program is running")
	}
	if state.opaque {
		state.quietTime = maxQuietTime
	}
	return state
}

func classifyWaits(o *probe.Observation, p *pty.ProcessSample, r *processRecord, limits workLimits, state *treeState) {
	state.hasTimer = state.hasTimer || len(p.Timers) > 0
	blockedTime := o.Now.Sub(probe.Latest(r.lastRunTime, p.StartTime))
	if _, longest, hasTimer := p.GetTimerRange(limits.timerWindow); hasTimer {
		state.lastTimerDelay = max(state.lastTimerDelay, longest+timerSlack-blockedTime)
	}
	shortest, longest, hasTimer := p.GetTimerRange(limits.horizon)
	// One thread's periodic timer does not hide a timer that the input set in another.
	hasNewTimer := r.period > 0 && longest > 2*r.period && countTimers(p) > max(r.timerCountAtInput, 1) && !limits.onlyDrawing && !limits.pastHorizon
	if hasNewTimer {
		shortest = longest
	}
	switch {
	case !hasTimer:
		r.quiescentTime = o.Now
	case limits.onlyDrawing && r.period == 0:
	case limits.pastHorizon, r.period > 0 && !hasNewTimer && shortest <= max(2*r.period, maxQuietTime):
		state.hidden, state.quietTime = true, max(state.quietTime, min(2*max(r.period, shortest), maxQuietTime))
	default: // includes a process that seemed periodic only because of a short timer that has now gone
		due := max(shortest-blockedTime, 0)
		state.waiting = fmt.Sprintf("%s is waiting for a timer due in %d ms", p.Name, due.Milliseconds())
	}
	for _, socket := range p.Sockets {
		switch awaited := r.isAwaitingReply(socket); {
		case p.Relay, limits.onlyDrawing:
		case awaited && !limits.pastHorizon:
			state.waiting = p.Name + " is waiting for a reply on a socket"
		case awaited, !socket.HasCounters && p.CPUTime != r.cpuAtInput: // it may have sent a request
			state.hidden, state.mayAwaitReply, state.quietTime = true, true, maxQuietTime
		}
	}
}

// getRecord creates the record of a process that the last baseline did not include.
func (d *Detector) getRecord(p *pty.ProcessSample, now time.Time) *processRecord {
	r := d.processes[p.PID]
	if r == nil {
		r = &processRecord{isNew: true, lastRunTime: now}
		if d.processes[p.PID] = r; p.StartTime.Before(d.Input.Time) && !d.hasBaseline && d.Input.WriteCount > 0 {
			r.setBaseline(p, now)
		}
	}
	return r
}

// recordBaseline keeps only the records of processes that still exist.
func (d *Detector) recordBaseline(sample pty.TreeSample, now time.Time) {
	records := make(map[int]*processRecord, len(sample.Processes))
	for i := range sample.Processes {
		p := &sample.Processes[i]
		records[p.PID] = cmp.Or(d.processes[p.PID], &processRecord{lastRunTime: now})
		records[p.PID].setBaseline(p, now)
		d.HasBlockedOnTerminal = d.HasBlockedOnTerminal || p.ReadsTerminal
	}
	d.processes, d.hasBaseline = records, true
}
