package render

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/draw"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

// openCast makes a cast with an event each second. One like "9x4" is a resize.
func openCast(t testingT, events ...string) *replay.Cast {
	t.Helper()
	text := `{"version":2,"width":12,"height":3}` + "\n"
	for i, data := range events {
		code := "o"
		if n, _ := fmt.Sscanf(data, "%dx%d", new(int), new(int)); n == 2 {
			code = "r"
		}
		line, err := protocol.Marshal([]any{i, code, data})
		requireNoError(t, err)
		text += string(line) + "\n"
	}
	c, err := replay.Open(context.Background(), strings.NewReader(text))
	requireNoError(t, err)
	return c
}

func newVideoOptions(t *testing.T, format Format) Options {
	if format.usesFFmpeg() {
		testenv.Need(t, "ffmpeg")
	}
	o, err := NewOptions(format, protocol.Canvas{}, protocol.Playback{})
	requireNoError(t, err)
	return o
}

// exportVideo returns a video's path, and the screenshot that its last frame should equal.
func exportVideo(t testingT, r *Renderer, dir string, c *replay.Cast, o Options) (string, *image.NRGBA) {
	t.Helper()
	path := filepath.Join(dir, "video")
	_, err := r.Video(context.Background(), path, c, o)
	requireNoError(t, err)
	last, err := c.At(context.Background(), replay.End, false)
	requireNoError(t, err)
	o.Format, o.zoom = PNG, 2*o.zoom
	return path, decodePNG(t, renderStill(t, r, dir, last, o))
}

// playAPNG returns the last frame and how long each shows, by decoding each frame as a PNG of its own.
func playAPNG(t testingT, path string) (canvas *image.NRGBA, delays []time.Duration) {
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	be := binary.BigEndian
	number := func(b []byte) int { return int(be.Uint32(b)) }
	chunk := func(name string, body []byte) []byte {
		named := append([]byte(name), body...)
		return be.AppendUint32(append(be.AppendUint32(nil, uint32(len(body))), named...), crc32.ChecksumIEEE(named))
	}
	var header, control []byte
	framesLeft, sequence := 0, 0
	for rest := data[8:]; len(rest) > 0; rest = rest[12+number(rest):] {
		name, body := string(rest[4:8]), rest[8:8+number(rest)]
		if name == "fcTL" || name == "fdAT" {
			if number(body) != sequence {
				t.Fatal("chunk", number(body), "is out of order")
			}
			sequence, body = sequence+1, body[4:]
		}
		switch name {
		case "IHDR":
			header, canvas = body, image.NewNRGBA(image.Rect(0, 0, number(body), number(body[4:])))
		case "acTL":
			framesLeft = number(body)
		case "fcTL":
			control, framesLeft = body, framesLeft-1
			delays = append(delays, time.Duration(be.Uint16(body[16:]))*time.Second/time.Duration(be.Uint16(body[18:])))
		case "IDAT", "fdAT":
			frame := decodePNG(t, slices.Concat(data[:8], chunk("IHDR", slices.Concat(control[:8], header[8:])), chunk("IDAT", body), chunk("IEND", nil)))
			draw.Draw(canvas, frame.Rect.Add(image.Pt(number(control[8:]), number(control[12:]))), frame, image.Point{}, []draw.Op{draw.Src, draw.Over}[control[21]])
		}
	}
	if framesLeft != 0 {
		t.Fatal("the frame count is off by", framesLeft)
	}
	return canvas, delays
}

func playGIF(t testingT, path string) (canvas *image.NRGBA, delays []time.Duration) {
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	g, err := gif.DecodeAll(bytes.NewReader(data))
	requireNoError(t, err)
	canvas = image.NewNRGBA(image.Rect(0, 0, g.Config.Width, g.Config.Height))
	for i, frame := range g.Image {
		if i > 0 && g.Disposal[i-1] == gif.DisposalBackground {
			draw.Draw(canvas, g.Image[i-1].Rect, image.Transparent, image.Point{}, draw.Src)
		}
		draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
		delays = append(delays, time.Duration(g.Delay[i])*10*time.Millisecond)
	}
	return canvas, delays
}

