// Command seeded is a stock list. An argument names one seeded defect; without it, the program is correct.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
)

type page int

const (
	menuPage page = iota
	stockPage
	itemPage
	splitPage
	reportPage
)

type model struct {
	defect               string
	page                 page
	menuIndex, itemIndex int
	items                []string
	quantity, width      int
	input                string
}

func (m model) Init() tea.Cmd { return nil }

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width = msg.Width
	case tea.MouseClickMsg:
		if row := msg.Y - 1; m.page == stockPage && row >= 0 && (row < len(m.items) || m.defect == "click-range") {
			m.itemIndex, m.page = row, itemPage
		}
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" || msg.String() == "q" && m.page == menuPage {
			return m, tea.Quit
		}
		if m.page == splitPage {
			m.editInput(msg)
		} else {
			m.handleKey(msg.String())
		}
	}
	return m, nil
}

func (m *model) handleKey(key string) {
	switch {
	case key == "esc" && m.page == itemPage:
		m.page = stockPage
	case key == "esc":
		m.page = menuPage
	case m.page == menuPage && (key == "up" || key == "down"):
		m.menuIndex = 1 - m.menuIndex
	case m.page == menuPage && key == "enter":
		m.page = []page{stockPage, reportPage}[m.menuIndex]
	case m.page == stockPage && key == "down" && (m.itemIndex < len(m.items)-1 || m.defect == "cursor-range" && m.itemIndex < len(m.items)):
		m.itemIndex++
	case m.page == stockPage && key == "up":
		m.itemIndex = max(m.itemIndex-1, 0)
	case m.page == stockPage && key == "enter":
		m.page = itemPage
	case m.page == itemPage && key == "s":
		m.page, m.input = splitPage, ""
	case m.page == itemPage && key == "+":
		m.quantity++
	case m.page == reportPage && key == "r" && m.defect == "refresh-deadlock":
		<-make(chan int)
	}
}

func (m *model) editInput(key tea.KeyPressMsg) {
	switch key.String() {
	case "enter":
		if partCount, err := strconv.Atoi(m.input); err == nil && (partCount > 0 || m.defect == "split-zero") {
			m.quantity /= partCount
		}
		m.page = itemPage
	case "esc":
		m.page = itemPage
	case "backspace":
		if runes := []rune(m.input); m.defect == "empty-backspace" || len(runes) > 0 {
			m.input = string(runes[:len(runes)-1])
		}
	default:
		m.input += key.Text
	}
}

func formatList(items []string, selectedIndex int) (text string) {
	for index, item := range items {
		marker := "  "
		if index == selectedIndex {
			marker = "> "
		}
		text += marker + item + "\n"
	}
	return text
}

func (m model) View() tea.View {
	var text string
	switch m.page {
	case menuPage:
		text = "Warehouse\n" + formatList([]string{"Stock", "Report"}, m.menuIndex) + "\n↑/↓ move • enter select • q quit"
	case stockPage:
		text = "Stock\n" + formatList(m.items, m.itemIndex) + "\n↑/↓ move • enter open • esc back"
	case itemPage:
		text = fmt.Sprintf("Item %s\nQuantity %d\n\n+ more • s split • esc back", m.items[m.itemIndex], m.quantity)
	case splitPage:
		text = "Number of parts: " + m.input + "\n\nenter accept • esc cancel"
	case reportPage:
		ruleWidth := m.width - 12
		if m.defect != "narrow-rule" {
			ruleWidth = max(ruleWidth, 0)
		}
		text = "Report " + strings.Repeat("─", ruleWidth) + "\n\nr refresh • esc back"
	}
	view := tea.NewView(text)
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

func main() {
	initial := model{defect: strings.Join(os.Args[1:], ""), items: []string{"bolts", "nuts", "washers", "rivets"}, quantity: 12}
	if _, err := tea.NewProgram(initial).Run(); err != nil {
		log.Fatal(err)
	}
}
