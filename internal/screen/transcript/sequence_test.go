package transcript

import (
	"strings"
	"testing"
)

func TestTruncatedBufferResumesOutsideAnySequence(t *testing.T) {
	payload := strings.Repeat("QUJD", (Limit+1<<20)/4)
	for name, output := range map[string]string{
		"sixel":     "\x1bPq\a" + payload + "\x1b\\",
		"kitty":     strings.Repeat("\x1b_Gm=1;"+payload[:4096]+"\x1b\\", 2300),
		"OSC":       "\x1b]1337;File=:" + payload + "\a",
		"CSI":       strings.Repeat("\x1b[38;5;100m", Limit/10),
		"character": "\x1b(B" + strings.Repeat("密", Limit/2),
	} {
		var b Buffer
		b.Append([]byte(output + "done"))
		data, lost := b.Slice(0, b.End())
		stream := NewStream()
		stream.Feed(data)
		if text := strings.TrimLeft(string(stream.Text()), "密"); text != "done" || lost+int64(len(data)) != b.End() {
			t.Errorf("%s: got %.40q after %d lost bytes", name, text, lost)
		}
	}
}
