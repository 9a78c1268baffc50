package native

import "testing"

func TestFillArea(t *testing.T) {
	for _, test := range []struct{ name, sequence, expected string }{
		{"missing character", "\x1b[;1;2;2;3$x", "a  d|e  h|ijkl"},
		{"zero character", "\x1b[0;1;2;2;3$x", "a  d|e  h|ijkl"},
		{"control character", "\x1b[30;1;2;2;3$x", "abcd|efgh|ijkl"},
		{"outside the margins in origin mode", "\x1b[?69h\x1b[2;3s\x1b[1;2r\x1b[?6h\x1b[88;5;5;9;9$x", "abcd|efXh|ijkl"},
		{"outside the screen", "\x1b[88;8;8;9;9$x", "abcd|efgh|ijkX"},
	} {
		if actual := trimRows(getRowTexts(newFedTerminal(4, 3, "abcdefghijkl"+test.sequence), 0), "|"); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", test.name, actual, test.expected)
		}
	}
}

func TestReportCommonStyle(t *testing.T) {
	const screen = "\x1b[1;3;4;91;48;5;200ma\x1b[23;21;48;2;1;2;3mb\x1b[0;32mc"
	for rectangle, expected := range map[string]string{
		"1;1;1;1": "\x1b[0;1;4;3;91;48:5:200m",
		"1;2;1;2": "\x1b[0;1;21;91;48:2::1:2:3m",
		"1;1;1;2": "\x1b[0;1;91m",
		"1;3;1;3": "\x1b[0;32m",
		"":        "\x1b[0m",
	} {
		if actual := string(newFedTerminal(4, 2, screen+"\x1b["+rectangle+"#|").TakeReplies()); actual != expected {
			t.Errorf("rectangle %q: got %q, expected %q", rectangle, actual, expected)
		}
	}
}
