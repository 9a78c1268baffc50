# tui-test's hooks for fish 3.4 and later, run after the user's configuration.
# See mark.go for the marks. The arguments are the token and, in an inner shell, "inner",
# or "shared" if its history stays as it is. Without a token it only isolates the history.

set -g __tt_id "id=$argv[1]."
set -g __tt_inner $argv[2]
set -g __tt_n 0
set -g __tt_prompt_n 0

# An empty session name disables the history file, also in a nested fish.
function __tt_isolate_history --on-variable fish_history
    test "$__tt_inner" = shared; and return
    set -q fish_history; and test -z "$fish_history"; or set -gx fish_history ''
end
__tt_isolate_history

# See ../history/launch.sh.
if test "$__tt_inner" != shared -a -r "$TUI_TEST_HISTORY_LAUNCHER"
    for __tt_name in nu elvish pwsh
        command -q $__tt_name; and not functions -q $__tt_name; or continue
        function $__tt_name --inherit-variable __tt_name
            sh $TUI_TEST_HISTORY_LAUNCHER $__tt_name $argv
        end
    end
end

set -q argv[1]; or return 0

# In a new home, fish would parse every man page in the background.
if set -q __tt_inner[1]
else if string match -q '3.*' $version
    function __fish_anypython
        test $__tt_n -gt 0; or return 1
        source $__fish_data_dir/functions/__fish_anypython.fish
        __fish_anypython $argv
    end
else
    set -g FISH_UNIT_TESTS_RUNNING 1
end

function fish_greeting
end

# With --no-config, fish 3 has no key bindings and takes no pastes.
if string match -q '3.*' $version; and not functions -q __fish_on_interactive; and not functions -q __fish_start_bracketed_paste
    __fish_config_interactive
end

function __tt_mark -a kind key value
    set -g __tt_n (math $__tt_n + 1)
    set -l option
    test -z "$key"; or set option ";$key="(string escape --style=url -- $value)
    printf '\e]133;%s;%s%s%s\a' $kind $__tt_id $__tt_n "$option"
end

# Makes the next painting of the prompt a fresh one.
function __tt_renew
    set -g __tt_n (math $__tt_n + 1)
    set -g __tt_prompt_n $__tt_n
end

function __tt_preexec --on-event fish_preexec
    set -l line $argv[1]
    if set -q __tt_padded
        set -e __tt_padded
        set line (string replace -r ' \z' '' -- $line | string collect)
    end
    __tt_mark C cmdline_url $line
end

function __tt_postexec --on-event fish_postexec
    __tt_mark "D;$status" cwd $PWD
end

# Handlers run in the order of their definition, and what the user's print
# after a command is not its output.
for handler in (functions --handlers-type generic | string replace -rf '^fish_postexec (?!__tt_)' '')
    functions -- $handler | source
end
set -e handler

# fish would keep a rejected line in the editor, for the next one to be added to.
function __tt_reject --on-event fish_posterror
    __tt_mark E cmdline_url $argv[1]
    __tt_renew
    commandline -f beginning-of-buffer begin-selection end-of-buffer kill-selection end-selection repaint
end

# fish has no continuation prompt: Enter just adds a line to unfinished input.
function __tt_enter
    commandline --is-valid
    set -l validity $status
    if not string match -qr '\S' -- (commandline)
        __tt_mark "D;$__tt_status"
    else if test $validity = 2; and not commandline --paging-mode
        __tt_mark B k s
    end
    commandline -f execute
end

# Submits a command without the user's Enter binding. "execute" would expand an
# abbreviation that ends at the cursor, so a space goes after the text.
function __tt_accept
    if commandline --is-valid; and string length -q -- (abbr --list); and string length -q -- (commandline --current-token)
        commandline --insert ' '
        set -g __tt_padded 1
    end
    __tt_enter
end

# Ctrl+C clears the line and keeps the prompt.
function __tt_cancel
    __tt_mark "D;$__tt_status"
    __tt_renew
    commandline -f $argv repaint
end

# fish 4 tidies a paste, which loses its tabs. A whole command goes in as it is.
if functions -q __fish_paste; and not functions -q __tt_tidy_paste
    functions --copy __fish_paste __tt_tidy_paste
    function __fish_paste
        if string length -q -- (commandline); or commandline --search-field >/dev/null
            __tt_tidy_paste $argv
        else
            commandline --insert -- (string split \r -- $argv[1])
        end
    end
end

# Only presets are replaced, so the user's own bindings still win.
function __tt_bind
    set -l enter enter
    set -l cancel ctrl-c
    set -l accept ctrl-o,enter
    if string match -q '3.*' $version
        set enter \r
        set cancel \cc
        set accept \co\r
        bind --preset -M paste \t 'commandline --insert \t'
    end
    for mode in default insert
        bind -M $mode $accept __tt_accept
        if bind --preset -M $mode $enter 2>/dev/null | string match -qr '(?<!-m insert) \S+ execute$'
            bind --preset -M $mode $enter __tt_enter
        end
        if set -l action (bind --preset -M $mode $cancel 2>/dev/null | string match -r '(?:cancel|clear)-commandline')
            bind --preset -M $mode $cancel "__tt_cancel $action"
        end
    end
end

# An inner shell keeps its own prompt, which names the host and user.
function __tt_wrap_prompt
    functions fish_prompt | string match -q '*__tt_user_prompt*'; and return
    functions -e __tt_user_prompt
    functions --copy fish_prompt __tt_user_prompt
    function fish_prompt
        printf '%s\e]133;B;%s%s;in=fish\a' "$(__tt_user_prompt)" $__tt_id $__tt_prompt_n
    end
end

function __tt_before_prompt --on-event fish_prompt
    set -g __tt_status $status
    set -eg FISH_UNIT_TESTS_RUNNING
    __tt_mark E cwd $PWD
    __tt_renew
    __tt_bind
    if set -q __tt_inner[1]
        __tt_wrap_prompt
        return
    end
    function fish_prompt
        printf '> \e]133;B;%s%s;in=fish\a' $__tt_id $__tt_prompt_n
    end
    function fish_mode_prompt
    end
    functions -e fish_right_prompt
end
