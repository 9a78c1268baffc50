package ptywright

import (
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/ptywright/cassette"
	"tuitest.example/tui-test/internal/ptywright/flow"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jsonscript"
)

var update = flag.Bool("update", false, "rewrite the schemas")

var formats = map[string]reflect.Type{
	"script": reflect.TypeFor[jsonscript.Script](), "flow": reflect.TypeFor[flow.Flow](), "pty-cassette": reflect.TypeFor[cassette.Cassette](),
}

func TestSchemas(t *testing.T) {
	for name, format := range formats {
		path, expected := "../../docs/schemas/"+name+".schema.json", jsonfile.Schema("tui-test "+name, format)
		if *update {
			if err := os.WriteFile(path, []byte(expected), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if actual, _ := os.ReadFile(path); string(actual) != expected {
			t.Errorf("%s is out of date; run make generate", path)
		}
	}
}

// FuzzDecode checks that an error's position is always within its file.
func FuzzDecode(f *testing.F) {
	f.Add(`{"launch": {"command": "a", "frames": [{}]}, "steps": [{"type": "pressKey", "key": "c-+"}, {"type": "snapshot", "mask": [{"regex": 1}]}]}`)
	f.Add("{\"version\": 1,\r\n \"events\": [{\"atMs\": 1e99}], \"\": [[]]}")
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range formats {
			if err := (&jsonfile.Document{Text: text}).Decode(reflect.New(format).Interface()); err != nil {
				if line := jsonfile.AsError(err).Line; line < 1 || line > strings.Count(text, "\n")+1 {
					t.Error(err)
				}
			}
		}
	})
}
