package pty

import (
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// attributeJobList is PROC_THREAD_ATTRIBUTE_JOB_LIST.
const attributeJobList = 0x2000d

// createProcess starts the child inside the job object. Neither os/exec nor charmbracelet/x/conpty
// can request both a job and a console.
func createProcess(o Options, console, job windows.Handle) (process windows.Handle, pid int, err error) {
	attributes, err := windows.NewProcThreadAttributeList(2)
	if err != nil {
		return 0, 0, err
	}
	defer attributes.Delete()
	consoleValue := *(*unsafe.Pointer)(unsafe.Pointer(&console)) // this attribute is the handle, not its address
	if err := errors.Join(
		attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, consoleValue, unsafe.Sizeof(console)),
		attributes.Update(attributeJobList, unsafe.Pointer(&job), unsafe.Sizeof(job)),
	); err != nil {
		return 0, 0, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	startup.Flags = windows.STARTF_USESTDHANDLES // with none given, or it would get our redirected ones

	program, line, lineErr := buildCommandLine(o.Path, o.Argv[1:])
	program16, programErr := windows.UTF16PtrFromString(program)
	line16, argsErr := windows.UTF16PtrFromString(line)
	dir16, dirErr := windows.UTF16PtrFromString(o.Dir)
	env16, envErr := buildEnvironmentBlock(o.Env)
	var info windows.ProcessInformation
	if err = errors.Join(lineErr, programErr, argsErr, dirErr, envErr); err == nil {
		const flags = windows.EXTENDED_STARTUPINFO_PRESENT | windows.CREATE_UNICODE_ENVIRONMENT
		err = windows.CreateProcess(program16, line16, nil, nil, false, flags, env16, dir16, &startup.StartupInfo, &info)
	}
	if err != nil {
		return 0, 0, &fs.PathError{Op: "run", Path: o.Path, Err: err}
	}
	discard(info.Thread)
	return info.Process, int(info.ProcessId), nil
}

// buildCommandLine joins arguments so that the program gets them as they are. A batch
// file is run by cmd, which has rules of its own and no way to quote everything.
func buildCommandLine(path string, args []string) (program, line string, err error) {
	words := append([]string{path}, args...)
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".bat" && ext != ".cmd" {
		return path, windows.ComposeCommandLine(words), nil
	}
	for i, word := range words {
		if strings.ContainsAny(word, "\"%\r\n") {
			return "", "", errors.New(`a batch file cannot be given ", % or a line break, as cmd would act on it`)
		}
		if word == "" || strings.ContainsAny(word, " \t&|<>^(),;=") {
			// The program that the file passes this to would take \" for a quote.
			words[i] = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
		}
	}
	system, err := windows.GetSystemDirectory()
	return filepath.Join(system, "cmd.exe"), `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`, err
}

// buildEnvironmentBlock is sorted by name, as CreateProcess requires.
func buildEnvironmentBlock(env []string) (*uint16, error) {
	if slices.ContainsFunc(env, func(entry string) bool { return strings.Contains(entry, "\x00") }) {
		return nil, errors.New("an environment variable holds a NUL")
	}
	env = (&exec.Cmd{Env: append([]string{}, env...)}).Environ() // adds SYSTEMROOT, without which much fails to load
	name := func(entry string) string {
		key, _, _ := strings.Cut(entry, "=")
		return strings.ToUpper(key)
	}
	slices.SortStableFunc(env, func(a, b string) int { return strings.Compare(name(a), name(b)) })
	return &utf16.Encode([]rune(strings.Join(env, "\x00") + "\x00\x00"))[0], nil
}

// GetUmask returns 0, as Windows has no umask.
func GetUmask() int { return 0 }
