# tui-test's hooks for zsh. See mark.go for the marks.
#
# The caller sets __tt_id, __tt_histfile and __tt_inner, then calls __tt_install.
# __tt_inner is empty, "inner", or "shared" for a shell whose history stays as it is.
# A function's own redirection does not hide it from `set -x`, so each hook turns that off.

typeset -gi __tt_n=0 __tt_started=0 __tt_wrappers=0
typeset -g __tt_eol_mark= __tt_line= __tt_submitted= __tt_marked_early=

# Prints the mark $1, with the option $2 set to $3 if given.
__tt_mark() {
	emulate -L zsh -o extended_glob +o multibyte
	local MATCH MBEGIN MEND
	local value=${3//(#m)([^ -~]|[%;])/%${(l:2::0:)$(([##16] #MATCH))}}
	builtin print -rn -- $'\e]133;'"$1;$__tt_id$((++__tt_n))${2:+;$2=$value}"$'\a' >/dev/tty
}

__tt_preexec() {
	{ emulate -L zsh +o xtrace } 2>/dev/null
	__tt_started=1
	__tt_mark C cmdline_url "${1:-$3}"
	# A scheduled event survives a command that replaces every hook.
	builtin sched +0 '{ __tt_repair && : } 2>/dev/null'
	# zsh prints its missing-newline marker before any hook runs, so the marker
	# itself has to end the output.
	__tt_eol_mark=$'%{\e]133;D;%?;'"$__tt_id$((++__tt_n))"$'\a%}'
	typeset -g +x PROMPT_EOL_MARK=$__tt_eol_mark${PROMPT_EOL_MARK-%B%S%#%s%b}
} 2>/dev/null

__tt_end() {
	{ local code=$?; emulate -L zsh +o xtrace } 2>/dev/null
	__tt_isolate_history
	if ((__tt_started)); then
		PROMPT_EOL_MARK=${PROMPT_EOL_MARK#$__tt_eol_mark}
	elif [[ $__tt_line == *[^[:space:]]* ]]; then
		# A rejected line may leave the last command's status in place.
		__tt_mark E cmdline_url "$__tt_line"
		code=
	fi
	__tt_mark "D;$code" cwd "$PWD"
	__tt_started=0 __tt_line= __tt_marked_early=
} 2>/dev/null

__tt_precmd() {
	{ __tt_install; emulate -L zsh +o xtrace } 2>/dev/null
	__tt_set_prompts
	if [[ ! -o zle ]]; then
		PS1=${PS1%%$'%{\e]133;B;'*}$'%{\e]133;B;'"$__tt_id$((++__tt_n));in=plain"$'\a%}'
	fi
} 2>/dev/null

# Runs our hooks if the last command removed them, and keeps $? as it was.
__tt_repair() {
	local code=$?
	if ((__tt_started)); then
		() { return $code } && :
		__tt_end
		__tt_precmd
	fi
	return $code
}

# An inner shell keeps its own prompt, which names the host and user.
__tt_set_prompts() {
	[[ -z $__tt_inner && "${PS1-}|${PS2-}|${RPS1-}${RPS2-}${RPROMPT-}${RPROMPT2-}" != '> |> |' ]] || return 0
	__tt_assign '> ' PS1 PS2
	__tt_assign '' RPS1 RPS2 RPROMPT RPROMPT2
}

# Assigns $1 to each named variable. A special variable cannot lose its read-only attribute.
__tt_assign() {
	local name
	for name in "${@:2}"; do
		[[ ${(Pt)name-} == *readonly* ]] || typeset -g +x "$name=$1"
	done
}

# Detaches the shell from the user's history file. With SAVEHIST=0 zsh writes no file.
__tt_isolate_history() {
	[[ $__tt_inner != shared && ${SAVEHIST-}:${HISTFILE-} != "0:$__tt_histfile" ]] || return 0
	__tt_assign 0 SAVEHIST
	typeset -gx +r HISTFILE="$__tt_histfile"
}

# Status 2 keeps a line in memory and out of the file.
__tt_add_history() {
	{ [[ $__tt_inner == shared ]] || return 2 } 2>/dev/null
}

# A command such as "source ~/.zshrc; fc -W" sets HISTFILE before any hook runs.
function fc {
	[[ ${1-} != -*[AW]* ]] || __tt_isolate_history
	builtin fc "$@"
}

# See ../history/launch.sh.
__tt_alias_shells() {
	emulate -L zsh
	local name
	[[ $__tt_inner != shared && -r $TUI_TEST_HISTORY_LAUNCHER ]] || return 0
	for name in nu elvish pwsh; do
		! builtin whence -p $name || builtin alias $name || builtin typeset -f $name ||
			builtin alias $name='sh "$TUI_TEST_HISTORY_LAUNCHER" '$name
	done >/dev/null
}

# Isolates the history before each prompt, in place of the hooks.
__tt_install_history_guard() {
	__tt_isolate_history
	__tt_alias_shells
	typeset -ga +r precmd_functions zshaddhistory_functions
	precmd_functions=(__tt_guard_history "${precmd_functions[@]}")
	zshaddhistory_functions=(__tt_add_history "${zshaddhistory_functions[@]}")
}

# RCS must stay set until the first prompt, or zsh would skip .zlogin.
__tt_guard_history() {
	{ unsetopt local_options rcs; __tt_isolate_history } 2>/dev/null
}

# These options outlast the function. Without RCS zsh saves no history at exit
# or exec; the others would rewrite a submitted command.
__tt_install() {
	unsetopt local_options bang_hist correct correct_all
	[[ $__tt_inner == shared ]] || unsetopt rcs
	__tt_alias_shells
	__tt_arrange
} 2>/dev/null

# Puts our hooks around the user's, which any command may have changed.
__tt_arrange() {
	emulate -L zsh -o extended_glob
	__tt_isolate_history
	typeset -ga +r precmd_functions preexec_functions zshaddhistory_functions
	zshaddhistory_functions=(__tt_add_history ${zshaddhistory_functions:#__tt_add_history})
	precmd_functions=(__tt_end ${precmd_functions:#__tt_(end|precmd)} __tt_precmd)
	preexec_functions=(${preexec_functions:#__tt_preexec} __tt_preexec)
	if [[ -o zle ]]; then
		if [[ ${widgets[zle-line-init]-} == user:^__tt_widget_* || -n ${widgets[zle-line-pre-redraw]-} ]]; then
			__tt_wrap zle-line-pre-redraw __tt_before_redraw
		fi
		__tt_wrap zle-line-init __tt_line_init
		__tt_wrap zle-line-finish __tt_line_finish
		zle -N __tt_paste
		zle -N __tt_accept
	fi
}

# These two widgets submit a command without the user's paste and accept widgets.
__tt_paste() {
	emulate -L zsh
	zle .bracketed-paste __tt_submitted
	BUFFER=$__tt_submitted
	CURSOR=$#BUFFER
} 2>/dev/null

__tt_accept() {
	POSTDISPLAY=
	zle .accept-line
} 2>/dev/null

# Makes the widget $1 call the function $2 after what it did before. Unlike
# add-zle-hook-widget, this goes on when an earlier hook fails.
__tt_wrap() {
	[[ ${widgets[$1]} != user:__tt_widget_* ]] || return 0
	local name=__tt_widget_$((++__tt_wrappers)) earlier=: depth=$2_depth
	if zle -A $1 ${name}_earlier; then
		earlier="zle ${name}_earlier -w -- \"\$@\""
	fi
	# A plugin may have wrapped an older wrapper; only the outermost one acts.
	functions[$name]="local -i $depth=\$((\${$depth-0} + 1)); $earlier; (($depth > 1)) || $2"
	zle -N $1 $name
}

# A transient prompt edits the whole line inside zle-line-init, which returns too late to mark it.
__tt_before_redraw() {
	((${__tt_line_init_depth-0} && ${ZLE_RECURSIVE-0})) && [[ -z $__tt_marked_early ]] || return 0
	__tt_line_init
	__tt_marked_early=1
} 2>/dev/null

__tt_line_init() {
	emulate -L zsh
	[[ $CONTEXT == (start|cont) ]] || return 0
	if [[ -n $__tt_marked_early ]]; then
		__tt_marked_early=
		return 0
	fi
	__tt_submitted=
	bindkey -M $KEYMAP '^X^[[200~' __tt_paste '^X^M' __tt_accept
	if [[ -z $__tt_inner && ($PS1 != '> ' || -n $RPS1$RPROMPT) ]]; then
		__tt_set_prompts
		zle .reset-prompt
	fi
	# The editor would do these two only after the mark.
	zle -R
	(($+zle_bracketed_paste)) || typeset -ga zle_bracketed_paste=($'\e[?2004h' $'\e[?2004l')
	builtin print -rn -- "${zle_bracketed_paste[1]}" >/dev/tty
	local method=zle
	[[ $CONTEXT != cont ]] || method+=';k=s'
	builtin print -rn -- $'\e]133;B;'"$__tt_id$((++__tt_n));in=$method"$'\a' >/dev/tty
} 2>/dev/null

__tt_line_finish() {
	[[ -z $__tt_submitted ]] || BUFFER=$__tt_submitted
	[[ $CONTEXT != (start|cont) ]] || __tt_line=$PREBUFFER$BUFFER
} 2>/dev/null
