# The ENV file of a POSIX shell without our hooks. It runs the user's, then restores HISTFILE.

unset ENV
if [ -n "${TUI_TEST_ENV-}" ]; then
	export ENV="$TUI_TEST_ENV"
	# The shell would apply parameter expansion to ENV.
	eval "TUI_TEST_ENV=\"$ENV\""
	[ ! -r "$TUI_TEST_ENV" ] || . "$TUI_TEST_ENV"
fi
export HISTFILE="$TUI_TEST_HISTORY"
unset TUI_TEST_ENV TUI_TEST_INIT
