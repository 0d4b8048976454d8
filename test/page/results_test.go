//go:build e2e

package page

import "testing"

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

	p.visit("#baseline")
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
