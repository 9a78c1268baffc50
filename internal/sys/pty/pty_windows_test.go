package pty

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "tuitest.example/tui-test/internal/testenv" // for its workaround under Wine
)

func TestHostRequestsAreDropped(t *testing.T) {
	for output, expected := range map[string]string{
		"\x1b[?9001h\x1b[?1004h\x1b[2J":       "\x1b[2J",
		"\x1b[1t\x1b[c\x1b[?1004h\x1b[?9001h": "\x1b[1t\x1b[c",
		"\x1b[?9001ha\x1b[?1004h":             "a\x1b[?1004h",
	} {
		if got := string(removeHostRequests([]byte(output))); got != expected {
			t.Errorf("%q became %q, expected %q", output, got, expected)
		}
	}
}

func TestLookPath(t *testing.T) {
	dir := t.TempDir()
	for _, file := range []string{`here.exe`, `a b\npm`, `a b\npm.js`, `a b\npm.cmd`, `a b\py3.12.exe`, `c\npm.exe`} {
		path := filepath.Join(dir, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	env := map[string]string{"PATH": `"` + dir + `\a b";;c`, "PATHEXT": ".JS;.EXE;.CMD"}
	for name, expected := range map[string]string{
		"npm": `a b\npm.cmd`, "npm.exe": `c\npm.exe`, "py3.12": `a b\py3.12.exe`, "./here": "here.exe", dir + `\here`: "here.exe", "here": "",
	} {
		if expected != "" {
			expected = filepath.Join(dir, expected)
		}
		if got, err := LookPath(name, dir, func(key string) string { return env[key] }); got != expected || (err == nil) != (expected != "") {
			t.Errorf("%s is %q, %v; expected %q", name, got, err, expected)
		}
	}
}

func TestWriteObeysItsDeadline(t *testing.T) {
	unread, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	p := &PTY{input: input, chunks: make(chan []byte), closed: make(chan struct{})}
	defer input.Close()
	defer unread.Close()
	defer close(p.closed)
	go p.forwardInput()
	const size = 1 << 20
	if n, err := p.Write(make([]byte, size), time.Now().Add(time.Millisecond)); n == size || !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("wrote %d bytes, %v", n, err)
	}
}

// The libraries and the REPL start their server so, to keep their user's Ctrl+C from it.
func TestStartLeavesCtrlCIgnored(t *testing.T) {
	ignoreInterrupt(true)
	defer ignoreInterrupt(false)
	cmd := os.Getenv("ComSpec")
	p, err := Start(Options{Path: cmd, Argv: []string{cmd, "/c", "exit"}, Dir: filepath.Dir(cmd), Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if !ignoresInterrupt() {
		t.Error("this process now hears Ctrl+C")
	}
}
