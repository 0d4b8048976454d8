package probe

import (
	"cmp"
	"slices"

	"evals/pkg/base/lists"
	"evals/pkg/grade/run"
	"evals/pkg/llm"
)

// Tally counts probes by what became of them.
type Tally struct {
	Defects int `json:"defects"`
	// Caught counts the defects that any grader failed, and Blocked those that a blocking one did.
	Caught  int `json:"caught"`
	Blocked int `json:"blocked"`
	// Undecided defects were not blocked, while a blocking grader gave no verdict on them.
	Undecided int `json:"undecided"`
	Sound     int `json:"sound"`
	// FalseAlarms counts the sound outputs that any grader failed, and FalseBlocks those that a blocking one did.
	FalseAlarms int `json:"false_alarms"`
	FalseBlocks int `json:"false_blocks"`
}

func (t *Tally) add(other Tally) {
	*t = Tally{
		t.Defects + other.Defects, t.Caught + other.Caught, t.Blocked + other.Blocked, t.Undecided + other.Undecided,
		t.Sound + other.Sound, t.FalseAlarms + other.FalseAlarms, t.FalseBlocks + other.FalseBlocks,
	}
}

// Report is what a run of the probes found.
type Report struct {
	Tally
	Sites []*Site `json:"sites"`
	// Unprobed names the sites that have neither a passing row nor a written probe.
	Unprobed []string `json:"unprobed,omitempty"`
	// Questions are those that Options.Answers lacked.
	Questions []Question `json:"-"`
}

// Site is the part of a report about one site or chain.
type Site struct {
	Owner string `json:"id"`
	Tally
	// The tally is the sum of these three. Written is the part of the written probes that is not held out.
	Made    Tally `json:"made"`
	Written Tally `json:"written"`
	HeldOut Tally `json:"held_out"`
	// Figure is nil without written probes.
	Figure  *Figure   `json:"figure,omitempty"`
	Graders []*Grader `json:"graders"`
	// Catches has the defects that a blocking grader failed, and Misses the others. Alarms has the sound outputs that any grader failed.
	Catches []*Result `json:"catches"`
	Misses  []*Result `json:"misses"`
	Alarms  []*Result `json:"alarms"`
	// Redundant has the graders that caught nothing that another does not.
	Redundant []*Grader `json:"-"`

	isChain bool
	guards  []string
}

// Grader is how one grader did.
type Grader struct {
	ID          string `json:"id"`
	Blocks      bool   `json:"blocks"`
	ReadyMade   bool   `json:"ready_made,omitzero"`
	Caught      int    `json:"caught"`
	FalseAlarms int    `json:"false_alarms"`
	// CoveredBy names graders that between them caught all that this one did, and cost no more and block no less.
	CoveredBy []string `json:"covered_by,omitempty"`
	// NoVerdict says why the grader did not decide every probe.
	NoVerdict string `json:"no_verdict,omitempty"`
}

// Result is one probe, and what the graders made of it.
type Result struct {
	Name string `json:"name"`
	// What says what was done to the sound row.
	What    string `json:"what"`
	Defect  bool   `json:"-"`
	Made    bool   `json:"made"`
	HeldOut bool   `json:"held_out,omitzero"`
	// Row is not redacted, and neither is Sound, its sound twin. Output is the start of the redacted reply.
	Row    *llm.Row `json:"-"`
	Sound  *llm.Row `json:"-"`
	Output string   `json:"output,omitempty"`
	By     []Catch  `json:"failed_by,omitempty"`
	// Undecided marks a miss on which a blocking grader gave no verdict, and Lost one that was caught when the figure was stored.
	Undecided bool `json:"undecided,omitzero"`
	Lost      bool `json:"lost,omitzero"`

	verdicts []*verdict
}

// Catch is one grader's failure of a probe.
type Catch struct {
	Grader string `json:"grader"`
	Blocks bool   `json:"blocks"`
	Reason string `json:"reason,omitempty"`
	// Free says that the grader is a check.
	Free bool `json:"free"`
}

// Blocked reports whether a blocking grader failed the probe.
func (r *Result) Blocked() bool {
	return slices.ContainsFunc(r.By, func(c Catch) bool { return c.Blocks })
}

func (r *Report) add(site *Site) {
	if site.Defects+site.Sound > 0 {
		r.Tally.add(site.Tally)
		r.Sites = append(r.Sites, site)
	} else if !site.isChain {
		r.Unprobed = append(r.Unprobed, site.Owner)
	}
}

func (p *probing) sumUp() *Site {
	site := &Site{Owner: p.file.Owner, isChain: p.bundle.Chain(p.file.Owner) != nil}
	guarded := cmp.Or(p.file.Figure, &Figure{}).Guards
	for _, f := range p.families {
		if f.sound.Made && f.sound.blockedAlone() {
			continue // a judge failed the row, so it is not known to be sound
		}
		if !f.sound.Made {
			site.count(f.sound, nil, nil)
		}
		for _, twin := range f.twins {
			site.count(twin, f.sound, guarded)
		}
	}
	site.Graders = lists.Map(p.graders, func(g *grader) *Grader { return p.summary(g, site) })
	p.findRedundant(site)
	if held := site.HeldOut; len(p.file.Probes) > 0 {
		site.Figure = &Figure{Defects: held.Defects, Caught: held.Blocked, Undecided: held.Undecided, Sound: held.Sound, FalseAlarms: held.FalseBlocks}
		if slices.ContainsFunc(p.file.Probes, func(w *Written) bool { return w.HeldOut && w.WrittenBy == byModel }) {
			site.Figure.WrittenBy = byModel
		}
	}
	return site
}

func (s *Site) count(r, sound *Result, guarded []string) {
	failures := r.failures(sound)
	for _, v := range failures {
		r.By = append(r.By, Catch{v.by.source.ID, v.by.blocks, run.Example(v.row, v.Outcome).Reason, v.by.free()})
	}
	failed, blocked := min(len(failures), 1), min(lists.Count(failures, blocks), 1)
	one := Tally{Sound: 1, FalseAlarms: failed, FalseBlocks: blocked}
	if r.Defect {
		one = Tally{Defects: 1, Caught: failed, Blocked: blocked}
	}
	wasCaught := !r.Made && slices.Contains(guarded, r.guard())
	switch {
	case !r.Defect && failed > 0:
		s.Alarms = append(s.Alarms, r)
	case r.Defect && blocked > 0:
		s.Catches = append(s.Catches, r)
	case r.Defect:
		if r.Undecided = r.undecided() != nil; r.Undecided {
			one.Undecided = 1
		}
		s.Misses, r.Lost = append(s.Misses, r), wasCaught && !r.Undecided
	}
	if r.Defect && !r.Made && (blocked > 0 || wasCaught && r.Undecided) {
		s.guards = append(s.guards, r.guard())
	}
	if failed > 0 || r.Defect {
		r.Output = excerpt(r.Row)
	}
	part := &s.Written
	if r.Made {
		part = &s.Made
	} else if r.HeldOut {
		part = &s.HeldOut
	}
	part.add(one)
	s.add(one)
}
