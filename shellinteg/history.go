package shellinteg

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A HistoryFile is a session's private replacement for the history file of any
// shell that starts inside the session. It is a real path and not /dev/null,
// which zsh would lock and, as root, replace.
type HistoryFile string

// NewHistoryFile returns an unused path in directory. It creates no file.
func NewHistoryFile(directory string) HistoryFile {
	return HistoryFile(filepath.Join(directory, "history-"+newToken()))
}

// Env returns the variables that keep bash, zsh, fish and xonsh off the user's history.
func (f HistoryFile) Env() []string {
	return []string{"HISTFILE=" + filepath.ToSlash(string(f)), "fish_history=", "XONSH_HISTORY_BACKEND=dummy"}
}

func (f HistoryFile) getElvishDatabase() string { return string(f) + ".db" }

// getElvishSocket is not beside f, whose path may be too long for a socket's address.
func (f HistoryFile) getElvishSocket() string {
	return filepath.Join(os.TempDir(), "tui-test-"+filepath.Base(string(f)))
}

// Remove deletes the files that shells created for f.
func (f HistoryFile) Remove() {
	if f == "" {
		return
	}
	for _, path := range []string{string(f), f.getElvishDatabase(), f.getElvishSocket()} {
		_ = os.Remove(path) // it rarely exists
	}
}

// IsolateHistory says how to launch argv. An interactive shell gets o.History
// whatever its start-up files set, but keeps its prompt and prints no marks.
// Any other command line is returned as it is.
func IsolateHistory(argv []string, o Options) (Launch, error) {
	launch := Launch{Argv: argv, Enter: "\r"}
	shellIndex := 0
	if filepath.Base(argv[0]) == "busybox" && len(argv) > 1 {
		shellIndex = 1
	}
	shell := strings.TrimSuffix(filepath.Base(argv[shellIndex]), ".exe")
	args := argv[shellIndex+1:]
	isolate, scriptDirectory := selectHistoryIsolation(shell, args)
	if isolate == nil {
		return launch, nil
	}
	builder, err := newLaunchBuilder(shell, scriptDirectory, o)
	if err != nil {
		return launch, err
	}
	args, env := isolate(builder, slices.Clone(args))
	launch.Argv, launch.Env = slices.Concat(argv[:shellIndex+1], args), append(builder.historyEnv, env...)
	return launch, nil
}

// A historyIsolation returns a shell's new arguments, and the additions to its environment.
type historyIsolation func(s launchBuilder, args []string) (newArgs, env []string)

// selectHistoryIsolation returns nil unless args start an interactive shell that could save history.
func selectHistoryIsolation(shell string, args []string) (isolate historyIsolation, scriptDirectory string) {
	flags, operands := splitOptions(args, "oOC", "--rcfile", "--init-file", "--init-command")
	readsTerminal := len(operands) == 0 && !strings.Contains(flags, "c")
	switch shell {
	case "nu":
		return launchBuilder.isolateNushell, ""
	case "elvish":
		return launchBuilder.isolateElvish, ""
	case "pwsh", "powershell":
		if !slices.ContainsFunc(args, func(arg string) bool { return !isInteractivePowerShellFlag(arg) }) {
			return launchBuilder.isolatePowerShell, ""
		}
	case "xonsh":
		if readsTerminal && !slices.Contains(args, "--no-rc") {
			return launchBuilder.isolateXonsh, ""
		}
	case "fish":
		if readsTerminal {
			return launchBuilder.isolateFish, shell
		}
	case "zsh":
		if readsTerminal && !strings.Contains(flags, "f") && !slices.Contains(args, "--no-rcs") {
			return launchBuilder.isolateZsh, shell
		}
	case "bash":
		if runtime.GOOS == "windows" {
			break // it may be the launcher of WSL, which cannot read our scripts
		}
		if readsTerminal && !strings.Contains(flags, "r") && !slices.Contains(args, "--posix") {
			return launchBuilder.isolateBash, shell
		}
		fallthrough
	case "sh", "ash", "ksh", "mksh":
		if readsTerminal {
			return launchBuilder.isolatePOSIXShell, ""
		}
	}
	return nil, ""
}

// isInteractivePowerShellFlag accepts -NoLogo, -NoProfile, -Login and -Interactive, also abbreviated.
func isInteractivePowerShellFlag(arg string) bool {
	arg = strings.ToLower(arg)
	return arg == "-i" || arg == "-interactive" || strings.HasPrefix(arg, "-nol") || strings.HasPrefix(arg, "-nop") || strings.HasPrefix(arg, "-l")
}

func (s launchBuilder) isolateBash(args []string) (newArgs, env []string) {
	flags, _ := splitOptions(args, "oO", "--rcfile", "--init-file")
	isLogin := strings.Contains(flags, "l") || slices.Contains(args, "--login")
	// The bash of macOS does not read ENV.
	if isLogin && (runtime.GOOS == "darwin" || slices.Contains(args, "--noprofile")) || !isLogin && slices.Contains(args, "--norc") {
		return args, nil
	}
	initFile := filepath.ToSlash(s.script("init.bash"))
	if isLogin {
		// A login shell ignores --init-file, but in POSIX mode it reads ENV in place of the profiles.
		return slices.Insert(args, 0, "--posix"), s.buildScriptEnv(append(s.buildENVOverride(initFile), "TUI_TEST_LOGIN=1")...)
	}
	if i := slices.IndexFunc(args, func(arg string) bool { return arg == "--rcfile" || arg == "--init-file" }); i >= 0 && i+1 < len(args) {
		env = []string{"TUI_TEST_RCFILE=" + args[i+1]}
		args = slices.Delete(args, i, i+2)
	}
	return slices.Insert(args, 0, "--init-file", initFile), s.buildScriptEnv(env...)
}

func (s launchBuilder) isolateZsh(args []string) (newArgs, env []string) {
	_, env = s.zsh()
	return args, env
}

func (s launchBuilder) isolateFish(args []string) (newArgs, env []string) {
	return slices.Insert(args, 0, "--init-command", "source "+quoteForFish(s.script("init.fish"))), nil
}

func (s launchBuilder) isolatePOSIXShell(args []string) (newArgs, env []string) {
	return args, s.buildENVOverride(filepath.ToSlash(filepath.Join(s.historyScripts, "isolate.sh")))
}

func (s launchBuilder) isolateNushell(args []string) (newArgs, env []string) {
	return slices.Insert(args, 0, "--no-history"), nil
}

func (s launchBuilder) isolateElvish(args []string) (newArgs, env []string) {
	return slices.Insert(args, 0, "-db", s.History.getElvishDatabase(), "-sock", s.History.getElvishSocket()), nil
}

func (s launchBuilder) isolateXonsh(args []string) (newArgs, env []string) {
	if slices.Contains(args, "--rc") {
		return args, nil
	}
	return append(args, "--rc", filepath.Join(s.historyScripts, "isolate.py")), nil
}

func (s launchBuilder) isolatePowerShell(args []string) (newArgs, env []string) {
	showsBanner := !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(strings.ToLower(arg), "-nol") })
	run := fmt.Sprintf("%s $%t", buildPowerShellCall(filepath.Join(s.historyScripts, "isolate.ps1")), showsBanner)
	return append(args, "-NoExit", "-Command", run), nil
}
