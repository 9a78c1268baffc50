package adapter

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

const (
	manifestFile = "manifest.toml"
	maxFileSize  = 1 << 20
)

// The permissions of a manifest.
const (
	maySpawn          = "session.spawn"
	mayWrite          = "input.write"
	mayWait           = "matcher.wait"
	mayReadScreen     = "screen.read"
	mayReadTranscript = "transcript.read"
	mayKill           = "session.kill"
	mayResize         = "session.resize"
)

func listPermissions() []string {
	return []string{maySpawn, mayWrite, mayWait, mayReadScreen, mayReadTranscript, mayKill, mayResize}
}

//go:embed plugins
var builtinFiles embed.FS

// plugin is a manifest and its Lua files.
type plugin struct {
	protocol.Manifest
	sources *sourceCache
	builtin bool
}

func loadBuiltins() map[string]*plugin {
	plugins := map[string]*plugin{}
	directories, _ := builtinFiles.ReadDir("plugins")
	for _, entry := range directories {
		directory, _ := fs.Sub(builtinFiles, "plugins/"+entry.Name())
		p, err := readPlugin(func(name string) ([]byte, error) { return readFile(directory, name) }, manifestFile)
		if err != nil {
			panic(err)
		}
		p.builtin, plugins[p.Name] = true, p
	}
	return plugins
}

// openPlugin reads a plugin from its directory or its manifest.
func openPlugin(manifestPath string) (*plugin, error) {
	if info, err := os.Stat(manifestPath); err == nil && info.IsDir() {
		manifestPath = filepath.Join(manifestPath, manifestFile)
	}
	return readPlugin(func(name string) ([]byte, error) {
		root, err := os.OpenRoot(filepath.Dir(manifestPath)) // no link leads out of it
		if err != nil {
			return nil, err
		}
		defer root.Close()
		return readFile(root.FS(), name)
	}, filepath.Base(manifestPath))
}

func readPlugin(read func(name string) ([]byte, error), manifestName string) (*plugin, error) {
	text, err := read(manifestName)
	if err != nil {
		return nil, err
	}
	p := &plugin{sources: &sourceCache{readFile: read, files: map[string][]byte{}}}
	if err := config.DecodeTOML(manifestName, text, &p.Manifest); err != nil {
		return nil, err
	}
	if err := checkManifest(&p.Manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", manifestName, err)
	}
	_, err = p.sources.read(p.Entrypoint)
	return p, err
}

func readFile(directory fs.FS, name string) ([]byte, error) {
	switch info, err := fs.Stat(directory, name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s must be a file of at most %d MiB", name, maxFileSize>>20)
	}
	file, err := directory.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(files.Decoded(file))
}

func checkManifest(m *protocol.Manifest) error {
	switch {
	case m.Name == "" || m.Version == "" || m.Entrypoint == "":
		return errors.New("name, version and entrypoint are required")
	case !slices.Contains([]string{"", "adapter", "macro", "matcher"}, m.Kind) || m.Runtime != "" && m.Runtime != "lua":
		return errors.New(`kind must be "adapter", "macro" or "matcher", and runtime must be "lua"`)
	case !fs.ValidPath(path.Clean(m.Entrypoint)):
		return fmt.Errorf("the entrypoint '%s' must be inside the plugin's directory", m.Entrypoint)
	}
	for i, permission := range m.Permissions {
		if !slices.Contains(listPermissions(), permission) {
			return fmt.Errorf("there is no permission '%s'; choose from %s", permission, strings.Join(listPermissions(), ", "))
		}
		if slices.Contains(m.Permissions[:i], permission) {
			return fmt.Errorf("the permission '%s' is given twice", permission)
		}
	}
	return nil
}

func (p *plugin) allows(needed ...string) error {
	for _, permission := range needed {
		if !slices.Contains(p.Permissions, permission) {
			return protocol.Usagef("plugin '%s' lacks the permission %s; add it to its manifest", p.Name, permission).WithReason(protocol.ReasonDenied)
		}
	}
	return nil
}

// wrapError attributes an error in one of its functions to the plugin.
func (p *plugin) wrapError(function string, err error) error {
	if err == nil {
		return nil
	}
	return protocol.Usagef("plugin '%s', %s: %v", p.Name, function, err).WithReason(protocol.ReasonPluginError)
}
