package protocol

// Operations of the mouse.
var (
	ClickText = declare[ClickTextArgs, InputResult](Spec{Name: "click.text", Group: GroupInput, Timeout: TimeoutText,
		Help: "Wait for one match and click its middle"})
	ClickQuery = declare[ClickQueryArgs, InputResult](Spec{Name: "click.query", Group: GroupInput, Local: true, Timeout: TimeoutText,
		Help: "Like click text, with a JSON query"})
	MouseClick = declare[MouseClickArgs, InputResult](Spec{Name: "mouse.click", Group: GroupInput, Timeout: TimeoutText,
		Help: "Click a cell, or the first match of some text"})
	MouseMove = declare[MouseMoveArgs, InputResult](Spec{Name: "mouse.move", Group: GroupInput,
		Help: "Move the pointer"})
	MouseDown = declare[MouseButtonArgs, InputResult](Spec{Name: "mouse.down", Group: GroupInput,
		Help: "Press a button"})
	MouseUp = declare[MouseButtonArgs, InputResult](Spec{Name: "mouse.up", Group: GroupInput,
		Help: "Release a button"})
	MouseDrag = declare[MouseDragArgs, InputResult](Spec{Name: "mouse.drag", Group: GroupInput,
		Help: "Press at one cell, move, and release at another"})
	MouseScroll = declare[MouseScrollArgs, InputResult](Spec{Name: "mouse.scroll", Group: GroupInput,
		Help: "Scroll the mouse wheel"})
)

// Pointer holds the options of every mouse operation.
type Pointer struct {
	Alt   bool `json:"alt" help:"hold Alt"`
	Ctrl  bool `json:"ctrl" help:"hold Ctrl"`
	Shift bool `json:"shift" help:"hold Shift"`
	Force bool `json:"force" help:"send SGR reports even if the program did not enable them"`
}

// ButtonOptions is a Pointer with a button.
type ButtonOptions struct {
	Button string `json:"button" default:"left" help:"left, middle, right, or a number"`
	Pointer
}

// ClickOptions is one click or several.
type ClickOptions struct {
	Clicks int `json:"clicks" default:"1" min:"1" max:"255" help:"the number of clicks"`
	ButtonOptions
}

// Point is a cell.
type Point struct {
	X int `json:"x" arg:"required" max:"65535" help:"column, from 0"`
	Y int `json:"y" arg:"required" max:"65535" help:"row, from 0"`
}

// ClickTextArgs is text to click.
type ClickTextArgs struct {
	Query
	ClickOptions
	Wait
}

// MouseClickArgs is a position to click.
type MouseClickArgs struct {
	X      int    `json:"x" arg:"optional" max:"65535" help:"column, from 0"`
	Y      int    `json:"y" arg:"optional" max:"65535" help:"row, from 0"`
	OnText string `json:"on_text" min:"1" help:"click this text, instead of X and Y"`
	ClickOptions
}

// MouseMoveArgs is a position to move to.
type MouseMoveArgs struct {
	Point
	Pointer
}

// MouseButtonArgs is a button and a position.
type MouseButtonArgs struct {
	Point
	ButtonOptions
}

// MouseDragArgs is the two ends of a drag.
type MouseDragArgs struct {
	X1 int `json:"x1" arg:"required" max:"65535" help:"first column"`
	Y1 int `json:"y1" arg:"required" max:"65535" help:"first row"`
	X2 int `json:"x2" arg:"required" max:"65535" help:"last column"`
	Y2 int `json:"y2" arg:"required" max:"65535" help:"last row"`
	ButtonOptions
}

// MouseScrollArgs is a scroll of the mouse wheel.
type MouseScrollArgs struct {
	Direction string `json:"direction" arg:"required" enum:"up,down,left,right" help:"the direction"`
	X         int    `json:"x" arg:"optional" max:"65535" help:"column, from 0"`
	Y         int    `json:"y" arg:"optional" max:"65535" help:"row, from 0"`
	Amount    int    `json:"amount" default:"3" min:"1" max:"65535" help:"the number of wheel events"`
	Pointer
}
