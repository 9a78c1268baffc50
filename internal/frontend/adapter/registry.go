package adapter

import (
	"context"
	"maps"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/frontend/adapter/lua54"
	"tuitest.example/tui-test/internal/frontend/adapter/sandbox"
	"tuitest.example/tui-test/protocol"
)

// listSortedPlugins and findPlugin need the mutex.
func (h *Host) listSortedPlugins() []string { return slices.Sorted(maps.Keys(h.plugins())) }

func (h *Host) findPlugin(name string) (*plugin, error) {
	if p := h.plugins()[name]; p != nil {
		return p, nil
	}
	return nil, protocol.Usagef("there is no plugin '%s'; choose from %s, or load one with --plugin", name, strings.Join(h.listSortedPlugins(), ", "))
}

func (h *Host) getPlugin(name string, needs ...string) (*plugin, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p, err := h.findPlugin(name)
	if err != nil {
		return nil, err
	}
	return p, p.allows(needs...)
}

// Preload loads the plugins that the server was started with.
func (h *Host) Preload(locations []string) error {
	for _, location := range locations {
		if _, err := h.load(location); err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) load(location string) (protocol.PluginName, error) {
	p, err := openPlugin(location)
	if err != nil {
		return protocol.PluginName{}, protocol.Usagef("cannot load the plugin %s: %v", location, err)
	}
	if _, err := p.describe(); err != nil {
		return protocol.PluginName{}, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.plugins()[p.Name] != nil {
		return protocol.PluginName{}, protocol.Usagef("there is already a plugin '%s'; unload it, or give this one another name", p.Name)
	}
	h.plugins()[p.Name] = p
	return protocol.PluginName{Plugin: p.Name}, nil
}

func (h *Host) allowsLoading() error {
	if h.mayLoad {
		return nil
	}
	return protocol.Usagef("this server's plugins are fixed; start it with --allow-plugin-load").WithReason(protocol.ReasonDenied)
}

// Load handles plugin.load.
func (h *Host) Load(_ context.Context, caller protocol.Caller, a *protocol.PluginLoadArgs) (protocol.PluginName, error) {
	if err := h.allowsLoading(); err != nil {
		return protocol.PluginName{}, err
	}
	return h.load(caller.Abs(a.ManifestPath))
}

// Unload handles plugin.unload.
func (h *Host) Unload(_ context.Context, _ protocol.Caller, a *protocol.PluginName) (none protocol.None, _ error) {
	if err := h.allowsLoading(); err != nil {
		return none, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	p, err := h.findPlugin(a.Plugin)
	if err != nil {
		return none, err
	}
	if p.builtin {
		return none, protocol.Usagef("plugin '%s' is built in, and cannot be unloaded", p.Name)
	}
	if i := slices.IndexFunc(h.adapters, func(ad *adapter) bool { return ad.plugin == p }); i >= 0 {
		return none, protocol.Usagef("plugin '%s' is in use; close adapter %s first", p.Name, h.adapters[i].id)
	}
	delete(h.plugins(), p.Name)
	return none, nil
}

// List handles adapter.list.
func (h *Host) List(context.Context, protocol.Caller, *protocol.None) (list protocol.PluginList, _ error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, name := range h.listSortedPlugins() {
		list.Plugins = append(list.Plugins, h.plugins()[name].Manifest)
	}
	return list, nil
}

// Describe handles plugin.describe.
func (h *Host) Describe(_ context.Context, _ protocol.Caller, a *protocol.PluginName) (protocol.PluginDescription, error) {
	p, err := h.getPlugin(a.Plugin)
	if err != nil {
		return protocol.PluginDescription{}, err
	}
	return p.describe()
}

// Validate handles plugin.validate_manifest.
func (*Host) Validate(_ context.Context, _ protocol.Caller, a *protocol.ManifestArgs) (protocol.ManifestValid, error) {
	if err := checkManifest(&a.Manifest); err != nil {
		return protocol.ManifestValid{}, protocol.Usagef("invalid manifest: %v", err)
	}
	return protocol.ManifestValid{Valid: true}, nil
}

// Capabilities handles plugin.capabilities.
func (h *Host) Capabilities(context.Context, protocol.Caller, *protocol.None) (protocol.PluginHost, error) {
	return protocol.PluginHost{
		AllowPluginLoad: h.mayLoad, BuiltinPlugins: slices.Sorted(maps.Keys(loadBuiltins())), Lua: lua54.Version, Permissions: listPermissions(),
		MaxInstructions: sandbox.MaxInstructions, MaxMemoryBytes: sandbox.MaxMemory, MaxTimeMS: sandbox.MaxTime.Milliseconds(),
	}, nil
}
