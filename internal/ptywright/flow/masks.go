package flow

import (
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

// presets run in this order. Those without a flavour are for all.
var presets = [...]struct{ flavor, regex, flags, replacement string }{
	{"", `\b\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?\b`, "", "<timestamp>"},
	{"", `\b[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}\b`, "i", "<uuid>"},
	{"", `\b(?:req|run|msg|chatcmpl|call|toolu|session)_[\w-]{8,}\b`, "", "<id>"},
	{"", `\b[0-9a-f]{7,40}\b`, "i", "<hex>"},
	{"", `\$\d+(?:\.\d{2,6})?\b`, "", "$<amount>"},
	{"", `\b\d+(?:\.\d+)?\s*(?:s|ms|tokens?|tok)\b`, "i", "<metric>"},
	{"codex", `\b(?:gpt-[\w.:-]+|o\d[\w.:-]*)\b`, "i", "<model>"},
	{"codex", `\b(?:context|tokens?)\s*[:=]\s*[\d,]+\b`, "i", "<token-count>"},
	{"claude", `\bclaude-[\w.-]+\b`, "i", "<model>"},
	{"claude", `\b(?:Opus|Sonnet|Haiku)\s+[\d.]+\b`, "i", "<model>"},
	{"droid", `\bdroidx?-[\w.-]+\b`, "i", "<droid-id>"},
}

func (l *Launch) hasFlavor(flavor string) bool {
	if l.AgentFlavor != "" {
		return l.AgentFlavor == flavor
	}
	return strings.Contains(strings.ToLower(filepath.Base(l.Command)), flavor)
}

func (f *Flow) compileMasks() (jstext.Masks, error) {
	var rules []protocol.MaskRule
	for _, p := range presets {
		if p.flavor == "" || f.Launch.hasFlavor(p.flavor) {
			rules = append(rules, protocol.MaskRule{Regex: p.regex, Flags: p.flags, Replacement: &p.replacement})
		}
	}
	return jstext.CompileMasks(append(rules, f.Defaults.Mask...))
}

func maskText(rule protocol.MaskRule, match string) string {
	text := rule.Or("<masked>")
	if !rule.PreserveLength {
		return text
	}
	n := jstext.Len(match)
	return jstext.Cut(text+strings.Repeat("*", n), n)
}

func maskHTML(rule protocol.MaskRule, match string) string {
	rule.Replacement = new(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(rule.Or("<masked>")))
	return maskText(rule, match)
}
