package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func noEnv(string) string { return "" }

func load(t *testing.T, dir, text, profile string) (protocol.Profile, error) {
	t.Helper()
	write(t, filepath.Join(dir, fileName), text)
	return Load(Options{Dir: dir, Profile: profile, Getenv: noEnv})
}

const sample = `[recording]
directory = "casts"
style = { canvas_padding = 4, font_size = 12, font.files = ["a.ttf"] }

[trace]
mode = "on-failure"

[diagnostics]
screen-history-limit = 0

[profiles.default]
scrollback = 7

[profiles.ci]
redact = ["x"]
timeouts.text = 15_000
colors.red = "f00"

[profiles.ci.recording]
mode = "disabled"
style.canvas_padding.left = 9
`

func TestProfileInheritsFromTopLevelOnly(t *testing.T) {
	const expected = `{"colors":{"red":"f00"},"timeouts":{"text":15000},"redact":["x"],"recording":{"directory":"DIR/casts","mode":"disabled",` +
		`"style":{"font_size":12,"canvas_padding":{"top":4,"right":4,"bottom":4,"left":9},"font":{"files":["DIR/a.ttf"]}}},` +
		`"trace":{"mode":"on-failure"},"screen_history_limit":0}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(sample, ""), "\x00") + "\x00"
	for _, text := range []string{sample, "\ufeff\r\n" + strings.ReplaceAll(sample, "\n", " \r\n"), utf16} {
		dir := t.TempDir()
		p, err := load(t, dir, text, "ci")
		data, _ := protocol.Marshal(p)
		actual := strings.ReplaceAll(strings.ReplaceAll(string(data), `\\`, "/"), filepath.ToSlash(dir), "DIR")
		if err != nil || actual != expected {
			t.Errorf("got %s, %v", actual, err)
		}
	}
}

func TestTildeIsTheHomeDirectory(t *testing.T) {
	home, _ := os.UserHomeDir()
	p, err := load(t, t.TempDir(), "recording.directory = '~/casts'", "")
	if expected := filepath.Join(home, "casts"); err != nil || p.Recording.Directory != expected {
		t.Errorf("got %q, %v; expected %q", p.Recording.Directory, err, expected)
	}
}

func TestErrorsNameFileLineAndKey(t *testing.T) {
	for text, expected := range map[string]string{
		"[profiles.a]\n\nscrolback = 1":                           `:3: profiles.a.scrolback: unknown key "scrolback"; did you mean "scrollback"?`,
		"[profiles.a]\nScrollback = 1":                            `:2: profiles.a.Scrollback: unknown key "Scrollback"; did you mean "scrollback"?`,
		"[profiles.a]\nshell = 'sh'":                              `:2: profiles.a.shell: unknown key "shell"; use one of: scrollback, colors`,
		"\n[profile.a]":                                           `:2: profile: unknown key "profile"; did you mean "profiles"?`,
		"scrollback = 1":                                          `:1: scrollback: unknown key here; it belongs in a profile`,
		"[profiles]\nscrollback = 1":                              `:2: profiles.scrollback: must be a table`,
		"[profiles.a]\ntimeouts = {\n idle = 1,\n text = '5s' }":  `:4: profiles.a.timeouts.text: must be a whole number`,
		"[profiles.a]\nscrollback = -1":                           `:2: profiles.a.scrollback: must be a whole number, 0 or more`,
		"[profiles.a.colors]\nred = 'blue'":                       `:2: profiles.a.colors.red: invalid hex color "blue"`,
		"[profiles.a.colors]\nbright-red = '#f00'":                `:2: profiles.a.colors.bright-red: unknown color "bright-red"; did you mean "bright_red"?`,
		"[profiles.a]\nredact = 'x'":                              `:2: profiles.a.redact: must be a list of strings`,
		"[profiles.a]\nredact_patterns = ['(']":                   `:2: profiles.a.redact_patterns: invalid regex: `,
		"[recording]\ndirectory = ''":                             `:2: recording.directory: must not be empty`,
		"[trace]\nmode = 'always'":                                `:2: trace.mode: unknown mode "always"; use one of: off, on, on-failure`,
		"[recording.style]\n[recording.style.border]\nwidth = -1": `:3: recording.style.border.width: must be at least 0, not -1`,
		"[recording.style]\ncanvas_padding = 20000":               `:2: recording.style.canvas_padding.bottom: must be at most 10000, not 20000`,
		"[diagnostics]\nscreen_history_limit = 51":                `:2: diagnostics.screen_history_limit: must be at most 50, not 51`,
		"[profiles.a]\nscrollback 1":                              `:2:12: invalid TOML: `,
		"[trace]\nmode = 'on'\nmode = 'off'":                      `:3:1: toml: key mode is already defined`,
		"[trace]\nmode = “on”":                                    `:2:8: invalid TOML: unexpected character U+201C '“'; use plain quotes`,
		"[profiles.'é']\n'é' =\u00a01":                            `:2:7: invalid TOML: unexpected character U+00A0; use plain quotes`,
		"[profiles.b]\n[profiles.a]":                              `: no profile "x"; found: a, b`,
		strings.Repeat("#\n", 1<<20):                              `: a config file may be at most 1 MiB`,
	} {
		dir := t.TempDir()
		if _, err := load(t, dir, text, "x"); err == nil || !strings.HasPrefix(err.Error(), filepath.Join(dir, fileName)+expected) {
			t.Errorf("got %v\nexpected %s", err, expected)
		}
	}
}

func TestDiscovery(t *testing.T) {
	dir := t.TempDir()
	home := filepath.Join(dir, "home")
	env := map[string]string{"HOME": home, "USERPROFILE": home}
	o := Options{Dir: dir, Getenv: func(name string) string { return env[name] }}
	if p, err := Load(o); err != nil || p.Redact != nil {
		t.Fatalf("with no file: %+v, %v", p, err)
	}
	// Each file beats those before it.
	wins := func(path ...string) {
		t.Helper()
		file := filepath.Join(path...)
		write(t, file, "profiles.default.redact = ['"+file+"']")
		if p, err := Load(o); err != nil || len(p.Redact) != 1 || p.Redact[0] != file {
			t.Fatalf("got %v, %v; expected %s", p.Redact, err, file)
		}
	}
	wins(home, ".tui-test", fileName)
	if runtime.GOOS != "windows" {
		wins(home, ".config", "tui-test", fileName)
	}
	env["XDG_CONFIG_HOME"], env["APPDATA"] = filepath.Join(dir, "xdg"), filepath.Join(dir, "xdg")
	wins(dir, "xdg", "tui-test", fileName)
	env["TUI_TEST_HOME"] = "own"
	wins(dir, "own", fileName)
	wins(dir, fileName)
	env["TUI_TEST_CONFIG"] = "env.toml"
	wins(dir, "env.toml")
	o.Path = "flag.toml"
	wins(dir, "flag.toml")
}

func TestWhatIsNamedMustExist(t *testing.T) {
	dir := t.TempDir()
	for expected, o := range map[string]Options{
		"absent.toml does not exist":            {Path: "absent.toml"},
		"cannot read the config file":           {Path: "."},
		`no profile "ci": there is no config f`: {Profile: "ci"},
	} {
		o.Dir, o.Getenv = dir, noEnv
		if _, err := Load(o); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
	if _, err := load(t, dir, "", "default"); err != nil {
		t.Errorf("the default profile need not be in the file: %v", err)
	}
}

func TestPalette(t *testing.T) {
	expected := emulator.DefaultPalette()
	expected.Background, expected.Slots[15] = emulator.RGB{R: 0x11, G: 0x22, B: 0x33}, emulator.RGB{B: 1}
	if actual, err := Palette(map[string]string{"background": "123", "bright_white": "#000001"}); err != nil || actual != expected {
		t.Errorf("got %v, %v", actual, err)
	}
}

func TestDocumentedExamplesLoad(t *testing.T) {
	page, err := os.ReadFile("../../../docs/configuration.md")
	examples := strings.Split(string(page), "```toml")[1:]
	if len(examples) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, example := range examples {
		text, _, _ := strings.Cut(example, "```")
		if p, err := load(t, t.TempDir(), text, ""); err != nil || p.Scrollback == nil && p.Recording.Style == nil {
			t.Errorf("%s\ngave %+v, %v", text, p, err)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(sample)
	f.Add("[[trace]]\na = { b = [1], # c\n}")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parseFile(fileName, []byte(text))
		if err != nil || file.check() != nil {
			return
		}
		if _, err := file.getProfile(defaultProfile); err != nil {
			t.Fatalf("a checked file failed: %v", err)
		}
	})
}
