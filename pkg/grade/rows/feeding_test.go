package rows_test

import (
	"strings"
	"testing"

	"evals/pkg/base/lists"
	"evals/pkg/grade/rows"
	"evals/pkg/llm"
	"evals/pkg/suite/check"
)

func TestAChainSeesEveryCallThatFedIt(t *testing.T) {
	finding := func(name string) string { return "The reviewer found a fault in " + name + "." }
	call := func(id, input string) *rows.Item {
		return &rows.Item{Row: llm.Row{ID: id, CallSiteID: id[:1], Input: input, Output: finding(id)}, Trace: "t"}
	}
	for name, c := range map[string]struct {
		calls []*rows.Item
		want  string
	}{
		"a result that the code lost": {[]*rows.Item{call("a1", "x"), call("a2", "y"), call("b1", finding("a2"))}, "a1 a2 b1"},
		"a second try":                {[]*rows.Item{call("a1", "x"), call("a2", "x"), call("b1", "z")}, "a2 b1"},
		"votes on one input":          {[]*rows.Item{call("a1", "x"), call("a2", "x"), call("b1", finding("a1")+finding("a2"))}, "a1 a2 b1"},
		"passes side by side":         {[]*rows.Item{call("a1", "x"), call("a2", "y"), call("b1", finding("a1")), call("b2", finding("a2"))}, "a1 b1|a2 b2"},
		"one pass after another":      {[]*rows.Item{call("a1", "x"), call("b1", "p"), call("a2", "y"), call("b2", "q")}, "a1 b1|a2 b2"},
		"a result used twice":         {[]*rows.Item{call("a1", "x"), call("b1", "p"), call("a2", "y"), call("b2", finding("a1"))}, "a1 b1|a1 a2 b2"},
	} {
		got := lists.Map(rows.Chains([]string{"a", "b"}, c.calls), func(pass *rows.Item) string {
			return strings.Join(lists.Map(pass.Steps, func(step llm.Row) string { return step.ID }), " ")
		})
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	lost := rows.Chains([]string{"a", "b"}, []*rows.Item{call("a1", "x"), call("a2", "y"), call("b1", finding("a2"))})[0]
	for source, want := range map[string]string{
		`steps[1].input contains steps[0].output`:                          "fail",
		`all(filter(steps, .call_site_id == "a"), input contains .output)`: "fail",
		`steps[1].call_site_id == "b" and len(steps) == 2`:                 "pass",
	} {
		program, err := check.Compile(source, "", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := program.Run(&lost.Row); err != nil || string(got.Verdict) != want {
			t.Errorf("%s: got %v, %v", source, got, err)
		}
	}
}