// measureDifference compares a screenshot with the middle of a frame, byte by byte.
func measureDifference(frame, screenshot *image.NRGBA) (worst int, mean float64) {
	at := frame.Rect.Size().Sub(screenshot.Rect.Size()).Div(2)
	for y := range screenshot.Rect.Dy() {
		row := frame.Pix[frame.PixOffset(at.X, at.Y+y):]
		for i, expected := range screenshot.Pix[y*screenshot.Stride:][:screenshot.Stride] {
			d := int(max(expected, row[i]) - min(expected, row[i]))
			worst, mean = max(worst, d), mean+float64(d)/float64(len(screenshot.Pix))
		}
	}
	return worst, mean
}

func TestLastFrameEqualsTheScreenshot(t *testing.T) {
	pieces := []string{
		"W", "fjord ", "\r\n", "\b", "\x1b[H", "\x1b[2;5H", "\x1b[K", "\x1b[P", "\x1b[2J", "╭─┤", "\x1b[m", "\x1b[1;3m", "\x1b[4:3m", "\x1b[7m",
		"\x1b[91;44m", "\x1b[6 q", "\x1b[?25l", "\x1b]2;title\a", "\x1b]11;#334455\a", "\ue0a0", "你", "30x2", "7x4",
	}
	events := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 25)
	dir, renderers := t.TempDir(), []*Renderer{new(Renderer), newBareRenderer()}
	for seed := range 80 {
		o, r := newVideoOptions(t, APNG), renderers[seed%2]
		o.zoom, o.transparent = []float64{0.5, 0.37, 0.81}[seed%3], seed%5 == 0
		script := events.Example(seed)
		path, screenshot := exportVideo(t, r, dir, openCast(t, script...), o)
		frame, _ := playAPNG(t, path)
		if worst, _ := measureDifference(frame, screenshot); worst > 0 {
			t.Fatalf("seed %d: the last frame of %q is off by %d", seed, script, worst)
		}
	}
}

func TestFormatsAgreeOnLengthAndLastFrame(t *testing.T) {
	var rainbow string // more colours than a GIF has
	for n := range 30 {
		rainbow += fmt.Sprintf("\x1b[38;5;%dm%c", 21+7*n, 'A'+n)
	}
	for format, c := range map[Format]struct {
		play      func(testingT, string) (*image.NRGBA, []time.Duration)
		tolerance float64
	}{APNG: {playAPNG, 0}, GIF: {playGIF, 0.1}, MP4: {playMP4, 1.5}, WebM: {playMP4, 1.5}} {
		t.Run(string(format), func(t *testing.T) {
			o := newVideoOptions(t, format)
			o.Timing.Speed = 0.01 // each frame outlasts what 16 bits of milliseconds can say
			path, screenshot := exportVideo(t, new(Renderer), t.TempDir(), openCast(t, "a", "20x4", "12x3", rainbow), o)
			frame, delays := c.play(t, path)
			var length time.Duration
			for _, delay := range delays {
				length += delay
			}
			if size := frame.Rect.Size(); size != image.Pt(556, 376) || length.Round(10*time.Millisecond) != 303*time.Second {
				t.Errorf("got %v for %v", size, length)
			}
			if _, mean := measureDifference(frame, screenshot); mean > c.tolerance {
				t.Errorf("the last frame is off by %.2f on average", mean)
			}
		})
	}
}

// Browsers show a frame of 10 ms or less for 100 ms.
func TestNoFrameIsTooShortForABrowser(t *testing.T) {
	for format, play := range map[Format]func(testingT, string) (*image.NRGBA, []time.Duration){APNG: playAPNG, GIF: playGIF} {
		o, err := NewOptions(format, protocol.Canvas{Zoom: new(0.2)}, protocol.Playback{FPS: new(255), Speed: new(200.0)})
		requireNoError(t, err)
		path, _ := exportVideo(t, newBareRenderer(), t.TempDir(), openCast(t, strings.Split("abcdefghijklmnop", "")...), o)
		if _, delays := play(t, path); len(delays) < 4 || slices.Min(delays) <= 10*time.Millisecond {
			t.Errorf("%s: the frames last %v", format, delays)
		}
	}
}

