package run

import (
	"evals/pkg/grade/judge/prompt"
	"evals/pkg/grade/results"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// Blocks reports whether a failure of the grader fails the gate.
func Blocks(b *bundle.Bundle, g *bundle.Grader) bool { return describe(b, g).Policy == results.Block }

// JudgePrompt is what a judge is sent to decide one row, with the question among the instructions and not after the record.
func JudgePrompt(b *bundle.Bundle, g *bundle.Grader, row *llm.Row) (instructions, record string) {
	q, shown := prompt.QuestionOf(b, g), NewSubject(row).forJudge(statedBy(b, g)).Record()
	return q.System(shown) + "\n\n" + q.About(nil), shown.Text
}

// Spared gives the outcome of a row that the grader's check_when keeps from its judge.
func (g *Grader) Spared(row *llm.Row) (bundle.Outcome, bool) {
	outcome, known := g.known(NewSubject(row))
	return outcome, known && outcome.Verdict != bundle.NotRun
}
