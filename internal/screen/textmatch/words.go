package textmatch

import (
	"bytes"
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// Package regexp's \b knows only ASCII, so `\bcafé\b` would never match. Where
// the text has other letters, the compiled program is run here instead.

func isWordRune(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
}

// splitsWord reports whether there is a word character on both sides of offset.
func splitsWord(text []byte, offset int) bool {
	before, _ := utf8.DecodeLastRune(text[:offset])
	after, _ := utf8.DecodeRune(text[offset:])
	return isWordRune(before) && isWordRune(after)
}

func hasWideWord(text []byte) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && isWordRune(r) })
}

// findWords is Regexp.FindAllIndex with Unicode word boundaries. It backtracks with memoization,
// so each instruction is tried once at each offset.
func findWords(prog *syntax.Prog, text []byte, o matchOptions) [][]int {
	b := backtracker{prog: prog, text: text, matchOptions: o, stride: (len(prog.Inst) + 7) / 8}
	b.tried = make([]byte, (len(text)+1)*b.stride)
	var found [][]int
	for at := 0; at <= len(text) && o.timer.GetError() == nil; {
		end, ok := b.run(at)
		if ok {
			found = append(found, []int{at, end})
			clear(b.tried[end*b.stride:][:b.stride]) // the states on the matching path did not fail
		}
		_, size := utf8.DecodeRune(text[at:])
		at = max(end, at+max(size, 1))
	}
	return found
}

type backtracker struct {
	matchOptions
	prog    *syntax.Prog
	text    []byte
	tried   []byte // a bit for each instruction, stride bytes for each offset
	stride  int
	pending []thread
}

type thread struct {
	pc uint32
	at int
}

// run returns the end of the preferred match that begins at start.
func (b *backtracker) run(start int) (end int, ok bool) {
	if b.wholeWords && splitsWord(b.text, start) {
		return 0, false
	}
	b.pending = append(b.pending[:0], thread{uint32(b.prog.Start), start})
	for len(b.pending) > 0 && b.timer.addWork(1) {
		t := b.pending[len(b.pending)-1]
		b.pending = b.pending[:len(b.pending)-1]
		seen, bit := &b.tried[t.at*b.stride+int(t.pc/8)], byte(1)<<(t.pc%8)
		if *seen&bit != 0 {
			continue
		}
		*seen |= bit
		inst := &b.prog.Inst[t.pc]
		switch inst.Op {
		case syntax.InstMatch:
			if b.wholeWords && splitsWord(b.text, t.at) {
				continue
			}
			return t.at, true
		case syntax.InstFail:
			continue
		case syntax.InstAlt, syntax.InstAltMatch:
			b.pending = append(b.pending, thread{inst.Arg, t.at})
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^b.context(t.at) != 0 {
				continue
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			r, size := utf8.DecodeRune(b.text[t.at:])
			if size == 0 || !inst.MatchRune(r) {
				continue
			}
			t.at += size
		}
		b.pending = append(b.pending, thread{inst.Out, t.at})
	}
	return 0, false
}

func (b *backtracker) context(at int) syntax.EmptyOp {
	asASCII := func(r rune, size int) rune {
		switch {
		case size == 0:
			return -1
		case isWordRune(r):
			return 'a'
		}
		return r
	}
	return syntax.EmptyOpContext(asASCII(utf8.DecodeLastRune(b.text[:at])), asASCII(utf8.DecodeRune(b.text[at:])))
}
