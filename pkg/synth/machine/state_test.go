package machine

import (
	"testing"

	"evals/pkg/synth/task"
)

func TestFlagsOfVersion1BecomeAPhase(t *testing.T) {
	for stored, want := range map[string]task.Phase{
		`{"version": 1, "redo": null, "wrap_up": true}`: task.Discovery, // from there, machine.phase goes by the bundle
		`{"version": 1, "scan_due": true}`:              task.Scanning,
		`{"version": 1, "diffing": true}`:               task.Diffing,
		`{"version": 1, "done": true, "wrap_up": true}`: task.Done,
		`{"version": 2, "phase": "done"}`:               task.Done,
	} {
		run := &runState{Phase: task.Discovery}
		if err := run.decode([]byte(stored)); err != nil || run.Phase != want || run.Version != runVersion {
			t.Errorf("%s: phase %s, version %d, error %v; want phase %s", stored, run.Phase, run.Version, err, want)
		}
	}
}

func TestALaterVersionIsRefused(t *testing.T) {
	if err := new(runState).decode([]byte(`{"version": 3}`)); err == nil {
		t.Error("a state of version 3 was read")
	}
}
