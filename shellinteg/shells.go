package shellinteg

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"tuitest.example/tui-test/internal/sys/environ"
)

// A launchBuilder builds one Launch. Each shell has a method that returns
// its arguments and the additions to its environment.
type launchBuilder struct {
	Options
	shell   string
	token   string // empty for a shell that gets no hooks; see IsolateHistory
	scripts string // where this shell's scripts are installed

	historyScripts string // likewise, for scripts/history
	historyEnv     []string
}

func (s launchBuilder) script(name string) string { return filepath.Join(s.scripts, name) }

func (s launchBuilder) getenv(key string) string { return environ.List(s.Env).Get(key) }

// buildScriptEnv is for a script that runs before the user's start-up files, and
// takes these out of the environment before it runs them. Scripts that run
// after those files get the token as an argument instead.
func (s launchBuilder) buildScriptEnv(more ...string) []string {
	rc := "1"
	if s.NoRC {
		rc = ""
	}
	return append(more, "TUI_TEST_TOKEN="+s.token, "TUI_TEST_RC="+rc)
}

// buildENVOverride makes a POSIX shell run initFile, which restores the user's ENV.
func (s launchBuilder) buildENVOverride(initFile string) []string {
	// The shell expands ENV, but does not expand the result again.
	return []string{"ENV=$TUI_TEST_INIT", "TUI_TEST_INIT=" + initFile, "TUI_TEST_ENV=" + s.getenv("ENV")}
}

// command inserts the shell's flag for skipping start-up files if NoRC is set.
func (s launchBuilder) command(program, noRCFlag string, args ...string) []string {
	argv := []string{program}
	if s.NoRC {
		argv = append(argv, noRCFlag)
	}
	return append(argv, args...)
}

func (s launchBuilder) bash() (argv, env []string) {
	initFile := filepath.ToSlash(s.script("init.bash"))
	if runtime.GOOS == "darwin" {
		env = append(env, "BASH_SILENCE_DEPRECATION_WARNING=1")
	}
	if _, posix := environ.List(s.Env).Lookup("POSIXLY_CORRECT"); posix || strings.Contains(s.getenv("SHELLOPTS"), "posix") {
		env = append(env, s.buildENVOverride(initFile)...)
	}
	return []string{"bash", "--init-file", initFile}, s.buildScriptEnv(env...)
}

// zsh needs no flag, but one tells it and its subshells from a shell started inside it.
func (s launchBuilder) zsh() (argv, env []string) {
	return []string{"zsh", "--interactive"}, s.buildScriptEnv("ZDOTDIR="+s.scripts, "TUI_TEST_ZDOTDIR="+s.getenv("ZDOTDIR"))
}

func (s launchBuilder) fish() (argv, env []string) {
	return s.command("fish", "--no-config", "--init-command", fmt.Sprintf("source %s %s", quoteForFish(s.script("init.fish")), s.token)), nil
}

// quoteForPowerShell also doubles curly quotes, which PowerShell takes for quotes.
func quoteForPowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}

// buildPowerShellCall runs a script as a block, which no execution policy forbids.
func buildPowerShellCall(path string) string {
	return fmt.Sprintf("& ([scriptblock]::Create([IO.File]::ReadAllText(%s)))", quoteForPowerShell(path))
}

func (s launchBuilder) powershell() (argv, env []string) {
	run := fmt.Sprintf("%s '%s' %s", buildPowerShellCall(s.script("init.ps1")), s.token, quoteForPowerShell(s.script("no-history")))
	return s.command(s.shell, "-NoProfile", "-NoLogo", "-NoExit", "-Command", run), nil
}

// cmd has no hooks, so its prompt does all that can be done. It cannot count,
// and it cannot show the exit code.
func (s launchBuilder) cmd() (argv, env []string) {
	// $E is ESC, $Q is "=", $P is the directory and $G$S is "> ".
	prompt := fmt.Sprintf(`$E]133;D;id$Q%[1]s;raw_cwd$Q$P$E\$G$S$E]133;B;id$Q%[1]s;cue$Q%s$E\`, s.token, lineCue)
	return s.command("cmd", "/d", "/k", "prompt", prompt), nil
}

func (s launchBuilder) xonsh() (argv, env []string) {
	return []string{"xonsh", "--rc", s.script("rc.py")}, s.buildScriptEnv()
}

// elvish gets a storage daemon of its own, which keeps it off the user's history.
func (s launchBuilder) elvish() (argv, env []string) {
	db := s.script(s.token + ".db")
	// Dir may be too long for a socket's address.
	sock := filepath.Join(os.TempDir(), "tui-test-elvish-"+s.token)
	return []string{"elvish", "-db", db, "-sock", sock, "-rc", s.script("rc.elv")},
		s.buildScriptEnv("TUI_TEST_DB="+db, "TUI_TEST_SOCK="+sock)
}

func (s launchBuilder) nushell() (argv, env []string) {
	// With no configuration to read, nushell would write one and say so.
	if _, err := os.Stat(filepath.Join(s.configHome(), "nushell")); err != nil {
		s.NoRC = true
	}
	path := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s.script("init.nu"))
	run := fmt.Sprintf(`const __tt_token = '%s'; source "%s"`, s.token, path)
	return s.command("nu", "--no-config-file", "--no-history", "--execute", run), nil
}

func (s launchBuilder) configHome() string {
	switch xdg := s.getenv("XDG_CONFIG_HOME"); {
	case filepath.IsAbs(xdg):
		return xdg
	case runtime.GOOS == "windows":
		return s.getenv("APPDATA")
	case runtime.GOOS == "darwin":
		return filepath.Join(s.getenv("HOME"), "Library", "Application Support")
	default:
		return filepath.Join(s.getenv("HOME"), ".config")
	}
}
