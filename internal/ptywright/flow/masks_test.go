package flow

import "testing"

func TestPresets(t *testing.T) {
	const all = "2030-01-02T03:04:05.6+01:00 123E4567-e89b-42d3-a456-426614174000 漢toolu_01AbCdEfGh 12345678 $0.042 1.5 s 20 Tokens 3 stars "
	const masked = "<timestamp> <uuid> 漢<id> <hex> $<amount> <metric> <metric> 3 stars "
	const agents = "gpt-5.1-x o3 context = 1,200 claude-y-4 Opus 4.1 DroidX-7"
	for command, expected := range map[string]string{
		"serve":      agents,
		"bin/codex":  "<model> <model> <token-count> claude-y-4 Opus 4.1 DroidX-7",
		"Claude.exe": "gpt-5.1-x o3 context = 1,200 <model> <model> DroidX-7",
		"droidx":     "gpt-5.1-x o3 context = 1,200 claude-y-4 Opus 4.1 <droid-id>",
	} {
		masks, err := (&Flow{Launch: Launch{Command: command}}).compileMasks()
		if err != nil {
			t.Fatal(err)
		}
		if actual, _ := masks.Apply(all+agents, maskText); actual != masked+expected {
			t.Errorf("%s: got %s", command, actual)
		}
	}
}
