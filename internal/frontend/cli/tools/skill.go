package tools

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

//go:embed SKILL.md
var guide string

func init() { bind(protocol.Skill, runSkill) }

func runSkill(_ context.Context, in *invocation, a *protocol.SkillArgs) error {
	if !a.Add {
		_, err := io.WriteString(in.Stdout, guide)
		return err
	}
	path, err := in.addSkill(a)
	if err != nil {
		return protocol.Errorf(protocol.KindAssertion, "cannot add the skill: %v", err)
	}
	return in.PrintTextOrJSON("wrote "+path, map[string]any{"ok": true, "path": path})
}

func (in *invocation) addSkill(a *protocol.SkillArgs) (path string, err error) {
	answers := bufio.NewScanner(in.Stdin)
	for _, p := range protocol.ParamsOf(in.Op.Args) {
		for p.Enum != nil && p.Field(a).IsZero() {
			fmt.Fprintf(in.Stderr, "%s: 1) %s  2) %s [1]? ", p.Help, p.Enum[0], p.Enum[1])
			if !answers.Scan() {
				in.PrintNote(" ")
				return "", fmt.Errorf("no answer; pass %s %s", p.Label(), strings.Join(p.Enum, " or "))
			}
			p.Field(a).SetString(chooseOption(p.Enum, strings.TrimSpace(answers.Text())))
		}
	}
	base, err := filepath.Abs(in.ResolvePath("."))
	if a.Base == "home" {
		base, err = os.UserHomeDir()
	}
	if err != nil {
		return "", err
	}
	path = filepath.Join(base, a.Dir, "skills", "tui-test", "SKILL.md")
	if err := in.backUpSkill(path); err != nil {
		return "", err
	}
	return path, files.WriteText(path, guide)
}

// backUpSkill copies an installed skill that differs from the guide, since the user may have edited it.
func (in *invocation) backUpSkill(path string) error {
	previous, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || string(previous) == guide {
		return nil
	} else if err != nil {
		return err
	}
	backupPath := fmt.Sprintf("%s.%08x.bak", path, crc32.ChecksumIEEE(previous))
	in.PrintNote("the previous skill is kept as " + backupPath)
	return files.WriteText(backupPath, string(previous))
}

// chooseOption returns the choice that an answer names or numbers, or "".
func chooseOption(choices []string, answer string) string {
	if n, _ := strconv.Atoi(answer); answer == "" || 1 <= n && n <= len(choices) {
		return choices[max(n-1, 0)]
	}
	if slices.Contains(choices, answer) {
		return answer
	}
	return ""
}
