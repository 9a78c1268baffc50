package wasm

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/tetratelabs/wazero"
)

// compiledModule is a module's machine code, which all terminals of a process share.
type compiledModule struct {
	runtime wazero.Runtime
	code    wazero.CompiledModule
}

const (
	maxMemoryBytes = 1 << 30 // of one terminal
	pageSize       = 64 << 10
)

// moduleLoaders maps a backend's name to a function that compiles it once.
var moduleLoaders sync.Map

func loadModule(name, cacheDirectory string) (*compiledModule, error) {
	loader, _ := moduleLoaders.LoadOrStore(name, sync.OnceValues(func() (*compiledModule, error) {
		binary, err := modules.ReadFile(getModulePath(name))
		if err != nil {
			return nil, err
		}
		return compileWithCache(binary, name, cacheDirectory)
	}))
	return loader.(func() (*compiledModule, error))()
}

// compileWithCache does without a cache that is unwritable or corrupt, and
// removes it so that the next process writes a new one.
func compileWithCache(binary []byte, name, cacheDirectory string) (*compiledModule, error) {
	if cacheDirectory != "" {
		directory := filepath.Join(cacheDirectory, name)
		if cache, err := wazero.NewCompilationCacheWithDir(directory); err == nil {
			if module, err := compileModule(binary, cache); err == nil {
				return module, nil
			}
			_ = os.RemoveAll(directory) // a failure only costs the next process the same compilation
		}
	}
	return compileModule(binary, nil)
}

func compileModule(binary []byte, cache wazero.CompilationCache) (*compiledModule, error) {
	ctx := context.Background()
	config := wazero.NewRuntimeConfig().WithCompilationCache(cache).WithDebugInfoEnabled(false).WithMemoryLimitPages(maxMemoryBytes / pageSize)
	runtime := wazero.NewRuntimeWithConfig(ctx, config)
	code, err := runtime.CompileModule(ctx, binary)
	if err == nil && len(code.ImportedFunctions()) > 0 {
		err = provideLogImport(ctx, runtime)
	}
	if err != nil {
		runtime.Close(ctx)
		return nil, err
	}
	return &compiledModule{runtime, code}, nil
}
