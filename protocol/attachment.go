package protocol

import (
	"reflect"
	"strings"
)

// minAttachmentSize is about where escaping and parsing a text starts to dominate a call.
const minAttachmentSize = 32 << 10

// DetachText empties the first long string field of result, a pointer to a result
// type, and returns it with its JSON key. The key is "" if there is none.
func DetachText(result any) (key, text string) {
	value := reflect.ValueOf(result).Elem()
	if value.Kind() != reflect.Struct {
		return "", ""
	}
	for i := range value.NumField() {
		if target := reflect.Indirect(value.Field(i)); target.Kind() == reflect.String && target.Len() >= minAttachmentSize {
			if key, _, _ = strings.Cut(value.Type().Field(i).Tag.Get("json"), ","); key != "" && key != "-" {
				text = target.String()
				value.Field(i).SetZero()
				return key, text
			}
		}
	}
	return "", ""
}
