package main

import (
	"context"
	"errors"

	"tuitest.example/tui-test/daemon"
	"tuitest.example/tui-test/internal/frontend/adapter"
	"tuitest.example/tui-test/protocol"
)

// serve is where operations beyond the engine's join a server, with daemon.Handle.
func serve(ctx context.Context, a *protocol.ServeArgs) error {
	server, err := daemon.NewServer()
	if err != nil {
		return err
	}
	host := adapter.NewHost(server, a.AllowPluginLoad)
	defer host.Shutdown()
	if err := host.Preload(a.Plugin); err != nil {
		return errors.Join(err, server.Close())
	}
	handleAdapters(server, host)
	return server.Serve(ctx, a)
}

func handleAdapters(server *daemon.Server, host *adapter.Host) {
	daemon.Handle(server, protocol.AdapterList, host.List)
	daemon.Handle(server, protocol.AdapterLive, host.Live)
	daemon.Handle(server, protocol.AdapterStart, host.Start)
	daemon.Handle(server, protocol.AdapterResume, host.Resume)
	daemon.Handle(server, protocol.AdapterAttach, host.Attach)
	daemon.Handle(server, protocol.AdapterState, host.State)
	daemon.Handle(server, protocol.AdapterSend, host.Send)
	daemon.Handle(server, protocol.AdapterWait, host.Wait)
	daemon.Handle(server, protocol.AdapterTurn, host.Turn)
	daemon.Handle(server, protocol.AdapterCancelWait, host.CancelWait)
	daemon.Handle(server, protocol.AdapterSnapshot, host.Snapshot)
	daemon.Handle(server, protocol.AdapterTranscript, host.Transcript)
	daemon.Handle(server, protocol.AdapterInspect, host.Inspect)
	daemon.Handle(server, protocol.AdapterClose, host.Close)
	daemon.Handle(server, protocol.PluginCapabilities, host.Capabilities)
	daemon.Handle(server, protocol.PluginDescribe, host.Describe)
	daemon.Handle(server, protocol.PluginValidate, host.Validate)
	daemon.Handle(server, protocol.PluginLoad, host.Load)
	daemon.Handle(server, protocol.PluginUnload, host.Unload)
}
