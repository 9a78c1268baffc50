package transcript

import "testing"

func TestCrashCause(t *testing.T) {
	for _, c := range []struct{ name, output, expected string }{
		{"Go", "panic: boom\n\ngoroutine 1 [running]:\n", "panic: boom"},
		{"Go, after drawn text", "40/40 panic: boom\n\ngoroutine 1 [running]:\n", "panic: boom"},
		{"Go, a fatal signal", "> SIGSEGV: segmentation violation\nPC=0x4688c1 m=0 sigcode=0\n\ngoroutine 0 [idle]:\n", "SIGSEGV: segmentation violation"},
		{"Bubble Tea", "Caught panic:\n\nruntime error: no row\n\nRestoring terminal...\n", "runtime error: no row"},
		{"Rust", "thread 'main' panicked at src/main.rs:2:5:\nno row\nnote: run with\n", "no row"},
		{"Rust before 1.73", "thread 'main' panicked at 'no row', a.rs:2:5\nnote: run with\n", "thread 'main' panicked at 'no row', a.rs:2:5"},
		{"Python", "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\nKeyError: 'a'\n", "KeyError: 'a'"},
		{"a Python thread", "Exception in thread Thread-1:\nTraceback (most recent call last):\n  File\nKeyError: 'a'\n", "KeyError: 'a'"},
		{"Python, cut short", "Traceback (most recent call last):\n  File", "Traceback (most recent call last):"},
		{"Textual", "╭── Traceback (most recent call last) ──╮\n│ a.py:14 in f │\n╰──╯\nKeyError: 'a'\n", "KeyError: 'a'"},
		{"Node", "a.js:7\n f()\n ^\n\nTypeError: no row\n    at f (a.js:7:1)\n", "TypeError: no row"},
		{"an error with no stack", "Error: no such file\n", ""},
		{"a mention", "see the Traceback (most recent call last) above, and don't panic: retry\n", ""},
	} {
		output, actual := "starting\n"+c.output, ""
		if start := FindCrashStart(output); start >= 0 {
			actual = FindCrashCause(output[start:])
		}
		if actual != c.expected {
			t.Errorf("%s: the cause is %q, expected %q", c.name, actual, c.expected)
		}
	}
}

func TestIsFatal(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'a'\n"
	const stack = "TypeError: no row\n    at f (a.js:7:1)\n"
	for report, expected := range map[string]bool{
		traceback: true,
		traceback + "\nDuring handling of the above exception, another exception occurred:\n\n" + traceback: true,
		traceback + "\n-----\nRan 1 test in 0.001s\n":                                                       false,
		stack + "\nNode.js v22.1.0\n":                                                                       true,
		stack + "1 failing\n":                                                                               false,
		"panic: boom\n\ngoroutine 1 [running]:\nexit status 2\n":                                            true,
		"fatal error: no such bucket\n":                                                                     false,
		"thread 'main' panicked at a.rs:2:5:\nno row\n":                                                     true,
		"thread 'tests::a' panicked at a.rs:2:5:\nno row\n":                                                 false,
	} {
		if actual := IsFatal(report); actual != expected {
			t.Errorf("IsFatal(%q) = %v", report, actual)
		}
	}
}
