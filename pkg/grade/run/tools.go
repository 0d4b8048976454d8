package run

import (
	"runtime"

	"evals/pkg/grade/judge"
	"evals/pkg/grade/results"
)

// Tools is what the user has allowed graders to use. A nil tool leaves its graders not run.
type Tools struct {
	Judge *judge.Judge
	Exec  *Executor
}

// Judging names the judge, and says what it used and why it stopped early. Without one, all are empty.
func (t Tools) Judging() (name string, usage *results.Usage, stopped string) {
	if t.Judge == nil {
		return "", nil, ""
	}
	if err := t.Judge.Stopped(); err != nil {
		stopped = err.Error()
	}
	return t.Judge.Name, new(t.Judge.Usage()), stopped
}

// Workers is how many goroutines keep the tools busy.
func (t Tools) Workers() int {
	workers := runtime.GOMAXPROCS(0)
	if t.Judge != nil {
		// The judge bounds its own calls. The spare workers have the next prompts ready.
		workers += t.Judge.Concurrency
	}
	return workers
}
