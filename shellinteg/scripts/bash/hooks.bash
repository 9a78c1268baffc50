# tui-test's hooks for bash 3.2 and later. See mark.go for the marks.
#
# PS0 marks a command's start. The first prompt hook marks its end, before the
# user's hooks print anything; the last one sets the prompts, after they have
# set theirs. Only history knows the command's text, so a DEBUG trap reads it
# and then removes itself.
#
# The caller sets __tt_id, __tt_histfile and __tt_inner, then calls __tt_install.
# __tt_inner is empty, "inner", or "shared" for a shell whose history stays as it is.

__tt_n=0        # marks so far
__tt_started=0  # 1 once a command has started, 2 once its text is reported
__tt_ended=1    # whether this line's end is marked
__tt_before=0   # the newest history entry at the prompt
__tt_reported=0 # the newest history entry reported
__tt_histcmd=0  # HISTCMD at the prompt
__tt_hooks=     # PROMPT_COMMAND as we last left it
__tt_prompts=:  # PS0, PS1 and PS2 as we last left them
__tt_trap=      # the user's DEBUG trap
__tt_untrace=   # set while functrace is on for our sake
__tt_scratch=   # see __tt_capture
__tt_guard=$__tt_inner # set if the DEBUG trap stays, to keep HISTFILE isolated
__tt_armed=     # set if that trap ran just before the last prompt hook
__tt_input=     # the input method that prompts announce; see command.go
__tt_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))

# True in a prompt hook if the line made one entry, now reported, which spares
# reading history again. In those hooks HISTCMD works only from bash 5.1 on.
__tt_one_entry='__tt_version >= 501 && HISTCMD == __tt_histcmd + 1 && __tt_reported == __tt_before + 1'

# The redirections hide our hooks from `set -x`. Each name has a line to
# itself, which is how bash-preexec tells a hook from a command.
__tt_first=$'{\n__tt_end\n} 2>/dev/null'
__tt_last=$'{\n__tt_prompt\n} 2>/dev/null'
__tt_ps0='\e]133;C;$__tt_id$((__tt_started = 1, ++__tt_n))\a'

if ((__tt_version >= 501)); then
	# The last hook lives at index 99. If a command replaces the whole array, PS0
	# puts that command behind us and the hook back, printing nothing.
	__tt_ps0+='${__tt_last:0:0 * (0${PROMPT_COMMAND[99]+1} || (__tt_before = __tt_reported, __tt_ended = 0))}'
	__tt_ps0+='${__tt_last#"${PROMPT_COMMAND[99]:=$__tt_last}"}'
fi

# Detaches the shell from the user's history file. "history -a" marks every entry
# as saved, so bash writes nothing at exit even if HISTFILE is read-only.
__tt_isolate_history() {
	[[ $__tt_inner != shared ]] || return 0
	builtin history -a /dev/null || :
	[[ ${HISTFILE-} != "$__tt_histfile" ]] || return 0
	__tt_guard=1
	builtin export HISTFILE="$__tt_histfile" || :
}

# Disconnects HISTFILESIZE, since assigning it truncates HISTFILE. "declare" truncates even
# through a reference, so the referenced variable is one that stays huge, from bash 5.0 on.
__tt_disable_truncation() {
	[[ $__tt_version -ge 403 && $__tt_inner != shared ]] || return 0
	builtin unset HISTFILESIZE && builtin declare -gn HISTFILESIZE=EPOCHSECONDS || :
}

# Hooks often read or rewrite the history file. Only a new, named file is allowed.
function history {
	case ${1-} in
	-[anrw]* | -c[anrw]*) [[ ${2-} && ! -e $2 || $__tt_inner == shared ]] || return 0 ;;
	esac
	builtin history "$@"
}

