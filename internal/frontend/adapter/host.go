// Package adapter classifies programs' screens into named states. A plugin's Lua code names the
// state and converts intents to actions. This package performs the actions and waits with ordinary
// client operations, and holds no terminal logic.
package adapter

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/protocol"
)

const (
	defaultRows = 40
	defaultCols = 120
)

// Host holds a server's plugins and adapters. Its methods are the handlers of
// the adapter.* and plugin.* operations.
type Host struct {
	server  client.Transport
	daemons *client.Daemons
	mayLoad bool

	mu       sync.Mutex
	plugins  func() map[string]*plugin
	adapters []*adapter // oldest first
	lastID   int
	waits    map[string]context.CancelFunc
}

// NewHost returns a Host of the built-in plugins, whose programs run on server.
func NewHost(server client.Transport, mayLoad bool) *Host {
	return &Host{
		server: server, daemons: client.NewDaemons(), mayLoad: mayLoad,
		plugins: sync.OnceValue(loadBuiltins), waits: map[string]context.CancelFunc{},
	}
}

// Shutdown closes the adapters, but not their sessions.
func (h *Host) Shutdown() {
	for _, ad := range h.listAdapters() {
		h.removeAdapter(ad)
	}
	_ = h.daemons.Close() // it only disconnects
}

func (h *Host) listAdapters() []*adapter {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.adapters)
}

func (h *Host) find(id string, needs ...string) (*adapter, error) {
	for _, ad := range h.listAdapters() {
		if ad.id == id {
			return ad, ad.allows(needs...)
		}
	}
	return nil, protocol.Usagef("there is no adapter '%s'; adapter.live lists them", id)
}

func (h *Host) removeAdapter(ad *adapter) {
	h.mu.Lock()
	h.adapters = slices.DeleteFunc(h.adapters, func(other *adapter) bool { return other == ad })
	h.mu.Unlock()
	ad.end()
	ad.lua.Close()
	ad.closePredicatePlugins()
}

func (h *Host) listSessions(ctx context.Context) ([]string, error) {
	open, err := client.Call(ctx, &client.Terminal{Transport: h.server, Session: protocol.DefaultSession}, protocol.Sessions, protocol.None{})
	return open.Sessions, err
}

// newID returns an id that is not also the name of one of these sessions.
func (h *Host) newID(sessions []string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	for {
		h.lastID++
		if id := "e" + strconv.Itoa(h.lastID); !slices.Contains(sessions, id) {
			return id
		}
	}
}

// create lists a new adapter once connect has given it a terminal and a state.
func (h *Host) create(ctx context.Context, name string, connect func(ad *adapter, sessions []string) (protocol.Classification, error)) (none protocol.AdapterInfo, _ error) {
	p, err := h.getPlugin(name, maySpawn)
	if err != nil {
		return none, err
	}
	sessions, err := h.listSessions(ctx)
	if err != nil {
		return none, err
	}
	in, err := p.instantiate()
	if err != nil {
		return none, err
	}
	ad := newAdapter(h.newID(sessions), in)
	ad.findPlugin = h.getPlugin
	state, err := connect(ad, sessions)
	if err != nil {
		_ = h.close(context.WithoutCancel(ctx), ad) // the first error is reported
		return none, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.adapters = append(h.adapters, ad)
	return ad.getSummary(&state), nil
}

// Start handles adapter.start.
func (h *Host) Start(ctx context.Context, caller protocol.Caller, a *protocol.AdapterStartArgs) (protocol.AdapterInfo, error) {
	return h.create(ctx, a.Plugin, func(ad *adapter, _ []string) (protocol.Classification, error) {
		run := buildRunArgs(ad.DefaultTarget, a)
		if run.Program == "" {
			return protocol.Classification{}, protocol.Usagef("plugin '%s' has no program of its own; give `program`", a.Plugin)
		}
		ad.terminal = &client.Terminal{Transport: h.server, Session: ad.id, Dir: caller.Dir, Env: caller.Env}
		ad.owned = true // even a start that is cancelled may leave a child
		if _, err := client.Call(ctx, ad.terminal, protocol.Run, run); err != nil {
			return protocol.Classification{}, err
		}
		return ad.newWaiter(a.Deadline).waitForStart(ctx)
	})
}

func buildRunArgs(target protocol.PluginTarget, a *protocol.AdapterStartArgs) protocol.RunArgs {
	run := protocol.RunArgs{Program: cmp.Or(a.Program, target.Program), Args: a.Args}
	if run.Args == nil {
		run.Args = target.Args
	}
	run.Cwd, run.Rows, run.Cols = a.Cwd, cmp.Or(a.Rows, target.Rows, defaultRows), cmp.Or(a.Cols, target.Cols, defaultCols)
	env := map[string]string{}
	for _, layer := range []map[string]string{target.Env, a.Env, target.RequiredEnv} {
		maps.Copy(env, layer)
	}
	run.Env = environ.Of(env)
	return run
}

// Resume handles adapter.resume.
func (h *Host) Resume(ctx context.Context, caller protocol.Caller, a *protocol.AdapterResumeArgs) (protocol.AdapterInfo, error) {
	if _, err := h.getPlugin(a.Plugin, maySpawn); err != nil {
		return protocol.AdapterInfo{}, err
	}
	if prior, _ := h.find(a.PriorAdapter); prior != nil {
		if err := h.close(ctx, prior); err != nil {
			return protocol.AdapterInfo{}, err
		}
	}
	return h.Start(ctx, caller, &a.AdapterStartArgs)
}

// Attach handles adapter.attach.
func (h *Host) Attach(ctx context.Context, caller protocol.Caller, a *protocol.AdapterAttachArgs) (protocol.AdapterInfo, error) {
	return h.create(ctx, a.Plugin, func(ad *adapter, sessions []string) (protocol.Classification, error) {
		ad.terminal = &client.Terminal{Transport: h.server, Session: a.Target, Dir: caller.Dir}
		if ad.cli = !slices.Contains(sessions, a.Target); ad.cli {
			ad.terminal.Transport = h.daemons
		}
		return ad.getState(ctx)
	})
}

// Close handles adapter.close.
func (h *Host) Close(ctx context.Context, _ protocol.Caller, a *protocol.AdapterID) (none protocol.None, _ error) {
	ad, err := h.find(a.Adapter)
	if err == nil && ad.owned {
		err = ad.allows(mayKill)
	}
	if err != nil {
		return none, err
	}
	return none, h.close(ctx, ad)
}

func (h *Host) close(ctx context.Context, ad *adapter) (err error) {
	if h.removeAdapter(ad); ad.owned {
		_, err = client.Call(ctx, ad.terminal, protocol.Close, protocol.CloseArgs{})
	}
	return err
}

// Live handles adapter.live. It forgets adapters whose session has been closed.
func (h *Host) Live(ctx context.Context, _ protocol.Caller, _ *protocol.None) (protocol.LiveAdapters, error) {
	live := protocol.LiveAdapters{Adapters: []protocol.LiveAdapter{}}
	for _, ad := range h.listAdapters() {
		switch look, err := ad.observe(ctx); {
		case err == nil:
			live.Adapters = append(live.Adapters, protocol.LiveAdapter{AdapterInfo: ad.getSummary(nil), Finished: look.ExitCode != nil})
		case protocol.AsError(err).Kind == protocol.KindNoSession:
			h.removeAdapter(ad)
		default:
			return live, err
		}
	}
	return live, nil
}
