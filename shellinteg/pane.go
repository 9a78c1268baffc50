package shellinteg

import (
	"bytes"
	"encoding/base64"
)

// A frame carries part of a tmux pane's output past tmux (see scripts/inner/pipe.sh):
//
//	ESC ] 7777 ; tui-test ; TOKEN ; BASE64 BEL
//
// A frame may arrive in the middle of one of tmux's own escape sequences.
const (
	frameName      = "]7777;tui-test;"
	framePrefix    = "\x1b" + frameName
	maxFrameLength = 256
)

// A Chunk is output for the screen or, if FromPane, a pane's own output.
type Chunk struct {
	Data     []byte
	FromPane bool
}

// A frameDecoder separates frames from the rest of a stream that is split anywhere.
type frameDecoder struct {
	token   string // frames with another token are dropped
	partial []byte // the start of what may be a frame
}

func (d *frameDecoder) appendChunks(chunks []Chunk, p []byte) []Chunk {
	if len(d.partial) > 0 {
		p, d.partial = append(d.partial, p...), nil
	}
	for len(p) > 0 {
		start := findFrameStart(p)
		if start > 0 {
			chunks, p = append(chunks, Chunk{Data: p[:start]}), p[start:]
			continue
		}
		end := bytes.IndexByte(p[:min(len(p), maxFrameLength)], bel)
		switch {
		case end >= 0:
			chunks, p = d.appendFrame(chunks, p[len(framePrefix):end]), p[end+1:]
		case len(p) < maxFrameLength:
			d.partial, p = bytes.Clone(p), nil
		default: // not a frame
			chunks, p = append(chunks, Chunk{Data: p[:1]}), p[1:]
		}
	}
	return chunks
}

// findFrameStart returns the index of the first frame, of a trailing partial prefix, or len(p).
func findFrameStart(p []byte) int {
	if start := bytes.Index(p, []byte(framePrefix)); start >= 0 {
		return start
	}
	if start := bytes.LastIndexByte(p, esc); start >= 0 && bytes.HasPrefix([]byte(framePrefix), p[start:]) {
		return start
	}
	return len(p)
}

// appendFrame merges consecutive frames, since each holds only a few dozen bytes.
func (d *frameDecoder) appendFrame(chunks []Chunk, body []byte) []Chunk {
	token, encoded, _ := bytes.Cut(body, []byte(";"))
	if string(token) != d.token {
		return chunks
	}
	if len(chunks) == 0 || !chunks[len(chunks)-1].FromPane {
		chunks = append(chunks, Chunk{FromPane: true})
	}
	last := &chunks[len(chunks)-1]
	if data, err := base64.StdEncoding.AppendDecode(last.Data, encoded); err == nil {
		last.Data = data
	}
	return chunks
}
