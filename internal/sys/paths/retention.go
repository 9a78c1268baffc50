package paths

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/sys/ipc"
)

// Retention limits for closed sessions. Recordings and logs are counted separately.
const (
	retentionPeriod  = 14 * 24 * time.Hour
	maxRetainedBytes = 512 << 20
)

// Globs for the first bytes of our files. TUI_TEST_HOME may hold the user's too.
const (
	castPrefix = `{"env":{*`
	logPrefix  = `??:??:??.??? [ERW][VER][EAPI]*` // EVENT, READ, REPLY or WRITE
)

// RemoveExpiredFiles deletes the recordings and logs of closed sessions that are too old,
// then the oldest of the rest until they fit.
func (h Home) RemoveExpiredFiles() {
	live := h.ListSessionsWithPIDFile()
	removeExpiredFiles(h.Recordings, ".cast", castPrefix, live)
	removeExpiredFiles(h.Dir, ".log", logPrefix, live)
	h.removeStaleChannels()
}

// ChannelSuffix ends the name that is passed to Socket for a session's semantic channel.
const ChannelSuffix = ".tree"

// removeStaleChannels deletes the sockets of sessions that were killed.
func (h Home) removeStaleChannels() {
	entries, _ := os.ReadDir(h.Dir)
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), ChannelSuffix+".sock") {
			continue
		}
		if info, err := e.Info(); err != nil || time.Since(info.ModTime()) < time.Hour {
			continue
		}
		socket := filepath.Join(h.Dir, e.Name())
		if conn, err := ipc.Dial(socket); err == nil {
			_ = conn.Close()
		} else if errors.Is(err, ipc.ErrNoListener) {
			_ = os.Remove(socket)
		}
	}
}

func removeExpiredFiles(dir, ext, start string, live []string) {
	entries, _ := os.ReadDir(dir) // clean-up is best effort
	var closed []fs.FileInfo
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), ext); ok && !slices.Contains(live, name) {
			if info, err := e.Info(); err == nil && info.Mode().IsRegular() {
				closed = append(closed, info)
			}
		}
	}
	slices.SortFunc(closed, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range closed {
		total += info.Size()
		if file := filepath.Join(dir, info.Name()); (total > maxRetainedBytes || time.Since(info.ModTime()) > retentionPeriod) && hasFilePrefix(file, start) {
			_ = os.Remove(file)
		}
	}
}

func hasFilePrefix(file, pattern string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 16))
	like, _ := path.Match(pattern, string(start))
	return like
}
