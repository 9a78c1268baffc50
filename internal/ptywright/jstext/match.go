package jstext

import (
	"fmt"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// Pattern is a literal, a regex, or both. Either may match.
type Pattern struct {
	text  string
	regex *Regex
}

// CompilePattern compiles what a step waits for.
func CompilePattern(text, regex string) (s Pattern, err error) {
	if s.text = text; regex != "" {
		s.regex, err = Compile(regex, "")
	} else if text == "" {
		err = protocol.Usagef("needs text or regex")
	}
	return s, err
}

// Matches reports whether it is in the text.
func (s Pattern) Matches(text string) (bool, error) {
	if found := s.text != "" && strings.Contains(text, s.text); found || s.regex == nil {
		return found, nil
	}
	_, found, err := s.regex.Find(text)
	return found, err
}

func (s Pattern) String() string {
	switch {
	case s.regex == nil:
		return fmt.Sprintf("%q", s.text)
	case s.text == "":
		return "/" + s.regex.source + "/"
	}
	return fmt.Sprintf("%q or /%s/", s.text, s.regex.source)
}

// Masks are rules that apply in order.
type Masks []mask

type mask struct {
	rule  protocol.MaskRule
	regex *Regex
}

// CompileMasks skips the rules whose regex is blank.
func CompileMasks(rules []protocol.MaskRule) (masks Masks, err error) {
	for _, rule := range rules {
		if strings.TrimSpace(rule.Regex) == "" {
			continue
		}
		regex, err := Compile(rule.Regex, rule.Flags)
		if err != nil {
			return nil, err
		}
		masks = append(masks, mask{rule, regex})
	}
	return masks, nil
}

// Apply replaces each match. The caller supplies the replacement, which differs between scripts
// and browser flows.
func (masks Masks) Apply(text string, with func(rule protocol.MaskRule, match string) string) (_ string, err error) {
	for _, m := range masks {
		if text, err = m.regex.ReplaceAll(text, func(match string) string { return with(m.rule, match) }); err != nil {
			return "", err
		}
	}
	return text, nil
}
