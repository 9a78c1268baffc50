package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed peer
var peerSource embed.FS

const (
	peerCrate   = "tui-test-rs"
	peerVersion = "0.1.1"
)

// peer is the path of a program that times the original's emulators.
type peer string

func buildPeer(dir string) (peer, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for _, name := range []string{"Cargo.toml", "main.rs"} {
		source, err := peerSource.ReadFile("peer/" + name)
		if err != nil {
			return "", err
		}
		if err := writeIfChanged(filepath.Join(dir, name), source); err != nil {
			return "", err
		}
	}
	if err := copyLockFile(dir); err != nil {
		return "", err
	}
	err := cargo(dir, "build", "--quiet", "--release", "--target-dir", "target")
	return peer(filepath.Join(dir, "target", "release", "peer")), err
}

// writeIfChanged avoids a cargo rebuild.
func writeIfChanged(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return os.WriteFile(path, data, 0o644)
}

// copyLockFile copies the crate's own lock file, without which it does not build.
func copyLockFile(dir string) error {
	path := filepath.Join(dir, "Cargo.lock")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	// This downloads and unpacks the crate.
	if err := cargo(os.TempDir(), "info", "--quiet", peerCrate+"@"+peerVersion); err != nil {
		return err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	cargoHome := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	found, _ := filepath.Glob(filepath.Join(cargoHome, "registry", "src", "*", peerCrate+"-"+peerVersion, "Cargo.lock"))
	if len(found) == 0 {
		return fmt.Errorf("no Cargo.lock for %s under %s", peerCrate, cargoHome)
	}
	lock, err := os.ReadFile(found[0])
	if err != nil {
		return err
	}
	return os.WriteFile(path, lock, 0o644)
}

func cargo(dir string, args ...string) error {
	cmd := exec.Command("cargo", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("cargo %s: %w", args[0], err)
	}
	return nil
}

func (p peer) time(emulator string, w workload) (time.Duration, error) {
	cmd := exec.Command(string(p), emulator, strconv.Itoa(w.cols), strconv.Itoa(w.rows))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(w.output), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return 0, fmt.Errorf("timing %s: %w", emulator, err)
	}
	return time.ParseDuration(strings.TrimSpace(string(out)) + "ns")
}
