package report

import (
	_ "embed" // the page's parts
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"html"
	"io"
	"strings"

	"tuitest.example/tui-test/protocol"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/dom.js
	domJS string
	//go:embed page/search.js
	searchJS string
	//go:embed page/test.js
	testJS string
	//go:embed page/screen.js
	screenJS string
	//go:embed page/session.js
	sessionJS string
	//go:embed page/page.js
	pageJS string
)

// maxPageDetailBytes bounds the spooled playbacks in a page.
const maxPageDetailBytes = 20 << 20

// HTML returns the page that WriteHTML writes.
func (s *Suite) HTML() string {
	var page strings.Builder
	_ = s.WriteHTML(&page) // only a spool can fail
	return page.String()
}

// WriteHTML writes one self-contained page. Programs' output is in it only as
// JSON, with "<" escaped, and its script renders that only as
// text. Each test has its own JSON, parsed when it is first shown.
func (s *Suite) WriteHTML(w io.Writer) error {
	head, tail, _ := strings.Cut(pageHTML, "{{data}}")
	replacer := strings.NewReplacer("{{title}}", html.EscapeString(s.FormatSummary()+" · "+s.Title), "{{style}}", pageCSS, "{{script}}", domJS+screenJS+searchJS+sessionJS+testJS+pageJS)
	_, err := replacer.WriteString(w, head)
	err = errors.Join(err, writeJSONScript(w, "suite", pageSuite{s.Title, &s.TestRun}))
	details := s.selectPageDetails()
	for i := 0; i < len(details) && err == nil; i++ {
		err = writeJSONScript(w, "detail", details[i])
	}
	if err == nil {
		_, err = replacer.WriteString(w, tail)
	}
	return err
}

// selectPageDetails returns each test's detail, or its spooled JSON. Playbacks
// are complete while they fit in the page, and those of failures have priority.
func (s *Suite) selectPageDetails() []any {
	selected, availableBytes := make([]any, len(s.Details)), int64(maxPageDetailBytes)
	for i := range s.Details {
		if selected[i] = &s.Details[i]; s.Details[i].spooled != nil {
			selected[i] = s.Details[i].spooled.abridged
			availableBytes -= s.Details[i].spooled.abridged.Size()
		} else {
			s.Details[i].buildDiff()
		}
	}
	for _, failed := range []bool{true, false} {
		for i, d := range s.Details {
			if d.spooled == nil || failed != (d.Failure != nil) {
				continue
			}
			if extraBytes := d.spooled.complete.Size() - d.spooled.abridged.Size(); extraBytes <= availableBytes {
				selected[i], availableBytes = d.spooled.complete, availableBytes-extraBytes
			}
		}
	}
	return selected
}

func getPageJSONOptions() json.Options { return protocol.JSONOptions(jsontext.EscapeForHTML(true)) }

func formatScriptTag(class string) string {
	return `<script type="application/json" class="` + class + `">`
}

// writeJSONScript keeps the tag and the value on one line, which ReadSuite relies on.
func writeJSONScript(w io.Writer, class string, value any) error {
	_, startErr := io.WriteString(w, formatScriptTag(class))
	var valueErr error
	if encoded, ok := value.(*io.SectionReader); ok {
		_, valueErr = io.Copy(w, io.NewSectionReader(encoded, 0, encoded.Size()))
	} else {
		valueErr = json.MarshalWrite(w, value, getPageJSONOptions())
	}
	_, endErr := io.WriteString(w, "\n</script>\n")
	return errors.Join(startErr, valueErr, endErr)
}
