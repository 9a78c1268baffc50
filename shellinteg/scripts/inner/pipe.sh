# Copies the output of this tmux pane to the client's terminal, as frames (see pane.go).
# tmux does not pass marks on, and redraws output instead of forwarding it.
# $1 is the start of a frame, as a printf format.

# A pipe that the user opened stays.
[ -n "$(tmux display -p -t "$TMUX_PANE" '#{?pane_pipe,#{@tui-test},1}')" ] || exit 1
tmux set -p -t "$TMUX_PANE" @tui-test 1
# Each frame is one short write, so tmux's own output cannot split it.
tmux pipe-pane -t "$TMUX_PANE" "exec >'$(tmux display -p '#{client_tty}')'"'
while data=$(dd bs=65536 count=1 2>/dev/null | base64 | fold -w 76) && [ -n "$data" ]; do
	for line in $data; do printf "'"$1"'%%s\007" "$line" || exit; done
done'
