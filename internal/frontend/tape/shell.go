package tape

import (
	"context"
	"os"
	"regexp"
	"runtime"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const (
	// integratedShells are those that `open` starts, by their programs' names.
	integratedShells = "bash zsh fish powershell pwsh cmd nu xonsh elvish"
	// posixShells are started as programs, with their prompt set through PS1.
	posixShells = "osh ksh mksh dash sh"

	promptTimeout = 5 * time.Second
)

func getDefaultShell() string {
	if runtime.GOOS == "windows" {
		return "powershell"
	}
	return "bash"
}

// getOverriddenVariables lists the variables that would change the prompt, keep history or name a start-up file.
func getOverriddenVariables() []string {
	return []string{"PS0", "PS1", "PS2", "PROMPT", "RPROMPT", "PROMPT_COMMAND", "HISTFILE", "ENV"}
}

// startShell starts the tape's shell without start-up files, and waits for its prompt.
func (r *executor) startShell(ctx context.Context) error {
	spawn := protocol.Spawn{
		Cols: r.layout.Columns, Rows: r.layout.Rows, Env: r.env,
		Profile: protocol.Profile{Colors: r.colors, Recording: protocol.Recording{Mode: "disabled"}},
	}
	if hasWord(integratedShells, r.shell) {
		args := protocol.OpenArgs{Shell: r.shell, NoRC: true, Spawn: spawn}
		if args.WaitReady, args.TimeoutReady = true, new(promptTimeout.Milliseconds()); r.shell == "nu" {
			args.Shell = "nushell"
		}
		_, err := client.Call(ctx, r.terminal, protocol.Open, args)
		return err
	}
	args := protocol.RunArgs{Program: r.shellPath, Spawn: spawn}
	if args.Env = append(args.Env, "PS1=> ", "HISTFILE="+os.DevNull, "ENV="+os.DevNull); r.shell == "osh" {
		args.Args = []string{"--norc"}
	}
	if _, err := client.Call(ctx, r.terminal, protocol.Run, args); err != nil {
		return err
	}
	return r.waitForPattern(ctx, action{pattern: regexp.MustCompile(">$"), duration: promptTimeout})
}
