package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"tuitest.example/tui-test/bench/emulator/corpus"
	"tuitest.example/tui-test/bench/harness"
	"tuitest.example/tui-test/protocol"
)

// step is a command line with {} for each argument. The other contenders look it up by that line.
type step struct {
	Line string `json:"line"`
	Args []any  `json:"args"`
}

func do(line string, args ...any) step { return step{line, append([]any{}, args...)} }

// fill splits a line into words, and puts the step's arguments in place of each {}.
func (s step) fill(line string) []string {
	words, args := strings.Fields(line), s.Args
	for i, word := range words {
		if word == "{}" {
			words[i], args = fmt.Sprint(args[0]), args[1:]
		}
	}
	return words
}

// contenderPlaceholder in an argument stands for the contender's name, for a file that they cannot share.
const contenderPlaceholder = "{contender}"

// getSteps returns the row's steps for one contender.
func (r row) getSteps(contenderName string) []step {
	steps := make([]step, len(r.steps))
	for i, s := range r.steps {
		steps[i] = do(s.Line, s.Args...)
		for j, arg := range s.Args {
			if text, ok := arg.(string); ok {
				steps[i].Args[j] = strings.ReplaceAll(text, contenderPlaceholder, contenderName)
			}
		}
	}
	return steps
}

// row is steps that are timed together.
type row struct {
	name    string // set if the steps are not descriptive
	steps   []step
	setUp   bool    // run once and not shown
	repeats int     // the minimum per sample, since a wait of the original's takes either 1 ms or 51
	before  func()  // restores what the steps consume, before each of their runs
	target  float64 // how many times faster than the original our Python must be, on the usual terminal
}

func (r row) title() string {
	return cmp.Or(r.name, strings.Join(r.steps[0].fill(r.steps[0].Line), " "))
}

func one(line string, args ...any) row     { return row{steps: []step{do(line, args...)}} }
func named(name string, steps ...step) row { return row{name: name, steps: steps} }
func setUp(steps ...step) row              { return row{steps: steps, setUp: true} }

func (r row) atLeast(target float64) row { r.target = target; return r }
func (r row) waits() row                 { r.repeats = 20; return r }

func (r row) after(before func()) row { r.before = before; return r }

// createPendingSnapshot writes a change to the snapshot of the full screen, as a failed assertion does.
func createPendingSnapshot() {
	const directory = "__snapshots__/"
	snapshot := harness.Must(os.ReadFile(directory + "screen.snap"))
	harness.Check(os.WriteFile(directory+"changed.snap", snapshot, 0o600))
	harness.Check(os.WriteFile(directory+"changed.snap.new", bytes.ReplaceAll(snapshot, []byte("INFO"), []byte("WARN")), 0o600))
}

// drawPanes returns two bordered panes that fill all but the last rows of the screen. The right one ends in END.
func drawPanes(s size) []byte {
	width := s.cols/2 - 2
	border, line := strings.Repeat("─", width), fmt.Sprintf("│%-*s│", width, "a line of text")
	top := func(title string) string { return "╭─" + title + strings.Repeat("─", width-1-len(title)) + "╮" }
	return fmt.Appendf(nil, "%s%s\n%s%s│%-*s│\n╰%s╯╰%[7]s╯\n", top("Left"), top("Right"), strings.Repeat(line+line+"\n", s.rows-5), line, width, "END", border)
}

const (
	panesFile = "panes.txt"
	pasteFile = "paste.txt"
	endQuery  = `{"selector":{"kind":"text","selector":{"text":"END"}},"occurrence":"last"}`
)

// writeLogFile writes enough lines to fill the history and the screen, of which the last is END,
// and some more to paste.
func writeLogFile(b *harness.Bench, s size, seed uint64) string {
	lines := s.history + s.rows
	logs := strings.ReplaceAll(string(corpus.Generate(corpus.Logs, seed, s.cols, s.rows, 2*lines*s.cols)), "\r", "")
	b.File(panesFile, drawPanes(s))
	b.File(pasteFile, []byte(logs[:10*s.history]))
	return b.File("history", []byte(strings.Join(strings.SplitAfterN(logs, "\n", lines+1)[:lines], "")+"END\n"))
}

