package pty

// SignalStatus plus a signal's number is the status of a child that it killed.
const SignalStatus = 128

// SignalNumber reads a signal as JSON gives it, by number or by a name such as
// SIGTERM. It returns 0 for anything else.
func SignalNumber(signal any) int {
	if n, ok := signal.(float64); ok {
		return int(n)
	}
	const most = 64
	for n := 1; n <= most; n++ {
		if name := SignalName(n); name != "" && signal == name {
			return n
		}
	}
	return 0
}
