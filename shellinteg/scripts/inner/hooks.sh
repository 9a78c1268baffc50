# tui-test's prompts for a POSIX shell, which has no hooks. See mark.go for the marks.
#
# The prompt's start ends the last command. A command starts at the newline that
# submits it, or at __tt_start if it spans several lines.

__tt_n=0

# This runs in a subshell, so the next prompt skips its serial.
__tt_start() {
	printf '\033]133;C;%s%s\007' "$__tt_id" $((__tt_n + 1)) >&2
}

__tt_set_prompts() {
	__tt_open=$(printf '\033]133;') __tt_close=$(printf '\007')
	__tt_prompt=${PS1-}
	case $__tt_prompt in
	*__tt_n*) return 0 ;;
	*\\*) __tt_open='\['$__tt_open __tt_close=$__tt_close'\]' ;;
	esac
	# A child must not inherit the marks.
	unset PS1 PS2
	PS1=$__tt_open'A;$__tt_id$((__tt_n += 2));s=$?;raw_cwd=$PWD'$__tt_close$__tt_prompt
	PS1=$PS1$__tt_open'B;$__tt_id$((__tt_n += 1));cue=line;in=sh'$__tt_close
	PS2='> '$__tt_open'B;$__tt_id$((__tt_n += 1));cue=line;k=s;in=sh'$__tt_close
}
