package wasm

// GetSourcePackage returns the crate or npm package that the named backend's module is built from.
func GetSourcePackage(name string) (packageName, version string) {
	switch name {
	case "alacritty":
		return "alacritty_terminal", "0.26.0"
	case "rio":
		return "rio-vt", "0.5.29"
	default:
		return "ghostty-web", "0.4.0-next.20.g1858a59"
	}
}
