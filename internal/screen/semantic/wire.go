package semantic

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"fmt"
	"io"

	"tuitest.example/tui-test/protocol"
)

const wireVersion = "termwright/3"

// The limits that programs are sent, all within the protocol's ceilings.
const (
	maxFrameBytes = 8 << 20
	maxNodes      = 50000
	maxDepth      = 256
	maxQueued     = 32
	maxLogRecords = 1000
	maxLogBytes   = 32 << 10
)

// message is anything that a program sends. Fields and types that a later
// version adds are ignored.
type message struct {
	Type string `json:"type"`

	Protocol     string   `json:"protocol"`
	Token        string   `json:"token"`
	Capabilities []string `json:"capabilities"`
	Probe        struct {
		IdentityKind string `json:"identityKind"`
	} `json:"probe"`

	Snapshot jsontext.Value     `json:"snapshot"`
	Delta    *delta             `json:"delta"`
	Record   protocol.LogRecord `json:"record"`
	Code     string             `json:"code"`
	Message  string             `json:"message"`

	size int
}

// protocolError ends a connection, with one of the protocol's error codes.
type protocolError struct{ code, message string }

func (r *protocolError) Error() string { return r.message + " (" + r.code + ")" }

func newMalformedError(format string, args ...any) error {
	return &protocolError{"malformed", fmt.Sprintf(format, args...)}
}

func newLimitError(format string, args ...any) error {
	return &protocolError{"limit-exceeded", fmt.Sprintf(format, args...)}
}

// readMessage reads a frame: a big-endian length, then that much JSON.
func readMessage(r io.Reader) (m message, err error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return m, err
	}
	if size > maxFrameBytes {
		return m, newLimitError("a message of %d bytes is over the limit of %d", size, maxFrameBytes)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return m, err
	}
	if err := protocol.Unmarshal(body, &m); err != nil {
		return m, newMalformedError("%v", err)
	}
	m.size = len(body)
	return m, nil
}

type object = map[string]any

func writeMessage(w io.Writer, m object) error {
	body, err := protocol.Marshal(m)
	if err == nil {
		_, err = w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...))
	}
	return err
}

func newHelloAck(p *program) object {
	ack := object{
		"type": "hello-ack", "protocol": wireVersion, "sessionId": p.session, "subscribe": "semantic",
		"marker": object{"enabled": p.hasCapability("render-revisions")},
		"limits": object{
			"maxFrameBytes": maxFrameBytes, "maxSnapshotBytes": maxFrameBytes, "maxNodes": maxNodes, "maxDepth": maxDepth,
			"maxStringBytes": 256 << 10, "maxRelationTargets": 1024, "maxQueuedFrames": maxQueued, "maxPendingWaiters": 256,
			"maxSessions": 16, "maxLogRecordBytes": maxLogBytes, "maxLogQueue": maxLogRecords,
		},
	}
	if p.hasCapability("logs") {
		ack["logs"] = object{"enabled": true, "maxRecordsPerSecond": 200, "burst": 500}
	}
	return ack
}

// snapshot is a whole tree as it is sent.
type snapshot struct {
	SessionID       string              `json:"sessionId"`
	Revision        uint64              `json:"revision"`
	Nodes           []wireNode          `json:"nodes"`
	CoordinateSpace observation[string] `json:"coordinateSpace"`
	HitGrid         observation[grid]   `json:"hitGrid"`
	Providers       []provider          `json:"providerEvidence"`
}

type wireNode struct {
	ID          string              `json:"id"`
	ParentID    string              `json:"parentId"`
	Role        string              `json:"role"`
	Name        string              `json:"name"`
	Description string              `json:"description"`
	TestID      string              `json:"testId"`
	Value       observation[string] `json:"value"`
	State       map[string]any      `json:"state"`
	Recipes     []Recipe            `json:"inputRecipes"`
	Geometry    struct {
		Displayed observation[bool] `json:"displayed"`
		Intended  observation[rect] `json:"intendedRect"`
		Visible   observation[rect] `json:"visibleRect"`
	} `json:"geometry"`
}

// Recipe is the key sequence that a program declares for an action on a node.
type Recipe struct {
	Action        string `json:"action"`
	RequiresFocus bool   `json:"requiresFocus"`
	Steps         []struct {
		Key string `json:"key"` // empty where the value is to be typed
	} `json:"steps"`
}

// observation is a value that the program may report as unknown.
type observation[T any] struct {
	Status      string   `json:"status"`
	Value       T        `json:"value"`
	Sensitivity string   `json:"sensitivity"`
	Evidence    evidence `json:"evidence"`
}

func (o *observation[T]) isKnown() bool { return o.Status == "known" }

type evidence struct {
	Strength string `json:"strength"`
}

func (e evidence) isAuthoritative() bool { return e.Strength == "authoritative" }

// grid maps each cell to the node that receives a click there. An omitted cell has none.
type grid struct {
	Regions []hitRun `json:"regions"`
}

type hitRun struct {
	Rect      rect   `json:"rect"`
	Recipient string `json:"recipientId"`
}

// provider is evidence that an application supplies in addition to its framework's.
type provider struct {
	Status   string   `json:"status"`
	Evidence evidence `json:"evidence"`
	HitGrid  *grid    `json:"hitGrid"`
	Regions  []struct {
		Recipient string `json:"recipientId"`
		Spans     []struct{ Row, From, To int }
	} `json:"pointerRegions"`
}

// rect is half open. Its fields are named as on the wire.
type rect struct{ Row, Column, Width, Height int }

func (r rect) isEmpty() bool { return r.Width <= 0 || r.Height <= 0 }

func (r rect) intersect(o rect) rect {
	row, column := max(r.Row, o.Row), max(r.Column, o.Column)
	return rect{row, column, min(r.Column+r.Width, o.Column+o.Width) - column, min(r.Row+r.Height, o.Row+o.Height) - row}
}
