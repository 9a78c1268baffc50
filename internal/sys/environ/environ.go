// Package environ reads and edits an environment other than this process's own.
package environ

import (
	"runtime"
	"slices"
	"strings"
)

// List is variables as KEY=VALUE. The last of a key counts, and on Windows keys
// ignore case.
type List []string

// Of lists a map's variables, in order.
func Of(variables map[string]string) (l List) {
	for key, value := range variables {
		l = append(l, key+"="+value)
	}
	slices.Sort(l)
	return l
}

// Lookup is os.LookupEnv for these variables.
func (l List) Lookup(key string) (string, bool) {
	for _, entry := range slices.Backward(l) {
		if name, value, ok := strings.Cut(entry, "="); ok && isSameKey(name, key) {
			return value, true
		}
	}
	return "", false
}

// Get is os.Getenv for these variables.
func (l List) Get(key string) string {
	value, _ := l.Lookup(key)
	return value
}

// With returns a copy in which each entry has replaced any of the same key.
func (l List) With(entries ...string) List {
	l = slices.Clone(l)
	for _, entry := range entries {
		l = append(l.remove(getKey(entry)), entry)
	}
	return l
}

// Without returns a copy that lacks the keys.
func (l List) Without(keys ...string) List {
	l = slices.Clone(l)
	for _, key := range keys {
		l = l.remove(key)
	}
	return l
}

func (l List) remove(key string) List {
	return slices.DeleteFunc(l, func(entry string) bool { return isSameKey(getKey(entry), key) })
}

func getKey(entry string) string {
	key, _, _ := strings.Cut(entry, "=")
	return key
}

func isSameKey(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}
