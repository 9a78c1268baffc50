package redact_test

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/secret/redact"
)

func TestFindCredentials(t *testing.T) {
	for line, expected := range map[string]string{
		"mysql|-uroot|-pS3cret|db":                         "S3cret",
		"curl|-u|admin:one|--user=a:two|-ub:three":         "one two three",
		"app|--api-key|one|--password=two|DB_PASS=three":   "one two three",
		"psql|postgres://u:p@ss@db/x|--url=redis://:two@h": "p@ss two",
		"sh|-c|sshpass -p 'one' ssh host; x --token $T":    "one",
		"curl|-H|Authorization: Basic one":                 "one",
		"app|ghp_16C7e42F292c6912E7710c838347":             "ghp_16C7e42F292c6912E7710c838347",
		"find|.|-print0|-prune|-p8080|-pv":                 "",
		"docker|run|-u|1000:1000|-p|80:80|https://h:80/@a": "",
		"app|--token-file|t|--no-auth|input|mkdir|-p|dir":  "",
	} {
		if got := strings.Join(redact.FindCredentials(strings.Split(line, "|")), " "); got != expected {
			t.Errorf("%s: got %q, expected %q", line, got, expected)
		}
	}
}

func TestIsHarmlessVariable(t *testing.T) {
	for entry, expected := range map[string]bool{
		"LANG=C": true, "FEATURE=1": true, "COLOR=never": true, "DATA_DIR=data": true, "TOKEN=": true,
		"DB_PASS=1": false, "MODE=fast": false, "CODE=4711": false, "SOCKET_PATH=ws://u:pw@h": false,
	} {
		if name, value, _ := strings.Cut(entry, "="); redact.IsHarmlessVariable(name, value) != expected {
			t.Errorf("%s: expected %v", entry, expected)
		}
	}
}
