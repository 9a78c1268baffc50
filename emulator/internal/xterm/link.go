package xterm

import (
	"bytes"

	"tuitest.example/tui-test/emulator"
)

// maxLink bounds a link's parameters and URI together, in bytes.
const maxLink = 8 << 10

// ParseLink reads an OSC string, and reports whether it is OSC 8. The link is nil
// if the string ends one.
func ParseLink(payload []byte) (link *emulator.Link, ok bool) {
	args, ok := bytes.CutPrefix(payload, []byte("8;"))
	if !ok || len(args) > maxLink {
		return nil, ok
	}
	params, uri, _ := bytes.Cut(args, []byte(";"))
	target := toPrintable(uri)
	if target == "" {
		return nil, true
	}
	link = &emulator.Link{URI: target}
	for param := range bytes.SplitSeq(params, []byte(":")) {
		if id, ok := bytes.CutPrefix(param, []byte("id=")); ok {
			link.ID = toPrintable(id)
		}
	}
	return link, true
}
