package adapter

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"tuitest.example/tui-test/internal/frontend/adapter/lua54"
)

const maxSourceFiles = 64

// sourceCache holds a plugin's Lua files as they were first read, so that all of
// its adapters run the same code.
type sourceCache struct {
	readFile func(name string) ([]byte, error)

	mu    sync.Mutex
	files map[string][]byte
}

func (c *sourceCache) read(name string) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name = path.Clean(name)
	if source, ok := c.files[name]; ok {
		return source, nil
	}
	if len(c.files) == maxSourceFiles {
		return nil, fmt.Errorf("a plugin may have at most %d Lua files", maxSourceFiles)
	}
	source, err := c.readFile(name)
	if err == nil {
		c.files[name] = source
	}
	return source, err
}

// containsName reports whether a file that has been read uses an identifier.
func (c *sourceCache) containsName(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, source := range c.files {
		if lua54.ContainsName(string(source), name) {
			return true
		}
	}
	return false
}

// readModule finds require("a.b") as a/b.lua or a/b/init.lua, beside the entrypoint or else the manifest.
func (p *plugin) readModule(moduleName string) (fileName string, source []byte, err error) {
	relativePath := strings.ReplaceAll(moduleName, ".", "/")
	if !fs.ValidPath(relativePath) {
		return "", nil, fmt.Errorf("invalid module name %.100q: expected a name such as \"lib.util\", inside the plugin's directory", moduleName)
	}
	for _, directory := range []string{path.Dir(p.Entrypoint), "."} {
		for _, suffix := range []string{".lua", "/init.lua"} {
			fileName = path.Join(directory, relativePath+suffix)
			if source, err = p.sources.read(fileName); !errors.Is(err, fs.ErrNotExist) {
				return fileName, source, err
			}
		}
	}
	return "", nil, fmt.Errorf("module %.100q not found: the plugin's directory has no %.100s.lua", moduleName, relativePath)
}
