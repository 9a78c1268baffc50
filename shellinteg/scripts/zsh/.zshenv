# tui-test points ZDOTDIR here. This file runs the user's .zshenv, then makes
# sure that zsh goes on to our .zshrc.

typeset -g +x __tt_id="id=$TUI_TEST_TOKEN." __tt_rc=$TUI_TEST_RC __tt_dir=$ZDOTDIR
typeset -g +x __tt_zdotdir=$TUI_TEST_ZDOTDIR __tt_histfile=$TUI_TEST_HISTORY __tt_inner=
unset TUI_TEST_TOKEN TUI_TEST_RC TUI_TEST_ZDOTDIR

# The functions come before the user's files, whose aliases would change them.
source "$__tt_dir/hooks.zsh"

__tt_restore_zdotdir() {
	unset ZDOTDIR
	[[ -z $__tt_zdotdir ]] || export ZDOTDIR=$__tt_zdotdir
}

__tt_restore_zdotdir
if [[ -n $__tt_rc && -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then
	source "${ZDOTDIR:-$HOME}/.zshenv"
fi
if [[ -z $__tt_rc || ! -o rcs ]]; then
	__tt_rc=
	setopt rcs no_global_rcs
fi
__tt_zdotdir=${ZDOTDIR-}
ZDOTDIR=$__tt_dir
