package suggest

import (
	"strings"
	"testing"
)

func TestFindNearest(t *testing.T) {
	candidates := []string{"open", "cols", "scrollback", "failure-artifacts"}
	for name, expected := range map[string]string{
		"opne": "open", "COLS": "cols", "col": "cols", "scrolbak": "scrollback", "failure": "failure-artifacts",
		"": "", "fa": "", "rows": "", strings.Repeat("open", 1<<18): "",
	} {
		if actual := FindNearest(name, candidates); actual != expected {
			t.Errorf("FindNearest(%.20q) = %q, expected %q", name, actual, expected)
		}
	}
}
