package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/ptywright/bundle"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.BundleValidate, func(_ context.Context, in *invocation, a *protocol.BundleDir) error {
		b, err := bundle.Open(in.ResolvePath(a.Dir), a.Dir)
		if err == nil {
			err = validateBundle(b)
		}
		return in.printValidationResult("bundle", a.Dir, err)
	})
	bind(protocol.BundleInspect, inspectBundle)
	bind(protocol.BundleCommands, func(_ context.Context, in *invocation, a *protocol.BundleCommandArgs) error {
		b, err := in.openBundle(a.Dir)
		if err != nil {
			return err
		}
		if a.Command == "" {
			return in.PrintTextOrJSON(formatBundleCommands(b), b.Commands)
		}
		command, err := b.Command(a.Command)
		if err != nil {
			return err
		}
		return in.PrintTextOrJSON(script.Join(command.Argv), command)
	})
	bind(protocol.BundleExec, execBundle)
}

// openBundle refuses one whose files have changed.
func (in *invocation) openBundle(dir string) (*bundle.Bundle, error) {
	b, err := bundle.Open(in.ResolvePath(dir), dir)
	if err != nil {
		return nil, err
	}
	if err := validateBundle(b); err != nil {
		return b, protocol.Errorf(protocol.KindAssertion, "%v", err)
	}
	return b, nil
}

// validateBundle joins one printable error for each missing or modified file.
func validateBundle(b *bundle.Bundle) error {
	var errs []error
	for _, message := range listErrorMessages(b.Validate()) {
		errs = append(errs, errors.New(transcript.Printable(message)))
	}
	return errors.Join(errs...)
}

func formatBundleCommands(b *bundle.Bundle) string {
	var lines []string
	for _, name := range b.Names() {
		lines = append(lines, transcript.Printable(name)+": "+script.Join(b.Commands[name].Argv))
	}
	return strings.Join(lines, "\n")
}

// inspectBundle describes even a damaged bundle, and then fails.
func inspectBundle(_ context.Context, in *invocation, a *protocol.BundleDir) error {
	b, damage := in.openBundle(a.Dir)
	if b == nil || damage != nil && in.JSON {
		return damage
	}
	status := protocol.Failed
	if b.OK {
		status = protocol.Passed
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s at %s\n\n", b.Kind, status, b.GeneratedAt)
	for _, f := range b.Files {
		fmt.Fprintf(&text, "%10d  %s\n", f.Bytes, f.Path)
	}
	if err := in.PrintTextOrJSON(transcript.Printable(text.String())+"\n"+formatBundleCommands(b), b); err != nil {
		return err
	}
	return damage
}

func execBundle(ctx context.Context, in *invocation, a *protocol.BundleCommandArgs) error {
	b, err := in.openBundle(a.Dir)
	if err != nil {
		return err
	}
	command, err := b.Command(a.Command)
	if err != nil {
		return err
	}
	cmd, err := cli.Parse(command.Argv[1:])
	if err != nil {
		return err
	}
	cmd.JSON = in.JSON
	return in.NewInvocation(cmd).Execute(ctx)
}
