#!/bin/sh
# Runs the portable tests of the Windows build, in a Wine prefix that lasts for the run.
set -eu
WINEPREFIX=$(mktemp -d)
# No .NET or browser to install, and no desktop, which a console's first key would wait for.
export WINEDLLOVERRIDES='mscoree,mshtml,explorer.exe='
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8 GOOS=windows GOARCH=amd64
trap 'wineserver --kill || true; rm -rf "$WINEPREFIX"' EXIT

# Wine's services start here and stay, or they would hold a test's output open.
wineserver --persistent
wineboot --init >/dev/null 2>&1
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$library" ] || ld -m i386pep --shared -e 0 "$(dirname "$0")/bcryptprimitives.def" -o "$library"

export GOFLAGS="${GOFLAGS-} -tags=wine -ldflags=-checklinkname=0"
go test -exec wine "$@" -run TestPortable ./cmd/tui-test
go test -exec wine "$@" ./internal/sys/ipc ./internal/sys/pty
