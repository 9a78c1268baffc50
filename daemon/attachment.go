package daemon

import (
	"fmt"
	"unsafe"

	"tuitest.example/tui-test/protocol"
)

// attachedResult is a result whose member key is sent as raw bytes after the
// reply. That spares escaping and parsing it.
type attachedResult struct {
	result    any
	key, text string
}

// detachText returns an attachedResult if result has a long text, and otherwise result.
func detachText(result any) any {
	if key, text := protocol.DetachText(result); key != "" {
		return attachedResult{result, key, text}
	}
	return result
}

// splitAttachment returns the JSON member that announces value's attachment, the
// value to encode, and the attachment. Only an attachedResult has one.
func splitAttachment(value any) (header string, encodable any, attachment []byte) {
	r, ok := value.(attachedResult)
	if !ok {
		return "", value, nil
	}
	header = fmt.Sprintf(`"attachment":{"key":%q,"size":%d},`, r.key, len(r.text))
	return header, r.result, unsafe.Slice(unsafe.StringData(r.text), len(r.text)) // an io.Writer only reads it
}
