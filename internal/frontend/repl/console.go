package repl

import (
	"bytes"
	"os"

	"github.com/nyaosorg/go-ttyadapter/fav"
)

// notificationKey is a value that no terminal sends.
const notificationKey = "\x00news"

// keyboard passes the editor a notification as if it were a key, so that all drawing is
// done by one goroutine.
type keyboard struct {
	fav.Tty
	notifications <-chan struct{}
	// free is false while a command such as Ctrl+R reads keys for itself.
	free    bool
	reading chan keypress // nil unless a read is under way
}

type keypress struct {
	key string
	err error
}

// GetKey implements ttyadapter.Tty.
func (k *keyboard) GetKey() (string, error) {
	if k.reading == nil {
		k.reading = make(chan keypress, 1)
		go func(pressed chan<- keypress) {
			key, err := k.Tty.GetKey()
			pressed <- keypress{key, err}
		}(k.reading)
	}
	var notifications <-chan struct{}
	if k.free {
		notifications, k.free = k.notifications, false
	}
	select {
	case <-notifications:
		return notificationKey, nil
	case pressed := <-k.reading:
		k.reading = nil
		return pressed.key, pressed.err
	}
}

// rawOutput writes to a terminal in raw mode, where a line feed does not return the cursor.
type rawOutput struct{}

func (rawOutput) Write(p []byte) (int, error) {
	_, err := os.Stdout.Write(bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n")))
	return len(p), err
}
