#!/bin/sh
# Runs its arguments, a `go test -race` command, and fails if any process reported a data race.
# Reports go to files, because no test reads the stderr or exit code of a daemon.
set -eu
report_directory=$(mktemp -d)
trap 'rm -rf "$report_directory"' EXIT

# By default each process sleeps for 1 s when it exits, and the tests start thousands.
export CGO_ENABLED=1 GORACE="atexit_sleep_ms=0 log_path=$report_directory/race"
exit_code=0
"$@" || exit_code=$?
for report in "$report_directory"/race.*; do
  [ -e "$report" ] || break
  cat "$report"
  exit_code=1
done
exit "$exit_code"
