package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/protocol"
)

type manageArgs struct {
	Op, Session, Path string
	Overwrite         bool
}

func (c *call) manageSession(a *manageArgs) error {
	switch c.selectSession(a.Session); a.Op {
	case "list":
		return c.list()
	case "save":
		return c.save(a)
	case "close":
		if _, err := callSession(c, protocol.GetSize, protocol.None{}); protocol.KindOf(err) == protocol.KindNoSession {
			return err
		}
		saved, err := callSession(c, protocol.Close, protocol.CloseArgs{})
		if err == nil {
			c.sessions.reset(c.session, 0, "")
			c.addLines(strings.TrimSpace("closed " + c.session.Session + "\n" + saved.Trace))
		}
		return err
	}
	return protocol.Usagef("op is list, close or save")
}

func (c *call) list() error {
	all, err := callSession(c, protocol.Sessions, protocol.None{})
	for _, name := range all.Sessions {
		if c.resolveSessionName(name) != name { // the command line's default, which no call can name
			continue
		}
		if state, err := client.Call(c.ctx, c.sessions.terminal(name), protocol.GetState, protocol.None{}); err == nil { // or it has just closed
			if name == c.opts.Terminal.Session && name != protocol.DefaultSession {
				name += " (default)"
			}
			c.addLines(fmt.Sprintf("%s: %s; %dx%d", name, state.Program, state.Cols, state.Rows))
		}
	}
	if c.lines == nil && err == nil {
		c.addLines("no sessions")
	}
	return err
}

func (c *call) save(a *manageArgs) (err error) {
	path := c.abs(a.Path)
	if _, err := os.Stat(path); err == nil && !a.Overwrite && a.Path != "" {
		return protocol.Usagef("%s exists; pass overwrite to replace it", path)
	}
	switch strings.ToLower(filepath.Ext(a.Path)) {
	case ".tui":
		_, err = callSession(c, protocol.SaveTest, protocol.SaveTestArgs{File: path, Force: a.Overwrite})
	case ".tuitrace":
		_, err = callSession(c, protocol.SaveTrace, protocol.SaveTraceArgs{Path: path})
	case ".png", ".svg":
		_, err = callSession(c, protocol.Screenshot, protocol.ScreenshotArgs{Path: path})
	case ".cast":
		err = c.saveCast(path)
	default:
		return protocol.Usagef("save needs a path that ends in .tui, .tuitrace, .cast, .png or .svg")
	}
	if err == nil {
		c.addLines("saved " + path)
	}
	return err
}

func (c *call) saveCast(path string) error {
	cast, err := callSession(c, protocol.ReadRecording, protocol.None{})
	if err != nil {
		return err
	}
	return report.WriteFile(path, cast.Text)
}
