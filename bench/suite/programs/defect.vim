" A plugin for vim and Neovim that adds the defect named by $DEFECT.
let s:delay = float2nr(str2float($DEFECT_DELAY_SECONDS) * 1000)

if $DEFECT ==# 'late-error'
  autocmd BufWritePost * call timer_start(s:delay, {-> execute('echoerr "the backup failed"', '')})
elseif $DEFECT ==# 'crash'
  " A job, because vim ignores signals during system().
  let s:start_job = has('nvim') ? 'jobstart' : 'job_start'
  autocmd CmdlineLeave / call timer_start(s:delay, {-> call(s:start_job, [['sh', '-c', 'kill -SEGV ' . getpid()]])})
elseif $DEFECT ==# 'ignored-action'
  nnoremap u <Nop>
elseif $DEFECT ==# 'stale-text'
  autocmd TextYankPost * call timer_start(s:delay, {-> execute('delete _ | redraw')})
endif
