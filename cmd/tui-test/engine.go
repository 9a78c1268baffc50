package main

import (
	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/paths"
)

// newEngine creates separate sessions for a test, in this process.
func newEngine(h paths.Home, traced func(*trace.Trace)) client.Transport {
	return engine.NewManager(engine.Options{Home: h, Traced: traced, Sequential: true})
}
