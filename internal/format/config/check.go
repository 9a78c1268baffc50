package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

// schema declares the file's keys and types. It is used only through reflection.
type schema struct {
	Profiles map[string]struct {
		Scrollback     int                `json:"scrollback" max:"1000000"`
		Colors         map[string]string  `json:"colors"`
		Timeouts       protocol.Timeouts  `json:"timeouts"`
		Redact         []string           `json:"redact"`
		RedactPatterns []string           `json:"redact_patterns"`
		SelectedStyle  protocol.TextStyle `json:"selected_style"`
		FocusedStyle   protocol.TextStyle `json:"focused_style"`
		Recording      protocol.Recording `json:"recording"`
	} `json:"profiles"`
	Recording   protocol.Recording `json:"recording"`
	Trace       protocol.Trace     `json:"trace"`
	Browser     Browser            `json:"browser"`
	Test        Suite              `json:"test"`
	Diagnostics struct {
		Underscored int `json:"screen_history_limit" max:"50"`
		Dashed      int `json:"screen-history-limit" max:"50"`
	} `json:"diagnostics"`
}

func (f *file) check() error {
	if diagnostics, _ := f.root["diagnostics"].(table); diagnostics["screen_history_limit"] != nil && diagnostics["screen-history-limit"] != nil {
		return f.newKeyError([]string{"diagnostics", "screen-history-limit"}, errors.New("is also set as screen_history_limit; keep one"))
	}
	return f.checkTable(f.root, reflect.TypeFor[schema](), nil)
}

// checkTable checks each member against a struct or map type. It expands
// one-number paddings to tables, so that a profile can replace one side.
func (f *file) checkTable(t table, typ reflect.Type, path []string) error {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		key := append(slices.Clip(path), name)
		member, constraint, err := findMember(typ, name)
		if err != nil {
			return f.newKeyError(key, err)
		}
		if n, ok := t[name].(int64); ok && member == reflect.TypeFor[protocol.Padding]() {
			t[name] = table{"top": n, "right": n, "bottom": n, "left": n}
		}
		if expected := checkType(t[name], member); expected != "" {
			return f.newKeyError(key, fmt.Errorf("must be %s", expected))
		}
		if err := constraint.Check(reflect.ValueOf(t[name])); err != nil {
			return f.newKeyError(key, err)
		}
		if inner, ok := t[name].(table); ok {
			if err := f.checkTable(inner, member, key); err != nil {
				return err
			}
		} else if isTableList(member) {
			for _, item := range t[name].([]any) {
				if err := f.checkTable(item.(table), member.Elem(), key); err != nil {
					return err
				}
			}
		} else if err := checkValue(t[name], path[len(path)-1], name, typ); err != nil {
			return f.newKeyError(key, err)
		}
	}
	if typ == reflect.TypeFor[protocol.TextStyle]() {
		return f.checkTextStyle(t, path)
	}
	if typ == reflect.TypeFor[protocol.ImageStyle]() {
		return f.checkStyle(t, path)
	}
	return nil
}

func isTableList(typ reflect.Type) bool {
	return typ.Kind() == reflect.Slice && typ.Elem().Kind() == reflect.Struct
}

func (f *file) checkTextStyle(t table, path []string) error {
	var style protocol.TextStyle
	if err := cmp.Or(decode(t, &style), locator.CheckStyle(&style)); err != nil {
		return f.newKeyError(path, err)
	}
	return nil
}

func (f *file) checkStyle(t table, path []string) error {
	var style protocol.ImageStyle
	if err := decode(t, &style); err != nil {
		return f.newKeyError(path, err)
	}
	if err, ok := errors.AsType[*protocol.FieldError](style.Validate()); ok {
		return f.newKeyError(slices.Concat(path, err.Path), err.Err)
	}
	return nil
}

// findMember returns the type and constraint of the member name of typ, a struct or map type.
func findMember(typ reflect.Type, name string) (member reflect.Type, constraint protocol.Constraint, err error) {
	if typ.Kind() == reflect.Map {
		return typ.Elem(), constraint, nil
	}
	var keys []string
	for _, param := range protocol.ParamsOf(typ) {
		switch {
		case param.Key != name:
			keys = append(keys, param.Key)
		case param.Type.Kind() == reflect.Pointer:
			return param.Type.Elem(), param.Constraint, nil
		default:
			return param.Type, param.Constraint, nil
		}
	}
	if typ == reflect.TypeFor[schema]() {
		if _, _, err := findMember(typ.Field(0).Type.Elem(), name); err == nil {
			return nil, constraint, errors.New("unknown key here; it belongs in a profile, such as [profiles.default]")
		}
	}
	return nil, constraint, suggest.NewUnknownNameError("key", name, keys)
}

// checkType describes typ if the value is not of it, and otherwise returns "".
func checkType(value any, typ reflect.Type) string {
	var ok bool
	var expected string
	switch typ.Kind() {
	case reflect.String:
		_, ok = value.(string)
		expected = "a string, in quotes"
	case reflect.Bool:
		_, ok = value.(bool)
		expected = "true or false"
	case reflect.Int, reflect.Int64:
		n, isInt := value.(int64)
		ok, expected = isInt && n >= 0, "a whole number, 0 or more, without quotes or a unit"
	case reflect.Float64:
		_, isInt := value.(int64)
		x, isFloat := value.(float64)
		ok, expected = isInt || isFloat && !math.IsNaN(x) && !math.IsInf(x, 0), "a number"
	case reflect.Slice:
		items, isList := value.([]any)
		ok = isList && !slices.ContainsFunc(items, func(item any) bool { return checkType(item, typ.Elem()) != "" })
		if expected = `a list of strings, such as ["a", "b"]`; isTableList(typ) {
			expected = "a list of tables"
		}
	default:
		_, ok = value.(table)
		if expected = "a table"; typ == reflect.TypeFor[protocol.Padding]() {
			expected = "a whole number, or a table of top, right, bottom and left"
		}
	}
	if ok {
		return ""
	}
	return expected
}

// checkValue checks a value that has the right type. It is the member name of
// a table of type typ, which is itself called parent.
func checkValue(value any, parent, name string, typ reflect.Type) error {
	switch {
	case typ == reflect.TypeFor[Environment]():
	case typ.Kind() == reflect.Map:
		_, err := Palette(map[string]string{name: value.(string)})
		return err
	case name == "directory" && strings.TrimSpace(value.(string)) == "":
		return errors.New("must not be empty; leave the key out for the default")
	case name == "mode":
		return checkMode(parent, value.(string))
	case name == "format" && parent == "recording":
		return checkCastFormat(value.(string))
	case name == "redact_patterns":
		for _, pattern := range value.([]any) {
			if _, err := textmatch.Compile(pattern.(string), true); err != nil && pattern != "" {
				return err
			}
		}
	}
	return nil
}
