package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/creack/pty"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // as in main.go
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/testenv"
)

func (b *bench) shells() {
	PrintHeading("open through the CLI, daemon included, beside the shell's own start to its first prompt")
	Check(os.Setenv("PATH", testenv.Path()))
	b.File(".zshrc", nil) // or zsh asks a new user questions
	for _, shell := range []struct {
		name, prompt string
		argv         []string
	}{
		{"bash", "#$", []string{"bash"}}, {"zsh", "#%", []string{"zsh"}}, {"fish", "#>", []string{"fish", "-C", "set fish_greeting"}},
		{"pwsh", ">", []string{"pwsh", "-NoLogo"}}, {"xonsh", "#@$", []string{"xonsh", "-DXONSH_SUPPRESS_WELCOME=1"}},
		{"elvish", "#>", []string{"elvish"}}, {"nushell", ">", []string{"nu"}},
	} {
		if testenv.Find(shell.argv[0]) == "" {
			fmt.Println(shell.name, "is not installed")
			continue
		}
		t := MeasureMedians(9, waitForFirstPrompt(shell.argv, shell.prompt), func() time.Duration {
			b.CLI("close")
			return TimeAll(func() { b.CLI("open", "--shell", shell.name, "--wait-ready") })()
		})
		extra := t[1] - t[0]
		target := 10 * time.Millisecond
		if shell.name == "pwsh" {
			target = 30 * time.Millisecond
		}
		Figure(fmt.Sprintf("%s (alone: %s)", shell.name, Millis(t[0])), Millis(t[1]), fmt.Sprint(target.Milliseconds(), " ms more"), extra <= target)
	}
}

// waitForFirstPrompt runs a shell, answering its queries, until its cursor follows a
// prompt's last character and a space.
func waitForFirstPrompt(argv []string, endings string) Timed {
	return func() time.Duration {
		start := time.Now()
		shell := exec.Command(argv[0], argv[1:]...)
		shell.Env = append(os.Environ(), "TERM=xterm-256color")
		master := Must(pty.StartWithSize(shell, &pty.Winsize{Cols: 200, Rows: 30}))
		defer func() { _, _, _ = master.Close(), shell.Process.Kill(), shell.Wait() }()
		defer time.AfterFunc(20*time.Second, func() { _ = shell.Process.Kill() }).Stop()
		term := native.New(emulator.Config{Cols: 200, Rows: 30})
		for buf := make([]byte, 64<<10); ; {
			n, err := master.Read(buf)
			if err != nil {
				Check(fmt.Errorf("%s gave no prompt: %w", argv[0], err))
			}
			term.Feed(buf[:n])
			Must(master.Write(term.TakeReplies()))
			at := term.State().Cursor
			if at.X >= 2 && bytes.ContainsAny([]byte(term.AppendCells(nil, at.Y)[at.X-2].Text), endings) {
				return time.Since(start)
			}
		}
	}
}
