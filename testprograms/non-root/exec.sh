#!/bin/sh
# The -exec program of test.sh: runs the test binary $1 as nobody, in its package's directory in the copy.
# The environment is reset. PATH then has only system programs, and without CI a test that needs another is skipped.
set -eu
binary=$(mktemp -d "$COPY_DIRECTORY/XXXXXX")/$(basename "$1")
cp "$1" "$binary" # Go's build directory is readable only by root
chmod -R a+rx "$(dirname "$binary")"
shift
package_directory=$(pwd -P)
cd "$COPY_DIRECTORY/checkout${package_directory#"$SOURCE_DIRECTORY"}"
exec setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups --reset-env env HOME="$COPY_DIRECTORY/home" "$binary" "$@"
