package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"tuitest.example/tui-test/protocol"
)

// licences go into every package, by the names that they have there. The
// program embeds a font and three emulators, whose licences must be distributed with it.
var licences = map[string]string{
	"LICENSE":              "LICENSE",
	"OFL.txt":              "internal/artifact/render/glyph/fonts/OFL.txt",
	"BACKEND-LICENSES.txt": "emulator/wasm/modules/BACKEND-LICENSES.txt",
}

// readPackageFiles reads the licences and some other files into a file system.
func readPackageFiles(others map[string]string) (fs.FS, error) {
	files := fstest.MapFS{}
	for _, sources := range []map[string]string{licences, others} {
		for name, source := range sources {
			info, err := os.Stat(source)
			if err != nil {
				return nil, err
			}
			data, err := os.ReadFile(source)
			if err != nil {
				return nil, err
			}
			// A fixed time makes the same source give the same archive.
			files[name] = &fstest.MapFile{Data: data, Mode: info.Mode(), ModTime: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
		}
	}
	return files, nil
}

func writeArchive(t target, program string) error {
	files, err := readPackageFiles(map[string]string{t.binaryName(): program, "README.md": "README.md"})
	if err != nil {
		return err
	}
	extension, write := "tar.gz", writeTarball
	if t.os == "windows" {
		extension, write = "zip", writeZip
	}
	f, err := os.Create(filepath.Join(outputDirectory, fmt.Sprintf("%s-%s-%s-%s.%s", name, protocol.Version, t.os, t.arch, extension)))
	if err != nil {
		return err
	}
	return errors.Join(write(f, files), f.Close())
}

func writeTarball(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
