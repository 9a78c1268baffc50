package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

const scenarioDuration = 5 * time.Second

// play draws a first screen, waits for Enter, and runs a scenario. It rings the
// bell after each of the two.
func play(scenario string, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	step, every := func() { fmt.Print(generateColoredLine(random)) }, time.Second/25
	if scenario == "typing" {
		var word string
		step, every = func() {
			if word == "" {
				word = generateWord(random) + " "
			}
			fmt.Print(word[:1])
			word = word[1:]
		}, time.Second/20
		fmt.Print("> ")
	} else {
		for range 30 {
			step()
		}
	}

	input := bufio.NewScanner(os.Stdin)
	fmt.Print("\a")
	input.Scan()
	ticks := time.Tick(every)
	for range scenarioDuration / every {
		<-ticks
		step()
	}
	fmt.Print("\a")
	input.Scan()
}

// generateColoredLine fills most of a row with words, each in one of 256 colours and some bold.
func generateColoredLine(random *rand.Rand) string {
	var line strings.Builder
	for width := 0; width < 68; {
		word := generateWord(random)
		fmt.Fprintf(&line, "\x1b[%d;38;5;%dm%s ", random.IntN(5)/4, random.IntN(256), word)
		width += len(word) + 1
	}
	return line.String() + "\x1b[m\n"
}

func generateWord(random *rand.Rand) string {
	word := make([]byte, 2+random.IntN(9))
	for i := range word {
		word[i] = byte('a' + random.IntN(26))
	}
	return string(word)
}
