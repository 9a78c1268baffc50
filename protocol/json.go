package protocol

import (
	"bytes"
	jsonv1 "encoding/json" // only for the options that v2 does not export
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// jsonOptions define the JSON of the wire and of stored files. They differ from
// the defaults of encoding/json/v2: omitempty omits 0 and false but keeps a
// pointer to either, a nil slice or map is null, map keys are sorted, names
// match in any letter case, the last of duplicate names wins, and invalid UTF-8
// becomes U+FFFD.
var jsonOptions = json.JoinOptions(
	jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false), jsontext.EscapeForHTML(false),
)

// JSONOptions returns the options that Marshal and Unmarshal use, followed by
// overrides, for a caller that encodes to or decodes from a stream.
func JSONOptions(overrides ...json.Options) json.Options {
	if len(overrides) == 0 {
		return jsonOptions
	}
	return json.JoinOptions(jsonOptions, json.JoinOptions(overrides...))
}

// Marshal encodes value as JSON.
func Marshal(value any, overrides ...json.Options) ([]byte, error) {
	return json.Marshal(value, JSONOptions(overrides...))
}

// AppendReply appends a result, an error or an event to dst as Marshal encodes it.
func AppendReply(dst []byte, value any) ([]byte, error) {
	dst = slices.Grow(dst, 512+estimateJSONSize(reflect.ValueOf(value)))
	if cells, ok := value.(*Cells); ok && cells.Cells != nil {
		return appendCells(dst, cells.Cells)
	}
	buffer := bytes.NewBuffer(dst)
	err := json.MarshalWrite(buffer, value, jsonOptions)
	return buffer.Bytes(), err
}

// estimateJSONSize lets a reply be allocated once: growing a buffer to
// megabytes costs more than filling it.
func estimateJSONSize(v reflect.Value) (size int) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.String:
		size = v.Len() + v.Len()/2 // the encoder reallocates a buffer that is three quarters full
	case reflect.Slice:
		size = v.Len() * 2 * int(v.Type().Elem().Size())
	case reflect.Struct:
		for i := range v.NumField() {
			size += estimateJSONSize(v.Field(i))
		}
	}
	return size
}

// IsValidJSON reports whether data has a syntax that Unmarshal accepts.
func IsValidJSON(data []byte) bool { return jsontext.Value(data).IsValid(jsonOptions) }

// Unmarshal decodes JSON into target, and ignores unknown names. It stops at
// the first error, and may have modified target by then.
func Unmarshal(data []byte, target any) error { return json.Unmarshal(data, target, jsonOptions) }

// UnmarshalPartial is like Unmarshal, but decodes the other members too before
// it reports a value of the wrong type.
func UnmarshalPartial(data []byte, target any) error {
	return json.Unmarshal(data, target, jsonOptions, jsonv1.ReportErrorsWithLegacySemantics(true))
}

// UnmarshalStrict is like Unmarshal, but rejects unknown names, so that a
// misspelled one cannot weaken a check. A value of the wrong type is a *TypeError.
func UnmarshalStrict(data []byte, target any) error {
	err := json.Unmarshal(data, target, jsonOptions, json.RejectUnknownMembers(true))
	cause, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok || cause.GoType == nil:
		return err
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("unknown field %q", cause.JSONPointer.LastToken())
	}
	names := slices.DeleteFunc(slices.Collect(cause.JSONPointer.Tokens()), isArrayIndex)
	return &TypeError{Field: strings.Join(names, "."), Expected: describeType(cause.GoType), Actual: describeJSONValue(cause)}
}

// UnmarshalStrictField is like UnmarshalStrict, but the message of a *TypeError starts with its field.
func UnmarshalStrictField(data []byte, target any) error {
	err := UnmarshalStrict(data, target)
	if typeErr, ok := errors.AsType[*TypeError](err); ok && typeErr.Field != "" {
		return fmt.Errorf("%s: %w", typeErr.Field, err)
	}
	return err
}

func isArrayIndex(token string) bool { return strings.Trim(token, "0123456789") == "" }

// TypeError is a JSON value that its field cannot hold.
type TypeError struct {
	Field    string // such as style.bold; empty for the top-level value
	Expected string // such as "a string"
	Actual   string // the JSON type
}

func (e *TypeError) Error() string { return "expected " + e.Expected + ", got " + e.Actual }

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "a base64 string"
		}
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}

func describeJSONValue(cause *json.SemanticError) string {
	switch cause.JSONKind {
	case jsontext.KindBeginObject:
		return "object"
	case jsontext.KindBeginArray:
		return "array"
	case jsontext.KindTrue, jsontext.KindFalse:
		return "bool"
	case jsontext.KindNumber: // JSONValue is set if it is a fraction or out of range
		return strings.TrimSpace("number " + string(cause.JSONValue))
	}
	return cause.JSONKind.String()
}
