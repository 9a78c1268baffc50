package main

import (
	"os"
	"path/filepath"

	"tuitest.example/tui-test/protocol"
)

// packNPM adds the compiled library to stagingDirectory, which holds the binaries.
// One package has them all, so that a lock file suits every platform of a team.
func packNPM(stagingDirectory string) error {
	files, err := readPackageFiles(map[string]string{"package.json": "sdk/node/package.json", "README.md": "docs/node.md"})
	if err != nil {
		return err
	}
	if err := os.CopyFS(stagingDirectory, files); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(stagingDirectory, "lib"), os.DirFS("sdk/node/lib")); err != nil {
		return err
	}
	for _, edit := range [][]string{{"set", "version=" + protocol.Version}, {"delete", "scripts", "devDependencies", "allowScripts", "prettier"}} {
		if err := runCommand(nil, append([]string{"npm", "--prefix", stagingDirectory, "pkg"}, edit...)...); err != nil {
			return err
		}
	}
	return runCommand(nil, "npm", "pack", stagingDirectory, "--pack-destination", outputDirectory)
}
