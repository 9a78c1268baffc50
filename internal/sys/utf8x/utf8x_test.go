package utf8x

import (
	"strings"
	"testing"
)

func TestCutIncompleteSuffix(t *testing.T) {
	for text, expectedSuffix := range map[string]string{
		"": "", "a": "", "é你😀": "", "a\xc3": "\xc3", "你\xe4\xbd": "\xe4\xbd", "\xf0\x9f\x98": "\xf0\x9f\x98",
		"a\xff": "", "\x80\x80": "", "\xe4a": "", "\xe4\xe4": "\xe4", "\xed\xa0": "",
	} {
		complete, suffix := CutIncompleteSuffix([]byte(text))
		if string(suffix) != expectedSuffix || string(complete)+string(suffix) != text {
			t.Errorf("CutIncompleteSuffix(%q) = %q, %q; expected the suffix %q", text, complete, suffix, expectedSuffix)
		}
	}
}

func TestIsASCII(t *testing.T) {
	for size := range 100 {
		text := strings.Repeat("\x7f", size)
		if !IsASCII(text) {
			t.Errorf("%d ASCII bytes are rejected", size)
		}
		for i := range size {
			if IsASCII(text[:i] + "\x80" + text[i+1:]) {
				t.Errorf("byte %d of %d is not checked", i, size)
			}
		}
	}
}
