// Packaging fills dist with an archive and a wheel for each platform, one npm
// package for all of them, and their checksums. Run it with `make dist`.
//
//	go run ./packaging [-python PATH] [OS/ARCH...]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"tuitest.example/tui-test/internal/frontend/cli/thinclient"
)

const (
	// name is not "tui-test", which on PyPI and npm is Microsoft's.
	name            = "brisk-tui-test"
	outputDirectory = "dist"
)

// target is a platform, by each ecosystem's name for it.
type target struct{ os, arch, wheel, node string }

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) binaryName() string {
	if t.os == "windows" {
		return "tui-test.exe"
	}
	return "tui-test"
}

// The Linux program is static, so it suits any C library. Go 1.27 needs macOS 13.
var targets = []target{
	{"linux", "amd64", "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64", "linux-x64"},
	{"linux", "arm64", "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64", "linux-arm64"},
	{"darwin", "amd64", "macosx_13_0_x86_64", "darwin-x64"},
	{"darwin", "arm64", "macosx_13_0_arm64", "darwin-arm64"},
	{"windows", "amd64", "win_amd64", "win32-x64"},
	{"windows", "arm64", "win_arm64", "win32-arm64"},
}

func main() {
	python := flag.String("python", "python3", "a Python that has hatchling")
	flag.Parse()
	if err := run(*python, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "packaging:", err)
		os.Exit(1)
	}
}

func run(python string, names []string) error {
	selected, err := selectTargets(names)
	if err != nil {
		return err
	}
	stagingDirectory, err := os.MkdirTemp("", name)
	if err != nil {
		return err
	}
	defer os.RemoveAll(stagingDirectory)
	if err := os.RemoveAll(outputDirectory); err != nil {
		return err
	}
	if err := os.Mkdir(outputDirectory, 0o755); err != nil {
		return err
	}
	for _, t := range selected {
		// The npm package is packed from stagingDirectory, and looks for its program here.
		if err := buildTarget(t, filepath.Join(stagingDirectory, "binaries", t.node, t.binaryName()), python); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
	}
	if err := packNPM(stagingDirectory); err != nil {
		return err
	}
	return writeChecksums()
}

func selectTargets(names []string) (selected []target, err error) {
	if len(names) == 0 {
		return targets, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(targets, func(t target) bool { return t.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown target %q; expected one of %v", name, targets)
		}
		selected = append(selected, targets[i])
	}
	return selected, nil
}

// buildTarget compiles the complete program, and makes its archive and its wheel.
func buildTarget(t target, program, python string) error {
	if err := compile(t, "./cmd/tui-test", program); err != nil {
		return err
	}
	if err := writeArchive(t, program); err != nil {
		return err
	}
	return buildWheel(t, program, python)
}

// buildWheel adds the client, except on Windows. The archive has none, so that it is one
// file to move; nor has the npm package, whose command spends far longer starting Node.
func buildWheel(t target, program, python string) error {
	directory, err := os.MkdirTemp("", name)
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	command := filepath.Join(directory, t.binaryName())
	if t.os == "windows" {
		err = os.Link(program, command)
	} else {
		err = errors.Join(os.Link(program, filepath.Join(directory, thinclient.EngineName)), compile(t, "./cmd/tui-test-client", command))
	}
	if err != nil {
		return err
	}
	return runCommand([]string{"TUI_TEST_WHEEL_BINARIES=" + directory, "TUI_TEST_WHEEL_PLATFORM=" + t.wheel},
		python, "-m", "hatchling", "build", "--target", "wheel", "--directory", outputDirectory)
}

func compile(t target, pkg, output string) error {
	return runCommand([]string{"CGO_ENABLED=0", "GOOS=" + t.os, "GOARCH=" + t.arch},
		"go", "build", "-tags=urfave_cli_no_template", "-trimpath", "-ldflags=-s -w", "-o", output, pkg)
}

func runCommand(env []string, argv ...string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", argv[0], err, output)
	}
	return nil
}

func writeChecksums() error {
	entries, err := os.ReadDir(outputDirectory)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(outputDirectory, entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
		fmt.Printf("%5.1f MB  %s\n", float64(len(data))/1e6, filepath.Join(outputDirectory, entry.Name()))
	}
	return os.WriteFile(filepath.Join(outputDirectory, "SHA256SUMS"), sums, 0o644)
}