// scripts each run one short program, and check what it prints.
var scripts = map[string]string{
	"steps.tui":    "run --restart echo hello\nexpect text hello\n",
	"steps.json":   `{"launch": {"command": "echo", "args": ["hello"]}, "steps": [{"type": "waitForText", "text": "hello"}]}`,
	"flow.json":    `{"launch": {"command": "web-terminal", "args": ["grid"]}, "steps": [{"type": "snapshot", "name": "page"}]}`,
	"steps.tape":   "Output tape.gif\nType 'echo hello' Enter Sleep 20s\n",
	"steps.md":     "```console\n$ echo hello\nhello\n```\n",
	"isolated.tui": "isolate\nrun echo hello\nexpect text hello\n",
	"demo.tui":     "demo\nrun echo hello\nexpect text hello\npause 500\n",
	"steps.lua":    `session.spawn{ "python" }`,
}

// listener sets what a program may set, and then reads its input in raw mode.
const listener = `printf '\e]0;title\a\e]52;c;Y2xpcA==\a\a\e]9;4;1;50\a\e[?1003h\e[?1006h\e[?1004h'; stty raw -echo; echo RE''ADY; cat >/dev/null`

func rows(s size, logs string) []row {
	open := do("open --restart --shell bash --cols {} --rows {}", s.cols, s.rows)
	submit := func(line string) step { return do("submit {}", line) }
	run := func(line string) step { return do("run --restart sh -c {}", line) }
	waitCommand, keys := do("wait command"), strings.Repeat("word,", 8)
	query := func(verb, query string) row { return named(verb+" query", do(verb+" query --query {}", query)) }
	watch := func(command string) row {
		return named(command+", first frame", do("run --restart --session watcher tui-test {} --session default", command), do("expect text --session watcher {}", "END"))
	}
	return []row{
		setUp(open, submit("cat "+logs), waitCommand),
		one("text").atLeast(1), one("text --full"), one("text --styles"), one("state").atLeast(1),
		one("cells 0 0 {} {}", s.cols, s.rows).atLeast(5),
		one("get command"), one("get output"), one("get output --tail 10"), one("get exit-code"), one("get cwd"),
		one("get cursor"), one("get size"), one("get viewport"), one("get modes"), one("get colors"), one("get program-log"),
		one("read"), one("journal"),
		one("find text {}", "e"), one("find text --regex {}", "[0-9]+ms"), one("find text --full {}", "never"),
		named("a locator's count", do("count {}", "INFO")).atLeast(1),
		one("highlight text {}", "END"), one("resolve text --match last {}", "END"), one("packed-screen"),
		query("find", endQuery), query("resolve", endQuery), query("highlight", endQuery), query("wait", endQuery), query("expect", endQuery),
		one("expect text {}", "END"), one("expect text --not {}", "never"), one("wait text {}", "END"),
		one("expect output {}", "END"), one("expect exit-code 0"),
		one("expect lines --line -2 {}", "END"), named("expect file --contains", do("expect file {} --contains {}", logs, "END")), one("expect healthy"),
		one("expect snapshot screen -u"), one("expect snapshot screen"),
		one("snapshot review").after(createPendingSnapshot), one("snapshot accept changed").after(createPendingSnapshot),
		one("snapshot reject changed").after(createPendingSnapshot),
		one("expect mode wraparound"), one("expect cursor --x 2 --y {}", s.rows-1), one("expect colors --palette 16=#000000"),
		one("color-scheme dark"),
		one("wait idle"), one("wait ready"), one("wait input"),
		one("screenshot {}", "a.svg"), one("screenshot {}", "a.png"),
		one("mark here"), one("get-recording"), one("trace save {}", "a.tuitrace"), one("save a.tui --force"), one("save test_a.py --force"),
		one("trace overview a.tuitrace"), one("trace frame a.tuitrace"), one("trace diff a.tuitrace start end"),
		one("trace report a.tuitrace a.html"),
		watch("monitor"), watch("attach"), setUp(do("close --session watcher"), do("resize {} {}", s.cols, s.rows)),
		named("scroll, and back", do("scroll up 5"), do("scroll down 5")),
		named("resize, and back", do("resize {} {}", s.cols*3/4, s.rows), do("resize {} {}", s.cols, s.rows)),
		named("cat the history, expect output", submit("cat "+logs), waitCommand, do("expect output {}", "END")),
		named("submit, wait command", submit("echo hello"), waitCommand).waits().atLeast(25),
		one("exec {}", "echo hello"),
		named("ring, wait bell", submit(`printf '\a'`), do("wait bell"), waitCommand).waits(),
		named("record start, stop", do("record start {}", "a.cast"), do("record stop")),
		setUp(do("record start {}", contenderPlaceholder+".gif")), named("record pause, resume", do("record pause"), do("record resume")), setUp(do("record stop")),
		one("render a.cast a.gif"), one("signal INT"),

		setUp(open, submit("cat "+panesFile), waitCommand),
		one("get panes"), one("expect pane {}", "Right"), one("expect text {} --pane {}", "END", "Right"),

		setUp(open, submit(listener), do("expect text {}", "READY")),
		one("get title"), one("get clipboard"), one("get bells"), one("get bell-events"),
		one("expect title {}", "title"), one("wait title {}", "title"), one("wait clipboard {}", "clip"), one("expect bell 1"),
		one("get progress"), one("expect progress 50"),
		one("type {}", "x"), named("type 40 keys", do("type {}", keys)), one("write {}", "x"), one("paste {}", "x"),
		named(fmt.Sprint("paste ", s.history/100, " kB"), do("paste --file {}", pasteFile)),
		one("key press {}", "Down"), one("key down {}", "a"), one("key repeat {}", "a"), one("key up {}", "a"), one("focus in"),
		one("mouse click 1 1"), one("mouse move 2 2"), one("mouse down 1 1"), one("mouse up 1 1"), one("mouse drag 1 1 5 1"),
		one("mouse scroll up"), one("click text {}", "READY"),
		query("click", `{"selector":{"kind":"text","selector":{"text":"READY"}}}`), one("trace finish passed"),

		setUp(do("run --restart termwright-probe textual-form"), do("tree --timeout 30000")),
		one("tree"), one("fill {} --role textbox --name user", "ada"),
		named("check, uncheck", do("check --role checkbox"), do("uncheck --role checkbox")),

		named("run, type 40 keys, expect them", run("stty raw -echo; cat"), do("type {}", keys), do("expect text {}", keys)).waits(),
		named("run, wait exit", run("true"), do("wait exit")).waits(),
		named("run, expect clean", run("true"), do("expect clean")),
		named("run, kill", run("read x"), do("kill")),
		named("run, interrupt", run("read x"), do("interrupt")),
		named("run, restart", run("read x"), do("restart")),
		setUp(do("close")),
		named("open, close", open, do("close")),
		named("a whole test", open, submit("echo hello"), waitCommand, do("expect output {}", "hello"), do("expect exit-code 0"), do("close")).waits().atLeast(10),

		named("daemon start, stop", do("daemon start --session idle"), do("daemon stop --session idle")),
		setUp(do("open --verbose")),
		one("logs"), one("batch steps.tui"), one("test steps.tui"), one("test steps.json --output bundle"), one("repl steps.lua"),
		one("test steps.md"), named("test, isolated", do("test isolated.tui --output isolated")),
		named("report merge", do("report merge .tui-test/results isolated")),
		named("test --record: demo, pause", do("test demo.tui --record --output demo")),
		one("tape check steps.tape"), one("tape run steps.tape"),
		one("bundle inspect bundle"), one("bundle validate bundle"), one("bundle commands bundle"), one("bundle exec bundle --command rerun"),
		one("daemon status"), one("sessions"), one("usage"), one("skill"), one("agent-context"), one("completions bash"), one("doctor"),
		named("pty record", do("pty record --out a.pty.json head -n {} {}", s.history/10, logs)),
		one("browser init generic new.json --force"), one("browser run flow.json -u --output flow"), one("browser replay flow"),
		one("browser promote flow -u"), named("browser record", do("browser record flow.json --out new.json --force --headless --duration 1")),
		one("pty replay a.pty.json"), one("pty validate a.pty.json"), one("pty inspect a.pty.json"),
	}
}

// listUntimedCommands lists the commands that no row has.
func listUntimedCommands(rows []row) string {
	var missing []string
	for _, spec := range protocol.Specs() {
		is := func(s step) bool { return strings.HasPrefix(s.Line+" ", spec.Command()+" ") }
		has := func(r row) bool {
			return strings.HasPrefix(r.name, spec.Command()+",") || slices.ContainsFunc(r.steps, is)
		}
		// Two are interfaces, two are lines of demo.tui, and bench/explore times the last.
		isTimedIndirectly := slices.Contains([]string{"mcp", "serve", "demo", "pause", "explore"}, spec.Command())
		if !spec.WireOnly && !isTimedIndirectly && !slices.ContainsFunc(rows, has) {
			missing = append(missing, spec.Command())
		}
	}
	return strings.Join(missing, ", ")
}
