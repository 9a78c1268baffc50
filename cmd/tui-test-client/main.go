//go:build unix

// Command tui-test-client is installed as tui-test, beside the complete program,
// which is then named tui-test-engine. See package thinclient.
package main

import (
	"os"

	"tuitest.example/tui-test/internal/frontend/cli/thinclient"
	_ "tuitest.example/tui-test/internal/sys/warmup" // makes every start cheaper
)

func main() { os.Exit(thinclient.Main(os.Args[1:])) }
