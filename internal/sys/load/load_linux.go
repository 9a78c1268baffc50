package load

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	clockTick          = 10 * time.Millisecond // USER_HZ, the unit of /proc/stat
	minAvailableMemory = 512 << 20
)

func readSample() sample {
	var affinity unix.CPUSet
	stat, err := os.ReadFile("/proc/stat")
	if err != nil || unix.SchedGetaffinity(0, &affinity) != nil {
		return sample{}
	}
	current := sample{time: time.Now()}
	for line := range strings.Lines(string(stat)) {
		const idleField = 4
		if !strings.HasPrefix(line, "cpu") {
			break
		}
		fields := strings.Fields(line)
		if index, err := strconv.Atoi(fields[0][len("cpu"):]); err == nil && affinity.IsSet(index) && len(fields) > idleField {
			ticks, _ := strconv.ParseInt(fields[idleField], 10, 64)
			current.idle += time.Duration(ticks) * clockTick
		}
	}
	if quota := runtime.GOMAXPROCS(0); quota < runtime.NumCPU() { // the runtime derives it from the cgroup's quota
		usage := time.Duration(readCounter("/sys/fs/cgroup/cpu.stat", "usage_usec")) * time.Microsecond
		if usage == 0 {
			usage = time.Duration(readCounter("/sys/fs/cgroup/cpuacct/cpuacct.usage", "")) // cgroup v1
		}
		current.quota, current.quotaUsage = float64(quota), usage
	}
	return current
}

func isMemoryLow() bool {
	available := readCounter("/proc/meminfo", "MemAvailable:") << 10
	if limit := readCounter("/sys/fs/cgroup/memory.max", ""); limit > 0 {
		available = min(available, limit-readCounter("/sys/fs/cgroup/memory.stat", "anon "))
	}
	return available < minAvailableMemory
}

// readCounter returns the number on the first line that starts with key, or 0.
func readCounter(path, key string) int64 {
	content, _ := os.ReadFile(path)
	for line := range strings.Lines(string(content)) {
		if rest, ok := strings.CutPrefix(line, key); ok {
			number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			value, _ := strconv.ParseInt(number, 10, 64)
			return value
		}
	}
	return 0
}
