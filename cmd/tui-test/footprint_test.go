package main

import (
	"os"
	"regexp"
	"testing"

	"tuitest.example/tui-test/protocol"
)

func TestFootprintScriptRunsEveryCommand(t *testing.T) {
	script, err := os.ReadFile("testdata/script/footprint.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, op := range protocol.Specs() {
		if !op.WireOnly && !regexp.MustCompile(`(?m)(^|-- tui-test )`+op.Command()+`( |$)`).Match(script) {
			t.Errorf("footprint.txtar does not run %q", op.Command())
		}
	}
}
