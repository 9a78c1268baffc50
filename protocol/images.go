package protocol

import "cmp"

// Operations that make images and videos.
var (
	Screenshot = declare[ScreenshotArgs, ImageResult](Spec{Name: "screenshot", Group: GroupInspect, ReadOnly: true,
		Help: "Save the screen as SVG or PNG, or print its text"})
	RecordStart = declare[RecordArgs, None](Spec{Name: "record.start", Group: GroupRecord,
		Help: "Start recording to APNG, GIF, MP4, WebM or asciicast"})
	RecordStop = declare[None, ImageResult](Spec{Name: "record.stop", Group: GroupRecord,
		Help: "Finish the recording, and write its file"})
	RecordPause = declare[None, None](Spec{Name: "record.pause", Group: GroupRecord,
		Help: "Pause the video; the program keeps running"})
	RecordResume = declare[None, None](Spec{Name: "record.resume", Group: GroupRecord,
		Help: "Continue a paused video from the current screen"})
	RecordMarker = declare[MarkArgs, None](Spec{Name: "record.marker", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Write a marker into the session's casts; unlike mark, it is not a step, and its label is not masked"})
	RecordProgress = declare[None, Progress](Spec{Name: "record.progress", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Return the progress of record.stop"})
	Render = declare[RenderArgs, ImageResult](Spec{Name: "render", Group: GroupRecord, Local: true,
		Help: "Render an asciicast file as a video, or one frame of it as an image"})
)

// Canvas is the size and background of an image or a video.
type Canvas struct {
	Zoom        *float64 `json:"zoom" help:"scale the image by this much, without changing its cells"`
	Background  string   `json:"background" min:"1" help:"colour around the window, as #rgb or #rrggbb"`
	Transparent bool     `json:"transparent" conflicts:"background" help:"make the area around the window transparent"`
}

// Playback is the timing of a video.
type Playback struct {
	FPS           *int     `json:"fps" default:"30" min:"1" max:"255" help:"maximum frames per second"`
	Speed         *float64 `json:"speed" default:"1.0" help:"playback speed factor"`
	IdleTimeLimit *float64 `json:"idle_time_limit" help:"shorten pauses to this many seconds; 5 by default"`
}

// ScreenshotArgs holds the output file and options of a screenshot.
type ScreenshotArgs struct {
	Path string `json:"path" arg:"optional" min:"1" help:"the file: PNG if it ends in .png, otherwise SVG"`
	Out  string `json:"out" flag:"out,o" min:"1" help:"the file, instead of PATH"`
	Full bool   `json:"full" help:"include the scrollback"`
	Canvas
}

// Target is the file to write, or "" for text.
func (a *ScreenshotArgs) Target() (string, error) {
	path := cmp.Or(a.Out, a.Path)
	if path == "" && a.Canvas != (Canvas{}) {
		return "", OptionError("%s, %s and %s need a path, such as screen.png", "zoom", "background", "transparent")
	}
	return path, nil
}

// RecordArgs holds the output file and options of a recording.
type RecordArgs struct {
	Path   string `json:"path" arg:"required" help:"the file: .png or .apng, .gif, .mp4, .webm or .cast"`
	Format string `json:"format" enum:"apng,gif,mp4,webm,cast,cast3" help:"the format, if not the extension's; cast3 is asciicast v3"`
	Playback
	Canvas
}

// RenderArgs holds the input, output and options for rendering a cast.
type RenderArgs struct {
	Cast   string   `json:"cast" min:"1" arg:"required" help:"an asciicast file, or - for standard input"`
	Out    string   `json:"out" arg:"required" help:"the file: .svg or .png for an image; .apng, .gif, .mp4 or .webm for a video"`
	Format string   `json:"format" enum:"svg,png,apng,gif,mp4,webm" help:"the format, if not the extension's"`
	At     *float64 `json:"at" help:"for an image, the cast's time in seconds; the end by default"`
	Full   bool     `json:"full" help:"for an image, include the scrollback"`
	Playback
	Canvas
	Config  string `json:"config" min:"1" help:"the tui-test.toml that sets the style and colours"`
	Profile string `json:"profile" min:"1" help:"the profile to use from it"`
}

// ImageResult is the file that was written or, for a screenshot with no path, the screen's text.
type ImageResult struct {
	Path string  `json:"path,omitempty"`
	Text *string `json:"text,omitempty"`
	Warnings
}

// Progress is the completed fraction of an export, from 0 to 1.
type Progress struct {
	Done float64 `json:"done"`
}
