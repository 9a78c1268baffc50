#!/bin/sh
# Installs each of dist's packages for this machine, the last commit by its git URL, and the Go module,
# each in an empty directory outside the checkout, and runs a test through it.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset TUI_TEST_BIN PYTHONPATH
export TUI_TEST_HOME="$work/state" PIP_DISABLE_PIP_VERSION_CHECK=1

enter() {
  echo "checking the $1"
  mkdir "$work/$1"
  cd "$work/$1"
}

check_command() {
  "$@" open --shell bash --no-rc >/dev/null
  output=$("$@" exec 'echo $((6 * 7))') || true
  "$@" close >/dev/null
  test "$output" = 42
  printf '%s\n' "run sh -c 'read name; echo Hello, \$name'" 'submit Ada' "expect text 'Hello, Ada'" >installed.tui
  "$@" test installed.tui >/dev/null
}

# Usage: check_backends PACKAGE_DIRECTORY COMMAND
check_backends() {
  grep -rq --include BACKEND-LICENSES.txt alacritty_terminal "$1"
  for backend in alacritty rio ghostty; do
    "$2" run --backend "$backend" true >/dev/null
    state=$("$2" state)
    "$2" close >/dev/null
    echo "$state" | grep -qx "backend: $backend"
  done
}

check_python() {
  python3 -m venv venv
  venv/bin/pip install --quiet "$@"
  venv/bin/pip install --quiet pytest
  cat >test_installed.py <<'END'
def test_installed(tui):
    assert tui.open(shell="bash", no_rc=True).exec("echo $((6 * 7))").output == "42"
END
  venv/bin/pytest -q
  check_command venv/bin/tui-test
}

enter archive
tar xzf "$root"/dist/*-"$(go env GOOS)-$(go env GOARCH)".tar.gz
check_command ./tui-test
check_backends . ./tui-test

enter wheel
check_python --no-index --find-links "$root/dist" brisk-tui-test
check_backends venv venv/bin/tui-test

enter git-url
check_python "git+file://$root"

enter go-module
go mod init example.com/installed 2>/dev/null
go mod edit -replace "tuitest.example/tui-test=$root"
cat >installed_test.go <<'END'
package installed

import (
	"testing"

	"tuitest.example/tui-test/tuitest/must"
)

func TestInstalled(t *testing.T) {
	term := must.Run(t, []string{"sh", "-c", "read name; echo Hello, $name"})
	term.Submit("Ada")
	term.Expect("Hello, Ada")
	term.ExpectExitCode(0)
}
END
go mod tidy
go test -count 1 .

enter go-install
GOBIN=$PWD go install -C "$root" ./cmd/tui-test
check_command ./tui-test

enter npm-package
echo '{"private": true}' >package.json
npm install --silent "$root"/dist/*.tgz "@microsoft/tui-test@file:$(echo "$root"/dist/*.tgz)"
cat >installed.mjs <<'END'
import { withTerminal } from "brisk-tui-test/test";
import { TuiTest } from "@microsoft/tui-test";

await withTerminal({ program: ["echo", "42"] }, (terminal) => terminal.getByText("42").expect());
await new TuiTest().run("true");
END
node installed.mjs
test -s node_modules/brisk-tui-test/OFL.txt # the licence of the fonts in the binary
check_command node_modules/.bin/tui-test
check_backends node_modules node_modules/.bin/tui-test
