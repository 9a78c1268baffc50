package traces

import (
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/artifact/testgen"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/secret"
	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/protocol"
)

// getTestSecrets returns what a saved test must not contain: the session's
// secrets, and credentials in its arguments and variables. They are masked as
// snapshots are, so that the test's snapshots match when it runs.
func getTestSecrets(s *session.Session) secret.Store {
	redactor, _ := s.Secrets.Stored.Extend(redact.FindSpawnCredentials(s.Plan.Argv, s.Plan.Env), nil) // only patterns can be invalid
	return secret.Store{Stored: redactor.Moderate().ForSnapshots()}
}

// getMaskedCommand returns the child's command line, with what looks like a credential masked.
func getMaskedCommand(s *session.Session) []string {
	if s.Plan.Shell != "" {
		return []string{s.Plan.Shell}
	}
	redactor, _ := s.Secrets.Stored.Moderate().Extend(redact.FindCredentials(s.Plan.Argv), nil) // only patterns can be invalid
	words := slices.Clone(s.Plan.Argv)
	for i, word := range words {
		words[i] = redact.MaskTokens(redactor.String(word))
	}
	return words
}

// buildSpawnArgs returns the arguments that start the session again, with variables for secrets.
func buildSpawnArgs(s *session.Session, d *testgen.Draft) (args map[string]any) {
	spawn := s.Plan.Spawn
	spawn.Strict = false
	spawn.Profile, spawn.Artifacts, spawn.Restart, spawn.Cwd = protocol.Profile{}, nil, false, ""
	data, _ := protocol.Marshal(protocol.WireArgs(&protocol.OpenArgs{Shell: s.Plan.Shell, NoRC: s.Plan.NoRC, Spawn: spawn})) // they came as JSON
	_ = protocol.Unmarshal(data, &args)
	for i := range spawn.Redact {
		args["redact"].([]any)[i] = d.Variable("", "SECRET")
	}
	for i, entry := range spawn.Env {
		if name, value, _ := strings.Cut(entry, "="); !redact.IsHarmlessVariable(name, value) || s.Secrets.MaskText(entry) != entry {
			args["env"].([]any)[i] = d.Variable(name+"=", name)
		}
	}
	var words []any
	maskedWords, credentials := getMaskedCommand(s), redact.FindCredentials(s.Plan.Argv)
	for i, word := range s.Plan.Argv {
		if words = append(words, word); word == maskedWords[i] {
			continue
		}
		// The runner masks a variable with a credential's name, so it holds only the credential.
		if j := slices.IndexFunc(credentials, func(c string) bool { return strings.HasSuffix(word, c) }); j >= 0 {
			if prefix := strings.TrimSuffix(word, credentials[j]); strings.HasPrefix(maskedWords[i], prefix) {
				words[i] = d.Variable(prefix, "PASSWORD")
				continue
			}
		}
		words[i] = d.Variable("", "ARGUMENT")
	}
	if words != nil {
		args["program"], args["args"] = words[0], words[1:]
	}
	return args
}
