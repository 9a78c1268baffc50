package ipc

import (
	"bufio"
	"errors"
	"slices"
	"strings"
	"testing"
)

func readAll(f Framing, input string) (actual []string) {
	for r := bufio.NewReaderSize(strings.NewReader(input), 16); ; {
		message, err := f.Read(r, 20)
		if len(message) > 0 {
			actual = append(actual, string(message))
		}
		if errors.Is(err, ErrTooLong) {
			actual = append(actual, "too long")
		} else if errors.Is(err, ErrUnframed) {
			return append(actual, "unframed")
		} else if err != nil {
			return append(actual, err.Error())
		}
	}
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		framing  Framing
		input    string
		expected []string
	}{
		{"", "\ufeffa\r\nb", []string{"a\r\n", "b", "EOF"}},
		{"", strings.Repeat("x", 20) + "\nb\n", []string{"too long", "b\n", "EOF"}},
		{"", strings.Repeat("x", 99) + "\nb\n", []string{"too long", "b\n", "EOF"}},
		{LSP, "\ufeffcontent-length:1\nContent-Type: x\n\na\r\nContent-Length: 2\r\n\r\nb\n", []string{"a", "b\n", "EOF"}},
		{LSP, "Content-Length: 21\r\n\r\n" + strings.Repeat("x", 21) + "Content-Length: 1\r\n\r\nb", []string{"too long", "b", "EOF"}},
		{LSP, "Content-Length: 5\r\n\r\nab", []string{"unexpected EOF"}},
		{LSP, "Content-Length: -1\r\n\r\n", []string{"unframed"}},
		{LSP, "Content-Type: x\r\n\r\n", []string{"unframed"}},
		{LSP, `{"id":1}` + "\n", []string{"unframed"}},
	} {
		if actual := readAll(c.framing, c.input); !slices.Equal(actual, c.expected) {
			t.Errorf("%q: got %q, expected %q", c.input, actual, c.expected)
		}
	}
}

func FuzzLSP(f *testing.F) {
	f.Add("{}", "Content-Length: 3\r\n\r\nabc")
	f.Fuzz(func(t *testing.T, message, rest string) {
		actual := readAll(LSP, string(LSP.Frame([]byte(message)))+rest)
		if message != "" && len(message) <= 20 && actual[0] != message {
			t.Errorf("got %q", actual)
		}
	})
}
