package session

import (
	"runtime"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/protocol"
)

const termName = "xterm-256color"

// buildEnvironment returns the caller's variables, changed to describe this terminal instead of the caller's.
func buildEnvironment(caller environ.List, directory string, set, unset []string) (environ.List, error) {
	for _, entry := range set {
		if strings.IndexByte(entry, '=') < 1 {
			return nil, protocol.Usagef("invalid env (expected KEY=VALUE): %s", entry)
		}
	}
	env := slices.DeleteFunc(slices.Clone(caller), describesTerminal).With("TERM="+termName, "COLORTERM=truecolor", "PWD="+directory)
	if env = env.With(set...); env.Get("LC_ALL")+env.Get("LC_CTYPE")+env.Get("LANG") == "" {
		// The terminal uses UTF-8, which line editors corrupt in the C locale.
		switch runtime.GOOS {
		case "linux":
			env = env.With("LANG=C.UTF-8")
		case "darwin":
			env = env.With("LC_CTYPE=UTF-8")
		}
	}
	return env.Without(unset...).With(set...), nil
}

// omitExplicitVariables returns entries without those that the plan sets or unsets by name.
func (p *Plan) omitExplicitVariables(entries []string) []string {
	return slices.DeleteFunc(entries, func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		_, isSet := environ.List(p.Env).Lookup(key)
		return isSet || slices.Contains(p.UnsetEnv, key)
	})
}

// describesTerminal reports whether a variable tells programs what kind of
// terminal they have, or that they have none.
func describesTerminal(entry string) bool {
	key, _, _ := strings.Cut(entry, "=")
	switch key {
	case "COLUMNS", "LINES", "TERMCAP", "COLORFGBG", "VTE_VERSION", "XTERM_VERSION", "WINDOWID", "TERMINAL_EMULATOR",
		"NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE",
		"TMUX", "TMUX_PANE", "STY", "WINDOW", "INSIDE_EMACS", "WT_SESSION", "WT_PROFILE_ID", "GPG_TTY":
		return true
	// Libraries such as ci-info and supports-color identify a CI service by these.
	case "CI", "CONTINUOUS_INTEGRATION", "CI_NAME", "GITHUB_ACTIONS", "GITEA_ACTIONS", "GITLAB_CI", "TF_BUILD", "TEAMCITY_VERSION",
		"BUILDKITE", "CIRCLECI", "TRAVIS", "APPVEYOR", "DRONE", "JENKINS_URL", "BUILD_ID", "BUILD_NUMBER", "CODEBUILD_BUILD_ARN":
		return true
	}
	return slices.ContainsFunc(
		[]string{"TERM_", "LC_TERMINAL", "ITERM_", "KITTY_", "WEZTERM_", "GHOSTTY_", "ALACRITTY_", "KONSOLE_", "ZELLIJ"},
		func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}
