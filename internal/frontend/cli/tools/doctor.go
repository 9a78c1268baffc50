package tools

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/cli/doctor"
	"tuitest.example/tui-test/protocol"
)

func init() { bind(protocol.Doctor, runDoctor) }

func runDoctor(ctx context.Context, in *invocation, _ *protocol.None) error {
	if err := in.RequireDaemons(); err != nil {
		return err
	}
	_, configErr := in.LoadProfile("", "")
	return in.printDoctorReport(doctor.Run(ctx, &doctor.Options{
		Terminal: *in.Terminal, ConfigError: configErr, GetCaller: in.GetCaller, Getenv: in.Getenv,
		Shells: cli.FindFlag(protocol.ParamsOf(protocol.Open.Args), "--shell").Enum,
	}))
}

func (in *invocation) printDoctorReport(report protocol.DoctorReport) error {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, c := range report.Checks {
		fmt.Fprintf(table, "%s\t%s\t%s\n", c.Status, c.Name, c.Detail)
	}
	_ = table.Flush() // a Builder does not fail
	if err := in.PrintTextOrJSON(strings.TrimSpace(b.String()), report); err != nil || report.OK {
		return err
	}
	return cli.ExitStatus(protocol.KindAssertion.ExitCode())
}
