package protocol

import "fmt"

// Program is the terminal's foreground process and what it is doing.
type Program struct {
	Activity Activity `json:"activity"`
	// Ending is how it exited, such as "130 (Interrupt)". It is set only in errors.
	Ending string `json:"ending,omitempty"`
	Name   string `json:"name"`
	PID    int    `json:"pid"`
}

// Activity is what a program is doing.
type Activity string

// The activities.
const (
	AtPrompt           Activity = "prompt"
	AtContinuation     Activity = "continuation"
	Running            Activity = "running"
	WaitingForLine     Activity = "line"
	WaitingForPassword Activity = "password"
	WaitingForKey      Activity = "key"
	Stopped            Activity = "stopped"
	Exited             Activity = "exited"
	UnknownActivity    Activity = "unknown"
)

// Describe formats the activity for a message.
func (a Activity) Describe() string {
	switch a {
	case AtPrompt:
		return "at the prompt"
	case AtContinuation:
		return "at a continuation prompt"
	case WaitingForLine, WaitingForPassword, WaitingForKey:
		return "waiting for a " + string(a)
	case UnknownActivity:
		return "alive, activity unknown"
	}
	return string(a)
}

// DescribeState formats the activity, with the exit status if there is one.
func (p Program) DescribeState() string {
	if p.Ending != "" {
		return p.Activity.Describe() + " with " + p.Ending
	}
	return p.Activity.Describe()
}

func (p Program) String() string {
	return fmt.Sprintf("%s (pid %d), %s", p.Name, p.PID, p.DescribeState())
}
