package run_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"evals/pkg/grade/results"
	"evals/pkg/grade/rows"
	"evals/pkg/grade/run"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

func shop(t testing.TB) *bundle.Bundle {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../test/journeys/testdata/run/shop")); err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// tickets yields the numbered rows, of which every tenth lacks its queue.
func tickets(numbers []int) rows.Source {
	return func(yield func(*rows.Item, error) bool) {
		for _, n := range numbers {
			row := llm.Row{ID: fmt.Sprint(n), CallSiteID: "triage", Output: `{"queue": "sales"}`}
			if n%10 == 0 {
				row.Output = "{}"
			}
			if !yield(&rows.Item{Row: row}, nil) {
				return
			}
		}
	}
}

func grade(t testing.TB, b *bundle.Bundle, options run.Options) *run.Result {
	result, err := run.Grade(t.Context(), b, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestChecksReportsOnTheDatasetsAndWritesNothing(t *testing.T) {
	b := shop(t)
	graders, err := run.Checks(b, "reply")
	if err != nil || len(graders) != 2 || graders[0].Fail != 1 || !strings.HasSuffix(graders[0].Example.Output, "!!") || graders[1].Pass != 1 {
		t.Fatalf("got %+v, %v", graders, err)
	}
	if graders, err := run.Checks(b, "chain::ticket"); err != nil || len(graders) != 1 || graders[0].Pass != 1 {
		t.Errorf("chain: got %+v, %v", graders, err)
	}
	if entries, _ := os.ReadDir(b.Dir); len(entries) != 3 {
		t.Errorf("the bundle now holds %v", entries)
	}
}

func TestResultsDoNotDependOnScheduling(t *testing.T) {
	identity, private := cmpopts.IgnoreFields(results.Run{}, "ID", "StartedAt", "DurationMS"), cmpopts.IgnoreUnexported(run.Result{})
	b, numbers := shop(t), rand.Perm(3000)
	first := grade(t, b, run.Options{Source: tickets(numbers)})
	if diff := cmp.Diff(first, grade(t, b, run.Options{Source: tickets(numbers)}), identity, private); diff != "" {
		t.Error(diff)
	}
	worst := first.Run.Graders[0]
	if samples := first.Samples.Graders[worst.ID]; worst.Fail != 300 || len(samples) != 2*first.Samples.PerVerdict || samples[0].Verdict != bundle.Fail {
		t.Errorf("%d failures and %d samples", worst.Fail, len(samples))
	}
}

func TestSampleFollowsTheSeedAndNotTheOrder(t *testing.T) {
	b := shop(t)
	drawn := func(seed uint64) string {
		return fmt.Sprintf("%016x", grade(t, b, run.Options{Source: tickets(rand.Perm(500)), Sample: 20, Seed: seed}).Baseline.Graders["triage::no_queue::grader"].Keys)
	}
	if first := drawn(1); len(strings.Fields(first)) != 20 || first != drawn(1) || first == drawn(2) {
		t.Error("the sample is not that of its seed")
	}
}

func TestAnInterruptedRunIsIncomplete(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	result, err := run.Grade(ctx, shop(t), run.Options{Source: func(yield func(*rows.Item, error) bool) {
		tickets([]int{1, 2})(yield)
		interrupt()
		tickets([]int{10})(yield)
	}})
	if err != nil || result.Run.Gate.ExitCode != 3 {
		t.Errorf("got %+v, %v", result.Run.Gate, err)
	}
}

func BenchmarkGrade(b *testing.B) {
	suite, numbers := shop(b), rand.Perm(10000)
	for b.Loop() {
		grade(b, suite, run.Options{Source: tickets(numbers)})
	}
}
