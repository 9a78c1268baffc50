package runner

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/secret"
	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

const testDirectoryVariable = "TEST_DIR"

// prepareEnvironment sets the directory, variables and secrets of the test's programs.
func (a *Attempt) prepareEnvironment(nestedHome paths.Home) (err error) {
	testDirectory := filepath.Dir(cmp.Or(a.test.extendedFile, a.test.File))
	a.Terminal = &client.Terminal{Transport: a, Session: protocol.DefaultSession, Dir: testDirectory, Env: a.run.getConfigEnv(testDirectory)}
	a.workDirectory, a.env = testDirectory, a.run.programEnv
	if a.test.isolated {
		a.workDirectory = a.workspace.WorkDirectory
	}
	if a.test.isolated && !a.test.keepHome {
		if a.env, err = a.workspace.UsePrivateHome(a.env); err != nil {
			return err
		}
	}
	a.env = a.env.With(testDirectoryVariable+"="+testDirectory, isolation.WorkDirectoryVariable+"="+a.workDirectory,
		"TMPDIR="+a.workspace.TempDirectory, "TUI_TEST_HOME="+nestedHome.Dir)
	if a.suite, err = config.LoadSuite(a.getConfigOptions("", "")); err != nil {
		return protocol.Usagef("%v", err)
	}
	variableNames := slices.Clone(a.test.variableNames)
	for _, entry := range environ.Of(a.suite.Env) {
		name, _, _ := strings.Cut(entry, "=")
		variableNames = appendVariableNames(append(variableNames, name), entry)
		if entry, err = script.ExpandVariables(entry, a.env.Lookup); err != nil {
			return protocol.Usagef("tui-test.toml: test.env.%s: %v", name, err)
		}
		a.sessionEnv = append(a.sessionEnv, entry)
	}
	a.sessionEnv = a.sessionEnv.With(a.test.variant.env...)
	a.env = a.env.With(a.sessionEnv...)
	a.secrets = findSecrets(variableNames, a.env)
	return nil
}

func (a *Attempt) getConfigOptions(path, profile string) config.Options {
	return config.Options{Path: path, Profile: profile, Dir: a.Terminal.Dir, Getenv: environ.List(a.Terminal.Env).Get}
}

// getConfigEnv returns the environment in which a test's lines find their
// config file: the nearest from the test's directory up to the run's.
func (o *Options) getConfigEnv(directory string) []string {
	path := environ.List(o.Env).Get(config.Variable)
	if path == "" {
		path = config.In(directory)
	}
	for path == "" && strings.HasPrefix(directory, o.Dir+string(filepath.Separator)) {
		directory = filepath.Dir(directory)
		path = config.In(directory)
	}
	if path == "" {
		path = config.In(o.Dir)
	}
	if path == "" {
		return o.Env
	}
	return append(slices.Clip(o.Env), config.Variable+"="+o.resolvePath(path))
}

// appendVariableNames appends the NAME of each $NAME and ${NAME} in texts. It
// ignores quoting, because a shell may expand what the runner does not.
func appendVariableNames(names []string, texts ...string) []string {
	for _, text := range texts {
		for _, reference := range strings.Split(text, "$")[1:] {
			if name := script.CutVariableName(strings.TrimPrefix(reference, "{")); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// findSecrets returns the values of the variables that are named like
// credentials, and the password of any that is a URL.
func findSecrets(names []string, env environ.List) (secrets []string) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		value := env.Get(name)
		if value != "" && redact.IsCredentialName(name) {
			secrets = append(secrets, value)
		} else if parsed, err := url.Parse(value); err == nil {
			if password, _ := parsed.User.Password(); password != "" {
				secrets = append(secrets, password)
			}
		}
	}
	return secrets
}

// getRedactions omits values so short that masking them would hide unrelated text.
func (a *Attempt) getRedactions() []string {
	const minRedactionLength = 4
	return slices.DeleteFunc(slices.Clone(a.secrets), func(value string) bool { return len(value) < minRedactionLength })
}

// buildSecretStore returns the test's secrets, for text that no session has masked for storage.
func (a *Attempt) buildSecretStore() *secret.Store {
	store := &secret.Store{}
	_ = store.Extend(a.getRedactions(), nil) // only patterns can be invalid
	return store
}

// maskError returns err with the test's secrets masked. The runner builds some
// errors from replies, which can hold short fragments of a secret.
func (a *Attempt) maskError(err error) *protocol.Error {
	masked := protocol.AsError(err)
	a.buildSecretStore().MaskError(masked)
	return masked
}
