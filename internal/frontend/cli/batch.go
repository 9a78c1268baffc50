package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

func init() { local(protocol.Batch, runBatch) }

func runBatch(ctx context.Context, in *Invocation, a *protocol.BatchArgs) error {
	source, name, lines := in.Stdin, "stdin", *in.Runner
	lines.Session, lines.InheritedExecution = in.Terminal.Session, in.Execution
	if a.File == "" || a.File == "-" {
		lines.Stdin = strings.NewReader("")
	} else {
		f, err := os.Open(in.ResolvePath(a.File))
		if err != nil {
			return protocol.Usagef("%v", err)
		}
		defer f.Close()
		source, name = f, a.File
	}
	for reader := script.NewReader(source); ; {
		line, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return protocol.Usagef("%s: %v", name, err)
		}
		if err := lines.runLine(ctx, line, in.JSON); err != nil {
			return addLineToError(name, line, err)
		}
	}
}

func (r *Runner) runLine(ctx context.Context, line script.Line, asJSON bool) error {
	cmd, _, err := ParseLine(line, r.lookupEnv)
	if err != nil {
		return err
	}
	if cmd.Op == protocol.Batch.Spec {
		return protocol.Usagef("a batch cannot run another")
	}
	cmd.JSON = cmd.JSON || asJSON
	return r.NewInvocation(cmd).Execute(ctx)
}

// addLineToError prefixes err with the file, line and command. It omits the
// arguments, which may be secret.
func addLineToError(file string, line script.Line, err error) error {
	if _, printed := errors.AsType[ExitStatus](err); printed {
		return err
	}
	words, _ := splitCommand(line.Words)
	failure := *protocol.AsError(err)
	failure.Message = fmt.Sprintf("%s:%d: %s: %s", file, line.Number, cmp.Or(strings.Join(words, " "), "run"), failure.Message)
	return &failure
}
