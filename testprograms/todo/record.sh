#!/bin/sh
# Records a session of todo.sh in the current directory, and saves it as the test $1. $TUI_TEST_BIN is the command.
set -eu
cp "$(dirname "$0")/todo.sh" .
export TUI_TEST_SESSION="record-$$"
trap '"$TUI_TEST_BIN" close' EXIT
"$TUI_TEST_BIN" run --cols 40 --rows 8 --env LANG=C.UTF-8 sh todo.sh
until "$TUI_TEST_BIN" text | grep -q -- '^+--*+$'; do :; done # a wait would be saved in place of the generated one
"$TUI_TEST_BIN" submit 'say "é" \ $x'
"$TUI_TEST_BIN" expect text Added --fg default
"$TUI_TEST_BIN" key press Enter
"$TUI_TEST_BIN" wait exit
"$TUI_TEST_BIN" save "$1"
rm todo.txt
