// Package shellinteg makes a shell report its prompts, commands, exit codes and
// directory, and reads those reports back out of the terminal's output. It
// starts no process and knows no screen: Prepare says how to launch a shell,
// and a Tracker is given the bytes that it prints.
package shellinteg

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"runtime"
)

// Options describes the environment of the shell to launch.
type Options struct {
	// Dir is an owner-only directory for our scripts. Concurrent sessions and
	// other versions of the program may share it.
	Dir string
	// Env is the environment that the shell would get.
	Env []string
	// NoRC skips the user's start-up files.
	NoRC bool
	// History replaces the user's history file. Env must include its variables.
	History HistoryFile
}

// Launch says how to start a shell with its integration.
type Launch struct {
	Argv  []string // Argv[0] is a name to look up on the shell's PATH
	Env   []string // KEY=VALUE additions, which replace earlier values
	Enter string   // what submits a line
	Token string   // for NewTracker
}

// tokenLength is short because line editors redraw the marks with the prompt.
// The token guards against accidents, not against the session's own programs.
const tokenLength = 8

func newToken() string { return rand.Text()[:tokenLength] }

// Default names the platform's usual shell.
func Default() string {
	switch runtime.GOOS {
	case "darwin":
		return "zsh"
	case "windows":
		return "powershell"
	default:
		return "bash"
	}
}

// Prepare installs the shell's scripts under o.Dir and says how to launch it.
func Prepare(shell string, o Options) (Launch, error) {
	var launch func(launchBuilder) (argv, env []string)
	scriptDirectory := shell
	switch shell {
	case "bash":
		launch = launchBuilder.bash
	case "zsh":
		launch = launchBuilder.zsh
	case "fish":
		launch = launchBuilder.fish
	case "powershell", "pwsh":
		launch, scriptDirectory = launchBuilder.powershell, "powershell"
	case "cmd":
		launch, scriptDirectory = launchBuilder.cmd, ""
	case "xonsh":
		launch = launchBuilder.xonsh
	case "elvish":
		launch = launchBuilder.elvish
	case "nushell":
		launch = launchBuilder.nushell
	default:
		return Launch{}, fmt.Errorf("unknown shell %q: use bash, zsh, fish, powershell, pwsh, cmd, xonsh, elvish or nushell", shell)
	}
	s, err := newLaunchBuilder(shell, scriptDirectory, o)
	if err != nil {
		return Launch{}, err
	}
	s.token = newToken()
	argv, env := launch(s)
	return Launch{Argv: argv, Env: append(s.historyEnv, env...), Enter: "\r", Token: s.token}, nil
}

// newLaunchBuilder installs the history scripts, and those in scriptDirectory unless it is empty.
func newLaunchBuilder(shell, scriptDirectory string, o Options) (s launchBuilder, err error) {
	s = launchBuilder{Options: o, shell: shell}
	if s.historyScripts, err = install(o.Dir, "history"); err == nil && scriptDirectory != "" {
		s.scripts, err = install(o.Dir, scriptDirectory)
	}
	if err != nil {
		return s, fmt.Errorf("install the %s integration: %w", shell, err)
	}
	s.historyEnv = []string{
		"TUI_TEST_HISTORY=" + filepath.ToSlash(string(o.History)),
		"TUI_TEST_HISTORY_LAUNCHER=" + filepath.ToSlash(filepath.Join(s.historyScripts, "launch.sh")),
	}
	return s, nil
}
