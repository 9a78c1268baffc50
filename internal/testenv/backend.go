package testenv

import "os"

// NeedBackend skips the test, or in CI fails it, unless the WebAssembly module of
// the named backend is embedded.
func NeedBackend(t Test, name string, isEmbedded bool) {
	switch message := "the " + name + " module is missing; run make backends"; {
	case isEmbedded:
	case os.Getenv("CI") != "":
		t.Fatal(message)
	default:
		t.Skip(message)
	}
}
