package jsonfile

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

// Checker is a struct with rules that tags cannot state. It is checked once filled.
type Checker interface{ Check() error }

// Closed is a struct that refuses unknown keys.
type Closed interface{ Closed() }

const maxSafeInteger = 1 << 53 // beyond it, JSON's numbers are not exact

// member is a struct's field under its key.
type member struct {
	key  string
	need []string
	reflect.StructField
}

var memberCache sync.Map // reflect.Type to []member

func getMembers(t reflect.Type) (members []member) {
	if cached, ok := memberCache.Load(t); ok {
		return cached.([]member)
	}
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			members = append(members, member{key, formatList(f.Tag.Get("need")), f})
		}
	}
	memberCache.Store(t, members)
	return members
}

func formatList(tag string) []string {
	return strings.FieldsFunc(tag, func(r rune) bool { return r == ',' })
}

func newError(format string, args ...any) *Error { return &Error{Cause: fmt.Sprintf(format, args...)} }

func (f *Error) prefixKey(key string) *Error {
	f.Key = join(key, f.Key)
	return f
}

// fill stores a decoded value. Its error's key starts from v.
func fill(v reflect.Value, value any, tag reflect.StructTag) *Error {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if v.Kind() == reflect.Interface {
		if value != nil {
			v.Set(reflect.ValueOf(value))
		}
		return nil
	}
	expected := getTypeName(v.Type())
	switch given := value.(type) {
	case bool:
		if expected == "boolean" {
			v.SetBool(given)
			return nil
		}
	case string:
		if expected == "string" {
			return fillString(v, given, tag)
		}
	case float64:
		if expected == "number" || expected == "integer" && given == math.Trunc(given) {
			return fillNumber(v, given, tag)
		}
	case []any:
		if expected == "array" {
			return fillList(v, given, tag)
		}
	case map[string]any:
		if v.Kind() == reflect.Map {
			return fillMap(v, given)
		} else if expected == "object" {
			return fillStruct(v, given)
		}
	}
	phrases := map[string]string{
		"boolean": "true or false", "string": "a string", "number": "a number", "integer": "a whole number", "array": "a list", "object": "an object",
	}
	return newError("must be %s, not %s", phrases[expected], formatExcerpt(value))
}

func formatExcerpt(value any) string {
	const most = 40
	text := []rune(Compact(value))
	if len(text) > most {
		text = append(text[:most], '…')
	}
	return string(text)
}

// getTypeName is what JSON Schema calls a type.
func getTypeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Float64:
		return "number"
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "string"
		}
		return "array"
	}
	return "object"
}

func fillString(v reflect.Value, text string, tag reflect.StructTag) *Error {
	if v.Kind() != reflect.Slice {
		v.SetString(text)
		return checkConstraint(v, tag)
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return newError("must be padded base64: %v", err)
	}
	v.SetBytes(data)
	return nil
}

func checkConstraint(v reflect.Value, tag reflect.StructTag) *Error {
	if err := protocol.ParseConstraint(tag).Check(v); err != nil {
		return AsError(err)
	}
	return nil
}

func parseBound(tag reflect.StructTag, name string) (float64, bool) {
	n, err := strconv.ParseFloat(tag.Get(name), 64)
	return n, err == nil
}

func fillNumber(v reflect.Value, n float64, tag reflect.StructTag) *Error {
	if v.CanInt() {
		v.SetInt(int64(max(min(n, maxSafeInteger), -maxSafeInteger)))
	} else {
		v.SetFloat(n)
	}
	return checkConstraint(v, tag)
}

func fillList(v reflect.Value, items []any, tag reflect.StructTag) *Error {
	if least, _ := parseBound(tag, "min"); float64(len(items)) < least {
		return newError("must hold at least %v", least)
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	if v.Type().Elem().Kind() != reflect.String {
		tag = "" // only an enum is about the items
	}
	for i, item := range items {
		if fileErr := fill(v.Index(i), item, tag); fileErr != nil {
			return fileErr.prefixKey(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func fillMap(v reflect.Value, object map[string]any) *Error {
	v.Set(reflect.MakeMap(v.Type()))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		item := reflect.New(v.Type().Elem()).Elem()
		if fileErr := fill(item, object[key], ""); fileErr != nil {
			return fileErr.prefixKey(key)
		}
		v.SetMapIndex(reflect.ValueOf(key), item)
	}
	return nil
}

func fillStruct(v reflect.Value, object map[string]any) *Error {
	members := getMembers(v.Type())
	kind, _ := object["type"].(string)
	for _, m := range members {
		switch value := object[m.key]; {
		case value != nil:
			if fileErr := fill(v.FieldByIndex(m.Index), value, m.Tag); fileErr != nil {
				return fileErr.prefixKey(m.key)
			}
		case slices.Contains(m.need, "*"):
			return newError("is missing").prefixKey(m.key)
		case slices.Contains(m.need, kind):
			return newError("is missing; %s needs it", kind).prefixKey(m.key)
		}
	}
	if _, closed := v.Addr().Interface().(Closed); closed {
		if fileErr := newUnknownKeyError(members, object); fileErr != nil {
			return fileErr
		}
	}
	if checker, ok := v.Addr().Interface().(Checker); ok {
		if err := checker.Check(); err != nil {
			return AsError(err)
		}
	}
	return nil
}

func newUnknownKeyError(members []member, object map[string]any) *Error {
	var known []string
	for _, m := range members {
		known = append(known, m.key)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(known, key) {
			return AsError(suggest.NewUnknownNameError("key", key, known)).prefixKey(key)
		}
	}
	return nil
}