# Runs a builtin and leaves its output in $text. A subshell would cost more
# than the rest of a prompt, so the output passes through this terminal's
# scratch file, which is emptied at once.
__tt_capture() {
	# Appending to an emptied file spares the flush that ext4 adds after ">".
	if [[ $__tt_scratch ]] && { [[ ! -s $__tt_scratch ]] || : >|"$__tt_scratch"; } &&
		builtin "$@" >>"$__tt_scratch"; then
		IFS= builtin read -r -d '' text <"$__tt_scratch" || :
		[[ -z $text ]] || : >|"$__tt_scratch"
		text=${text%$'\n'}
	else
		text=$(builtin "$@")
	fi
}

# Prints the mark $1, with the option $2 set to $3. The terminal is named
# because the command may have redirected the shell's output.
__tt_mark() {
	local value=${3-}
	[[ $value != *[![:ascii:]]* && $value != *[[:cntrl:]%\;]* ]] || __tt_escape
	builtin printf '\e]133;%s;%s%d%s\a' "$1" "$__tt_id" $((++__tt_n)) "${2:+;$2=$value}" >/dev/tty
}

# Percent-encodes $value, in one pass for each distinct byte.
__tt_escape() {
	local LC_ALL=C byte code
	value=${value//\%/%25}
	value=${value//;/%3B}
	while [[ $value == *[!\ -~]* ]]; do
		byte=${value%%[!\ -~]*}
		byte=${value:${#byte}:1}
		builtin printf -v code %d "'$byte"
		builtin printf -v code %%%02X $((code & 255))
		value=${value//"$byte"/$code}
	done
}

# Sets $text to the last $1 history entries, and $number to the first one's. The
# "time" is a control character that parts each number from its command.
__tt_history() {
	local HISTTIMEFORMAT=$'\037'
	__tt_capture history "$1"
	number=${text%%$'\037'*}
	text=${text:${#number}+1}
	number=$((${number//\*/} + 0))
}

# Reports the text entered since the prompt, if there is more of it. An inner
# shell has no scratch file, and leaves this to the tracker instead of forking.
__tt_report() {
	[[ -z $__tt_inner ]] || return 0
	local text number
	__tt_history 1
	((number > __tt_reported)) || return 0
	((__tt_reported = number, number == __tt_before + 1)) || __tt_join
	__tt_mark E cmdline_url "${text%$'\n'}"
}

# Sets $text to all of a paste, which has an entry for each of its commands.
__tt_join() {
	local entries IFS=$'\n' LC_ALL=C
	__tt_history $((number - __tt_before))
	IFS=$'\037' builtin read -r -d '' -a entries <<<"$text" || :
	# Drop the next entry's number, then the newline that ends a here-document.
	entries=("${entries[@]%$'\n'*}")
	entries=("${entries[@]%$'\n'}")
	text="${entries[*]}"
}

# The DEBUG trap. Its argument keeps $_ as it was.
__tt_debug() {
	local status=$?
	((__tt_version >= 404 || __tt_ended)) || __tt_start
	[[ $BASH_COMMAND != __tt_prompt ]] || __tt_armed=1
	__tt_isolate_history
	if ((__tt_started == 1)); then
		__tt_started=2
		__tt_disarm
		__tt_report
	fi
	[[ $__tt_trap && $- != *e* ]] || status=0
	return "$status"
}

# Stands in for PS0, unless the trap came from a key binding or a prompt hook.
__tt_start() {
	[[ $__tt_started == 0 && -z ${COMP_LINE+x}${READLINE_LINE+x} ]] || return 0
	case "$BASH_COMMAND ${FUNCNAME[*]}" in *__tt_prompt* | *__bp_interactive_mode*) return 0 ;; esac
	__tt_started=1
	[[ $BASH_COMMAND == __tt_end ]] || __tt_mark C
}

__tt_disarm() {
	[[ $__tt_guard ]] || builtin trap -- "${__tt_trap:--}" DEBUG
	[[ -z $__tt_untrace ]] || set +T
	__tt_untrace=
}

__tt_arm() {
	local text
	if [[ $__tt_armed ]]; then
		__tt_armed=
		return 0
	fi
	__tt_capture trap -p DEBUG
	[[ $text != *__tt_debug* ]] || return 0
	[[ $text != 'trap -- '* ]] || builtin eval "set -- $text"
	__tt_trap=${3-}
	[[ $__tt_trap != - ]] || __tt_trap= # how POSIX mode shows no trap
	builtin trap -- $'{ __tt_debug "$_"; } 2>/dev/null\n'"$__tt_trap" DEBUG
}

__tt_end() {
	local status=$?
	__tt_isolate_history
	# After someone else's hook the status is no longer the command's. PS1
	# then marks the end instead.
	if ((!__tt_ended)) && [[ ${PROMPT_COMMAND-} == "$__tt_first"* ]]; then
		__tt_ended=1
		# Step over the numbers that the trap may have used in a subshell.
		((__tt_n += 2))
		((__tt_one_entry)) || __tt_report
		__tt_mark "D;$status" cwd "${PWD-}"
	fi
	[[ $- != *e* && ${PROMPT_COMMAND-} != "$__tt_first" ]] || status=0
	return "$status"
}

# Puts our hooks around the user's. This waits for the first prompt, where
# bash-preexec installs itself; its last hook has to follow even ours.
__tt_arrange() {
	local hook hooks=("$__tt_first") preexec= IFS=$'\n'
	if ((__tt_version >= 501)); then
		set -- "${PROMPT_COMMAND[@]}"
	else
		set -- "$PROMPT_COMMAND"
	fi
	for hook; do
		if [[ $hook == *__bp_interactive_mode* ]]; then
			preexec=__bp_interactive_mode
			hook=${hook//$preexec/:}
		fi
		hook=${hook#"$__tt_first"}
		hook=${hook//$'\n'"$__tt_first"/}
		hook=${hook//"$__tt_last"/:}
		[[ -z $hook || $hook == : ]] || hooks+=("$hook")
	done
	if ((__tt_version >= 501)); then
		PROMPT_COMMAND=("${hooks[@]}" [99]="$__tt_last" $preexec)
	else
		PROMPT_COMMAND="${hooks[*]}"$'\n'$__tt_last$'\n'$preexec
	fi
	builtin printf -v __tt_hooks %s "${PROMPT_COMMAND[@]}"
	# It is too late for this prompt to run that one from its new place.
	# Called from a function, it needs an argument to do its work.
	pending=$preexec
}

__tt_select_input() {
	if [[ ! -o emacs && ! -o vi ]]; then
		__tt_input=plain
	elif [[ ${BLE_VERSION-} ]]; then # ble.sh replaces Readline
		__tt_input=
	elif [[ ${__tt_input:-plain} == plain ]]; then
		__tt_bind_keys
	fi
}

# Binds the keys that submit a command, which the user's bindings must not alter.
__tt_bind_keys() {
	local keymap
	__tt_input=quote
	for keymap in emacs vi-insert; do
		builtin bind -m $keymap '"\C-x\C-m": accept-line'
		if ((__tt_version >= 501)); then
			builtin bind -m $keymap '"\e[200~": bracketed-paste-begin'
		else
			builtin bind -m $keymap '"\C-v": quoted-insert'
		fi
	done
	((__tt_version >= 501)) || return 0
	__tt_input=readline
	builtin bind 'set enable-bracketed-paste on'
	builtin bind 'set enable-active-region off' || :
}

# The prompts count for themselves, since no hook runs after a failed history
# expansion. An inner shell keeps its own prompt, which names the host and user.
__tt_set_prompts() {
	local start='\[\e]133;A;$__tt_id$((++__tt_n));s=$?\a\]' end='\[\e]133;B;$__tt_id$((++__tt_n));in=$__tt_input\a\]'
	local primary='> ' before=${PS0-}
	if [[ $__tt_inner ]]; then
		primary=${PS1-}
		primary=${primary//"$start"/}
		primary=${primary//"$end"/}
	fi
	[[ $before == *"$__tt_ps0" ]] || before=${before//"$__tt_ps0"/}$__tt_ps0
	builtin export -n PS0="$before" PS1="$start$primary$end" PS2="> ${end/;in=/;k=s;in=}" || :
	__tt_prompts=$PS0$PS1$PS2
}

__tt_prompt() {
	local text number pending=
	if [[ $__tt_ended == 0 || -z $__tt_hooks ]]; then
		((__tt_n += 2))
		[[ -z $__tt_hooks ]] || __tt_report
		__tt_mark E cwd "${PWD-}"
	fi
	builtin printf -v text %s "${PROMPT_COMMAND[@]}"
	[[ $text == "$__tt_hooks" ]] || ! __tt_is_writable PROMPT_COMMAND || __tt_arrange

	__tt_isolate_history
	builtin export -n EPOCHSECONDS
	if [[ -z $__tt_inner ]]; then # only this shell's commands are read from its history
		builtin export -n HISTCONTROL= HISTIGNORE= || :
		builtin shopt -s cmdhist lithist
	fi
	set +H
	if [[ $__tt_inner ]] || ((__tt_one_entry)); then number=$__tt_reported; else __tt_history 1; fi
	__tt_before=$number __tt_reported=$number __tt_histcmd=${HISTCMD-0} __tt_started=0

	__tt_select_input
	[[ ${PS0-}${PS1-}${PS2-} == "$__tt_prompts" ]] || __tt_set_prompts
	builtin export -n PS0 PS1 PS2 PROMPT_COMMAND
	builtin shopt -s promptvars
	__tt_arm
	# Without PS0 the trap marks the start, and must reach into subshells.
	if ((__tt_version < 404)) && [[ $- != *T* ]]; then
		__tt_untrace=1
		set -T
	fi
	__tt_ended=0
	[[ -z $pending ]] || "$pending" force
}

# "local" fails for a read-only variable, where an assignment would abort the caller.
__tt_is_writable() {
	local "$1"
} 2>/dev/null

# See ../history/launch.sh.
__tt_alias_shells() {
	local name
	[[ $__tt_inner != shared && -r ${TUI_TEST_HISTORY_LAUNCHER-} ]] || return 0
	for name in nu elvish pwsh; do
		! builtin type -P $name || builtin alias $name || builtin declare -F $name ||
			builtin alias $name='sh "$TUI_TEST_HISTORY_LAUNCHER" '$name
	done >/dev/null
}

# Isolates the history before each command and each prompt, in place of the hooks.
__tt_install_history_guard() {
	local text guard='{ __tt_guard_history "$_"; } 2>/dev/null'
	__tt_isolate_history
	__tt_alias_shells
	builtin export -n EPOCHSECONDS
	__tt_capture trap -p DEBUG
	[[ $text != 'trap -- '* ]] || builtin eval "set -- $text"
	__tt_trap=${3-}
	builtin trap -- "$guard"$'\n'"$__tt_trap" DEBUG
	# The trap runs before any prompt hook, so one has to exist.
	! __tt_is_writable PROMPT_COMMAND || : "${PROMPT_COMMAND:=:}"
}

# Its argument keeps $_ as it was.
__tt_guard_history() {
	local status=$?
	__tt_isolate_history
	[[ $__tt_trap && $- != *e* ]] || status=0
	return "$status"
}

__tt_install() {
	local name
	__tt_isolate_history
	__tt_alias_shells
	for name in PROMPT_COMMAND PS0 PS1 PS2; do
		__tt_is_writable $name && continue
		__tt_mark E readonly $name
		return 0
	done
	if ((__tt_version >= 501)); then
		PROMPT_COMMAND[99]=$__tt_last
	else
		PROMPT_COMMAND=${PROMPT_COMMAND-}$'\n'$__tt_last
	fi
} 2>/dev/null

# Other functions cannot see or change the DEBUG trap.
declare -ft __tt_capture __tt_debug __tt_disarm __tt_arm __tt_prompt __tt_install_history_guard
