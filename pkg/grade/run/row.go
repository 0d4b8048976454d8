package run

import (
	"context"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// DecideAll gives each grader's outcome on one row. The judge gets its questions together, so that they share the row's text.
func DecideAll(ctx context.Context, graders []*Grader, row *llm.Row) []bundle.Outcome {
	subject, outcomes := NewSubject(row), make([]bundle.Outcome, len(graders))
	var requests []request
	for i, g := range graders {
		if g.judged == nil || g.Idle != nil {
			outcomes[i] = g.Decide(ctx, subject)
			continue
		}
		requests = append(requests, request{grader: g, calls: []int{0}, give: func(_ int, outcome bundle.Outcome) { outcomes[i] = outcome }})
	}
	judgeThread(ctx, []*Subject{subject}, requests)
	return outcomes
}
