package cli

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// ExitStatus is the exit code of a command that has already printed its output.
type ExitStatus int

func (e ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// GetExitCode returns the process's exit code for a command's error, or 0 for nil.
func GetExitCode(err error) int {
	if status, ok := errors.AsType[ExitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		return protocol.AsError(err).Kind.ExitCode()
	}
	return 0
}

// ReportError prints a failure, and returns it.
func (in *Invocation) ReportError(err error) error {
	if _, printed := errors.AsType[ExitStatus](err); err == nil || printed {
		return err
	}
	failure := protocol.AsError(err)
	if !in.JSON {
		in.PrintNote(failure.Message)
		in.printArtifactPaths(failure.Artifact)
		return failure
	}
	_ = in.PrintJSON(struct { // a write error must not replace the failure
		OK bool `json:"ok"`
		*protocol.Error
		// The message has both, and the original's output has neither field.
		Hints  []protocol.Hint `json:"hints,omitempty"`
		Screen string          `json:"screen,omitempty"`
	}{Error: failure}, false)
	return failure
}

const emptyResult = "{}"

// hasTextFormat reports whether print writes anything other than JSON for a result of this type.
func hasTextFormat(result any) bool {
	switch result.(type) {
	case protocol.WarningReporter, protocol.TextFormatter, *protocol.None, *protocol.Text, *protocol.State:
		return true
	}
	return false
}

// Print writes a result: in an envelope under --json, and otherwise as text
// if it has a text format, or else as indented JSON.
func (in *Invocation) Print(result any) error {
	if in.JSON {
		data, err := encodeResult(result)
		if err != nil || string(data) == emptyResult {
			return errors.Join(err, in.PrintLine(`{"ok":true}`))
		}
		if hasJSEscape(data) {
			return in.printEncoded(fmt.Appendf(nil, `{"ok":true,"data":%s}`, data), false)
		}
		out := bufio.NewWriter(in.Stdout) // one write for a short result, and no copy of a long one
		_, _ = out.WriteString(`{"ok":true,"data":`)
		_, _ = out.Write(data)
		_, _ = out.WriteString("}\n")
		return out.Flush()
	}
	if reporter, ok := result.(protocol.WarningReporter); ok {
		defer in.PrintNote(reporter.GetWarning())
	}
	switch r := result.(type) {
	case *protocol.None:
		return nil
	case *protocol.Text:
		return in.PrintLine(r.Text)
	case *protocol.State:
		return in.printState(r)
	case *protocol.OpenResult:
		if !r.Ready && in.Op != protocol.Open.Spec { // "ready" is about a shell's prompt, and would read as a fault
			result = struct {
				*protocol.OpenResult
				Ready bool `json:"ready,omitzero"`
			}{OpenResult: r}
		}
	case protocol.TextFormatter:
		if plain := r.FormatText(); plain != "" {
			return in.PrintLine(plain)
		}
		return nil
	}
	data, err := encodeResult(result)
	if err != nil {
		return err
	}
	return in.printEncoded(data, true)
}

// PrintTextOrJSON prints the result of a command that has no envelope.
func (in *Invocation) PrintTextOrJSON(plain string, data any) error {
	if in.JSON {
		return in.PrintJSON(data, false)
	}
	return in.PrintLine(plain)
}

// PrintLine writes text and a newline to stdout.
func (in *Invocation) PrintLine(text string) error {
	out := bufio.NewWriter(in.Stdout) // one write for a short line, and no copy of a long one
	_, _ = out.WriteString(text)
	_ = out.WriteByte('\n')
	return out.Flush()
}

// PrintJSON writes value to stdout as JSON, on one line unless indent is set.
func (in *Invocation) PrintJSON(value any, indent bool) error {
	data, err := protocol.Marshal(value)
	if err != nil {
		return err
	}
	return in.printEncoded(data, indent)
}

func encodeResult(result any) ([]byte, error) {
	if raw, ok := result.(*jsontext.Value); ok {
		return *raw, nil
	}
	return protocol.AppendReply(nil, result)
}

// hasJSEscape reports whether data may have an escaped U+2028 or U+2029. Only
// JavaScript source needs those escapes, so they are not printed.
func hasJSEscape(data []byte) bool { return bytes.Contains(data, []byte(`\u202`)) }

// printEncoded reformats JSON, and writes it with a trailing newline.
func (in *Invocation) printEncoded(data []byte, indent bool) error {
	options := []jsontext.Options{jsontext.EscapeForJS(false), jsontext.PreserveRawStrings(!hasJSEscape(data))}
	if indent {
		options = append(options, jsontext.WithIndent("  "))
	}
	out := bytes.NewBuffer(make([]byte, 0, 64+3*len(data))) // the encoder reallocates a buffer that is three quarters full
	if err := jsontext.NewEncoder(out, protocol.JSONOptions(options...)).WriteValue(data); err != nil {
		return err
	}
	_, err := out.WriteTo(in.Stdout)
	return err
}

// printState writes a line for each field, then the screen.
func (in *Invocation) printState(state *protocol.State) error {
	var fields map[string]jsontext.Value
	data, err := protocol.Marshal(state)
	if err == nil {
		err = protocol.Unmarshal(data, &fields)
	}
	if err != nil {
		return err
	}
	delete(fields, "text")
	var b strings.Builder
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value := string(fields[key])
		_ = protocol.Unmarshal(fields[key], &value) // unquotes a string, and leaves anything else
		fmt.Fprintf(&b, "%s: %s\n", key, value)
	}
	return in.PrintLine(b.String() + state.Text)
}
