# tui-test's hooks for nushell, run after the user's configuration, with
# $__tt_token set. See mark.go for the marks.

# Unlike a string, a record or a closure is not passed to child processes.
$env.__tt = {n: 0, started: false, status: ''}

def __tt_format [kind: string, ...options: string] {
    let fields = [$kind $"id=($__tt_token).($env.__tt.n)" ...$options]
    $"\e]133;($fields | str join ';')\a"
}

def --env __tt_mark [kind: string, ...options: string] {
    $env.__tt.n += 1
    print --no-newline --raw (__tt_format $kind ...$options)
}

# An alias cannot depend on what is installed, so only nushell itself gets one.
alias nu = ^nu --no-history

$env.config.show_banner = false

$env.config.hooks.pre_execution = $env.config.hooks.pre_execution? | default [] | append {||
    let line = commandline
    if $line =~ '\S' {
        $env.__tt.started = true
        __tt_mark C $"cmdline_url=($line | url encode --all)"
    }
}

$env.config.hooks.pre_prompt = $env.config.hooks.pre_prompt? | default [] | prepend {||
    if $env.__tt.started {
        $env.__tt.started = false
        # A program that signal n killed has the status -n.
        let code = $env.LAST_EXIT_CODE
        $env.__tt.status = (if $code in -127..-1 { 128 - $code } else { $code }) | into string
    }
    __tt_mark $"D;($env.__tt.status)" $"cwd=($env.PWD | url encode --all)"
} | append {||
    $env.__tt.n += 1
    let indicator = {|| '> ' + (__tt_format B) }
    load-env {
        PROMPT_COMMAND: {|| '' }
        PROMPT_COMMAND_RIGHT: {|| '' }
        PROMPT_INDICATOR: $indicator
        PROMPT_INDICATOR_VI_INSERT: $indicator
        PROMPT_INDICATOR_VI_NORMAL: $indicator
    }
}
