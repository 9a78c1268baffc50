#!/bin/sh
# Runs its arguments, a `go test` command, with each test binary executed as the user nobody.
# That user may be unable to read the checkout, so the tests run in a copy, which has no .cache.
set -eu
if [ "$(id -u)" != 0 ]; then
  echo "only root can switch to the user nobody; for any other user, 'make test' is the same check" >&2
  exit 2
fi
SOURCE_DIRECTORY=$(pwd -P)
COPY_DIRECTORY=$(mktemp -d)
export SOURCE_DIRECTORY COPY_DIRECTORY
trap 'rm -rf "$COPY_DIRECTORY"' EXIT

mkdir "$COPY_DIRECTORY/checkout" "$COPY_DIRECTORY/home"
tar --create --exclude=./.cache --exclude=./.git --exclude=./bin --exclude=./dist --exclude=node_modules . |
  tar --extract --directory "$COPY_DIRECTORY/checkout"
chown -R nobody: "$COPY_DIRECTORY"
"$@" -exec "sh '$SOURCE_DIRECTORY/testprograms/non-root/exec.sh'"
