// Package corpus generates the kinds of terminal output that benchmarks use. It
// measures nothing.
package corpus

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Kind is a kind of output.
type Kind string

// The kinds of output.
const (
	Logs    Kind = "logs"    // plain lines of varied length
	Seq     Kind = "seq"     // a number a line
	Color   Kind = "color"   // a colour on every word
	Unicode Kind = "unicode" // CJK, emoji and accents
	Redraw  Kind = "redraw"  // whole screens, drawn row by row
	Region  Kind = "region"  // lines scrolling between a header and a status row
)

// Kinds lists every kind.
var Kinds = []Kind{Logs, Seq, Color, Unicode, Redraw, Region}

// Generate returns at least size bytes of output for a terminal of cols by rows,
// the same for the same arguments. It ends on a whole line or screen, with the
// terminal's modes as they began. Lines end in CR LF, as they leave a PTY.
func Generate(kind Kind, seed uint64, cols, rows, size int) []byte {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), cols: cols, rows: rows}
	g.count = g.random.IntN(1000)
	step := map[Kind]func(){
		Logs: g.logLine, Seq: g.number, Color: g.colorLine, Unicode: g.unicodeLine, Redraw: g.screen, Region: g.regionLines,
	}[kind]
	for g.Len() < size {
		step()
	}
	return g.Bytes()
}

type generator struct {
	bytes.Buffer
	random            *rand.Rand
	cols, rows, count int
}

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(g, format, args...) }

func (g *generator) between(low, high int) int { return low + g.random.IntN(high-low+1) }

func (g *generator) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *generator) word() string {
	letters := make([]byte, g.between(2, 10))
	for i := range letters {
		letters[i] = byte(g.between('a', 'z'))
	}
	return string(letters)
}

// words returns exactly n bytes of random words.
func (g *generator) words(n int) string {
	var text strings.Builder
	for text.Len() < n {
		text.WriteString(g.word() + " ")
	}
	return text.String()[:n]
}

func (g *generator) color() {
	switch n := g.random.IntN(10); {
	case n < 4:
		g.printf("\x1b[%s%dm", g.pick("", "", "1;", "4;"), g.between(31, 37))
	case n < 7:
		g.printf("\x1b[%s;5;%dm", g.pick("38", "38", "48"), g.random.IntN(256))
	default:
		g.printf("\x1b[38;2;%d;%d;%dm", g.random.IntN(256), g.random.IntN(256), g.random.IntN(256))
	}
}

func (g *generator) logLine() {
	g.count += g.random.IntN(50)
	g.printf("12:%02d:%02d.%03d %s %s: %s\r\n", g.count/60_000%60, g.count/1000%60, g.count%1000,
		g.pick("INFO", "INFO", "DEBUG", "WARN", "ERROR"), g.word(), g.words(g.between(10, 110)))
}

func (g *generator) number() {
	g.count++
	g.printf("%d\r\n", g.count)
}

func (g *generator) colorLine() {
	for range g.between(3, 16) {
		g.color()
		g.WriteString(g.word() + g.pick("\x1b[0m ", "\x1b[m "))
	}
	g.WriteString("\r\n")
}

func (g *generator) letters(first, last rune) {
	for range g.between(2, 8) {
		g.WriteRune(rune(g.between(int(first), int(last))))
	}
}

func (g *generator) unicodeLine() {
	for range g.between(3, 14) {
		switch g.random.IntN(10) {
		case 0, 1, 2:
			g.letters('一', '龥')
		case 3:
			g.letters('ぁ', 'ん')
		case 4:
			g.letters('가', '힣')
		case 5:
			g.letters('а', 'я')
		case 6:
			g.WriteRune(rune(g.between('😀', '🙏')))
		case 7:
			g.WriteString(g.pick("👍🏽", "❤️", "🇯🇵", "👩‍💻", "👨‍👩‍👧", "✅", "🚀"))
		default:
			g.WriteString(g.word() + g.pick("é", "ü", "ñ", "ç", "e\u0301", "a\u0308") + g.pick("", "s", "re"))
		}
		g.WriteByte(' ')
	}
	g.WriteString("\r\n")
}

func (g *generator) screen() {
	g.WriteString("\x1b[?25l")
	for y := range g.rows {
		g.printf("\x1b[%d;1H", y+1)
		for room := g.between(g.cols/2, g.cols-1); room > 0; {
			n := min(g.between(4, 30), room)
			g.color()
			g.WriteString(g.words(n))
			room -= n
		}
		g.WriteString("\x1b[m\x1b[K")
	}
	g.WriteString("\x1b[?25h")
}

func (g *generator) regionLines() {
	g.printf("\x1b[2;%dr\x1b[%dH", g.rows-1, g.rows-1)
	for range g.between(5, 60) {
		g.WriteString("\r\n" + g.words(g.between(g.cols/8, g.cols-1)))
	}
	if g.random.IntN(4) == 0 {
		g.WriteString("\x1b[2H")
		for range g.between(1, 10) {
			g.WriteString("\x1bM\r" + g.words(g.between(g.cols/8, g.cols-1)))
		}
	}
	g.printf("\x1b[r\x1b[%dH\x1b[7m%s\x1b[m\x1b[K", g.rows, g.words(g.cols/3))
}
