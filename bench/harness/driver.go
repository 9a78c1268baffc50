package harness

import (
	"bufio"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// Driver is a program that times work from inside another language. For each
// line of JSON that it reads, a name and arguments, it prints one line of JSON.
type Driver struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	answers *bufio.Reader
}

// StartDriver runs a driver until Close.
func StartDriver(argv ...string) *Driver {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stderr = os.Stderr
	d := &Driver{cmd, Must(cmd.StdinPipe()), bufio.NewReader(Must(cmd.StdoutPipe()))}
	Check(cmd.Start())
	return d
}

// Call runs one of the driver's functions, and decodes its answer into result.
func (d *Driver) Call(result any, name string, args ...any) {
	Check(json.MarshalEncode(jsontext.NewEncoder(d.in), append([]any{name}, args...)))
	answer, err := d.answers.ReadBytes('\n')
	if err != nil {
		Check(fmt.Errorf("the driver failed at %s: %w", name, err))
	}
	Check(json.Unmarshal(answer, result))
}

// Work returns a function of the driver whose answer is the seconds that it took.
func (d *Driver) Work(name string, args ...any) Timed {
	return func() time.Duration {
		var seconds float64
		d.Call(&seconds, name, args...)
		return time.Duration(seconds * float64(time.Second))
	}
}

// Close ends the driver.
func (d *Driver) Close() {
	_ = d.in.Close()
	_ = d.cmd.Wait() // Work has reported any failure
}
