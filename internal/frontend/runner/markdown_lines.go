package runner

import (
	"bufio"
	"strings"
)

// codeIndent is the indentation at which CommonMark starts an indented code block.
const codeIndent = 4

// maxContainerDepth bounds nested block quotes and list items, which are matched again on every line.
const maxContainerDepth = 64

// markdownScanner reads lines without the prefixes of the block quotes and list
// items that contain them.
type markdownScanner struct {
	scanner    *bufio.Scanner
	lineNumber int
	// containers holds, from the outermost, a list item's content indentation, or 0 for a block quote.
	containers  []int
	inParagraph bool
	isTooDeep   bool // the scan stopped at a line that exceeds maxContainerDepth
}

// scanContinuation returns the next line of a block that has begun. It reports
// false at the end of the file or of a container.
func (s *markdownScanner) scanContinuation() (text string, ok bool) {
	if s.lineNumber++; !s.scanner.Scan() {
		return "", false
	}
	text, matchedCount := s.stripContainers(s.scanner.Text())
	return text, matchedCount == len(s.containers)
}

// scanBlockStart returns the next line that may start a block, and its
// indentation. It skips the lines of indented code blocks.
func (s *markdownScanner) scanBlockStart() (text string, indent int, ok bool) {
	for s.lineNumber++; s.scanner.Scan(); s.lineNumber++ {
		text, matchedCount := s.stripContainers(s.scanner.Text())
		containers := s.containers[:matchedCount]
		for {
			rest, container, found := cutContainerMarker(text)
			if !found {
				break
			}
			if s.isTooDeep = len(containers) == maxContainerDepth; s.isTooDeep {
				return "", 0, false
			}
			text, containers, s.inParagraph = rest, append(containers, container), false
		}
		text, indent = trimIndent(text, codeIndent)
		isText := strings.TrimSpace(text) != "" && getFence(text) == "" && !strings.HasPrefix(text, "<!--") && text[0] != '#'
		if isLazyContinuation := s.inParagraph && isText; !isLazyContinuation {
			s.containers = containers
		}
		if indent < codeIndent {
			s.inParagraph = isText
			return strings.TrimSpace(text), indent, true
		}
	}
	return "", 0, false
}

// stripContainers removes the prefixes of the open containers, as far as they match.
func (s *markdownScanner) stripContainers(line string) (text string, matchedCount int) {
	for i, itemIndent := range s.containers {
		if itemIndent == 0 {
			rest, container, found := cutContainerMarker(line)
			if !found || container != 0 {
				return line, i
			}
			line = rest
		} else if rest, width := trimIndent(line, itemIndent); width == itemIndent || rest == "" {
			line = rest
		} else {
			return line, i
		}
	}
	return line, len(s.containers)
}

// cutContainerMarker removes a leading block quote or list item marker.
func cutContainerMarker(line string) (rest string, container int, found bool) {
	text, indent := trimIndent(line, codeIndent)
	if indent == codeIndent || text == "" {
		return "", 0, false
	}
	if text[0] == '>' {
		rest, _ = trimIndent(text[1:], 1)
		return rest, 0, true
	}
	digitCount, delimiters := len(text)-len(strings.TrimLeft(text, "0123456789")), "-+*"
	if digitCount > 0 {
		delimiters = ".)"
	}
	if digitCount == len(text) || !strings.Contains(delimiters, text[digitCount:digitCount+1]) {
		return "", 0, false
	}
	afterMarker := text[digitCount+1:]
	rest, padding := trimIndent(afterMarker, codeIndent+1)
	if padding > codeIndent || rest == "" { // the item starts with indented code, or a blank line
		rest, _ = trimIndent(afterMarker, 1)
		padding = 1
	}
	return rest, indent + digitCount + 1 + padding, padding > 0
}

// trimIndent removes up to limit columns of indentation. A tab counts as four.
func trimIndent(line string, limit int) (rest string, width int) {
	for ; width < limit && line != "" && (line[0] == ' ' || line[0] == '\t'); width++ {
		if line[0] == '\t' {
			line = strings.Repeat(" ", codeIndent) + line[1:]
		}
		line = line[1:]
	}
	return line, width
}

// getFence returns the backticks or tildes with which a line opens a code block.
func getFence(line string) string {
	for _, marker := range []string{"`", "~"} {
		info := strings.TrimLeft(line, marker)
		if fence := line[:len(line)-len(info)]; len(fence) >= 3 && !strings.Contains(info, "`") {
			return fence
		}
	}
	return ""
}
