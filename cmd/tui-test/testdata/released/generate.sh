#!/bin/sh
# Writes the files of this directory with the tui-test on the PATH, which must be built from commit 885e9a3.
# script/released_files.txtar opens them with the current code.
set -eu
cd "$(dirname "$0")"
TUI_TEST_HOME=$(mktemp -d)
export TUI_TEST_HOME

tui-test run --config tui-test.toml --profile ci --cols 40 --rows 6 sh greet.sh
tui-test expect text 'Name?'
tui-test record start recorded.cast
tui-test mark asked
tui-test submit Ada
tui-test expect text 'Hello, Ada' --fg red
tui-test expect snapshot text -u
tui-test expect snapshot colors -u --include-colors
tui-test expect snapshot style -u --include-style --include-title
tui-test expect snapshot masked -u --mask 'A\w+' --region 0,1,20,2
tui-test resize 50 8
tui-test submit bye
tui-test expect exit-code 0
tui-test record stop
tui-test save saved.tui --force
tui-test expect text Missing --timeout 0 || true
tui-test trace save session.tuitrace
tui-test get-recording >automatic.cast
tui-test close

printf 'Ada\nbye\n' | tui-test pty record --out greet.pty.json sh greet.sh
tui-test test script.json -u --output results
tar czf bundle.tar.gz --owner 0 --group 0 --numeric-owner results
rm -r results "$TUI_TEST_HOME"
