// Package reaper starts a program under a small supervising process, on Linux.
// That process is a subreaper (prctl(2)), so every descendant of the program
// stays its descendant, however it detaches. It terminates them all if its host
// is killed. It is this executable, started again, and serves one program at a time.
//
// A Go library cannot change its host's main, so the process is entered from
// init. This package must not depend on "unicode": Go then initializes it before
// that package, and so before any of the host's packages that use fmt or strings.
package reaper
