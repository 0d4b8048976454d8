package validate

import (
	"errors"

	"evals/pkg/base/finding"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/cases"
)

// caseFiles reports what a run of the cases would.
func (c *checker) caseFiles() {
	if !c.reader.Exists(cases.Dir) {
		return // and spare compiling their schema
	}
	set, err := cases.Load(c.reader, c.Bundle)
	found, listed := errors.AsType[finding.List](err)
	if err == nil {
		found = set.Warnings
	} else if !listed {
		found = finding.List{yamldoc.AsFinding(c.reader.Path(cases.Dir), err)}
	}
	for _, problem := range found {
		problem.Rule = c.rule
		c.found = append(c.found, problem)
	}
}
