// Package flow tests terminals that are embedded in a web page. It runs a flow file in Chromium,
// records its frames in a cassette, and replays cassettes without a browser. Other packages write
// the diffs, reports and manifest.
package flow

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/ptywright/chromium"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

// Flow is a flow file. Its paths start at the current directory.
type Flow struct {
	Name         string     `json:"name,omitempty" help:"names its directories and files"`
	ArtifactsDir string     `json:"artifactsDir,omitempty" help:"where a run's files go"`
	SnapshotDir  string     `json:"snapshotDir,omitempty" help:"where its baselines are"`
	Launch       Launch     `json:"launch" need:"*"`
	Viewports    []Viewport `json:"viewports,omitempty" help:"the steps run once in each"`
	Defaults     Defaults   `json:"defaults,omitzero"`
	Steps        []Step     `json:"steps" need:"*" min:"1"`
}

// Launch specifies the page's URL, or the command that serves it.
type Launch struct {
	Mode         string            `json:"mode,omitempty" enum:"command,url" help:"url if there is one, and otherwise command"`
	AgentFlavor  string            `json:"agentFlavor,omitempty" enum:"generic,codex,claude,droid" help:"the preset of masks"`
	Command      string            `json:"command,omitempty" help:"a program that prints the page's URL"`
	Args         []string          `json:"args,omitempty"`
	Cwd          string            `json:"cwd,omitempty"`
	Env          map[string]string `json:"env,omitempty"`
	URL          string            `json:"url,omitempty" help:"a page that is already being served"`
	URLRegex     string            `json:"urlRegex,omitempty" help:"finds the URL in the output; its first group, if it has one"`
	WaitForURLMS int64             `json:"waitForUrlMs,omitempty" min:"1"`
}

// Viewport is a screen to run on.
type Viewport struct {
	Name   string  `json:"name" need:"*"`
	Width  int     `json:"width" need:"*" min:"1" max:"10000"`
	Height int     `json:"height" need:"*" min:"1" max:"10000"`
	Scale  float64 `json:"deviceScaleFactor,omitempty" min:"0.1" max:"10"`
	Mobile bool    `json:"isMobile,omitempty"`
	Touch  bool    `json:"hasTouch,omitempty"`
}

// Defaults apply to every step.
type Defaults struct {
	TimeoutMS  int64               `json:"timeoutMs,omitempty" min:"1"`
	Mask       []protocol.MaskRule `json:"mask,omitempty" help:"rules that run after the preset's"`
	Screenshot *bool               `json:"screenshot,omitempty" help:"snapshots that name no targets take a screenshot too"`
}

// Step has the fields of every type of step.
type Step struct {
	Type      string   `json:"type" need:"*" enum:"waitForText,typeText,pressKey,click,waitForStableDom,snapshot,mark,sleep"`
	Text      *string  `json:"text,omitempty" need:"typeText" help:"to wait for, to type, or to click on"`
	Regex     string   `json:"regex,omitempty" help:"waitForText: a JavaScript regex"`
	Enter     bool     `json:"enter,omitempty" help:"typeText: press Enter afterwards"`
	DelayMS   int64    `json:"delayMs,omitempty" min:"0" help:"typeText: between keys"`
	Key       string   `json:"key,omitempty" need:"pressKey" help:"such as Enter, ArrowUp or Control+C"`
	Selector  string   `json:"selector,omitempty" help:"click: a CSS selector"`
	X         *float64 `json:"x,omitempty" help:"click: pixels from the left"`
	Y         *float64 `json:"y,omitempty" help:"click: pixels from the top"`
	QuietMS   *int64   `json:"quietMs,omitempty" min:"0" help:"waitForStableDom: how long nothing may change"`
	TimeoutMS int64    `json:"timeoutMs,omitempty" min:"1"`
	Name      string   `json:"name,omitempty" need:"snapshot" help:"snapshot: names its files"`
	Targets   []string `json:"targets,omitempty" enum:"terminal,dom,layout,screenshot"`
	Compare   *bool    `json:"compare,omitempty" help:"snapshot: false only saves it"`
	FullPage  bool     `json:"fullPage,omitempty" help:"snapshot: photograph beyond the viewport"`
	Label     string   `json:"label,omitempty" help:"mark: for people"`
	MS        *int64   `json:"ms,omitempty" need:"sleep" min:"0"`

	expectedPattern jstext.Pattern
	key             chromium.Key
}

