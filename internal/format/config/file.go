package config

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"tuitest.example/tui-test/internal/sys/files"
)

const maxFileSize = 1 << 20

type table = map[string]any

// file is a parsed config file.
type file struct {
	path string
	text []byte
	root table
}

func readFile(path string) (*file, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config file: %w", err)
	}
	defer in.Close()
	text, err := io.ReadAll(io.LimitReader(files.Decoded(in), maxFileSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the config file: %w", err)
	case len(text) > maxFileSize:
		return nil, fmt.Errorf("%s: a config file may be at most 1 MiB; is this the right file?", path)
	}
	return parseFile(path, text)
}

func parseFile(path string, text []byte) (*file, error) {
	f := &file{path: path, text: text}
	return f, DecodeTOML(path, text, &f.root)
}

// newKeyError returns an error at a key, given by its path from the top of the file.
func (f *file) newKeyError(key []string, err error) error {
	return fmt.Errorf("%s:%d: %s: %w", f.path, f.findLine(key), strings.Join(key, "."), err)
}

// findLine finds the first line that names the key, or else the most of its path.
func (f *file) findLine(key []string) int {
	var parser unstable.Parser
	var best unstable.Range
	bestDepth := 0
	var visit func(node *unstable.Node, path []string) []string
	visit = func(node *unstable.Node, path []string) []string {
		for parts := node.Key(); parts.Next(); {
			path = append(slices.Clip(path), string(parts.Node().Data))
			if len(path) > bestDepth && len(path) <= len(key) && slices.Equal(path, key[:len(path)]) {
				best, bestDepth = parts.Node().Raw, len(path)
			}
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for members := node.Value().Children(); members.Next(); {
				visit(members.Node(), path)
			}
		}
		return path
	}
	var section []string
	for parser.Reset(f.text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, section)
		} else {
			section = visit(node, nil)
		}
	}
	return parser.Shape(best).Start.Line
}
