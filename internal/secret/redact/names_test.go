package redact

import (
	"strings"
	"testing"
)

func TestIsCredentialName(t *testing.T) {
	for expected, names := range map[bool]string{
		true:  "PW PASSWORD PGPASSWORD DB_PASS MYSQL_PWD GITHUB_TOKEN SECRET_2 OPENAI_API_KEY AWS_SECRET_ACCESS_KEY accessToken PIN",
		false: "PWD OLDPWD HOME KEY QUIT_KEY TOKEN_FILE SSH_AUTH_SOCK PASSED AUTHOR MAX_TOKENS TEST_DIR _",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsCredentialName(name) != expected {
				t.Errorf("IsCredentialName(%q): expected %v", name, expected)
			}
		}
	}
}
