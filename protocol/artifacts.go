package protocol

// Validate checks the settings. A nil Artifacts is valid.
func (a *Artifacts) Validate() error {
	switch {
	case a == nil || a.Mode == "none":
	case a.Mode != "" && a.Mode != "all" && a.Mode != "text" && a.Mode != "html" && a.Mode != "svg":
		return Usagef("invalid artifact mode '%s': expected all, text, html, svg or none", a.Mode)
	case a.Dir == "" && a.IncludeRecording:
		return Usagef("failure artifacts need a directory")
	}
	return nil
}

// Resolve returns the settings with Dir made absolute for caller.
func (a *Artifacts) Resolve(caller Caller) *Artifacts {
	if a == nil || a.Dir == "" {
		return a
	}
	resolved := *a
	resolved.Dir = caller.Abs(a.Dir)
	return &resolved
}
