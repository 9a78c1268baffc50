package testenv

import "testing"

// outcomeRecorder is a Test that records whether it was failed or skipped.
type outcomeRecorder struct{ outcome string }

func (r *outcomeRecorder) Fatal(...any) { r.outcome = "failed" }
func (r *outcomeRecorder) Skip(...any)  { r.outcome = "skipped" }

func TestMissingSharedDataFailsOnlyInCI(t *testing.T) {
	for _, test := range []struct{ ci, allowMissing, expected string }{
		{"", "", "skipped"},
		{"true", "", "failed"},
		{"true", "1", "skipped"},
	} {
		t.Setenv("CI", test.ci)
		t.Setenv(allowMissingSharedData, test.allowMissing)
		var recorder outcomeRecorder
		NeedSharedFiles(&recorder, "no-such-suite/*")
		if recorder.outcome != test.expected {
			t.Errorf("%+v: the test %s", test, recorder.outcome)
		}
	}
}
