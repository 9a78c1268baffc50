package mcp

import (
	"cmp"
	"slices"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

type openArgs struct {
	Session, Command, Shell, Cwd, Size string
	Env                                []string
	Restart                            bool
	NoRC                               bool `json:"no_rc"`
	protocol.Wait
}

func (c *call) open(a *openArgs) error {
	look := protocol.LookArgs{Settle: true, Show: protocol.ShowScreen}
	look.Timeout = cmp.Or(a.Timeout, new(int64(defaultTimeoutMS)))
	if err := checkLook(look); err != nil {
		return err
	}
	c.selectSession(a.Session)
	if err := c.spawn(a); err != nil {
		return err
	}
	return c.addScreen(look)
}

func (c *call) spawn(a *openArgs) (err error) {
	how := protocol.Spawn{Cwd: a.Cwd, Restart: a.Restart}
	for _, entry := range a.Env {
		if strings.Contains(entry, "=") {
			how.Env = append(how.Env, entry)
		} else {
			how.UnsetEnv = append(how.UnsetEnv, entry)
		}
	}
	if a.Size != "" {
		size, err := parseSize(a.Size)
		if how.Cols, how.Rows = size.Cols, size.Rows; err != nil {
			return err
		}
	}
	argv, err := splitWords(a.Command)
	switch {
	case err != nil:
		return err
	case len(argv) > 0 && a.NoRC:
		return protocol.Usagef("no_rc is for a shell; give no command")
	case len(argv) > 0 && a.Shell != "":
		return protocol.Usagef("give a command or a shell, not both; to run a command in that shell, open it and then submit")
	case slices.ContainsFunc(strings.Fields(a.Command), func(word string) bool { return isOperator(word) && slices.Contains(argv, word) }):
		return protocol.Usagef("the command is not run by a shell, so pipes, && and redirection do not work; submit it with act")
	}
	if how.Profile, err = c.opts.Profile(); err != nil {
		return err
	}
	return c.sessions.open(c.ctx, c.session, func() (opened protocol.OpenResult, err error) {
		if len(argv) == 0 {
			opened, err = client.Call(c.ctx, c.session.Terminal, protocol.Open, protocol.OpenArgs{Shell: a.Shell, NoRC: a.NoRC, Spawn: how})
		} else {
			opened, err = client.Call(c.ctx, c.session.Terminal, protocol.Run, protocol.RunArgs{Program: argv[0], Args: argv[1:], Spawn: how})
		}
		if opened.Reused {
			c.addLines("note: nothing was started, as this session is live; pass restart to replace it, or name another")
		} else if opened.Warning != "" {
			c.addLines("note: " + opened.Warning)
		}
		return opened, err
	})
}

func isOperator(word string) bool {
	return slices.Contains([]string{"|", "||", "&", "&&", "<", ">", ">>", "2>&1"}, word)
}
