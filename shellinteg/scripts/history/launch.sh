# Starts nu, elvish or pwsh without the user's history, as IsolateHistory does.
# A session's shell makes each of those names an alias for this script, since
# no environment variable redirects their history alone.

program=$1
shift
case $program in
nu) set -- --no-history "$@" ;;
elvish) set -- -db "$TUI_TEST_HISTORY.db" -sock "${TMPDIR:-/tmp}/tui-test-${TUI_TEST_HISTORY##*/}" "$@" ;;
pwsh)
	banner='$true'
	for argument; do
		case $argument in
		-[Nn][Oo][Ll]*) banner='$false' ;;
		-[Nn][Oo][Pp]* | -[Ll]* | -[Ii] | -[Ii]nteractive) ;;
		*) exec pwsh "$@" ;;
		esac
	done
	[ ! -t 0 ] || set -- "$@" -NoExit -Command "& ([scriptblock]::Create([IO.File]::ReadAllText((Join-Path (Split-Path \$env:TUI_TEST_HISTORY_LAUNCHER) isolate.ps1)))) $banner"
	;;
esac
exec "$program" "$@"
