package machine

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/suite/bundle"
	"evals/pkg/synth/task"
)

const (
	runFile    = bundle.CacheDir + "/run.json"
	runVersion = 2
)

// runState is what the bundle's committed files cannot say: what the user has asked for and
// agreed to, and who is working on what. If it is lost, no finished work is.
type runState struct {
	Version int `json:"version"`
	// Phase is where the run stood after the last command. machine.phase says where it stands now.
	Phase task.Phase `json:"phase"`
	task.Agenda
	choices
	questions

	// Created says that this run made the bundle's directory.
	Created bool              `json:"created,omitzero"`
	Leases  map[string]*lease `json:"leases"`
	// Seconds is how long each site or chain took to analyse and grade, and TrialSeconds how much longer to probe and mend.
	Seconds      map[string]float64 `json:"seconds"`
	TrialSeconds map[string]float64 `json:"trial_seconds"`
	// Bytes is the size of each site's briefs and drafts.
	Bytes       map[string]int `json:"bytes"`
	Publish     publishing     `json:"publish,omitzero"`
	UploadDue   bool           `json:"upload_due,omitzero"`
	NamedAuthor bool           `json:"named_author,omitzero"`
}

// choices holds the options of the slash command that tasks do not need.
type choices struct {
	Repo       string `json:"repo,omitzero"`
	PauseEvery int    `json:"pause_every,omitzero"`
	Unattended bool   `json:"unattended,omitzero"`
	// Hint is stored in the bundle once the run is sure to go ahead.
	Hint string `json:"hint,omitzero"`
	// HeldTraces is what --traces named, while the user is asked how to run again.
	HeldTraces []string `json:"held_traces,omitempty"`
}

// questions is what the user has been asked.
type questions struct {
	Stop *stop `json:"stop,omitzero"`
	// Session and Turn say when the user was last heard or asked. Only a later message is a reply.
	Session     string `json:"session,omitzero"`
	Turn        int    `json:"turn,omitzero"`
	AskedTraces bool   `json:"asked_traces,omitzero"`
	// AskedPermissionIn is the session in which the user has answered the offer of a permission, if the hooks could not be told.
	AskedPermissionIn string `json:"asked_permission_in,omitzero"`
}

// phase says where the run stands. The machine enters and leaves Scanning, Diffing and Done by setting run.Phase.
// From any other, the run goes to the first phase that has work left.
func (m *machine) phase() task.Phase {
	switch phase := m.run.Phase; {
	case phase == task.Scanning || phase == task.Diffing || phase == task.Done:
		return phase
	case m.run.Mode == task.ModeUpdate:
		return task.Updating
	case m.run.Mode == task.ModeProbe:
		return task.Probing
	case m.run.Mode != task.ModeSweep:
		return task.Amending
	}
	return m.SweepPhase()
}

func loadRun(files *bundle.Reader) (*runState, error) {
	run := &runState{Version: runVersion, Phase: task.Discovery}
	data, err := files.Read(runFile)
	if err == nil {
		err = run.decode(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, task.InputErrorf("cannot read %s (%v); delete it, and the run resumes from the bundle's own files", files.Path(runFile), err)
	}
	ensure(&run.Redo)
	ensure(&run.Regrade)
	ensure(&run.Requests)
	ensure(&run.Audited)
	ensure(&run.Tries)
	ensure(&run.Trials)
	ensure(&run.Bytes)
	ensure(&run.TrialSeconds)
	ensure(&run.Leases)
	ensure(&run.Seconds)
	return run, nil
}

func (run *runState) decode(data []byte) error {
	// Version 1 had these in place of a phase.
	var flags struct {
		ScanDue bool `json:"scan_due"`
		Diffing bool `json:"diffing"`
		Done    bool `json:"done"`
	}
	if err := cmp.Or(json.Unmarshal(data, run), json.Unmarshal(data, &flags)); err != nil {
		return err
	}
	switch {
	case run.Version != 1 && run.Version != runVersion:
		return errors.New("another version of the plugin wrote it")
	case flags.Diffing:
		run.Phase = task.Diffing
	case flags.Done:
		run.Phase = task.Done
	case flags.ScanDue:
		run.Phase = task.Scanning
	}
	run.Version = runVersion
	return nil
}

func ensure[V any](m *map[string]V) {
	if *m == nil {
		*m = map[string]V{}
	}
}

func (m *machine) saveRun() error {
	m.run.Phase = m.phase()
	data, err := json.Marshal(m.run, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	m.tx.Write(runFile, data)
	return err
}
