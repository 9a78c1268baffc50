package paths

import (
	"os"
	"testing"
	"time"
)

func TestRetentionRemovesOnlyOldOrOversizedClosedSessions(t *testing.T) {
	h := At(t.TempDir())
	if err := MakePrivate(h.Recordings); err != nil {
		t.Fatal(err)
	}
	const cast, log = `{"env":{"TERM":"xterm-256color"}`, "12:00:00.000 EVENT daemon"
	files := []struct {
		path, start string
		size        int64
		age         time.Duration
		kept        bool
	}{
		{h.PIDFile("live"), "1", 1, 2 * retentionPeriod, true},
		{h.Recording("", "live"), "1", 1, 2 * retentionPeriod, true},
		{h.Recording("", "recent"), cast, maxRetainedBytes / 2, time.Minute, true},
		{h.Recording("", "crowded-out"), cast, maxRetainedBytes/2 + 1, time.Hour, false},
		{h.Log("recent"), log, 100, time.Hour, true},
		{h.Log("old"), log, 100, 2 * retentionPeriod, false},
		{h.Log("users-build"), "12:00:00.000 ERROR", 100, 2 * retentionPeriod, true},
		{h.Recording("", "users-talk"), `{"version": 2`, 100, 2 * retentionPeriod, true},
	}
	for _, f := range files {
		then := time.Now().Add(-f.age)
		if os.WriteFile(f.path, []byte(f.start), 0o600) != nil || os.Truncate(f.path, f.size) != nil || os.Chtimes(f.path, then, then) != nil {
			t.Fatalf("cannot make %s", f.path)
		}
	}
	h.RemoveExpiredFiles()
	for _, f := range files {
		if _, err := os.Stat(f.path); (err == nil) != f.kept {
			t.Errorf("%s: kept is %v", f.path, err == nil)
		}
	}
}
