package protocol

// Operations that affect only the video of a test.
var (
	Demo = declare[DemoArgs, None](Spec{Name: "demo", Group: GroupRecord, Local: true,
		Help: "In a test, set how `test --record` shows it; put it before open or run"})
	Pause = declare[PauseArgs, None](Spec{Name: "pause", Group: GroupRecord, Local: true,
		Help: "In a test, hold the screen in the video of `test --record`; the test does not wait"})
)

// DemoStyle is how the video of a test looks.
type DemoStyle struct {
	Title       string `json:"title" help:"the text of the video's title bar"`
	Theme       string `json:"theme" min:"1" help:"the video's colours: a theme's name, or JSON"`
	ShowKeys    bool   `json:"show_keys" help:"show pressed keys below the terminal"`
	ShowPointer bool   `json:"show_pointer" help:"show the mouse pointer"`
}

// DemoArgs configures the video of one test.
type DemoArgs struct {
	Output string `json:"output" flag:"output,o" min:"1" help:"the .gif, .apng, .mp4 or .webm file, if not a GIF in the results directory"`
	DemoStyle
	Canvas
}

// PauseArgs is a time in a video.
type PauseArgs struct {
	Duration int64 `json:"ms" arg:"required" max:"3600000" help:"milliseconds"`
}
