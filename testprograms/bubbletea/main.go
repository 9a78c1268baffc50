// Command bubbletea-list is a Bubble Tea list that prints the item chosen.
package main

import (
	"fmt"
	"log"

	"charm.land/bubbles/v2/list"
	tea "charm.land/bubbletea/v2"
)

type fruit string

func (f fruit) Title() string       { return string(f) }
func (f fruit) Description() string { return "" }
func (f fruit) FilterValue() string { return string(f) }

type model struct {
	list   list.Model
	count  int
	chosen list.Item
}

func (m model) Init() tea.Cmd { return nil }

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.list.SetSize(msg.Width, msg.Height-1)
	case tea.KeyPressMsg:
		switch msg.String() {
		case "enter":
			m.chosen = m.list.SelectedItem()
			return m, tea.Quit
		case "+":
			m.count++
		}
	}
	var cmd tea.Cmd
	m.list, cmd = m.list.Update(msg)
	return m, cmd
}

func (m model) View() tea.View {
	view := tea.NewView(fmt.Sprintf("%s\ncount: %d", m.list.View(), m.count))
	view.AltScreen = true
	return view
}

func main() {
	delegate := list.NewDefaultDelegate()
	delegate.ShowDescription = false
	fruits := list.New([]list.Item{fruit("apple"), fruit("banana"), fruit("cherry"), fruit("damson")}, delegate, 40, 14)
	fruits.Title = "Pick a fruit"
	final, err := tea.NewProgram(model{list: fruits}).Run()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("chose", final.(model).chosen)
}
