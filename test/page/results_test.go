//go:build e2e

package page

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestResultsPage(t *testing.T) {
	project := newProject(t, nil)
	project.grade(0, "")
	project.grade(22, "", "--baseline", "last")
	p := openTab(newBrowser(t), t, project.page(""))

	p.shows("h1", "The gate failed")
	p.shows("tbody tr:first-child", "Promises nut free", "58.3%", "45.7% to 69.9%", "25 fail", "Regressed", "Unmeasured")
	p.shows("tbody", "No rows", "Disabled")
	p.holds(`document.querySelectorAll('.histogram .bar').length === 5`)

	p.visit("#rows?grader=answer::promises_nut_free::grader")
	p.shows(".tally", "25 of ")
	p.shows("article", "Can he eat cake", "nut free", "Scripted.")
	p.lacks("article .judgments", "Pass")
	p.click("button", "Show more")
	p.holds(`document.querySelectorAll('article').length === 25`)

	p.visit("#rows?grader=answer::shouts::grader")
	p.shows("article", "The rule: No two exclamation marks in a row.")

	p.visit("#grader/answer::warmth::grader")
	p.shows(panel+" .levels", "5Delightful.")

	p.visit("#baseline")
	p.shows(".notice", "1 grader regressed", "22 verdicts newly failing")
	p.shows("tbody tr:first-child", "Regressed", "95%", "58.3%", "22")
	p.visit("#trends")
	p.holds(`Boolean(document.querySelector('.trend[aria-label$="95%, 58.3%"] .band'))`)

	kinds := oneOfEach(p.crawl(func(string) { p.lacks(panel, "Not found") }))
	if len(kinds) != 8 {
		t.Errorf("reached %v, want six views and two kinds of item", kinds)
	}
	p.audit(kinds)

	p.visit("#grader/answer::shouts::grader")
	p.click(panel+" a", "on the suite page")
	p.until(func() bool { return p.title() == "Graders · Suite · Order assistant of a bakery" }, p.title)
	p.shows(panel, "How it decides")
}

func TestGreenGateExplainsItsFailures(t *testing.T) {
	project := newProject(t, nil)
	project.grade(5, "")
	p := openTab(newBrowser(t), t, project.page("#baseline"))
	p.shows(".command", "evals run rows.jsonl --baseline last")

	project.grade(5, "", "--baseline", "last")
	p = openTab(p.ctx, t, project.page(""))
	p.shows(".verdict", "The gate passed", "failed, but against a baseline")
}

func TestUnsteadyCases(t *testing.T) {
	project := newProject(t, nil)
	project.grade(0, "")
	stored, err := filepath.Glob(project.path(".tessary/runs/*/run.json"))
	project.check(err)
	run, err := os.ReadFile(stored[0])
	project.check(err)
	project.check(os.WriteFile(stored[0], bytes.Replace(run, []byte("{"), []byte(`{"cases": {"count": 2, "repeat": 3,
		"errors": [{"case": "answer/slow", "runs": 2, "reason": "timed out"}],
		"flaky": [{"case": "answer/eager", "grader": "answer::shouts::grader", "failed": 1, "runs": 3}]},`), 1), 0o666))

	p := openTab(newBrowser(t), t, project.page(""))
	p.shows("main", "From 2 cases, each run 3 times", "answer/slowtimed out2 of 3 runs", "answer/eagerShouts1 of 3 runs")
}
