// Command late shows "Saving" after a key, and then "ERROR" after a delay: late CAUSE MILLISECONDS.
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"time"

	tea "charm.land/bubbletea/v2"
)

// status is both the model and the message that replaces it.
type status string

func (status) Init() tea.Cmd    { return nil }
func (s status) View() tea.View { return tea.NewView(string(s)) }

func (s status) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return status("Saving"), save
	case status:
		return msg, nil
	}
	return s, nil
}

func save() tea.Msg {
	delay, _ := time.ParseDuration(os.Args[2] + "ms")
	switch os.Args[1] {
	case "timer":
		time.Sleep(delay)
	case "cpu":
		for deadline := time.Now().Add(delay); time.Now().Before(deadline); {
			continue
		}
	case "child":
		_ = exec.Command("sleep", fmt.Sprint(delay.Seconds())).Run()
	case "socket":
		connection, err := net.Dial("tcp", "127.0.0.1:"+os.Getenv("LATE_PORT"))
		if err != nil {
			return status(err.Error())
		}
		defer connection.Close()
		fmt.Fprintln(connection, os.Args[2])
		_, _ = connection.Read(make([]byte, 1))
	default:
		return nil
	}
	return status("ERROR")
}

func main() {
	if _, err := tea.NewProgram(status("ready")).Run(); err != nil {
		log.Fatal(err)
	}
}
