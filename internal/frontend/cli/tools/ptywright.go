package tools

import (
	"os"
	"path/filepath"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jsonscript"
	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/protocol"
)

// checkProgramIsNotScript catches ptywright's `run FILE.json`.
func (in *invocation) checkProgramIsNotScript(a *protocol.RunArgs) error {
	if a.Replay || !jsonfile.MayBeScript(a.Program) {
		return nil
	}
	caller, err := in.GetCaller()
	if err != nil {
		return err
	}
	caller.Dir, caller.Env = caller.Abs(a.Cwd), append(caller.Env, a.Env...)
	if _, err := process.Command(caller, a.Program); err == nil || filepath.Ext(a.Program) != ".json" && !jsonscript.MayBeScriptModule(caller.Abs(a.Program)) {
		return nil
	}
	return protocol.Usagef("cannot run %[1]s: it is not an executable; to run a ptywright script, use `tui-test test %[1]s`", script.Quote(a.Program))
}

// checkPtywrightConfig refuses ptywright's configuration as --config, and warns of
// one that ptywright would have found from directory.
func (in *invocation) checkPtywrightConfig(configPath, directory string) error {
	if jsonfile.IsModule(configPath) {
		return protocol.Usagef("%s %s", configPath, jsonscript.ConfigWarning)
	}
	for previous := ""; configPath == "" && directory != previous; previous, directory = directory, filepath.Dir(directory) {
		entries, _ := os.ReadDir(directory) // an unreadable ancestor has no configuration to report
		for _, entry := range entries {
			if jsonscript.IsConfig(entry.Name()) {
				in.PrintNote("warning: " + script.Quote(filepath.Join(directory, entry.Name())) + " " + jsonscript.ConfigWarning)
				return nil
			}
		}
	}
	return nil
}
