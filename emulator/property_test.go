package emulator_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tuitest.example/tui-test/emulator"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line overrides.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// describeRow formats a row. Unless exact, all kinds of blank are formatted alike.
func describeRow(s emulator.Screen, y int, exact bool) string {
	var out []byte
	var style emulator.Style
	for _, cell := range s.AppendCells(nil, y) {
		if !exact && cell.Text == " " {
			cell.Kind = emulator.Single
		}
		out = append(emulator.AppendStyleChange(out, style, cell.Style), cell.Text...)
		out, style = append(out, ",<>f(-"[cell.Kind]), cell.Style
	}
	return fmt.Sprintf("%+q", out)
}

func describe(s emulator.Screen) string {
	state := s.State()
	state.Feeds = 0
	out := fmt.Sprintf("%+v\n", state)
	for y := -state.History; y < state.Rows; y++ {
		out += fmt.Sprintln(describeRow(s, y, true), s.Row(y).ID, s.Row(y).Wrapped)
	}
	return out
}

// describeDumped formats the state that a dump must rebuild.
func describeDumped(s emulator.Screen) string {
	state := s.State()
	out := fmt.Sprintf("%+v %+v %q\n", state.Cursor, state.Modes, state.Title)
	for y := range state.Rows {
		out += fmt.Sprintln(describeRow(s, y, false), s.Row(y).Wrapped && y < state.Rows-1)
	}
	return out
}

type fataler interface{ Fatalf(string, ...any) }

func requireEqual(t fataler, got, expected string) {
	if got != expected {
		t.Fatalf("got:\n%s\nexpected:\n%s", got, expected)
	}
}

// checkContract checks what the contract says of any screen.
func checkContract(t fataler, s emulator.Screen) {
	state, ids := s.State(), map[uint64]bool{}
	if c := state.Cursor; c.X < 0 || c.X >= state.Cols || c.Y < 0 || c.Y >= state.Rows {
		t.Fatalf("the cursor is outside the screen: %+v", state)
	}
	for y := -state.History; y < state.Rows; y++ {
		row, cells, expected := s.Row(y), s.AppendCells(nil, y), ""
		if len(cells) != state.Cols || ids[row.ID] || row.Version > state.Feeds {
			t.Fatalf("row %d is %+v with %d cells", y, row, len(cells))
		}
		ids[row.ID] = true
		for x, cell := range cells {
			tailFollows := x+1 < len(cells) && cells[x+1].Kind == emulator.WideTail
			if (cell.Kind == emulator.Wide) != tailFollows || cells[0].Kind == emulator.WideTail ||
				(cell.Kind == emulator.WideTail) != (cell.Text == "") ||
				cell.Kind == emulator.Filler && x < len(cells)-1 ||
				row.Narrow && (len(cell.Text) != 1 || cell.Kind == emulator.Filler) ||
				!utf8.ValidString(cell.Text) || strings.ContainsFunc(cell.Text, unicode.IsControl) {
				t.Fatalf("row %d is broken at %d: %s", y, x, describeRow(s, y, true))
			}
			if cell.Kind != emulator.Filler {
				expected += cell.Text
			}
		}
		if !row.Wrapped {
			expected = strings.TrimRight(expected, " ")
		}
		requireEqual(t, string(s.AppendText(nil, y)), expected)
	}
}

func TestTheContractAlwaysHolds(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		rapid.Check(t, func(t *rapid.T) {
			cols, rows := drawSize(t, 1)
			e, seen := b.newFedEmulator(cols, rows, ""), map[[2]uint64]string{}
			defer e.Close()
			for range 4 {
				snapshot := e.Snapshot()
				before := describe(snapshot)
				if rapid.IntRange(0, 3).Draw(t, "step") == 3 {
					e.Resize(drawSize(t, 1))
				} else {
					feed(e, genOutput().Draw(t, "output"))
				}
				checkContract(t, e)
				requireEqual(t, describe(snapshot), before)
				for y := -e.State().History; y < e.State().Rows; y++ {
					key, cells := [2]uint64{e.Row(y).ID, e.Row(y).Version}, describeRow(e, y, true)
					if old, ok := seen[key]; ok {
						requireEqual(t, cells, old)
					}
					seen[key] = cells
				}
			}
		})
	})
}

// checkSplit feeds native the output whole and in pieces of the given size.
func checkSplit(t fataler, cols, rows, size int, output string) {
	whole, split := backend(newNative).newFedEmulator(cols, rows, output), backend(newNative).newFedEmulator(cols, rows, "")
	for ; output != ""; output = output[min(size, len(output)):] {
		feed(split, output[:min(size, len(output))])
	}
	requireEqual(t, describe(split)+string(split.TakeReplies()), describe(whole)+string(whole.TakeReplies()))
}

func TestSplittingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := drawSize(t, 1)
		checkSplit(t, cols, rows, rapid.IntRange(1, 40).Draw(t, "size"), genOutput().Draw(t, "output"))
	})
}

func TestDumpRebuildsTheScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := drawSize(t, 2)
		e := backend(newNative).newFedEmulator(cols, rows, genOutput().Draw(t, "output"))
		e.ReleaseFrame()
		for _, s := range []emulator.Screen{e, e.Snapshot()} {
			replay := backend(newNative).newFedEmulator(cols, rows, "\x1b[?1049h\x1b[4h\x1b[41mleft over\x1b]2;"+string(emulator.Dump(s)))
			requireEqual(t, describeDumped(replay), describeDumped(s))
		}
	})
}

func TestOutputContinuesAfterADump(t *testing.T) {
	for _, c := range [][2]string{
		{"a\x1b[2;3r\x1b[3Hb\x1b[31m\x1b(0", "\r\nq\r\nq\r\nq"},
		{"shell\x1b[?1049hvim", "\x1b[?1049l!"},
		{"abcdef你", "g"},
		{"a\x1b7\x1b[?69h\x1b[2;5s\x1b[?6hb", "cdefgh\x1b8i"},
	} {
		e := backend(newNative).newFedEmulator(8, 4, c[0])
		replay := backend(newNative).newFedEmulator(8, 4, string(emulator.Dump(e))+c[1])
		feed(e, c[1])
		requireEqual(t, describeDumped(replay), describeDumped(e))
	}
}

func TestPaletteIsRebuilt(t *testing.T) {
	e, profile := backend(newNative).newFedEmulator(2, 2, "\x1b]4;200;#123456\a\x1b]10;#111;#222;#333\a"), emulator.DefaultPalette()
	replay := backend(newNative).newFedEmulator(2, 2, string(emulator.AppendPalette(nil, &profile, e.Palette())))
	check(t, "palette", replay.Palette(), e.Palette())
	check(t, "cursor", replay.Palette().Cursor.String(), "#303030")
}

func TestPaintedTextStaysText(t *testing.T) {
	cells := []emulator.Cell{{Text: "\x1b"}, {Text: "c", Style: emulator.Style{Link: &emulator.Link{URI: "x\a\x1bc", ID: "\u009c"}}}}
	e := backend(newNative).newFedEmulator(8, 1, ">"+string(emulator.AppendRow(nil, cells, 1)))
	check(t, "text and bells", fmt.Sprintln(joinRows(e), e.State().Bells), ">\ufffdc 0\n")
}

// getLogicalLines returns the text with wrapped rows joined.
func getLogicalLines(s emulator.Screen) string {
	var lines []string
	var line []byte
	for y := -s.State().History; y < s.State().Rows; y++ {
		if line = s.AppendText(line, y); !s.Row(y).Wrapped {
			lines, line = append(lines, strings.TrimRight(string(line), " ")), nil
		}
	}
	return strings.TrimRight(strings.Join(append(lines, string(line)), "\n"), " \n")
}

func TestResizingKeepsTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := drawSize(t, 2)
		e := newNative(emulator.Config{Cols: cols, Rows: rows, Scrollback: 10_000})
		feed(e, genOutput().Draw(t, "output")+"\x18\x1b[?2026;47l")
		expected := getLogicalLines(e)
		for range 3 {
			e.Resize(drawSize(t, 2))
			requireEqual(t, getLogicalLines(e), expected)
		}
	})
}

func FuzzNative(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, output string, cols, rows uint8) {
		checkSplit(t, int(cols%40)+1, int(rows%8)+1, int(rows/8)+1, output)
		fuzzBackend(t, newNative, output, cols, rows)
	})
}

func FuzzCharm(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, output string, cols, rows uint8) { fuzzBackend(t, newCharm, output, cols, rows) })
}

func FuzzWasm(f *testing.F) {
	addSeeds(f)
	var backends []backend
	for _, name := range wasmBackendNames {
		backends = append(backends, requireWasmBackend(f, name))
	}
	f.Fuzz(func(t *testing.T, output string, cols, rows uint8) {
		for _, b := range backends {
			fuzzBackend(t, b, output, cols, rows)
		}
	})
}

func addSeeds(f *testing.F) {
	for seed := range 30 {
		f.Add(genOutput().Example(seed), uint8(7*seed), uint8(seed))
	}
}

func fuzzBackend(t *testing.T, b backend, output string, cols, rows uint8) {
	e := b.newFedEmulator(int(cols%40)+1, int(rows%8)+1, output)
	checkContract(t, e)
	e.Resize(int(rows%40)+1, int(cols%8)+1)
	checkContract(t, e)
	feed(e, output)
	checkContract(t, e)
	emulator.Dump(e)
}
