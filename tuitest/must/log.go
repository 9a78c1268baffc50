package must

import (
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Package testing has no API for reading what t.Error was given, so this file uses its
// unexported fields. If a Go release changes them, reports lack the message, and nothing else changes.

// getField returns a pointer to a field of the struct that pointer refers to, or nil if it has none of that name and type.
func getField[T any](pointer reflect.Value, name string) *T {
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return nil
	}
	description, ok := pointer.Type().Elem().FieldByName(name)
	if !ok || description.Type != reflect.TypeFor[T]() {
		return nil
	}
	field, err := pointer.Elem().FieldByIndexErr(description.Index)
	if err != nil {
		return nil
	}
	return (*T)(field.Addr().UnsafePointer())
}

// verboseLog copies what go test -v prints. The printer's mutex guards it.
type verboseLog struct {
	io.Writer
	currentTestName *string
	byTestName      map[string]*strings.Builder
}

func (l *verboseLog) Write(data []byte) (int, error) {
	for name, log := range l.byTestName {
		if strings.HasPrefix(*l.currentTestName+"/", name+"/") { // the test or one of its subtests
			log.Write(data)
		}
	}
	return l.Writer.Write(data)
}

// captureLog returns a function that returns the test's log, to be called once.
func captureLog(tb testing.TB) (readLog func() string) {
	test := reflect.ValueOf(tb)
	mutex, output := getField[sync.RWMutex](test, "mu"), getField[[]byte](test, "output")
	if mutex == nil || output == nil {
		return func() string { return "" }
	}
	printer := test.Elem().FieldByName("chatty") // nil without -v
	printerMutex, writer, testName := getField[sync.Mutex](printer, "lastNameMu"), getField[io.Writer](printer, "w"), getField[string](printer, "lastName")
	if printerMutex == nil || writer == nil || testName == nil {
		return func() string {
			mutex.RLock()
			defer mutex.RUnlock()
			return string(*output)
		}
	}
	printerMutex.Lock()
	defer printerMutex.Unlock()
	log, isInstalled := (*writer).(*verboseLog)
	if !isInstalled {
		log = &verboseLog{*writer, testName, map[string]*strings.Builder{}}
		*writer = log
	}
	captured := &strings.Builder{}
	log.byTestName[tb.Name()] = captured
	return func() string {
		printerMutex.Lock()
		defer printerMutex.Unlock()
		delete(log.byTestName, tb.Name())
		return captured.String()
	}
}

// findFailureInLog returns the first entry of a test's log that did not come from Log or Logf.
func findFailureInLog(log string) (message, location string) {
	lines := strings.Split(strings.NewReplacer("\x0e", "", "\x0f", "").Replace(log), "\n") // go test -json marks errors with these
	entryPattern, logCallPattern := regexp.MustCompile(`^( +)(\S.*?\.go):(\d+): ?(.*)`), regexp.MustCompile(`\.Logf?\(`)
	for i, line := range lines {
		entry := entryPattern.FindStringSubmatch(line)
		if entry == nil {
			continue
		}
		path := protocol.Caller{Dir: packageDir}.Abs(entry[2])
		source, _ := files.ReadText(path) // a helper in another package has only its base name
		sourceLines := strings.Split(source, "\n")
		if number, _ := strconv.Atoi(entry[3]); number >= 1 && number <= len(sourceLines) && logCallPattern.MatchString(sourceLines[number-1]) {
			continue
		}
		message = entry[4]
		for _, next := range lines[i+1:] {
			continuation, ok := strings.CutPrefix(next, entry[1]+"    ")
			if !ok {
				break
			}
			message += "\n" + continuation
		}
		return message, path + ":" + entry[3]
	}
	return "", ""
}
