# tui-test's init file for bash. It runs the user's start-up files, then installs
# the hooks. Without a token it only isolates the history.

__tt_id="id=$TUI_TEST_TOKEN." __tt_histfile=$TUI_TEST_HISTORY __tt_inner=
export -n __tt_id
__tt_rc=${TUI_TEST_RC:+${TUI_TEST_RCFILE:-~/.bashrc}} __tt_profile=
[[ -z $__tt_rc || $__tt_rc == */* ]] || __tt_rc=./$__tt_rc
if [[ ${TUI_TEST_LOGIN-} ]]; then
	set +o posix
	shopt -u inherit_errexit 2>/dev/null
	__tt_profile=/etc/profile
	for __tt_rc in ~/.bash_profile ~/.bash_login ~/.profile; do [[ ! -r $__tt_rc ]] || break; done
fi
# In POSIX mode bash ignores --init-file, so ENV names this file.
[[ -z ${TUI_TEST_ENV+set} ]] || ENV=$TUI_TEST_ENV
unset TUI_TEST_TOKEN TUI_TEST_RC TUI_TEST_RCFILE TUI_TEST_LOGIN TUI_TEST_ENV TUI_TEST_INIT

. "${BASH_SOURCE[0]%/*}/hooks.bash"
if ((__tt_version >= 404)); then
	__tt_scratch='\l@\h'
	__tt_scratch=${BASH_SOURCE[0]%/*}/scratch-${__tt_scratch@P}
fi

__tt_disable_truncation 2>/dev/null
if [[ -r $__tt_rc || -r $__tt_profile ]]; then
	# Through a reference, "readonly HISTFILE" locks only the referenced variable.
	if ((__tt_version >= 403)) && unset HISTFILE 2>/dev/null; then
		__tt_rc_histfile=$__tt_histfile __tt_is_reference=1
		declare -n HISTFILE=__tt_rc_histfile
	fi
	[[ ! -r $__tt_profile ]] || . "$__tt_profile"
	[[ ! -r $__tt_rc ]] || . "$__tt_rc"
	if [[ ${__tt_is_reference-} ]]; then
		unset -n HISTFILE
		export -n __tt_rc_histfile
		export HISTFILE="${__tt_rc_histfile-$__tt_histfile}"
	fi
fi

{
	# A nested bash truncates its history file to the HISTSIZE that it inherits.
	export HISTSIZE=1000000
	builtin history -c
	if [[ $__tt_id == id=. ]]; then
		__tt_install_history_guard
		return 0
	fi
	# A UTF-8 locale that is not installed leaves the line editor in the C locale.
	__tt_probe=$'\303\251'
	[[ ${#__tt_probe} == 1 || ${LC_ALL:-${LC_CTYPE:-${LANG-}}} != *[Uu][Tt][Ff]* ]] || LC_ALL=C.UTF-8
	__tt_install
} 2>/dev/null
