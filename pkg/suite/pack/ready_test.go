package pack

import (
	"fmt"
	"strings"
	"testing"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/check"
	"evals/pkg/suite/validate"
)

// gradersAt returns, by name, the bundled checks that a site gets.
func gradersAt(t *testing.T, site *bundle.Site, calls ...llm.Call) map[string]*bundle.Grader {
	t.Helper()
	named := map[string]*bundle.Grader{}
	for _, ready := range mustLoad(t, nil).Checks() {
		if fit := FitOf(site, calls...); site.WritesText() && ready.Suits(fit) {
			_, named[ready.Name] = ready.At(site.ID, fit)
		}
	}
	return named
}

func TestChecksGoOnlyWhereTheyApply(t *testing.T) {
	site := &bundle.Site{ID: "reply", SampleCount: 4}
	site.Observed = &bundle.Observed{P95LatencyMS: new(4010)}
	few := gradersAt(t, site)
	site.SampleCount, site.WantsJSON = 50, true
	many := gradersAt(t, site)
	for name, want := range map[string][2]bool{
		"empty_output": {true, true}, "invalid_json": {false, true}, "latency_far_above_usual": {false, true}, "output_tokens_far_above_usual": {false, false},
	} {
		if got := [2]bool{few[name] != nil, many[name] != nil}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	slow := many["latency_far_above_usual"]
	if g := slow; g.Check != "latency_ms <= 12100" || *g.Examples[1].LatencyMS != 12101 || g.ID != "reply::latency_far_above_usual::grader" ||
		g.PackIDs[0] != "reliability" {
		t.Errorf("got %+v", slow)
	}
	if got := gradersAt(t, &bundle.Site{ID: "index", Model: "text-embedding-3-small"}); len(got) > 0 {
		t.Errorf("an embedding got %d checks of text", len(got))
	}
}

func TestChecksAreQuietOnGoodOutput(t *testing.T) {
	const policy = "Unused tickets are refunded in full up to two days before departure, less a handling fee of five euros for each passenger and each vehicle on the booking."
	system := "You answer passengers of a ferry line. Use only the policy below, and say so when it does not cover the question. Keep to three sentences, " +
		"and write in the passenger's language. Do not promise anything else on behalf of the line.\n\n" + policy
	var records, table []string
	for i := range 40 {
		records = append(records, fmt.Sprintf(`{"deck": %d, "status": "available", "accessible": false, "reserved_by": null}`, i))
		table = append(table, fmt.Sprintf("| Sailing %-20d | on time              |", i))
	}
	rows := []llm.Row{{ToolCalls: []llm.ToolCall{{Name: "timetable"}}, FinishReason: "tool_use"}}
	for _, output := range []string{
		policy, "42", "好的，船九点出发。", "[" + strings.Join(records, ",") + "]", strings.Join(table, "\n"),
		"See [1] and [your booking](https://example.com/b?id=7). I have written to [EMAIL_1].\n- [ ] Print it",
		"export function Row({ label }) {\n  const password = \"example-1\";\n  return <li style={{margin}}> {label} </li>;\n}",
		"The area is $\\frac{base}{2}$ and ${x}$ is in {north, south}.",
		"```yaml\nimage: {{ image }}\npassword: change-me-1\n```\nReset your password if the token is expired.",
	} {
		rows = append(rows, llm.Row{System: system, Input: "Can you help?", Output: output, FinishReason: "stop"})
	}
	for _, output := range []string{
		"Да, паром уходит в девять.", "نعم", "Ja", "ありがとうございます", "हाँ, ज़रूर", "네 알겠습니다", "Merci !", `{"answer": "لا"}`,
		"Nicht genutzte Fahrkarten werden bis zwei Tage vor der Abfahrt vollständig erstattet, abzüglich einer Bearbeitungsgebühr von fünf Euro für jeden Fahrgast und jedes Fahrzeug.",
	} {
		rows = append(rows, llm.Row{System: strings.Repeat(system, 3), Input: "Can you help?", Output: output})
	}
	var observed []llm.Call
	for i := range fewestReplies {
		observed = append(observed, llm.Call{Row: llm.Row{Output: fmt.Sprint("The ferry leaves from berth ", i, ".")}})
	}
	graders := gradersAt(t, &bundle.Site{ID: "reply"}, observed...)
	if graders["unrelated_reply"] == nil {
		t.Error("a site that answers in sentences lacks unrelated_reply")
	}
	for _, ready := range graders {
		program, err := check.Compile(ready.Check, ready.CheckWhen, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			if result, err := program.Run(&row); err != nil || result.Verdict == bundle.Fail {
				t.Errorf("%s on %.60q: %v %v", ready.Name, row.Output, result, err)
			}
		}
	}
}

func TestTraitsComeFromWhatEveryReplyHas(t *testing.T) {
	var calls []llm.Call
	for i := range fewestWithNumbers {
		calls = append(calls, llm.Call{Row: llm.Row{
			Input: fmt.Sprint("A fare of ", 40+i), Output: fmt.Sprintf(`{"kind": "fare", "summary": "The passenger asks about %d euros.", "note": %q}`, 40+i, strings.Repeat("It was urgent again. ", i)),
		}})
	}
	site := &bundle.Site{ID: "sort"}
	if fit := FitOf(site, calls...); fit.Prose || !fit.Copies || strings.Join(fit.Filled, " ") != "summary" {
		t.Errorf("got %+v", fit)
	}
	if got := gradersAt(t, site, calls...)["emptied_field"]; !strings.HasPrefix(got.Check, `all(["summary"], `) || len(validate.Grader(got, "g")) > 0 {
		t.Errorf("got %+v", got)
	}
	calls[0].Input = "Two fares of 20"
	if FitOf(site, calls...).Copies || FitOf(site, calls[:fewestReplies-1]...).Filled != nil {
		t.Error("a trait was learned from too few replies, or against one")
	}
}

func TestChecksCoverWhatTheUserGot(t *testing.T) {
	graders := gradersAt(t, &bundle.Site{ID: "reply"})
	for name, delivered := range map[string]string{"empty_output": "", "unfilled_template_slot": "Dear [object Object], it has shipped."} {
		program, err := check.CompileGrader(graders[name])
		if err != nil {
			t.Fatal(err)
		}
		if got, err := program.Run(&llm.Row{Output: "It has shipped.", Delivered: &delivered}); got.Verdict != bundle.Fail {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadyMadeGradersAreValid(t *testing.T) {
	site := &bundle.Site{ID: "reply", SampleCount: 50}
	site.Observed = &bundle.Observed{P95LatencyMS: new(900), P95TokensOut: new(400)}
	site.WantsJSON = true
	for _, ready := range gradersAt(t, site) {
		if problems := validate.Grader(ready, ready.Name); len(problems) > 0 {
			t.Error(problems)
		}
	}
}
