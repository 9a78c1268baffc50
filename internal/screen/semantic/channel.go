// Package semantic implements the terminal's end of Termwright's side channel, version 3. An
// instrumented program sends its widget tree over a socket, and marks the end of each frame in its
// output. A tree is published once both have arrived. The package finds nodes and verifies click
// targets. It sends no input, never waits, and never infers a role from text.
package semantic

import (
	"bufio"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// Channel accepts one program at a time, for the lifetime of its terminal.
type Channel struct {
	listener *ipc.Listener
	address  string
	token    string

	// mu belongs to the caller, which holds it to call Feed and to read these fields.
	mu      sync.Locker
	changed func()

	// Tree is the latest whole revision, or nil while no program has one.
	Tree *Tree
	// Ended says why the last program's trees stopped, if it did not just exit.
	Ended error
	// Log is the latest records that programs have sent.
	Log []protocol.LogRecord

	program *program
	epoch   uint64 // incremented whenever earlier node IDs become invalid
	conns   map[io.Closer]bool
	scanner markerScanner
}

// program is the client that is connected.
type program struct {
	session      string
	capabilities []string
	stableIDs    bool
	epoch        uint64

	trees        []*Tree // received before their markers
	frames       []frame // received before their trees
	lastActivity time.Time
}

func (p *program) hasCapability(capability string) bool {
	return slices.Contains(p.capabilities, capability)
}

// Listen binds an address. Connections are queued until Serve.
func Listen(address string) (*Channel, error) {
	listener, err := ipc.Listen(address)
	if err != nil {
		return nil, err
	}
	var secret [32]byte
	_, _ = rand.Read(secret[:]) // it never fails
	return &Channel{listener: listener, address: address, token: base64.RawURLEncoding.EncodeToString(secret[:])}, nil
}

// Env returns the variables with which a program connects to the channel.
func (c *Channel) Env() []string {
	return []string{"TERMWRIGHT_ENDPOINT=" + c.address, "TERMWRIGHT_TOKEN=" + c.token}
}

// Serve starts accepting connections. It calls changed, with mu held, whenever Tree is replaced.
func (c *Channel) Serve(mu sync.Locker, changed func()) {
	c.mu, c.changed, c.conns = mu, changed, map[io.Closer]bool{}
	go func() {
		for {
			conn, err := c.listener.Accept()
			if err != nil {
				return
			}
			go c.serveConnection(conn)
		}
	}()
}

// Close releases the address and closes the connections. It locks mu.
func (c *Channel) Close() {
	_ = c.listener.Close()
	if c.mu == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for conn := range c.conns {
		_ = conn.Close()
	}
}

func (c *Channel) withLock(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	work()
}

func (c *Channel) serveConnection(conn io.ReadWriteCloser) {
	defer conn.Close()
	c.withLock(func() { c.conns[conn] = true })
	in := bufio.NewReader(conn)
	p, err := c.handleHello(in, conn)
	if err == nil {
		err = c.readMessages(p, in, conn)
	}
	refused, _ := errors.AsType[*protocolError](err)
	c.withLock(func() {
		delete(c.conns, conn)
		if c.program != p {
			return
		}
		if c.program = nil; refused != nil {
			c.Ended = refused
		}
		if c.Tree != nil { // a dead program's buttons must not be found
			c.replace(nil)
		}
	})
	if refused != nil {
		_ = writeMessage(conn, object{"type": "error", "code": refused.code, "message": refused.message}) // the peer may have disconnected
	}
}

func (c *Channel) handleHello(in io.Reader, out io.Writer) (p *program, err error) {
	hello, err := readMessage(in)
	switch {
	case err != nil:
		return nil, err
	case hello.Type != "hello":
		return nil, newMalformedError("the first message was not a hello")
	case subtle.ConstantTimeCompare([]byte(hello.Token), []byte(c.token)) != 1:
		return nil, &protocolError{"bad-token", "the token is not this session's"}
	case hello.Protocol != wireVersion:
		return nil, &protocolError{"bad-version", fmt.Sprintf("the program speaks %.40q, and not %s; use termwright 0.4 or later", hello.Protocol, wireVersion)}
	}
	c.withLock(func() {
		if c.program == nil {
			c.epoch++
			p = &program{
				session: fmt.Sprint("s", c.epoch), capabilities: hello.Capabilities, epoch: c.epoch,
				stableIDs: hello.Probe.IdentityKind != "frame-local", lastActivity: time.Now(),
			}
			c.program, c.Ended = p, nil
		}
	})
	if p == nil {
		return nil, &protocolError{"internal", "another program of this session is connected"}
	}
	return p, writeMessage(out, newHelloAck(p))
}

// readMessages handles messages until one is invalid. Trees are parsed without the mutex.
func (c *Channel) readMessages(p *program, in io.Reader, out io.Writer) error {
	var base jsontext.Value
	var baseRevision *uint64
	for {
		m, err := readMessage(in)
		switch {
		case err != nil:
		case m.Type == "error":
			err = &protocolError{m.Code, "the program gave up: " + m.Message}
		case m.Type == "log" && m.size <= 2*maxLogBytes:
			c.withLock(func() { c.Log = append(c.Log[max(len(c.Log)+1-maxLogRecords, 0):], m.Record) })
		case m.Type == "semantic-delta" && m.Delta == nil:
			err = newMalformedError("a delta is empty")
		case m.Type == "semantic-delta" && (baseRevision == nil || *baseRevision != m.Delta.Base):
			err = writeMessage(out, newResyncRequest(p, baseRevision))
		case m.Type == "semantic-delta":
			if base, err = m.Delta.apply(base); err == nil {
				baseRevision, err = c.acceptTree(p, base)
			}
		case m.Type == "semantic-full":
			base = m.Snapshot
			baseRevision, err = c.acceptTree(p, base)
		}
		if err != nil {
			return err
		}
	}
}

func newResyncRequest(p *program, have *uint64) object {
	reason := "base-mismatch"
	if have == nil {
		reason = "missing-base"
	}
	return object{"type": "semantic-resync-request", "sessionId": p.session, "expectedBaseRevision": have, "reason": reason}
}
