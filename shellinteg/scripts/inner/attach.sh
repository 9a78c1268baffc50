# Installs the hooks in a running Bourne-style shell. The caller sets __tt_token,
# __tt_inner, and the hooks' source in __tt_bash, __tt_zsh and __tt_sh.

__tt_id="id=$__tt_token." __tt_histfile=

# Some shells write a line to the history file before they run it. The file is cut
# only if it ends with that line, and no other shell appended to it meanwhile.
__tt_remove_history_line() {
	[ -f "${HISTFILE-}" ] || return 0
	set -- "$(command wc -c <"$HISTFILE")" "$(command tail -n 1 "$HISTFILE")"
	case $2 in *"$__tt_token"*) ;; *) return 0 ;; esac
	set -- "$1" $(($1 - $(printf '%s\n' "$2" | command wc -c)))
	[ "$(command wc -c <"$HISTFILE")" != "$1" ] || command dd if=/dev/null of="$HISTFILE" bs=1 seek="$2"
}

# Holds both of zsh's locks on the history file, so that no other zsh can append during the cut.
__tt_remove_zsh_history_line() {
	[ -f "${HISTFILE-}" ] && command ln -s "/pid-$$/host-$HOST" "$HISTFILE.LOCK" || return 0
	(zmodload zsh/system && zsystem flock -t 1 "$HISTFILE" && (__tt_remove_history_line))
	command rm -f "$HISTFILE.LOCK"
}

if [ -n "${BASH_VERSION-}" ]; then
	__tt_entry=$(builtin history 1)
	__tt_entry=${__tt_entry#"${__tt_entry%%[0-9]*}"}
	case $__tt_entry in *"$__tt_token"*) builtin history -d "${__tt_entry%%[!0-9]*}" ;; esac
	# A second installation only renews the token.
	[ -n "${__tt_version-}" ] || eval "$__tt_bash"
	__tt_disable_truncation 2>/dev/null
	__tt_install
elif [ -n "${ZSH_VERSION-}" ]; then
	__tt_remove_zsh_history_line 2>/dev/null
	# The line also stays in memory, from where a shell that keeps its history would save it.
	HISTORY_IGNORE="(${HISTORY_IGNORE:+$HISTORY_IGNORE|}*$__tt_token*)"
	[ -n "${__tt_wrappers-}" ] || eval '() { emulate -L zsh +o aliases; eval "$__tt_zsh"; }'
	__tt_install
else
	__tt_remove_history_line 2>/dev/null
	[ "$__tt_inner" = shared ] || export HISTFILE=
	eval "$__tt_sh"
	__tt_set_prompts
fi
unset __tt_entry __tt_bash __tt_zsh __tt_sh
