package environ

import (
	"runtime"
	"slices"
	"testing"
)

func TestTheLastOfAKeyCounts(t *testing.T) {
	l := List{"A=1", "B=", "A=2=3"}
	if _, set := l.Lookup("B"); !set || l.Get("A") != "2=3" {
		t.Errorf("B is set: %v; A is %q", set, l.Get("A"))
	}
	if actual := l.With("A=4").Without("B"); !slices.Equal(actual, List{"A=4"}) || l[0] != "A=1" {
		t.Errorf("got %q, and left %q", actual, l)
	}
}

func TestOnlyWindowsIgnoresCase(t *testing.T) {
	if _, set := (List{"Path=x"}).Lookup("PATH"); set != (runtime.GOOS == "windows") {
		t.Errorf("PATH is set: %v", set)
	}
}
