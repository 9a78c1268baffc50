package keys

import (
	"regexp"
	"testing"
)

func TestInputCutAnywhereIsFinished(t *testing.T) {
	p := []byte("é\x1b[200~a€\x1b[201~z")
	whole := regexp.MustCompile(`^(é(\x1b\[200~(a€?)?\x1b\[201~z?)?)?$`)
	for sent := range len(p) + 1 {
		if actual := string(p[:sent]) + string(GetTerminator(p, sent)); !whole.MatchString(actual) {
			t.Errorf("cut at %d, the program gets %q", sent, actual)
		}
	}
}
