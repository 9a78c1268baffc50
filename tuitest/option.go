package tuitest

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"tuitest.example/tui-test/protocol"
)

// Option changes one call, as a flag changes a command. An option that the call does not support
// is an [ErrUsage], so that a mistake cannot weaken a check.
type Option struct {
	params []param
}

type param struct {
	key   string
	value any
}

// With sets any parameter by its name on the wire, such as "include_colors".
func With(key string, value any) Option { return Option{[]param{{key, value}}} }

// apply sets fields of the struct that args points to. Lists are added to.
func apply(args any, call string, opts []Option) error {
	for _, o := range opts {
		fields := protocol.ParamsOf(reflect.TypeOf(args).Elem())
		for _, p := range o.params {
			i := slices.IndexFunc(fields, func(f protocol.Param) bool { return f.Key == p.key })
			if i < 0 || p.key == "" {
				return protocol.Usagef("%s has no option '%s'", call, p.key)
			}
			if !assign(fields[i].Field(args), p.value) {
				return protocol.Usagef("%s: option '%s' takes a %s, not a %T", call, p.key, fields[i].Type, p.value)
			}
		}
	}
	return nil
}

func assign(field reflect.Value, value any) bool {
	if r, ok := value.(protocol.Region); ok && field.Kind() == reflect.String {
		value = fmt.Sprintf("%d,%d,%d,%d", r.X, r.Y, r.W, r.H)
	}
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt() && (field.CanInt() || field.CanFloat()):
		field.Set(v.Convert(field.Type()))
	case value == nil || v.Type() != field.Type():
		return false
	case v.Kind() == reflect.Slice:
		field.Set(reflect.AppendSlice(field.Slice3(0, field.Len(), field.Len()), v))
	default:
		field.Set(v)
	}
	return true
}

// toMilliseconds rounds up, as 0 would mean a single check.
func toMilliseconds(d time.Duration) int64 {
	if d%time.Millisecond > 0 {
		return d.Milliseconds() + 1
	}
	return max(d.Milliseconds(), 0)
}

// settings are the options that a Terminal keeps for itself.
type settings struct {
	Name          string       `json:"name"`
	OperationName string       `json:"operation_name"`
	Retries       int          `json:"retries"`
	SnapshotDir   string       `json:"snapshot_dir"`
	OnWarning     func(string) `json:"on_warning"`
}
