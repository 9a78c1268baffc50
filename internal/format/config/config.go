// Package config finds and reads tui-test.toml. It returns only the file's values: the caller
// applies the built-in defaults and the flags that override the file.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// Variable is the environment variable that names a config file.
const Variable = "TUI_TEST_CONFIG"

const (
	fileName       = "tui-test.toml"
	defaultProfile = "default"
)

// Options selects the file and the profile to load.
type Options struct {
	Path    string              // from --config; "" to look for the file
	Profile string              // "" for the default profile
	Dir     string              // the caller's working directory
	Getenv  func(string) string // the caller's environment; nil for this process's
}

// Load returns the chosen profile, with the top-level tables merged in and
// paths made absolute. It checks the whole file, other profiles too. Finding
// no file is an error only if a file or a profile was named.
func Load(o Options) (protocol.Profile, error) {
	name := cmp.Or(o.Profile, defaultProfile)
	switch f, err := o.open(); {
	case err != nil:
		return protocol.Profile{}, err
	case f != nil:
		return f.getProfile(name)
	case name == defaultProfile:
		return protocol.Profile{}, nil
	}
	return protocol.Profile{}, fmt.Errorf("no profile %q: there is no config file at %s; create one, or name one with --config",
		name, strings.Join(o.listCandidates(), " or "))
}

// open returns the file, checked, or nil if there is none.
func (o *Options) open() (*file, error) {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	path, err := o.find()
	if path == "" {
		return nil, err
	}
	f, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return f, f.check()
}

// find returns the file's absolute path, or "" if there is none.
func (o *Options) find() (string, error) {
	if named := cmp.Or(o.Path, o.Getenv(Variable)); named != "" {
		path := resolve(o.Dir, named)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("config file %s does not exist; check --config and TUI_TEST_CONFIG", path)
		}
		return filepath.Abs(path)
	}
	for _, path := range o.listCandidates() {
		if In(filepath.Dir(path)) != "" {
			return filepath.Abs(path)
		}
	}
	return "", nil
}

// In returns the path of a directory's config file, or "" if it has none.
func In(dir string) string {
	path := filepath.Join(dir, fileName)
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	return path
}

// listCandidates lists where the file may be, nearest first. The environment is
// the caller's, which rules out os.UserConfigDir.
func (o *Options) listCandidates() []string {
	var paths []string
	add := func(base string, dirs ...string) {
		if base != "" {
			paths = append(paths, filepath.Join(resolve(o.Dir, base), filepath.Join(dirs...), fileName))
		}
	}
	add(".")
	if own := o.Getenv("TUI_TEST_HOME"); own != "" {
		add(own)
		return paths
	}
	home := o.Getenv("HOME")
	switch xdg := o.Getenv("XDG_CONFIG_HOME"); {
	case runtime.GOOS == "windows":
		home = o.Getenv("USERPROFILE")
		add(o.Getenv("APPDATA"), "tui-test")
	case filepath.IsAbs(xdg):
		add(xdg, "tui-test")
	case runtime.GOOS == "darwin":
		add(home, "Library", "Application Support", "tui-test")
		fallthrough
	default:
		add(home, ".config", "tui-test")
	}
	add(home, ".tui-test")
	return paths
}

func resolve(dir, path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// getProfile builds one profile of a file that has been checked.
func (f *file) getProfile(name string) (protocol.Profile, error) {
	var p protocol.Profile
	profiles, _ := f.root["profiles"].(table)
	chosen, found := profiles[name].(table)
	if !found && name != defaultProfile {
		names := slices.Sorted(maps.Keys(profiles))
		return p, fmt.Errorf("%s: no profile %q; found: %s", f.path, name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	settings := table{"recording": f.root["recording"], "trace": f.root["trace"]}
	diagnostics, _ := f.root["diagnostics"].(table)
	for _, limit := range diagnostics { // its one key has two spellings
		settings["screen_history_limit"] = limit
	}
	merge(settings, chosen)
	if err := decode(settings, &p); err != nil {
		return p, fmt.Errorf("%s: %w", f.path, err)
	}
	dir := filepath.Dir(f.path)
	p.Recording.Directory, p.Trace.Directory = resolve(dir, p.Recording.Directory), resolve(dir, p.Trace.Directory)
	if style := p.Recording.Style; style != nil && style.Font != nil {
		for i, font := range style.Font.Files {
			style.Font.Files[i] = resolve(dir, font)
		}
	}
	return p, nil
}

// merge recursively copies the keys of over into base.
func merge(base, over table) {
	for key, value := range over {
		inner, baseIsTable := base[key].(table)
		if t, ok := value.(table); ok && baseIsTable {
			merge(inner, t)
		} else {
			base[key] = value
		}
	}
}

// decode fills a protocol type, whose JSON keys are the file's keys.
func decode(t table, into any) error {
	data, err := protocol.Marshal(t)
	if err != nil {
		return err
	}
	return protocol.Unmarshal(data, into)
}
