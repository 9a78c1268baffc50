package cli

import (
	"bytes"
	"io"
	"os"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// maxText leaves room within a request for the escapes that JSON adds.
const maxText = protocol.MaxMessage / 2

const maxJSONFileBytes = 1 << 20

// readInputs loads what a command line only names: a config, a JSON query, or text in a file.
func (in *Invocation) readInputs() (err error) {
	switch args := in.Args.(type) {
	case interface{ SpawnArgs() *protocol.Spawn }:
		spawn := args.SpawnArgs()
		spawn.Profile, err = in.LoadProfile(spawn.Config, spawn.ProfileName)
		in.Execution.ApplyToSpawn(spawn)
	case protocol.QueryCommand:
		err = in.translateQuery(args)
	case protocol.TextProvider:
		err = in.readText(args.TextArgs())
	}
	return err
}

// LoadProfile loads the profile name from the config file at path. Empty values select the defaults.
func (in *Invocation) LoadProfile(path, name string) (protocol.Profile, error) {
	dir := in.Dir
	if dir == "" {
		dir, _ = os.Getwd() // without one, there is no config in it
	}
	profile, err := config.Load(config.Options{Path: path, Profile: name, Dir: dir, Getenv: in.Getenv})
	if err != nil {
		return profile, protocol.Usagef("%v", err)
	}
	return profile, nil
}

func (in *Invocation) readText(text *string, source *protocol.TextSource) error {
	if source.Stdin || source.File != "" {
		if *text != "" {
			return protocol.Usagef("give the text as an argument, or with --file or --stdin, but not both")
		}
		path := source.File
		if source.Stdin {
			path = "-"
		}
		data, err := in.readFile(path, maxText)
		if err != nil {
			return err
		}
		*text = string(data)
	}
	if !utf8.ValidString(*text) {
		*text, source.Bytes = "", []byte(*text)
	}
	return nil
}

// readJSONFile reads a query or a context file, without any byte order mark.
func (in *Invocation) readJSONFile(path string) ([]byte, error) {
	data, err := in.readFile(path, maxJSONFileBytes)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(files.Decoded(bytes.NewReader(data)))
}

// readFile reads a file, or for "-" the standard input, up to a limit.
func (in *Invocation) readFile(path string, limit int64) ([]byte, error) {
	reader, name := in.Stdin, "standard input"
	if path != "-" {
		f, err := os.Open(in.ResolvePath(path))
		if err != nil {
			return nil, protocol.Usagef("%v", err)
		}
		defer f.Close()
		reader, name = f, path
	}
	data, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if err != nil {
		return nil, protocol.Usagef("cannot read %s: %v", name, err)
	}
	if int64(len(data)) > limit {
		return nil, protocol.Usagef("%s is larger than %d MiB", name, limit>>20)
	}
	return data, nil
}
