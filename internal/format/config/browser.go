package config

import (
	"errors"
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// Browser is the [browser] table: the defaults for flows.
type Browser struct {
	Executable    string     `json:"executable"`
	Headless      *bool      `json:"headless"`
	Sandbox       *bool      `json:"sandbox"`
	ArtifactsRoot string     `json:"artifacts_root"`
	CassetteDir   string     `json:"cassette_dir"`
	SnapshotDir   string     `json:"snapshot_dir"`
	TimeoutMS     int64      `json:"timeout_ms"`
	Screenshot    *bool      `json:"screenshot"`
	Viewports     []viewport `json:"viewports"`
	Mask          []maskRule `json:"mask"`
}

type viewport struct {
	Name   string  `json:"name"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"device_scale_factor"`
	Mobile bool    `json:"is_mobile"`
	Touch  bool    `json:"has_touch"`
}

type maskRule struct {
	Regex          string  `json:"regex"`
	Flags          string  `json:"flags"`
	Replacement    *string `json:"replacement"`
	PreserveLength bool    `json:"preserve_length"`
}

// MaskRules returns the masks in the form that flows use.
func (b *Browser) MaskRules() (rules []protocol.MaskRule) {
	for _, rule := range b.Mask {
		rules = append(rules, protocol.MaskRule(rule))
	}
	return rules
}

// LoadBrowser returns the [browser] table, with its paths made absolute.
func LoadBrowser(o Options) (b Browser, err error) {
	f, err := o.open()
	if f == nil || err != nil {
		return b, err
	}
	settings, _ := f.root["browser"].(table)
	if err := decode(settings, &b); err != nil {
		return b, f.newKeyError([]string{"browser"}, err)
	}
	for _, v := range b.Viewports {
		if v.Name == "" || v.Width == 0 || v.Height == 0 {
			return b, f.newKeyError([]string{"browser", "viewports"}, errors.New("each needs a name, a width and a height"))
		}
	}
	dir := filepath.Dir(f.path)
	b.ArtifactsRoot, b.CassetteDir, b.SnapshotDir = resolve(dir, b.ArtifactsRoot), resolve(dir, b.CassetteDir), resolve(dir, b.SnapshotDir)
	if strings.ContainsAny(b.Executable, `/\`) {
		b.Executable = resolve(dir, b.Executable)
	}
	return b, nil
}
