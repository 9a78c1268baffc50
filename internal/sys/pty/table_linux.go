package pty

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// MaxLine is the longest line that the kernel passes on whole in canonical mode.
const MaxLine = 4095

const (
	getTermios = unix.TCGETS
	setTermios = unix.TCSETS
)

// ShortSleep sleeps for less than the millisecond that Go's timers round up to.
func ShortSleep(d time.Duration) {
	ts := unix.NsecToTimespec(int64(d))
	_ = unix.Nanosleep(&ts, nil)
}

func getProcDirectory(pid int) string { return "/proc/" + strconv.Itoa(pid) }

// readProc returns the start of a file in /proc, with a third of the system calls of os.ReadFile.
// It is empty if the process has exited or access is denied.
func readProc(path string) string {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var buf [1024]byte
	n, _ := unix.Read(fd, buf[:])
	return string(buf[:max(n, 0)])
}

// listNumericEntries lists a directory's numeric entries: processes, or threads.
func listNumericEntries(dir string) (ids []int) {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1)
	for _, name := range names {
		if name[0] > '9' {
			continue
		}
		if id, err := strconv.Atoi(name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// stat holds the fields of proc_pid_stat(5) that we use.
type stat struct {
	name                              string
	state                             byte
	parent, session, threads, started int
	ignoredSignals, caughtSignals     int // bit n-1 is signal n
}

// readStat reads the stat file in dir. A process that has ended gives false.
func readStat(dir string) (stat, bool) {
	text := readProc(dir + "/stat")
	open, end := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
	fields := strings.SplitN(text[end+1:], " ", 34) // fields[n-2] is the manual's field n
	if open < 0 || len(fields) < 34 {
		return stat{}, false
	}
	field := func(n int) int {
		v, _ := strconv.Atoi(fields[n-2])
		return v
	}
	s := stat{text[open+1 : end], fields[1][0], field(4), field(6), field(20), field(22), field(33), field(34)}
	return s, s.state != 'X' && (s.state != 'Z' || s.threads > 1)
}

func isAlive(pid int) bool {
	_, ok := readStat(getProcDirectory(pid))
	return ok
}

// clockTick is the unit of a start time in proc_pid_stat(5).
const clockTick = 10 * time.Millisecond

// getCurrentTick returns the current time in the clock and unit of a stat's start time.
func getCurrentTick() int {
	var ts unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &ts)
	return int(ts.Nano() / int64(clockTick))
}

func (p *PTY) readProcessTable() (table []entry) {
	startTime := getCurrentTick() - int(time.Since(p.started)/clockTick) - 2
	for _, pid := range listNumericEntries("/proc") {
		if sid, _ := unix.Getsid(pid); sid == 0 {
			continue // a kernel thread, told apart cheaply
		}
		if s, ok := readStat(getProcDirectory(pid)); ok {
			table = append(table, entry{Process{pid, s.name}, s.parent, s.session, s.started >= startTime})
		}
	}
	return table
}

func hasEnv(pid int, pair string) bool {
	env, _ := os.ReadFile(getProcDirectory(pid) + "/environ")
	return bytes.Contains(env, []byte(pair+"\x00"))
}

// Argv returns a process's arguments, or nil if they cannot be known.
func Argv(pid int) []string {
	line, _ := os.ReadFile(getProcDirectory(pid) + "/cmdline")
	if len(line) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}
