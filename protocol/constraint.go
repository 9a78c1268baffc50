package protocol

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Constraint is the enum, min and max tags of a struct field. Flags, JSON-RPC
// params, tui-test.toml and JSON scripts are all validated with it.
type Constraint struct {
	Enum     []string
	Min, Max string // empty if unbounded
}

// ParseConstraint reads a Constraint from a field's tag.
func ParseConstraint(tag reflect.StructTag) Constraint {
	c := Constraint{Min: tag.Get("min"), Max: tag.Get("max")}
	if enum := tag.Get("enum"); enum != "" {
		c.Enum = strings.Split(enum, ",")
	}
	return c
}

// ConstraintError is a value that violates a Constraint.
type ConstraintError struct {
	Expected string // such as "at least 1"
	Actual   string // a string is quoted
}

func (e *ConstraintError) Error() string { return "must be " + e.Expected + ", not " + e.Actual }

// Check returns nil if value, or what it points to, satisfies the constraint.
// Only strings and numbers can violate one.
func (c Constraint) Check(value reflect.Value) *ConstraintError {
	var number float64
	switch value = reflect.Indirect(value); {
	case value.Kind() == reflect.String && c.Enum != nil && !slices.Contains(c.Enum, value.String()):
		return &ConstraintError{"one of " + strings.Join(c.Enum, ", "), fmt.Sprintf("%.40q", value)}
	case value.CanInt():
		number = float64(value.Int())
	case value.CanFloat():
		number = value.Float()
	default:
		return nil
	}
	if c.Min != "" && cmp.Less(number, parseBound(c.Min)) { // NaN is less than any number
		return &ConstraintError{"at least " + c.Min, fmt.Sprint(value)}
	}
	if c.Max != "" && number > parseBound(c.Max) {
		return &ConstraintError{"at most " + c.Max, fmt.Sprint(value)}
	}
	return nil
}

func parseBound(tagValue string) float64 {
	bound, _ := strconv.ParseFloat(tagValue, 64) // a literal in the source
	return bound
}

// FieldError is an invalid value in a nested struct.
type FieldError struct {
	Path []string // the JSON keys, outermost first
	Err  error
}

func (e *FieldError) Error() string { return strings.Join(e.Path, ".") + ": " + e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// CheckFields checks each non-zero field of the struct that value points to,
// and of the structs nested in it, against its Constraint. It returns the first violation.
func CheckFields(value any) *FieldError {
	for _, param := range ParamsOf(reflect.TypeOf(value).Elem()) {
		field := param.Field(value)
		if field.IsZero() {
			continue
		}
		if field = reflect.Indirect(field); field.Kind() == reflect.Struct {
			if err := CheckFields(field.Addr().Interface()); err != nil {
				return &FieldError{append([]string{param.Key}, err.Path...), err.Err}
			}
		} else if err := param.Check(field); err != nil {
			return &FieldError{[]string{param.Key}, err}
		}
	}
	return nil
}
