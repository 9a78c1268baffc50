package tuitest_test

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest"
)

// step is one call of the scenario that every library passes.
type step struct {
	Call         string
	On           []step
	Args         []jsontext.Value
	Options      map[string]any
	Expected     any
	ErrorKind    string `json:"error_kind"`
	ErrorMessage string `json:"error_message"`
}

func TestScenario(t *testing.T) {
	testenv.Need(t, "bash")
	text, err := os.ReadFile("../sdk/scenario.json")
	check(t, err)
	for _, c := range decode[struct {
		Cases []struct {
			Name  string
			Steps []step
		}
	}](text).Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			p := player{term: run(t, "true")} // Go has no Terminal that was never opened
			check(t, p.term.Close())
			defer func() { check(t, p.term.Close()) }()
			for i, s := range c.Steps {
				actual, err := p.play(t.Context(), s)
				failure, failed := errors.AsType[*tuitest.Error](err)
				if failed && (string(failure.Kind) != s.ErrorKind || !strings.Contains(failure.Message, s.ErrorMessage)) ||
					!failed && (err != nil || s.ErrorKind != "" || s.Expected != nil && !matchesExpected(actual, s.Expected)) {
					t.Fatalf("step %d, %s, gave %v, %v", i, s.Call, actual, err)
				}
			}
		})
	}
}

func decode[T any](text []byte) (value T) {
	if err := protocol.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}

func encode(value any) []byte {
	text, _ := protocol.Marshal(value) // it came from JSON, or is bound for it
	return text
}

type player struct{ term *tuitest.Terminal }

func (p *player) play(ctx context.Context, s step) (result any, err error) {
	var opened *tuitest.Terminal
	switch s.Call {
	case "open":
		opened, err = tuitest.Open(ctx, append(convertOptions(s), tuitest.NoRC())...)
	case "run":
		opened, err = tuitest.Run(ctx, decode[[]string](encode(s.Args)), convertOptions(s)...)
	default:
		results := p.invoke(ctx, p.locate(ctx, s.On), s)
		if err, _ = results[len(results)-1].Interface().(error); len(results) > 1 {
			result = decode[any](encode(results[0].Interface()))
		}
	}
	p.term = cmp.Or(opened, p.term)
	return result, err
}

func (p *player) locate(ctx context.Context, chain []step) reflect.Value {
	on := reflect.ValueOf(p.term)
	for _, stage := range chain {
		on = p.invoke(ctx, on, stage)[0]
	}
	return on
}

// invoke calls the Go method that has a step's Python name.
func (p *player) invoke(ctx context.Context, on reflect.Value, s step) []reflect.Value {
	var name string
	for _, word := range strings.FieldsFunc(s.Call, func(c rune) bool { return c == '_' }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	method := cmp.Or(on.MethodByName(name), on.MethodByName(strings.TrimPrefix(name, "Get")))
	var in []reflect.Value
	if method.Type().NumIn() > 0 && method.Type().In(0) == reflect.TypeFor[context.Context]() {
		in = append(in, reflect.ValueOf(ctx))
	}
	for _, arg := range s.Args {
		in = append(in, p.convertArgument(ctx, s, arg))
	}
	for _, o := range convertOptions(s) {
		in = append(in, reflect.ValueOf(o))
	}
	return method.Call(in)
}

func (p *player) convertArgument(ctx context.Context, s step, arg []byte) reflect.Value {
	switch {
	case s.Call == "get_by_style":
		return reflect.ValueOf(decode[tuitest.Style]([]byte(strings.NewReplacer("foreground", "fg", "background", "bg").Replace(string(arg)))))
	case arg[0] == '{':
		return p.locate(ctx, decode[struct{ Locator []step }](arg).Locator)
	case arg[0] == '[':
		return reflect.ValueOf(decode[[]string](arg))
	case arg[0] == '"':
		return reflect.ValueOf(decode[string](arg))
	}
	return reflect.ValueOf(decode[int](arg))
}

func convertOptions(s step) (opts []tuitest.Option) {
	for key, value := range s.Options {
		switch v := value.(type) {
		case float64:
			opts = append(opts, tuitest.With(key, int(v)))
		case map[string]any:
			for name, text := range v {
				opts = append(opts, tuitest.Env(name+"="+text.(string)))
			}
		default:
			opts = append(opts, tuitest.With(strings.TrimSuffix(key, "_"), v))
		}
	}
	return opts
}

// matchesExpected is equality, except that an object need only have the keys of expected.
func matchesExpected(actual, expected any) bool {
	ok := true
	switch expected := expected.(type) {
	case map[string]any:
		object, _ := actual.(map[string]any)
		for key := range expected {
			ok = ok && matchesExpected(object[key], expected[key])
		}
	case []any:
		list, _ := actual.([]any)
		ok = len(list) == len(expected)
		for i := range expected {
			ok = ok && matchesExpected(list[i], expected[i])
		}
	default:
		ok = actual == expected
	}
	return ok
}
