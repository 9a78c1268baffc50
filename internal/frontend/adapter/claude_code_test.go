package adapter

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"tuitest.example/tui-test/internal/frontend/adapter/sandbox"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == sandbox.Command {
		os.Exit(sandbox.Main())
	}
	m.Run()
}

func newClaudeCodeClassifier(t *testing.T) func(screen, lastIntent string) protocol.Classification {
	in, err := loadBuiltins()["claude-code"].instantiate()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.lua.Close)
	ad := newAdapter("test", in)
	return func(screen, lastIntent string) protocol.Classification {
		state, _ := ad.classify(observation{AdapterObservation: protocol.AdapterObservation{Screen: strings.TrimRight(screen, " \n"), LastIntent: lastIntent}})
		return state
	}
}

// containsValue reports whether actual has every object member of expected.
func containsValue(actual, expected any) bool {
	expectedObject, isObject := expected.(map[string]any)
	if !isObject {
		return reflect.DeepEqual(actual, expected)
	}
	actualObject, _ := actual.(map[string]any)
	for key, value := range expectedObject {
		if !containsValue(actualObject[key], value) {
			return false
		}
	}
	return true
}

func TestClaudeCodeRecordedScreens(t *testing.T) {
	paths := testenv.NeedSharedFiles(t, "conformance/claude-code/*.txt")
	classify := newClaudeCodeClassifier(t)
	for _, path := range paths {
		var expected struct {
			State      string
			LastIntent string `json:"last_intent"`
			Metadata   map[string]any
		}
		screen, _ := os.ReadFile(path)
		label, _ := os.ReadFile(strings.TrimSuffix(path, ".txt") + ".expected.json")
		if err := protocol.Unmarshal(label, &expected); err != nil {
			t.Fatal(err)
		}
		delete(expected.Metadata, "dialog_id") // these two are not reported
		delete(expected.Metadata, "tools")
		if actual := classify(string(screen), expected.LastIntent); actual.State != expected.State || !containsValue(actual.Metadata, expected.Metadata) {
			t.Errorf("%s: got %+v; expected %+v", filepath.Base(path), actual, expected)
		}
	}
}

func TestClaudeCodeConstructedScreens(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/claude_code_screens.txtar")
	if err != nil {
		t.Fatal(err)
	}
	classify := newClaudeCodeClassifier(t)
	for _, file := range archive.Files {
		label, _, _ := strings.Cut(file.Name, ":")
		expectedState, lastIntent, _ := strings.Cut(label, " after ")
		if actual := classify(string(file.Data), lastIntent); actual.State != expectedState {
			t.Errorf("%s: got %+v", file.Name, actual)
		}
	}
}
