# tui-test's .zshrc. It runs the user's, then installs the hooks. Without a token
# it only isolates the history.

# macOS names a history file in /etc/zshrc, after our ZDOTDIR.
__tt_isolate_history
__tt_restore_zdotdir
# Powerlevel10k's instant prompt captures all output until its own prompt is drawn.
[[ $__tt_id == id=. ]] || typeset -gi __p9k_instant_prompt_disabled=1
if [[ -n $__tt_rc && -r ${ZDOTDIR:-$HOME}/.zshrc ]]; then
	source "${ZDOTDIR:-$HOME}/.zshrc"
fi

if [[ $__tt_id == id=. ]]; then
	__tt_install_history_guard
	return 0
fi

# Any other theme that redirects the terminal relies on a prompt that we replace.
if [[ ! -t 0 || ! -t 1 || ! -t 2 ]]; then
	exec <$TTY >$TTY 2>$TTY
	setopt prompt_cr prompt_sp
fi
# A UTF-8 locale that is not installed leaves the line editor in the C locale.
if [[ ${#${:-$'\303\251'}} != 1 && ${LC_ALL:-${LC_CTYPE:-${LANG-}}} == *[Uu][Tt][Ff]* ]]; then
	LC_ALL=C.UTF-8
fi
__tt_install
