# tui-test's .zprofile, for a login shell. It runs the user's.

__tt_restore_zdotdir
if [[ -n $__tt_rc && -r ${ZDOTDIR:-$HOME}/.zprofile ]]; then
	source "${ZDOTDIR:-$HOME}/.zprofile"
fi
__tt_zdotdir=${ZDOTDIR-}
ZDOTDIR=$__tt_dir
