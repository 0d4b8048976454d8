package machine

import (
	"encoding/json"
	"errors"
	"io/fs"
	"time"

	"evals/pkg/suite/bundle"
)

const (
	runFile    = bundle.CacheDir + "/run.json"
	runVersion = 1
)

type mode string

const (
	modeSweep    mode = ""
	modeOnly     mode = "only"
	modeComplete mode = "complete"
)

// runState is what the bundle's committed files cannot say: what the user has asked for and
// agreed to, and who is working on what. If it is lost, no finished work is.
type runState struct {
	Version int  `json:"version"`
	Mode    mode `json:"mode,omitempty"`
	// Target is the id, or "all", that --only or --complete named.
	Target     string   `json:"target,omitempty"`
	Repo       string   `json:"repo,omitempty"`
	Packs      []string `json:"packs,omitempty"`
	NoPacks    []string `json:"no_packs,omitempty"`
	PauseEvery int      `json:"pause_every,omitempty"`
	Author     string   `json:"author,omitempty"`
	Unattended bool     `json:"unattended,omitempty"`
	// Hint is stored in the bundle once the run is sure to go ahead.
	Hint string `json:"hint,omitempty"`
	// Diffing says that the run goes on in the bundle beside this one, after the answer "diff".
	Diffing bool `json:"diffing,omitempty"`

	// Created says that this run made the bundle's directory.
	Created bool `json:"created,omitempty"`
	ScanDue bool `json:"scan_due,omitempty"`
	// SpanNames are those from a list of the user's that no site has yet.
	SpanNames []string `json:"span_names,omitempty"`
	// HeldTraces is what --traces named, while the user is asked how to run again.
	HeldTraces  []string `json:"held_traces,omitempty"`
	AskedTraces bool     `json:"asked_traces,omitempty"`
	// AskedPermissionIn is the session in which the user has answered the offer of a permission, if the hooks could not be told.
	AskedPermissionIn string `json:"asked_permission_in,omitempty"`
	// FoundNothing says that discovery has looked, and the product calls no model.
	FoundNothing bool      `json:"found_nothing,omitempty"`
	Proposal     *proposal `json:"proposal,omitempty"`

	// Redo and Regrade hold the tasks and graders to do again although they exist. The value says whether by force.
	Redo    map[string]bool `json:"redo"`
	Regrade map[string]bool `json:"regrade"`
	// Requests holds, by site or chain, the failure modes that the user asked to add.
	Requests map[string][]string `json:"requests"`
	// Audited holds the sites and chains that have had their one fix for what the audit finds.
	Audited map[string]bool `json:"audited"`
	// Tries counts a grader's rejected drafts.
	Tries  map[string]int    `json:"tries"`
	Leases map[string]*lease `json:"leases"`

	// Batch is the sites that the user has agreed to, and Reviewing those that the next gate shows.
	Batch     []string           `json:"batch,omitempty"`
	Reviewing []string           `json:"reviewing,omitempty"`
	Seconds   map[string]float64 `json:"seconds"`
	// WrapUp says that the user has agreed to go on to phase D.
	WrapUp bool `json:"wrap_up,omitempty"`
	Done   bool `json:"done,omitempty"`

	Stop *stop `json:"stop,omitempty"`
	// Session and Turn say when the user was last heard or asked. Only a later message is a reply.
	Session string `json:"session,omitempty"`
	Turn    int    `json:"turn,omitempty"`

	Publish     publishing `json:"publish,omitempty"`
	UploadDue   bool       `json:"upload_due,omitempty"`
	NamedAuthor bool       `json:"named_author,omitempty"`
}

// lease says that a task was given to an agent, which may still be running.
type lease struct {
	Session  string    `json:"session"`
	Lulls    int       `json:"lulls"`
	Since    time.Time `json:"since"`
	Handouts int       `json:"handouts"`
	Released bool      `json:"released,omitempty"`
}

func loadRun(files *bundle.Reader) (*runState, error) {
	run := &runState{Version: runVersion}
	data, err := files.Read(runFile)
	if err == nil {
		err = json.Unmarshal(data, run)
	}
	if err == nil && run.Version != runVersion {
		err = errors.New("another version of the plugin wrote it")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, inputErrorf("cannot read %s (%v); delete it, and the run resumes from the bundle's own files", files.Path(runFile), err)
	}
	ensure(&run.Redo)
	ensure(&run.Regrade)
	ensure(&run.Requests)
	ensure(&run.Audited)
	ensure(&run.Tries)
	ensure(&run.Leases)
	ensure(&run.Seconds)
	return run, nil
}

func ensure[V any](m *map[string]V) {
	if *m == nil {
		*m = map[string]V{}
	}
}

func (e *engine) saveRun() {
	data, err := json.MarshalIndent(e.run, "", " ")
	e.try(err)
	e.tx.Write(runFile, data)
}
