package redact

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/screen/textmatch"
)

const (
	// minPrefixLength is the shortest literal prefix, such as "sk-", that identifies a truncated match.
	minPrefixLength = 3
	// maxPartialBytes bounds the length of a partial match.
	maxPartialBytes = 512
	// maxRememberedMatches bounds the matches whose fragments are masked on later screens.
	maxRememberedMatches = 256
)

// pattern is a regular expression that can also find partial matches, which package regexp cannot.
type pattern struct {
	*textmatch.Pattern
	expr    string
	program *syntax.Prog
	prefix  []byte // that every match starts with
}

func compilePattern(expr string) (p *pattern, err error) {
	p = &pattern{expr: expr}
	if p.Pattern, err = textmatch.Compile(expr, true); err != nil {
		return nil, err
	}
	if p.program, err = textmatch.CompileProgram(expr); err != nil {
		return nil, err
	}
	for inst := &p.program.Inst[p.program.Start]; ; inst = &p.program.Inst[inst.Out] {
		switch inst.Op {
		case syntax.InstRune1:
			p.prefix = utf8.AppendRune(p.prefix, inst.Rune[0])
		case syntax.InstNop, syntax.InstCapture, syntax.InstEmptyWidth:
		default:
			return p, nil
		}
	}
}

// measurePartialMatch returns the length of the longest prefix of text that
// could start a match. Assertions such as \b are assumed to hold.
func (p *pattern) measurePartialMatch(text []byte) (length int) {
	var current, next []uint32
	visited := make([]int, len(p.program.Inst)) // the last length, plus one, at which each instruction was reached
	var follow func(pc uint32)
	follow = func(pc uint32) {
		if visited[pc] > length {
			return
		}
		visited[pc] = length + 1
		switch inst := &p.program.Inst[pc]; inst.Op {
		case syntax.InstFail, syntax.InstMatch:
		case syntax.InstAlt, syntax.InstAltMatch:
			follow(inst.Out)
			follow(inst.Arg)
		case syntax.InstNop, syntax.InstCapture, syntax.InstEmptyWidth:
			follow(inst.Out)
		default:
			next = append(next, pc)
		}
	}
	for follow(uint32(p.program.Start)); length < min(len(text), maxPartialBytes); {
		c, size := utf8.DecodeRune(text[length:])
		current, next = slices.DeleteFunc(next, func(pc uint32) bool { return !p.program.Inst[pc].MatchRune(c) }), current[:0]
		if len(current) == 0 {
			break
		}
		length += size
		for _, pc := range current {
			follow(p.program.Inst[pc].Out)
		}
	}
	return length
}

// findPartialSuffix returns the offset of the longest suffix of text that could start a match.
func (p *pattern) findPartialSuffix(text []byte) int {
	start := max(len(text)-maxPartialBytes, 0)
	for start < len(text) && (!utf8.RuneStart(text[start]) || start+p.measurePartialMatch(text[start:]) < len(text)) {
		start++
	}
	return start
}

// appendTruncatedMatches finds the pattern's prefix followed by an incomplete match.
func (p *pattern) appendTruncatedMatches(dst []byteRange, text []byte) []byteRange {
	for offset := 0; len(p.prefix) >= minPrefixLength; {
		index := bytes.Index(text[offset:], p.prefix)
		if index < 0 {
			break
		}
		start := offset + index
		offset = start + max(p.measurePartialMatch(text[start:]), 1)
		if previous, _ := utf8.DecodeLastRune(text[:start]); offset-start > len(p.prefix) && !isAlphanumeric(previous) {
			dst = append(dst, byteRange{start, offset})
		}
	}
	return dst
}

// withMatches returns a Redactor that also masks fragments of the long words in
// matches, since a match that is partly overwritten no longer fits its pattern.
func (r *Redactor) withMatches(matches []string) *Redactor {
	var known []string
	if r.matchIndex != nil {
		known = r.matchIndex.values
	}
	words := slices.Clip(known)
	for _, match := range matches[max(len(matches)-maxRememberedMatches, 0):] {
		for word := range strings.FieldsSeq(match) {
			if isDistinctive([]byte(word)) && !slices.ContainsFunc(words, func(w string) bool { return strings.Contains(w, word) }) {
				words = append(words, word[:min(len(word), maxPartialBytes)])
			}
		}
	}
	if len(words) == len(known) {
		return r
	}
	var expressions string // their literal text is public
	for _, p := range r.patterns {
		expressions += p.expr + "\n"
	}
	r = r.clone()
	r.matchIndex = newFragmentIndex(words[max(len(words)-maxRememberedMatches, 0):], expressions)
	return r
}
