package transcript

import (
	"testing"
	"time"

	"tuitest.example/tui-test/protocol"
)

func TestGrepCountsTheLinesThatItDidNotSearch(t *testing.T) {
	filter, err := NewFilter(protocol.Filter{Grep: "a+"}, 0)
	if err != nil {
		t.Fatal(err)
	}
	const expected = "\n[the last 2 lines were not searched: the pattern is too slow]"
	if actual := filter.grepBefore("a\nb", time.Now()); actual != expected {
		t.Errorf("got %q", actual)
	}
}