// Check implements jsonfile.Checker.
func (f *Flow) Check() error {
	viewports, snapshots := map[string]bool{}, map[string]string{}
	for i, v := range f.Viewports {
		if viewports[getStem(v.Name)] {
			return jsonfile.NewKeyError(fmt.Sprintf("viewports[%d].name", i), "another viewport's files are also named %s", getStem(v.Name))
		}
		viewports[getStem(v.Name)] = true
	}
	for i, s := range f.Steps {
		if s.Type != "snapshot" {
			continue
		}
		if other, ok := snapshots[getStem(s.Name)]; ok && other != s.Name {
			return jsonfile.NewKeyError(fmt.Sprintf("steps[%d].name", i), "it would share the baseline %s with %q", getStem(s.Name), other)
		}
		snapshots[getStem(s.Name)] = s.Name
	}
	return nil
}

// Closed implements jsonfile.Closed.
func (*Launch) Closed() {}

// Check implements jsonfile.Checker.
func (l *Launch) Check() error {
	switch _, err := jstext.Compile(l.URLRegex, "m"); {
	case err != nil:
		return jsonfile.NewKeyError("urlRegex", "%v", err)
	case l.Mode == "url" && l.URL == "":
		return jsonfile.NewKeyError("url", "is missing; the mode url needs it")
	case l.runsCommand() && l.Command == "":
		return jsonfile.NewKeyError("command", "is missing; give a command that prints a URL, or a url")
	}
	return nil
}

func (l *Launch) runsCommand() bool { return l.Mode == "command" || l.URL == "" }

// Check implements jsonfile.Checker.
func (d *Defaults) Check() error {
	if _, err := jstext.CompileMasks(d.Mask); err != nil {
		return jsonfile.NewKeyError("mask", "%v", err)
	}
	return nil
}

// Check implements jsonfile.Checker.
func (s *Step) Check() (err error) {
	switch s.Type {
	case "waitForText":
		s.expectedPattern, err = jstext.CompilePattern(s.getText(), s.Regex)
	case "pressKey":
		s.key, err = chromium.ParseKey(s.Key)
	case "click":
		if s.Selector == "" && s.getText() == "" && (s.X == nil || s.Y == nil) {
			err = jsonfile.NewKeyError("", "click needs selector, text, or x and y")
		}
	}
	return err
}

func (s *Step) getText() string { return *cmp.Or(s.Text, new("")) }

// isInput reports whether the step starts a new phase.
func (s *Step) isInput() bool {
	return s.Type == "typeText" || s.Type == "pressKey" || s.Type == "click"
}

func (f *Flow) getTimeout(s *Step) time.Duration {
	return protocol.Millis(cmp.Or(s.TimeoutMS, f.Defaults.TimeoutMS, 30_000))
}

func (f *Flow) getTargets(s *Step) []string {
	switch {
	case len(s.Targets) > 0:
		return s.Targets
	case f.Defaults.Screenshot != nil && *f.Defaults.Screenshot:
		return []string{"terminal", "dom", "screenshot"}
	}
	return []string{"terminal", "dom"}
}

// getStem converts a name to a safe file name.
func getStem(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < '0' || c > '9') && !strings.ContainsRune("._-", c)
	})
	if name = strings.Trim(strings.Join(words, "-"), "-"); strings.Trim(name, ".") == "" {
		return "artifact"
	}
	return name
}
