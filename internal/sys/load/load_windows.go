package load

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func readSample() sample {
	var idle, kernel, user int64 // FILETIME values, in units of 100 ns
	getSystemTimes := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetSystemTimes")
	if ok, _, _ := getSystemTimes.Call(uintptr(unsafe.Pointer(&idle)), uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user))); ok == 0 {
		return sample{}
	}
	return sample{time: time.Now(), idle: time.Duration(idle) * 100 * time.Nanosecond}
}

func isMemoryLow() bool { return false }
