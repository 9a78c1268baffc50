package shellinteg

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Launcher says what kind of interactive shell a command starts.
type Launcher uint8

// The launchers.
const (
	NoShell      Launcher = iota
	LocalShell            // the command is the shell
	RelayedShell          // a shell behind ssh, sudo, su, script or a container engine
	NewTmux               // a shell in a new tmux session
	AttachedTmux          // whatever an existing tmux session shows
)

// ClassifyLine classifies the last command of a shell line. It does not evaluate
// the line, so anything but a plain command is NoShell.
func ClassifyLine(line string) Launcher {
	line = strings.NewReplacer("&&", ";", "||", ";", "\n", ";", `"`, "", "'", "").Replace(strings.TrimSpace(line))
	last := line[strings.LastIndexByte(line, ';')+1:]
	if strings.ContainsAny(last, "|<>&`") {
		return NoShell
	}
	return ClassifyCommand(strings.Fields(last))
}

// ClassifyCommand classifies a program and its arguments.
func ClassifyCommand(argv []string) Launcher {
	for len(argv) > 0 && strings.Contains(argv[0], "=") {
		argv = argv[1:]
	}
	if len(argv) == 0 {
		return NoShell
	}
	program, args := strings.TrimPrefix(path.Base(argv[0]), "-"), argv[1:]
	switch program {
	case "sh", "dash", "ash", "bash", "zsh", "fish", "$SHELL":
		flags, operands := splitOptions(args, "oOC", "--rcfile", "--init-file", "--init-command")
		if len(operands) == 0 && !strings.Contains(flags, "c") {
			return LocalShell
		}
	case "exec", "command", "env", "busybox", "nice", "time", "sshpass":
		_, operands := splitOptions(args, "aunpfC")
		return ClassifyCommand(operands)
	case "sudo", "doas":
		flags, operands := splitOptions(args, "ugpCDhRTU", "--user", "--group")
		if len(operands) == 0 && (strings.ContainsAny(flags, "si") || slices.Contains(args, "--shell") || slices.Contains(args, "--login")) {
			return RelayedShell
		}
		return asRelayed(ClassifyCommand(operands))
	case "su", "runuser", "script":
		return classifyCommandOption(args)
	case "ssh":
		return classifySSH(args)
	case "docker", "podman", "nerdctl", "kubectl", "oc", "lxc", "incus", "chroot", "nsenter", "unshare":
		// Their options are too many to parse, but the command comes last.
		for i := range args {
			if launcher := ClassifyCommand(args[i:]); launcher != NoShell {
				return asRelayed(launcher)
			}
		}
	case "tmux":
		return classifyTmux(args)
	}
	return NoShell
}

func asRelayed(launcher Launcher) Launcher {
	if launcher == LocalShell {
		return RelayedShell
	}
	return launcher
}

// classifyCommandOption is for a program that starts a shell unless -c names a command.
func classifyCommandOption(args []string) Launcher {
	for i, arg := range args {
		if strings.HasPrefix(arg, "--command=") || strings.HasPrefix(arg, "--session-command") || arg == "-u" {
			return NoShell
		}
		if isShort := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--"); arg == "--command" || isShort && strings.Contains(arg, "c") {
			// What follows the command is a user or a file.
			return asRelayed(ClassifyLine(strings.Join(args[i+1:max(len(args)-1, min(i+2, len(args)))], " ")))
		}
	}
	return RelayedShell
}

func classifySSH(args []string) Launcher {
	const flagsWithValue = "BbcDEeFIiJLlmOoPpQRSWw"
	flags, operands := splitOptions(args, flagsWithValue)
	if len(operands) == 0 {
		return NoShell
	}
	laterFlags, command := splitOptions(operands[1:], flagsWithValue)
	switch {
	case strings.ContainsAny(flags+laterFlags, "GNOQTVWfns"):
		return NoShell
	case len(command) == 0:
		return RelayedShell
	}
	return asRelayed(ClassifyLine(strings.Join(command, " ")))
}

func classifyTmux(args []string) Launcher {
	flags, command := splitOptions(args, "cfLST")
	switch {
	case strings.ContainsAny(flags, "cCDV"):
		return NoShell
	case len(command) == 0:
		return NewTmux
	case strings.HasPrefix("attach-session", command[0]):
		return AttachedTmux
	case command[0] != "new" && command[0] != "new-session":
		return NoShell
	}
	switch flags, command = splitOptions(command[1:], "ceFfnstxy"); {
	case strings.Contains(flags, "d"), len(command) > 0 && ClassifyLine(strings.Join(command, " ")) == NoShell:
		return NoShell
	case strings.ContainsAny(flags, "At"):
		return AttachedTmux
	}
	return NewTmux
}

// splitOptions returns the letters of the leading short options, and the operands.
// flagsWithValue and optionsWithValue name the options that take a value.
func splitOptions(args []string, flagsWithValue string, optionsWithValue ...string) (flags string, operands []string) {
	for len(args) > 0 && args[0] != "" && (args[0][0] == '-' || args[0][0] == '+') {
		arg, takesValue := args[0], slices.Contains(optionsWithValue, args[0])
		if args = args[1:]; arg == "--" {
			break
		}
		if !strings.HasPrefix(arg, "--") {
			if i := strings.IndexAny(arg, flagsWithValue); i >= 0 {
				arg, takesValue = arg[:i+1], i == len(arg)-1
			}
			flags += arg[1:]
		}
		if takesValue && len(args) > 0 {
			args = args[1:]
		}
	}
	return flags, args
}

// IsShellPrompt reports whether line, the text to the left of the cursor, ends
// like a shell's prompt and unlike a REPL's, a router's or a progress report.
func IsShellPrompt(line string) bool {
	text, endsInSpace := strings.CutSuffix(strings.ReplaceAll(line, "\u00a0", " "), " ")
	text = strings.TrimRight(text, " ")
	last, size := utf8.DecodeLastRuneInString(text)
	before := text[:len(text)-size]
	switch {
	case !endsInSpace:
		return false
	case last == '#': // psql ends in "=#", "-#" or "*#"
		return !strings.ContainsAny(before[max(len(before)-1, 0):], "=-*(!")
	case last == '%':
		word := before[strings.LastIndexAny(before, " ([")+1:]
		return word == "" || strings.Trim(word, "0123456789.") != ""
	case last == '>': // fish: "user@host ~/directory>"
		return strings.Contains(before, "@") && strings.ContainsAny(before, "~/")
	}
	return strings.ContainsRune("$❯➜›»λ→\ue0b0", last) || strings.HasPrefix(text, "➜")
}

// IsQuestion reports whether line, the text to the left of the cursor, asks for
// a password or a confirmation, perhaps with part of the answer typed.
func IsQuestion(line string) bool {
	line += " "
	return !IsShellPrompt(line) && (strings.Contains(line, ": ") || strings.Contains(line, "? "))
}
