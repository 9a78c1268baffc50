// Package ptywright has no code of its own. The packages under it read, run and
// write the formats that come from ptywright:
//
//   - jsonscript: JSON and TypeScript scripts, with golden for their snapshots
//   - flow: tests of a terminal in a web page, with chromium for the browser
//   - cassette: .pty.json recordings
//   - bundle: the manifest of a run's directory
//
// They share jsonfile, jstext and process. Our own formats are elsewhere, in
// script, snapshot, cast and trace.
package ptywright
