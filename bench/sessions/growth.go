package main

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tuitest.example/tui-test/bench/emulator/corpus"
	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // as in main.go
	"tuitest.example/tui-test/protocol"
)

// growth checks that ten times the job takes no more than about ten times as long.
func (b *bench) growth() {
	PrintHeading("Ten times the job")
	for _, job := range []struct {
		name, usual string
		at          func(times int) Timed
	}{
		{"paste 1 MB into cat", "100 kB", b.paste},
		{"type 20,000 keys into vim", "2,000", b.typeInVim},
		{"exec with 5 MB of output", "500 kB", b.measureLongOutput},
		{"render ten minutes as a GIF", "1 minute", b.render},
		{"run 1,000 tests", "100", b.suite},
	} {
		t := MeasureMedians(3, job.at(1), job.at(10))
		Within(job.name, job.usual, t[0], t[1], 12)
	}
}

func (b *bench) paste(times int) Timed {
	file := b.File(fmt.Sprint("paste", times), Must(os.ReadFile(b.output(corpus.Logs, times*100_000))))
	return func() time.Duration {
		b.CLI("run", "--restart", "sh", "-c", "cat >/dev/null")
		return TimeAll(func() {
			b.CLI("paste", "--file", file)
			b.CLI("key", "press", "Ctrl+D")
			b.CLI("expect", "exit-code", "0")
		})()
	}
}

func (b *bench) typeInVim(times int) Timed {
	text := string(Must(os.ReadFile(b.output(corpus.Logs, times*2500)))[:times*2000])
	return func() time.Duration {
		b.CLI("run", "--restart", "vim", "-n", "-u", "NONE")
		b.CLI("key", "press", "i")
		return TimeAll(func() { do(b, protocol.Type, protocol.TypeArgs{Text: text}) })()
	}
}

func (b *bench) measureLongOutput(times int) Timed {
	return func() time.Duration {
		file := b.output(corpus.Logs, times*500_000)
		b.CLI("open", "--restart")
		return TimeAll(func() { b.CLI("exec", "cat "+file, "--grep", "ERROR") })()
	}
}

// render draws someone typing at ten keys a second, on a screen that is already
// full, so that both lengths scroll as often.
func (b *bench) render(times int) Timed {
	cast := bytes.NewBufferString(`{"version":2,"width":80,"height":30}` + "\n")
	Check(json.MarshalEncode(jsontext.NewEncoder(cast), []any{0, "o", string(corpus.Generate(corpus.Logs, b.seed+1, 80, 30, 4000))}))
	keys := corpus.Generate(corpus.Logs, b.seed, 80, 30, 600*times)[:600*times]
	for n, key := range keys {
		Check(json.MarshalEncode(jsontext.NewEncoder(cast), []any{float64(n) / 10, "o", string(rune(key))}))
	}
	file := b.File(fmt.Sprint(times, ".cast"), cast.Bytes())
	return TimeAll(func() { b.CLI("render", file, file+".gif") })
}

func (b *bench) suite(times int) Timed {
	dir := fmt.Sprint("suite", times)
	Check(os.Mkdir(filepath.Join(b.Dir, dir), 0o700))
	for n := range 100 * times {
		b.File(fmt.Sprintf("%s/%d.tui", dir, n), fmt.Appendf(nil, "open\nexec --check 'echo %d'\nexpect text %[1]d\n", n))
	}
	return TimeAll(func() { b.CLI("test", filepath.Join(b.Dir, dir), "--output", filepath.Join(b.Dir, dir+"-results")) })
}
