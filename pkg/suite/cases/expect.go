package cases

import (
	"cmp"
	"strings"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/check"
)

// Expect says what is right for one case. It is about the last reply of the case's site or chain.
type Expect struct {
	// Check is an expression, as in a grader.
	Check string `json:"check,omitempty"`
	// Says is prose, for a judge.
	Says string `json:"says,omitempty"`
}

// Validate reports a check that does not compile.
func (e Expect) Validate() error {
	if e.Check == "" {
		return nil
	}
	_, err := check.Compile(e.Check, "", nil)
	return err
}

func (c *Case) readExpect() finding.List {
	expect := yamldoc.Get(c.node, "expect")
	c.Expect = Expect{strings.TrimSpace(yamldoc.Scalar(yamldoc.Get(expect, "check"))), strings.TrimSpace(yamldoc.Scalar(yamldoc.Get(expect, "says")))}
	if err := c.Expect.Validate(); err != nil {
		return finding.List{finding.At(c.file, yamldoc.Get(expect, "check"), "check", "%v", err)}
	}
	return nil
}

// Graders returns a blocking grader for each thing that the case expects.
func (c *Case) Graders(b *bundle.Bundle) (graders []*bundle.Grader) {
	add := func(suffix string, g bundle.Grader) {
		g.ID, g.Case, g.BlockOnFail = bundle.GraderID(bundle.ChildID(c.Owner, c.Name+suffix)), c.ID(), new(true)
		if g.Scope, g.CallSiteID = bundle.ScopeSingleCall, c.Owner; b.Chain(c.Owner) != nil {
			g.Scope, g.CallSiteID, g.ChainID = bundle.ScopeChain, "", c.Owner
		}
		graders = append(graders, &g)
	}
	if c.Expect.Check != "" {
		add(".expect.check", bundle.Grader{
			Name: "What " + c.Name + " expects", Kind: bundle.KindDeterministic, Check: c.Expect.Check, DeterministicCheck: cmp.Or(c.Why, c.Expect.Check),
		})
	}
	if c.Expect.Says != "" {
		// Without a failure mode, a grader's name is what its judge looks for.
		add(".expect.says", bundle.Grader{Name: "The output falls short of this, which is expected of it: " + c.Expect.Says, Kind: bundle.KindJudge})
	}
	return graders
}
