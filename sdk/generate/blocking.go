package main

import (
	"os"
	"path/filepath"
	"strings"
)

// addBlockingPython derives tui_test.sync from the asyncio modules. They name
// each other by relative imports and the rest of the package by absolute ones,
// so the copies call each other, and the hand-written sync/_transport.py.
func addBlockingPython(files map[string]string, root string) error {
	const pkg = "sdk/python/tui_test/"
	unasync := strings.NewReplacer(
		"async def ", "def ", "async with ", "with ", "await ", "",
		"__aenter__", "__enter__", "__aexit__", "__exit__",
		"asynccontextmanager", "contextmanager", "AsyncGenerator", "Generator",
		"from tui_test._awaits import track_awaits\n", "", "@track_awaits\n", "",
	)
	for _, name := range []string{"client.py", "devices.py", "locator.py", "retry.py", "workspace.py", "testing.py"} {
		source, err := os.ReadFile(filepath.Join(root, pkg, name))
		if err != nil {
			return err
		}
		files[pkg+"sync/"+name] = "# " + notice + "\n" + unasync.Replace(strings.ReplaceAll(string(source), "\r\n", "\n"))
	}
	return nil
}
