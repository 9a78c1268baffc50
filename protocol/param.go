package protocol

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Param is one field of an operation's arguments. It comes from these tags:
//
//	json       its name on the wire; "-" makes it CLI-only
//	flag       its flag and aliases, if not the JSON name; "-" makes it wire-only
//	arg        "required" or "optional" makes it positional, in field order;
//	           "verbatim" takes the rest of the line, even words that look like flags
//	listed     its name in agent-context, if not the JSON name
//	default    the value that replaces a zero value
//	min, max   a number's range; the minimum defaults to 0. On a string, min
//	           rejects an empty value, which would be taken for an omitted one
//	enum       the values that a string may have
//	prefix     an optional prefix of such a value; it also makes letter case irrelevant
//	conflicts  a flag that must not be given with it
//	requires   a flag that must be given with it
//	help       a one-line description
//
// The fields of an embedded struct count as the outer struct's.
type Param struct {
	Key       string   // empty when not on the wire
	Flags     []string // the name, then aliases; empty when not a flag
	Listed    string
	Default   string
	Conflicts string
	Requires  string
	Help      string
	Type      reflect.Type
	Constraint

	Positional, Required, Verbatim bool

	rejectsEmpty bool
	prefix       string
	index        []int
}

var paramCache sync.Map // reflect.Type to []Param

// ParamsOf lists the fields of an arguments struct.
func ParamsOf(args reflect.Type) []Param {
	if cached, ok := paramCache.Load(args); ok {
		return cached.([]Param)
	}
	var params []Param
	for _, f := range reflect.VisibleFields(args) {
		if !f.Anonymous && f.IsExported() {
			params = append(params, newParam(f))
		}
	}
	paramCache.Store(args, params)
	return params
}

func newParam(f reflect.StructField) Param {
	tag := f.Tag.Get
	p := Param{
		Default: tag("default"), Conflicts: tag("conflicts"), Requires: tag("requires"), Help: tag("help"),
		Positional: tag("arg") != "", Required: tag("arg") == "required", Verbatim: tag("arg") == "verbatim",
		Type: f.Type, Constraint: ParseConstraint(f.Tag), prefix: tag("prefix"), index: f.Index,
	}
	if key, _, _ := strings.Cut(tag("json"), ","); key != "-" {
		p.Key = key
	}
	flag := cmp.Or(tag("flag"), strings.ReplaceAll(p.Key, "_", "-"))
	if flag != "-" && !p.Positional {
		p.Flags = strings.Split(flag, ",")
	}
	name, _, _ := strings.Cut(flag, ",")
	p.Listed = cmp.Or(tag("listed"), p.Key, strings.ReplaceAll(name, "-", "_"))
	p.rejectsEmpty, p.Min = p.Min != "", cmp.Or(p.Min, "0")
	return p
}

// Label returns the name that messages use: --cols, or COLS.
func (p *Param) Label() string {
	switch {
	case p.Positional:
		return strings.ToUpper(p.Listed)
	case len(p.Flags) > 0:
		return "--" + p.Flags[0]
	}
	return p.Key
}

// IsSwitch reports whether the flag takes no value.
func (p *Param) IsSwitch() bool {
	return p.Type.Kind() == reflect.Bool || p.Type == reflect.TypeFor[*bool]()
}

// IsNumeric reports whether the parameter is a number.
func (p *Param) IsNumeric() bool {
	t := p.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Int || t.Kind() == reflect.Int64 || t.Kind() == reflect.Float64
}

// IsRepeatable reports whether the parameter takes any number of values.
func (p *Param) IsRepeatable() bool { return p.Type == reflect.TypeFor[[]string]() }

// Field returns the parameter within args, a pointer to its struct.
func (p *Param) Field(args any) reflect.Value {
	return reflect.ValueOf(args).Elem().FieldByIndex(p.index)
}

// Set stores a value given as text, or adds it to a repeatable parameter.
func (p *Param) Set(args any, text string) error {
	v := p.Field(args)
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch v.Kind() {
	case reflect.String:
		if text == "" && p.rejectsEmpty {
			return Usagef("%s is empty; was a variable not set?", p.Label())
		}
		v.SetString(text)
	case reflect.Slice:
		v.Set(reflect.Append(v, reflect.ValueOf(text)))
	case reflect.Bool:
		if text != "true" && text != "false" {
			return p.newValueError(text, "true or false")
		}
		v.SetBool(text == "true")
	case reflect.Float64:
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
			return p.newValueError(text, "a number")
		}
		v.SetFloat(f)
	default:
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil && n != math.MaxInt64 { // a huge timeout means no timeout
			return p.newValueError(text, "a whole number")
		}
		v.SetInt(n)
	}
	return p.validate(v)
}

// validate removes the prefix from v, and checks it against the constraint.
func (p *Param) validate(v reflect.Value) error {
	v = reflect.Indirect(v)
	if p.prefix != "" {
		v.SetString(strings.TrimPrefix(strings.ToUpper(v.String()), p.prefix))
	}
	if err := p.Check(v); err != nil {
		return p.newValueError(fmt.Sprint(v), err.Expected)
	}
	return nil
}

func (p *Param) newValueError(text, expected string) error {
	return &ValueError{param: p, Label: p.Label(), Value: text, Expected: expected}
}

// ValueError is a value that a parameter does not accept.
type ValueError struct {
	Label    string // of the parameter
	Value    string
	Expected string // such as "at least 1"

	param *Param
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("invalid value '%s' for %s: expected %s", e.Value, e.Label, e.Expected)
}

// Unwrap classifies the error as a usage error.
func (e *ValueError) Unwrap() error {
	return e.param.newError("invalid value '"+e.Value+"' for ", ": expected "+EscapeFormat(e.Expected))
}

// Normalize checks args, a pointer to an arguments struct, and replaces its
// zero values with their defaults.
func Normalize(args any) error {
	params := ParamsOf(reflect.TypeOf(args).Elem())
	isFlagSet := func(flag string) bool {
		return slices.ContainsFunc(params, func(p Param) bool {
			return slices.Contains(p.Flags, flag) && !p.Field(args).IsZero()
		})
	}
	for i := range params {
		p := &params[i]
		v := p.Field(args)
		switch {
		case v.IsZero() && p.Required && p.Key != "": // a zero that is out of range was omitted
			if err := p.validate(v); err != nil {
				return err
			}
		case v.IsZero():
		case p.Conflicts != "" && isFlagSet(p.Conflicts):
			return p.newError("", " cannot be used with %s", p.Conflicts)
		case p.Requires != "" && !isFlagSet(p.Requires):
			return p.newError("", " needs %s", p.Requires)
		default:
			if err := p.validate(v); err != nil {
				return err
			}
		}
	}
	for i := range params {
		if p := &params[i]; p.Default != "" && p.Field(args).IsZero() {
			if err := p.Set(args, p.Default); err != nil {
				return err
			}
		}
	}
	return nil
}

// newError returns a usage error that names p between two texts. Each %s of suffix takes one of flags.
func (p *Param) newError(prefix, suffix string, flags ...string) *Error {
	name := p.Label()
	if len(p.Flags) > 0 {
		name, flags = "%s", append([]string{p.Flags[0]}, flags...)
	}
	return OptionError(EscapeFormat(prefix)+name+suffix, flags...)
}
