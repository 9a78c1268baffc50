package reaper

import (
	"errors"
	"io"
	"os"
	"strconv"
	"syscall"
	"unsafe"
)

// Request is a program to start as the leader of a new session.
type Request struct {
	Path, Dir  string // Dir is absolute
	Argv, Env  []string
	Umask      int
	CloneFlags int // see SetCloneFlags
}

// message is the fixed-size unit of the socket between a host and its reaper.
// Both are the same executable, so it is sent in memory layout.
type message struct{ kind, value int32 }

const (
	// kindStart carries the terminal's descriptor, and is followed by value bytes of Request.
	kindStart   = iota
	kindStarted // value is the process ID
	kindFailed  // value is an errno
	kindExited  // value is a wait status
	kindEmpty   // no descendant is left, so another kindStart may follow
)

func (m *message) getBytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(m)), unsafe.Sizeof(*m))
}

// encode ends each field with a NUL, which execve allows in none of them.
func (r *Request) encode() (data []byte, err error) {
	for _, fields := range [][]string{{r.Path, r.Dir, strconv.Itoa(r.Umask), strconv.Itoa(r.CloneFlags), strconv.Itoa(len(r.Argv))}, r.Argv, r.Env} {
		for _, field := range fields {
			terminated, err := syscall.ByteSliceFromString(field)
			if err != nil {
				return nil, err
			}
			data = append(data, terminated...)
		}
	}
	return data, nil
}

func decodeRequest(data []byte) Request {
	var fields []string
	start := 0
	for i, b := range data {
		if b == 0 {
			fields, start = append(fields, string(data[start:i])), i+1
		}
	}
	umask, _ := strconv.Atoi(fields[2])
	cloneFlags, _ := strconv.Atoi(fields[3])
	argumentCount, _ := strconv.Atoi(fields[4])
	return Request{Path: fields[0], Dir: fields[1], Umask: umask, CloneFlags: cloneFlags, Argv: fields[5:][:argumentCount], Env: fields[5+argumentCount:]}
}

func sendRequest(socket *os.File, data []byte, terminal *os.File) error {
	conn, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	header, rights := message{kindStart, int32(len(data))}, syscall.UnixRights(int(terminal.Fd()))
	err = conn.Control(func(fd uintptr) {
		sendErr = syscall.Sendmsg(int(fd), header.getBytes(), rights, nil, syscall.MSG_NOSIGNAL)
	}) // the socket's buffer is empty
	if err = errors.Join(err, sendErr); err == nil {
		_, err = socket.Write(data)
	}
	return err
}

// receiveRequest blocks, and returns an error once the host has gone.
func receiveRequest(socket *os.File) (request Request, terminal int, err error) {
	var header message
	control := make([]byte, syscall.CmsgSpace(4))
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		_, _, _, _, err = syscall.Recvmsg(int(socket.Fd()), header.getBytes(), control, syscall.MSG_CMSG_CLOEXEC)
	}
	if err != nil || header.value == 0 {
		return request, 0, errors.Join(err, io.EOF)
	}
	messages, err := syscall.ParseSocketControlMessage(control)
	if err != nil {
		return request, 0, err
	}
	descriptors, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return request, 0, err
	}
	data := make([]byte, header.value)
	if _, err := io.ReadFull(socket, data); err != nil {
		return request, 0, err
	}
	return decodeRequest(data), descriptors[0], nil
}
