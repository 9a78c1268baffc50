package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // as in main.go
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/testenv"
)

// program is a shell line that starts a real program, some text that shows once
// it is ready, and keys that are then pressed several times over.
type program struct{ name, line, ready, keys string }

func programs() []program {
	const (
		source = `"$HOME/sample.go"`
		tmux   = `tmux -S "$HOME/tmux$$" -f /dev/null set exit-unattached on \; set -a terminal-overrides `
		panes  = ` \; new less bench/emulator/corpus/corpus.go \; split -h sh \; split -v less ` + source
		paging = "j j j j k Space j j d u b"
	)
	return []program{
		{"vim", "vim --clean -n -c 'set number' " + source, "package", "Ctrl+F j j w Ctrl+E Ctrl+E Ctrl+D o hello Escape u Ctrl+U"},
		{"less", "less -N " + source, "package", paging},
		{"htop", "htop -d 1", "Quit", "Down Down Down t Up PageDown Home"},
		{"nano", "nano -l " + source, "package", "PageDown Down Down hello Enter PageUp PageDown"},
		{"fzf", "git ls-files | fzf --border", ".go", "ses Up Up Up Backspace Backspace Backspace"},
		// Tmux scrolls a pane between side margins if the terminal has them. The peers
		// do not, and draw the wrong screen: only the first of these is the same work.
		{"tmux", tmux + ",*:Cmg@" + panes, "xterm", paging},
		{"tmux-margins", tmux + "''" + panes, "xterm", paging},
		{"bubbletea", "bubbletea-list", "apple", "Down + Down ? Up Up / an Escape"},
		{"textual", "textual-app", "order-000", "Tab Down Down PageDown + Tab Enter Tab Enter"},
		{"ink", "ink-app", "deploy", "Down + Down Enter Up + Up Enter"},
	}
}

// record returns what the program writes to a terminal of the default size.
func (p program) record(b *Bench) []byte {
	b.CLI("run", "--env", "PATH="+testenv.Path(), "--", "sh", "-c", p.line)
	b.CLI("expect", "text", p.ready, "--match", "any", "--timeout", "30000")
	b.CLI(strings.Fields("key press --delay 30 " + strings.Repeat(p.keys+" ", 4))...)
	events := Must(cast.NewReader(strings.NewReader(b.CLI("get-recording"))))
	b.CLI("close")
	var output bytes.Buffer
	for event, err := events.Next(); !errors.Is(err, io.EOF); event, err = events.Next() {
		if Check(err); event.Code == "o" {
			output.WriteString(event.Data)
		}
	}
	return output.Bytes()
}

// recordPrograms saves each program's output in dir, where it stays for profiling.
func recordPrograms(b *Bench, dir string) (paths []string) {
	Check(os.MkdirAll(dir, 0o755))
	// A copy, because an editor that gets SIGHUP saves its changes beside the file.
	b.File("sample.go", Must(os.ReadFile("emulator/native/dispatch.go")))
	for _, p := range programs() {
		path := filepath.Join(dir, p.name)
		Check(os.WriteFile(path, p.record(b), 0o644))
		paths = append(paths, path)
	}
	return paths
}
