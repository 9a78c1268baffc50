package cli

import "tuitest.example/tui-test/protocol"

// resolveExecutionContext applies the context file, then the flags, over the inherited context.
func (in *Invocation) resolveExecutionContext() error {
	in.Execution = in.InheritedExecution
	if in.ContextFile != "" {
		data, err := in.readJSONFile(in.ContextFile)
		if err != nil {
			return err
		}
		if err := in.Execution.ApplyFile(data); err != nil {
			return protocol.Usagef("invalid context file %s: %v", in.ContextFile, err)
		}
	}
	if err := in.Execution.ApplyFlags(&in.Globals); err != nil {
		return err
	}
	in.Execution.ApplyToTerminal(in.Terminal)
	return nil
}
