package protocol

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"slices"
	"unicode/utf8"
)

// base64Suffix ends the name of a member whose strings are sent as base64. JSON
// strings are UTF-8, and arguments, variables and paths need not be.
const base64Suffix = "_base64"

// encodeNonUTF8 returns a string or a list of strings as bytes, or nil if JSON can hold it.
func encodeNonUTF8(value any) any {
	isInvalid := func(text string) bool { return !utf8.ValidString(text) }
	switch value := value.(type) {
	case string:
		if isInvalid(value) {
			return []byte(value)
		}
	case []string:
		if slices.ContainsFunc(value, isInvalid) {
			encoded := make([][]byte, len(value))
			for i, text := range value {
				encoded[i] = []byte(text)
			}
			return encoded
		}
	}
	return nil
}

// decodeNonUTF8 is the inverse of encodeNonUTF8. It leaves target unchanged if data is empty.
func decodeNonUTF8(data jsontext.Value, target any) (err error) {
	if len(data) == 0 {
		return nil
	}
	switch target := target.(type) {
	case *string:
		var decoded []byte
		err = Unmarshal(data, &decoded)
		*target = string(decoded)
	case *[]string:
		var decoded [][]byte
		err = Unmarshal(data, &decoded)
		for _, text := range decoded {
			*target = append(*target, string(text))
		}
	default:
		err = errors.New("only a string or a list of strings can be base64")
	}
	return err
}

func (c *Caller) decode(data jsontext.Value) error {
	wire := struct {
		*Caller
		Base64Dir jsontext.Value `json:"dir_base64"`
		Base64Env jsontext.Value `json:"env_base64"`
	}{Caller: c}
	err := Unmarshal(data, &wire)
	return cmp.Or(err, decodeNonUTF8(wire.Base64Dir, &c.Dir), decodeNonUTF8(wire.Base64Env, &c.Env))
}
