package transcript

import "strings"

const (
	bubbleTeaPanic = "Caught panic:"
	// Rich, and so Textual, puts the same words in the top of a box.
	pythonTraceback = "Traceback (most recent call last)"
)

// FindCrashStart finds the line with which Go, Bubble Tea, Rust, Python, Node, Java,
// a sanitizer or a shell begins to report a crash, or returns -1.
func FindCrashStart(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		if startsCrash(line, text[offset+len(line):]) {
			return offset
		}
		if index := findGoCrashStart(line, text[offset+len(line):]); index >= 0 {
			return offset + index
		}
		offset += len(line)
	}
	return -1
}

func startsCrash(line, rest string) bool {
	for _, sign := range [...]string{"panic: ", "fatal error: ", bubbleTeaPanic, "Exception in thread ", "Segmentation fault"} {
		if strings.HasPrefix(line, sign) {
			return true
		}
	}
	return strings.HasPrefix(strings.TrimLeft(line, "╭─ "), pythonTraceback) ||
		strings.HasPrefix(rest, "    at ") && strings.Contains(line, "Error") ||
		isRustPanic(line) ||
		strings.HasPrefix(line, "==") && strings.Contains(line, "Sanitizer: ")
}

// findGoCrashStart returns the index in line at which the Go runtime begins a report, or -1.
// A full-screen program may leave the cursor anywhere, so the stack that follows identifies it.
func findGoCrashStart(line, rest string) int {
	const maxHeaderBytes = 256 // the lines that describe a signal, and a blank one
	for _, sign := range [...]string{"panic: ", "fatal error: ", "SIGSEGV: ", "SIGBUS: ", "SIGABRT: ", "SIGILL: ", "SIGFPE: "} {
		if index := strings.Index(line, sign); index >= 0 && strings.Contains(rest[:min(len(rest), maxHeaderBytes)], "\ngoroutine ") {
			return index
		}
	}
	return -1
}

func isRustPanic(line string) bool {
	return strings.HasPrefix(line, "thread '") && strings.Contains(line, " panicked at ")
}

// IsFatal reports whether a report that runs to the end of a program's output is
// what it died of. Loggers and test runners print the same words and go on.
func IsFatal(report string) bool {
	report = strings.TrimSpace(report)
	last := report[strings.LastIndexByte(report, '\n')+1:]
	if i := strings.LastIndex(report, pythonTraceback); i >= 0 && last == FindCrashCause(report[i:]) {
		return true
	}
	for _, sign := range [...]string{"\ngoroutine ", bubbleTeaPanic, "thread 'main'", `thread "main"`, "Sanitizer: "} {
		if strings.Contains(report, sign) {
			return true
		}
	}
	return strings.HasPrefix(last, "Node.js v") || strings.HasPrefix(last, "    at ") || strings.HasPrefix(last, "Segmentation fault")
}

// FindCrashCause picks the line that says what went wrong from a report that begins at its FindCrashStart.
func FindCrashCause(report string) string {
	first, rest, _ := strings.Cut(report, "\n")
	first = strings.TrimSpace(first)
	if strings.HasPrefix(strings.TrimSpace(rest), pythonTraceback) { // the first line only names a thread
		return FindCrashCause(strings.TrimSpace(rest))
	}
	if first != bubbleTeaPanic && !strings.Contains(first, pythonTraceback) && (!isRustPanic(first) || !strings.HasSuffix(first, ":")) {
		return first
	}
	// These name the cause further down, in the first line that is no part of a stack.
	for line := range strings.Lines(rest) {
		if strings.TrimLeft(line, " \t\n│╰") == line {
			return strings.TrimSpace(line)
		}
	}
	return first
}
