package config

import (
	"errors"
	"fmt"
	"slices"

	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

// Check validates a profile that came from a program by the rules for a file.
func Check(p *protocol.Profile) error {
	if err := protocol.CheckFields(p); err != nil {
		return err
	}
	var errs []error
	add := func(key string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", key, err))
		}
	}
	if p.Recording.Mode != "" {
		add("recording.mode", checkMode("recording", p.Recording.Mode))
	}
	if p.Recording.Format != "" {
		add("recording.format", checkCastFormat(p.Recording.Format))
	}
	if p.Trace.Mode != "" {
		add("trace.mode", checkMode("trace", p.Trace.Mode))
	}
	if p.Recording.Style != nil {
		add("recording.style", p.Recording.Style.Validate())
	}
	return errors.Join(errs...)
}

func checkMode(table, mode string) error {
	modes := []string{"always", "on-failure", "disabled"}
	if table == "trace" {
		modes = []string{"off", "on", "on-failure"}
	}
	if !slices.Contains(modes, mode) {
		return suggest.NewUnknownNameError("mode", mode, modes)
	}
	return nil
}

func checkCastFormat(format string) error {
	if formats := []string{"cast", "cast3"}; !slices.Contains(formats, format) {
		return suggest.NewUnknownNameError("format", format, formats)
	}
	return nil
}
