package protocol

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// MaxMessage is the maximum size of a request, in bytes.
const MaxMessage = 32 << 20

// Methods of the connection itself, which reach no session.
const (
	// MethodPing is answered at once, to show that the server is alive.
	MethodPing = "ping"
	// MethodCancel cancels the request whose id is in its CancelParams.
	MethodCancel = "cancel"
)

// CancelParams names the request to cancel.
type CancelParams struct {
	ID jsontext.Value `json:"id"`
}

// Message is a JSON-RPC 2.0 request, notification or response. A request's
// params are its operation's arguments, and beside them "session" and "caller".
type Message struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id,omitempty"`
	Method  string         `json:"method,omitempty"`
	Params  jsontext.Value `json:"params,omitempty"`
	Result  jsontext.Value `json:"result,omitempty"`
	// Error is a WireError. Preparing its decoder takes 5% of a CLI call, so
	// it is decoded only if present.
	Error jsontext.Value `json:"error,omitempty"`
}

// ParseReply parses a message from a server. Unlike Unmarshal it does not copy
// a result, which can be megabytes: the Message's values are slices of data.
func ParseReply(data []byte) (*Message, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsonOptions) // it reads a Buffer in place
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != jsontext.KindBeginObject {
		return nil, cmp.Or(err, errors.New("a JSON-RPC message must be an object"))
	}
	message := new(Message)
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return message, err
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		switch value = data[end-len(value) : end : end]; name {
		case "id":
			message.ID = value
		case "params":
			message.Params = value
		case "result":
			message.Result = value
		case "error":
			message.Error = value
		case "method":
			if err := Unmarshal(value, &message.Method); err != nil {
				return nil, err
			}
		}
	}
}

// WireError is an Error as JSON-RPC carries it.
type WireError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    *Error `json:"data,omitempty"`
}

// JSON-RPC error codes: the standard's, then ours.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeNoMethod       = -32601
	CodeInvalidParams  = -32602
	CodeInternal       = -32603

	CodeDaemon    = -32000
	CodeAssertion = -32001
	CodeNoSession = -32002
	CodeDenied    = -32004
	CodeCancelled = -32005
)

// Wire converts the error to its JSON-RPC form.
func (e *Error) Wire() *WireError {
	code := CodeInternal
	switch {
	case ReasonOf(e) == ReasonCancelled:
		code = CodeCancelled
	case ReasonOf(e) == ReasonDenied:
		code = CodeDenied
	case e.Kind == KindAssertion:
		code = CodeAssertion
	case e.Kind == KindUsage:
		code = CodeInvalidParams
	case e.Kind == KindNoSession:
		code = CodeNoSession
	case e.Kind == KindDaemon:
		code = CodeDaemon
	}
	summary := e.Message
	if e.Details != nil {
		summary = e.Details.Summary
	}
	return &WireError{Code: code, Message: strings.ReplaceAll(summary, "\n", `\n`), Data: e}
}

// Err is the inverse of Error.Wire.
func (w *WireError) Err() *Error {
	if w.Data != nil {
		return w.Data
	}
	return &Error{Kind: KindDaemon, Message: w.Message}
}

// WireArgs returns the arguments that were given, by their names on the wire.
func WireArgs(args any) map[string]any {
	given := map[string]any{}
	for _, p := range ParamsOf(reflect.TypeOf(args).Elem()) {
		if v := p.Field(args); p.Key != "" && !v.IsZero() {
			given[p.Key] = v.Interface()
		}
	}
	return given
}

// EncodeParams returns the request's JSON-RPC params.
func (r *Request) EncodeParams() (jsontext.Value, error) {
	params, _ := jsontext.AppendQuote([]byte(`{"session":`), r.Session) // the error is for invalid UTF-8, which it replaces
	params, argsErr := appendMembers(params, r.Args)
	params, callerErr := appendMembers(append(params, `,"caller":{`...), &r.Caller)
	return append(params, "}}"...), cmp.Or(argsErr, callerErr)
}

// appendMembers appends the members of WireArgs(args) to an unfinished JSON
// object. It encodes scalars itself, because the first use of Marshal in a
// process takes 3% of a CLI call.
func appendMembers(dst []byte, args any) ([]byte, error) {
	for name, value := range WireArgs(args) {
		if dst[len(dst)-1] != '{' {
			dst = append(dst, ',')
		}
		if encoded := encodeNonUTF8(value); encoded != nil {
			name, value = name+base64Suffix, encoded
		} else if pointer, ok := value.(*int); ok {
			value = *pointer
		}
		dst = append(dst, `"`+name+`":`...)
		switch value := value.(type) {
		case string:
			dst, _ = jsontext.AppendQuote(dst, value)
		case int, int64, bool:
			dst = fmt.Append(dst, value)
		default:
			data, err := Marshal(value)
			if err != nil {
				return dst, err
			}
			dst = append(dst, data...)
		}
	}
	return dst, nil
}

// DecodeRequest is the inverse of EncodeParams. A name that op does not have
// is an error, so that a typo cannot weaken a check.
func DecodeRequest(op *Spec, params jsontext.Value) (*Request, error) {
	r := &Request{Op: op, Session: DefaultSession, Args: reflect.New(op.Args).Interface()}
	var members map[string]jsontext.Value
	// Some JSON-RPC libraries send an empty array when there are no params.
	if len(bytes.Trim(params, "[] \t\r\n")) > 0 && Unmarshal(params, &members) != nil {
		return r, Usagef("%s: params must be an object; positional params are not supported", op.Name)
	}
	var memberErr error
	for key, value := range members { // continues after an error, so that the caller's version can be checked
		if err := r.decodeMember(key, value); err != nil {
			memberErr = Usagef("%s: %s: %v", op.Name, key, err)
		}
	}
	return r, memberErr
}

func (r *Request) decodeMember(key string, value jsontext.Value) error {
	switch key {
	case "session":
		return Unmarshal(value, &r.Session)
	case "caller":
		return r.Caller.decode(value)
	}
	key, isBase64 := strings.CutSuffix(key, base64Suffix)
	params := ParamsOf(r.Op.Args)
	i := slices.IndexFunc(params, func(p Param) bool { return p.Key == key && key != "" })
	if i < 0 {
		return Usagef("no such parameter in tui-test %s", Version)
	}
	if string(value) == "null" {
		return nil
	}
	field := params[i].Field(r.Args)
	if isBase64 {
		return decodeNonUTF8(value, field.Addr().Interface())
	}
	err := UnmarshalStrict(value, field.Addr().Interface())
	if typeErr, ok := errors.AsType[*TypeError](err); ok {
		return fmt.Errorf("%w (%s)", err, cmp.Or(typeErr.Field, params[i].Help, key))
	} else if err != nil {
		return err
	}
	return params[i].validate(field)
}
