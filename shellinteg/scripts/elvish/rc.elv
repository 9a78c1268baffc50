# tui-test's rc file for elvish 0.19 and later. See mark.go for the marks.
# The block keeps our names out of the user's namespace.
{
  use path
  use platform
  use re
  use str

  var id = 'id='$E:TUI_TEST_TOKEN'.'
  var rc = $E:TUI_TEST_RC
  # The storage daemon has its files open by now, and no one else needs them.
  if $platform:is-unix {
    nop ?(e:rm -f -- $E:TUI_TEST_DB $E:TUI_TEST_SOCK)
  }
  for name [TOKEN RC DB SOCK] { unset-env TUI_TEST_$name }

  # See ../history/launch.sh.
  if $platform:is-unix {
    for name [nu elvish pwsh] {
      if (has-external $name) {
        var program = $name
        edit:add-var $name'~' {|@arguments| e:sh $E:TUI_TEST_HISTORY_LAUNCHER $program $@arguments }
      }
    }
  }

  if (!=s $rc '') {
    var config = $E:XDG_CONFIG_HOME
    if (==s $config '') {
      set config = (if $platform:is-windows { put $E:AppData } else { put ~/.config })
    }
    for file [~/.elvish/rc.elv $config/elvish/rc.elv] {
      if (path:is-regular &follow-symlink $file) {
        try {
          eval &ns=(ns [&]) &on-end={|ns|
            keys $ns | each {|name| edit:add-var $name $ns[$name] }
          } (slurp < $file)
        } catch e {
          show $e
        }
        break
      }
    }
  }

  # The editor captures what its callbacks print.
  var terminal = (if $platform:is-windows { put 'CONOUT$' } else { put /dev/tty })
  var n = 0
  var status = ''
  var prompt-marked = $false

  fn escape {|text|
    re:replace '[^ -~]|[%;]' {|char|
      str:to-utf8-bytes $char | each {|byte| put (printf '%%%02X' $byte) } | str:join ''
    } $text
  }

  fn mark {|kind @options|
    set n = (+ $n 1)
    print "\e]133;"(str:join ';' [$kind $id$n $@options])"\a" >$terminal
  }

  fn status-of {|error|
    if (eq $error $nil) {
      put 0
      return
    }
    try {
      var reason = $error[reason]
      if (==s (to-string $reason) '<unknown interrupted>') {
        put 130
      } elif (eq $reason[type] pipeline) {
        status-of $reason[exceptions][-1]
      } elif (has-key $reason exit-status) {
        put $reason[exit-status]
      } else {
        + 128 $reason[signal-number]
      }
    } catch _ {
      put 1
    }
  }

  # Apart from a new prompt, only Ctrl+C makes the editor call this.
  fn prompt {
    if $prompt-marked {
      set prompt-marked = $false
    } else {
      mark 'D;'$status
      mark B cue=redraw
    }
    put '> '
  }

  set edit:after-readline = [$@edit:after-readline {|line|
    # The editor calls prompt from another goroutine. A late call would pass for Ctrl+C at the next prompt.
    var waited-ms = 0
    while (and $prompt-marked (< $waited-ms 1000)) {
      sleep 1ms
      set waited-ms = (+ $waited-ms 1)
    }
    if (re:match '\S' $line) {
      mark C cmdline_url=(escape $line)
    } else {
      mark 'D;'$status
    }
  }]

  set edit:after-command = [{|command|
    # The rc file counts as a command too.
    if (and (> $n 0) (re:match '\S' $command[src][code])) {
      set status = (to-string (status-of $command[error]))
      mark 'D;'$status cwd=(escape $pwd)
    }
  } $@edit:after-command]

  # A prompt cannot hold a mark, so this one takes effect once it is drawn.
  set edit:before-readline = [$@edit:before-readline {
    set edit:prompt = $prompt~
    set edit:rprompt = { }
    set edit:-prompt-eagerness = 0
    set edit:prompt-stale-transform = {|text| put $text }
    set prompt-marked = $true
    mark B cue=frame cwd=(escape $pwd)
  }]

  # There is no continuation prompt: Enter just adds a line to unfinished input.
  var enter = $edit:insert:binding[Enter]
  set edit:insert:binding[Enter] = {
    var before = $edit:current-command
    $enter
    if (> (str:count $edit:current-command "\n") (str:count $before "\n")) {
      mark B k=s
    }
  }
}
