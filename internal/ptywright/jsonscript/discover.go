package jsonscript

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/protocol"
)

// ConfigWarning follows the name of a ptywright.config file.
const ConfigWarning = "is not read; move its agent settings to the [browser] table of tui-test.toml"

const exportPattern = `\bexport\s+(default|const\s+script)\b`

// IsConfig reports whether path names ptywright's configuration file.
func IsConfig(path string) bool {
	return jsonfile.IsModule(path) && getStem(path) == "ptywright.config"
}

func getStem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// readCandidate returns the text of a file whose name allows it to be a script, or "".
func readCandidate(path string) string {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(getStem(path), suffix) }
	if !jsonfile.MayBeScript(path) || IsConfig(path) || slices.ContainsFunc([]string{".d", "_steps", ".steps", ".test", ".spec", ".pty", ".cassette"}, hasSuffix) {
		return ""
	}
	text, _ := jsonfile.TextLimits.ReadText(path) // a project's large data files are not scripts
	return text
}

// Is reports whether a file that nobody named is a script, without running it.
// One that looks like a script and is broken counts, so that it fails.
func Is(path string) bool {
	text := readCandidate(path)
	switch {
	case jsonfile.IsModule(path):
		return strings.Contains(text, "/script") &&
			regexp.MustCompile(`(?s)from\s*["'](ptywright|brisk-tui-test)/script["'].*`+exportPattern).MatchString(text)
	case !strings.Contains(text, `"launch"`) || !strings.Contains(text, `"steps"`):
		return false
	}
	if _, err := jsonfile.Open(path, path); err != nil {
		return true // it exceeds a limit, which loading reports
	}
	var top struct{ Launch, Steps any }
	return protocol.Unmarshal([]byte(text), &top) != nil || top.Launch != nil && top.Steps != nil && !isFlow(text)
}

// MayBeScriptModule reports whether a module exports something, and either
// resembles a script or is TypeScript in ptywright's default directory.
func MayBeScriptModule(path string) bool {
	if !jsonfile.IsModule(path) {
		return false
	}
	text := readCandidate(path)
	resemblesScript := strings.Contains(text, "ptywright") || strings.Contains(text, "ScriptBuilder") ||
		strings.Contains(text, "launch") && strings.Contains(text, "steps") ||
		filepath.Ext(path) == ".ts" && filepath.Base(filepath.Dir(path)) == "scripts"
	return resemblesScript && regexp.MustCompile(exportPattern).MatchString(text)
}

// ExplainSkip returns a warning to follow the name of a file that Is rejected but
// that ptywright would have used, or "".
func ExplainSkip(path string) string {
	switch {
	case IsConfig(path):
		return ConfigWarning
	case MayBeScriptModule(path):
		return "was skipped, as it does not import ptywright/script or brisk-tui-test/script; if it is a script, name it on the command line"
	}
	return ""
}
