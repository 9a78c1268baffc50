package redact

import (
	"slices"
	"strings"
)

// IsCredentialName reports whether an environment variable's name suggests that
// its value is a credential, as GITHUB_TOKEN, DB_PASS and PW do.
func IsCredentialName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 'A' || r > 'Z' })
	containsAny := func(list string, words ...string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
	}
	switch {
	case len(words) == 0, name == "PWD":
		return false
	case containsAny("FILE PATH DIR SOCK URL HOST NAME USER PROMPT LENGTH COUNT TYPE", words[len(words)-1]):
		return false // it describes or locates a credential
	case containsAny("PW PWD PASS PIN OTP TOTP PAT AUTH AUTHORIZATION COOKIE DSN CREDS JWT", words...):
		return true
	case slices.Contains(words, "KEY"): // not KEY or QUIT_KEY, which name keystrokes
		return containsAny("API ACCESS SECRET PRIVATE SSH GPG SIGNING ENCRYPTION LICENSE MASTER DEPLOY APP SERVICE CLIENT ACCOUNT STRIPE OPENAI", words...)
	}
	return slices.ContainsFunc(strings.Fields("PASSWORD PASSWD PASSPHRASE PASSCODE SECRET TOKEN APIKEY CREDENTIAL CREDENTIALS"), func(suffix string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, suffix) })
	})
}
