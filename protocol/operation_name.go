package protocol

import "cmp"

// GetOperationName returns the name that failures and traces give the request.
func (r *Request) GetOperationName() string {
	return cmp.Or(r.Caller.OperationName, r.getDefaultOperationName())
}

func (r *Request) getDefaultOperationName() string {
	switch r.Op {
	case ExpectText.Spec:
		return "locator.expect"
	case WaitText.Spec:
		return "locator.wait"
	case ClickText.Spec:
		return "locator.click"
	case HighlightText.Spec:
		return "locator.highlight"
	case ResolveText.Spec:
		return "locator.resolve"
	case ExpectExitCode.Spec:
		return "expect.exit_code"
	case ExpectBell.Spec:
		return "expect.bell_count"
	}
	if args, ok := r.Args.(*ClipboardArgs); ok && args.Text != nil {
		return "wait.clipboard_match"
	}
	return r.Op.Name
}
