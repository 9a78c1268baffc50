package report_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/internal/testenv"
)

const firefoxTimeout = 3 * time.Minute

// firefoxHarness runs checks, and reports by navigating, which the page's content security policy allows.
const firefoxHarness = `<script type="module">
const finish = (error) => location.assign("/result?" + new URLSearchParams({error}));
addEventListener("error", (event) => finish(event.message));
async function waitUntil(isSatisfied, description) {
  for (const deadline = Date.now() + 60000; !isSatisfied(); await new Promise((resolve) => setTimeout(resolve, 10))) {
    if (Date.now() > deadline) throw new Error("timed out waiting for " + description);
  }
}
try { %s; finish(""); } catch (error) { finish(String(error)); }
</script>`

// firefoxPreferences send Firefox's background requests to the test's server, which rejects them.
const firefoxPreferences = `
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", %[1]q); user_pref("network.proxy.http_port", %[2]s);
user_pref("network.proxy.ssl", %[1]q); user_pref("network.proxy.ssl_port", %[2]s);
user_pref("network.proxy.allow_bypass", false); user_pref("network.proxy.failover_direct", false);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false); user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false); user_pref("termsofuse.bypassNotification", true);
user_pref("browser.aboutwelcome.enabled", false);
`

// runInFirefox runs checks, the body of an async function, in the page. Firefox has no DevTools protocol.
func runInFirefox(t *testing.T, html, checks string) {
	executable, results := testenv.Need(t, "firefox-esr"), make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path, _, _ := strings.Cut(r.RequestURI, "?"); path {
		case "/":
			_, _ = io.WriteString(w, html+fmt.Sprintf(firefoxHarness, checks))
		case "/result":
			select {
			case results <- r.FormValue("error"):
			default:
			}
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	profile := t.TempDir()
	host, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	if err := os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, host, port), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), firefoxTimeout)
	defer cancel()
	var output strings.Builder
	firefox := exec.CommandContext(ctx, executable, "--headless", "--no-remote", "--profile", profile, server.URL)
	firefox.Env = append(os.Environ(), "HOME="+profile, "MOZ_HEADLESS_WIDTH=1440", "MOZ_HEADLESS_HEIGHT=1100")
	firefox.Stdout, firefox.Stderr = &output, &output // Wait then also waits for its child processes
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	failure := "Firefox reported no result"
	select {
	case failure = <-results:
	case <-ctx.Done():
	}
	cancel()
	_ = firefox.Wait() // it was killed
	if failure != "" {
		t.Errorf("%s\n%s", failure, &output)
	}
}
