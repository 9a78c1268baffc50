package testenv

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// DrawInFragments returns output that draws secret several times, in random fragments
// and in random order, with cursor movements, styles, wraps and overwrites between them.
func DrawInFragments(random *rand.Rand, secret string, cols, rows int) string {
	var output strings.Builder
	moveTo := func(cell int) { fmt.Fprintf(&output, "\x1b[%d;%dH", cell/cols%rows+1, cell%cols+1) }
	interruptions := []string{
		"", "\x1b[1;31m", "\x1b[m", "\x1b[7m", "\r\n", "\b", "\x1b[K", "\x1b[P", "\x1b[2@", "\x1b[L", "\x1bM", "xyz", "a longer text", " \r",
		"\x1b[?1049h", "\x1b[?1049l", "\x1b[?2026h", "\x1b[?2026l",
		"\x1b]2;" + secret + "\a", "\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(secret)) + "\a",
		"\x1b]8;;file:" + secret + "\alink\x1b]8;;\a",
	}
	characters := []rune(secret)
	for range 4 {
		var ranges [][2]int
		for start := 0; start < len(characters); start = ranges[len(ranges)-1][1] {
			ranges = append(ranges, [2]int{start, min(start+1+random.IntN(6), len(characters))})
		}
		if random.IntN(2) == 0 {
			random.Shuffle(len(ranges), func(i, j int) { ranges[i], ranges[j] = ranges[j], ranges[i] })
		}
		origin := random.IntN(cols * rows)
		for _, r := range ranges {
			moveTo(origin + displaywidth.String(string(characters[:r[0]])))
			output.WriteString(string(characters[r[0]:r[1]]))
			if random.IntN(2) == 0 {
				moveTo(random.IntN(cols * rows))
			}
			output.WriteString(interruptions[random.IntN(len(interruptions))])
		}
	}
	return output.String() + "\x1b[?2026l"
}

// FindFragment returns four consecutive characters of secret that are in text, or "".
func FindFragment(text, secret string) string {
	for characters := []rune(secret); len(characters) >= 4; characters = characters[1:] {
		if fragment := string(characters[:4]); strings.Contains(text, fragment) {
			return fragment
		}
	}
	return ""
}