func playMP4(t testingT, path string) (*image.NRGBA, []time.Duration) {
	seconds, err := exec.Command("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", path).Output()
	requireNoError(t, err)
	length, err := time.ParseDuration(strings.TrimSpace(string(seconds)) + "s")
	requireNoError(t, err)
	frame, err := exec.Command("ffmpeg", "-i", path, "-vf", "reverse", "-frames:v", "1", "-pix_fmt", "rgba", "-c:v", "png", "-f", "image2pipe", "-").Output()
	requireNoError(t, err)
	return decodePNG(t, frame), []time.Duration{length}
}

func TestTransparentGIFClearsALargerWindow(t *testing.T) {
	o := newVideoOptions(t, GIF)
	o.transparent = true
	path, _ := exportVideo(t, new(Renderer), t.TempDir(), openCast(t, "40x3", "5x3"), o)
	if frame, _ := playGIF(t, path); frame.NRGBAAt(100, 150).A != 0 || frame.NRGBAAt(frame.Rect.Dx()/2, 150).A != 0xff {
		t.Error("the small window is not alone on a transparent canvas")
	}
}

func TestFailedExportLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.gif")
	requireNoError(t, os.WriteFile(path, []byte("old"), 0o600))
	c := openCast(t, "a", "b", "c")
	ctx, cancel := context.WithCancel(t.Context())
	c.Progress = func(float64) { cancel() }
	_, err := new(Renderer).Video(ctx, path, c, newVideoOptions(t, GIF))
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	if !errors.Is(err, context.Canceled) || string(data) != "old" || len(files) != 1 {
		t.Errorf("got %v, %.10q, %v", err, data, files)
	}
}

func TestGIFOverTheFrameLimitFails(t *testing.T) {
	o, r := newVideoOptions(t, GIF), newBareRenderer()
	o.zoom, o.Timing.FinalHold = 0.01, time.Hour
	r.Style.Cursor = &protocol.CursorStyle{BlinkIntervalMS: new(int64(1))}
	path := filepath.Join(t.TempDir(), "a.gif")
	_, err := r.Video(t.Context(), path, openCast(t, "\x1b[1 q"), o)
	if _, statErr := os.Stat(path); err == nil || !strings.Contains(err.Error(), "over 100000 frames") || statErr == nil {
		t.Errorf("got %v, and Stat returned %v", err, statErr)
	}
}

func TestStyleControlsCursorBlinking(t *testing.T) {
	for expectedFrameCount, cursor := range map[int]*protocol.CursorStyle{6: nil, 1: {Blink: new(false)}, 3: {BlinkIntervalMS: new(int64(1000))}} {
		r := newBareRenderer()
		r.Style.Cursor = cursor
		path, _ := exportVideo(t, r, t.TempDir(), openCast(t, "\x1b[5 q"), newVideoOptions(t, GIF))
		if _, delays := playGIF(t, path); len(delays) != expectedFrameCount {
			t.Errorf("expected %d frames, got %v", expectedFrameCount, delays)
		}
	}
}

func TestOverlaysAppearAndLeaveNoTrace(t *testing.T) {
	overlays := []scene.Overlay{
		{KeyRow: true},
		{KeyRow: true, Pointer: scene.Pointer{Visible: true, X: 11}},
		{KeyRow: true, Pointer: scene.Pointer{Visible: true, Pressed: true, X: 11}},
		{KeyRow: true, Keys: []string{"a very long key name", "Up"}},
		{KeyRow: true, Title: "A title"},
		{KeyRow: true},
	}
	text, edits := `{"version":2,"width":22,"height":2}`+"\n", replay.Edits{Initial: replay.Segment{Overlay: overlays[0]}, Segments: map[string]replay.Segment{}}
	var lastFrames []string
	for index, overlay := range overlays {
		text += fmt.Sprintf("[%d,\"m\",\"%[1]d\"]\n", index)
		edits.Segments[fmt.Sprint(index)] = replay.Segment{Overlay: overlay}
		c, err := replay.Open(t.Context(), strings.NewReader(text))
		requireNoError(t, err)
		c.Edits = edits
		path, _ := exportVideo(t, new(Renderer), t.TempDir(), c, newVideoOptions(t, APNG))
		frame, _ := playAPNG(t, path)
		if lastFrames = append(lastFrames, string(frame.Pix)); slices.Index(lastFrames, lastFrames[index]) != index%5 {
			t.Errorf("overlay %d looks like overlay %d", index, slices.Index(lastFrames, lastFrames[index]))
		}
	}
}
