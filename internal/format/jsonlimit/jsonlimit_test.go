package jsonlimit

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReaderCountsValuesOutsideStrings(t *testing.T) {
	for text, valueCount := range map[string]int{
		`[1,2,3]`:               3,
		`{"a":[1,2],"b":null}`:  4,
		`["a,b,[{", "\",", 1]`:  3,
		`["ends with \\", 1,2]`: 3,
	} {
		if actual, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(text)), valueCount)); err != nil || string(actual) != text {
			t.Errorf("%s at its limit: got %q, %v", text, actual, err)
		}
		if _, err := io.ReadAll(NewReader(strings.NewReader(text), valueCount-1)); err == nil {
			t.Errorf("%s was accepted with a limit of %d", text, valueCount-1)
		}
	}
}
