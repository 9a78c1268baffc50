// Package chromium starts Chromium and works one page at a time in it: load,
// evaluate, type, click and photograph. It knows nothing of terminals.
//
// It speaks the DevTools protocol over a pipe itself. Linking chromedp adds
// 1.7 MB to the binary, and 0.05 ms of initialisation and some 30 page faults to
// every call of the command line, for the dozen methods that are used here.
package chromium

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const (
	startTimeout    = time.Minute
	shutdownTimeout = 2 * time.Second
)

// Browser is a running Chromium with an empty profile.
type Browser struct {
	conn    *conn
	group   *process.Group
	profile string
}

func findExecutable(caller protocol.Caller, executable string) (*exec.Cmd, error) {
	if executable != "" {
		return process.Command(caller, executable)
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", `C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if cmd, err := process.Command(caller, name); err == nil {
			return cmd, nil
		}
	}
	return nil, protocol.Usagef("there is no chromium or google-chrome on the PATH; install one, or name it with TUI_TEST_BROWSER or browser.executable in tui-test.toml")
}

func buildFlags(profile string, o Options) []string {
	flags := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-startup-window", "--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-breakpad",
		"--disable-extensions", "--disable-dev-shm-usage", "--password-store=basic", "--use-mock-keychain", "--force-color-profile=srgb",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
	}
	if !o.Headed {
		flags = append(flags, "--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio")
	}
	if o.NoSandbox || os.Geteuid() == 0 { // it will not start as root otherwise
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// Options says which browser to start, and how.
type Options struct {
	Executable string // if empty, the first that is found
	Headed     bool
	NoSandbox  bool
}

// Start runs a browser. The browser exits when its pipe closes, so it cannot outlive this process.
func Start(ctx context.Context, caller protocol.Caller, o Options) (*Browser, error) {
	cmd, err := findExecutable(caller, o.Executable)
	if err != nil {
		return nil, err
	}
	b := new(Browser)
	if b.profile, err = os.MkdirTemp("", "tui-test-browser"); err != nil {
		return nil, err
	}
	cmd.Args = append(cmd.Args, buildFlags(b.profile, o)...)
	// It aborts if the path of a socket that it makes in TMPDIR is long.
	cmd.Dir, cmd.Env = b.profile, append(slices.Clip(cmd.Env), "TMPDIR=.", "CHROME_CONFIG_HOME="+b.profile) // crash reports ignore the profile flag
	if err := b.connect(cmd); err != nil {
		return nil, errors.Join(err, os.Remove(b.profile))
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := b.conn.call(ctx, "", "Browser.getVersion", nil, nil); err != nil {
		b.Close()
		output, hint := strings.TrimSpace(b.group.Output()), ""
		if !o.NoSandbox && strings.Contains(strings.ToLower(output), "sandbox") {
			hint = "\nif its sandbox cannot run here and you trust the page, set browser.sandbox = false in tui-test.toml, or TUI_TEST_BROWSER_SANDBOX=false"
		}
		return nil, protocol.Usagef("%s did not start (%s); it printed:\n%s%s", cmd.Path, b.group.Status(), transcript.Tail(output, 10), hint)
	}
	return b, nil
}

func (b *Browser) connect(cmd *exec.Cmd) error {
	childIn, out, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childIn.Close()
	in, childOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, out.Close())
	}
	defer childOut.Close()
	attachPipes(cmd, childIn, childOut)
	if b.group, err = process.Start(cmd); err != nil {
		return errors.Join(err, in.Close(), out.Close())
	}
	b.conn = newConn(in, out)
	return nil
}

// Close ends every process of the browser, and removes its profile.
func (b *Browser) Close() {
	_ = b.conn.out.Close() // the browser exits when its pipe closes
	select {
	case <-b.group.Exited:
	case <-time.After(shutdownTimeout):
	}
	b.group.Terminate(0)
	_ = os.RemoveAll(b.profile) // it is only a temporary directory
}
