//go:build e2e

package page

import (
	"bytes"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const panel = "dialog.panel[open]"

func TestEveryLinkOfTheSuitePageLeadsSomewhereAccessible(t *testing.T) {
	p := openTab(newBrowser(t), t, newProject(t, nil).page(""))
	addresses := p.crawl(func(string) { p.lacks(panel, "Not found") })
	kinds := oneOfEach(addresses)
	if len(kinds) != 17 {
		t.Errorf("reached %v, want nine views and eight kinds of item", kinds)
	}
	p.audit(append(kinds, "#search?q=nut"))
}

func TestSuitePage(t *testing.T) {
	project := newProject(t, nil)
	project.check(os.WriteFile(project.path(".tessary/graders/answer/broken.yaml"), []byte("id: [\n"), 0o666))
	p := openTab(newBrowser(t), t, project.page(""))

	// The first screen answers four questions.
	p.shows("main", "Order assistant of a bakery", "Answer a customer", "Promises nut free", "2 deferred", "/evals:synthesize-graders")
	p.holds(`[...document.querySelectorAll('.answers h2')].filter((each) => each.getBoundingClientRect().bottom < innerHeight - 100).length === 4`)
	p.lacks("main", "A child eats it")
	p.shows("nav", "Graders7") // the invariant is not one

	p.visit("#llmcalls")
	p.holds(`document.querySelectorAll('.edge').length === 3 && document.querySelectorAll('.lane').length === 1`)
	p.shows("tr:has([href='#site/translate'].lead)", "Unknown", "Not analysed", "No rows", "Not watched", "Provisional")
	p.lacks("tr:has([href='#site/answer'].lead)", "No")

	p.visit("#site/answer")
	p.shows(panel, "chat/answer.py:31", "drops the allergen table", "--complete answer", "p95 2,400 ms", "Keep to the menu", "the counter team")
	p.visit("#grader/answer::promises_nut_free::grader")
	p.shows(panel, "Unmeasured", "## The failure", "It makes a promise", "Fails the run")
	p.visit("#grader/answer::shouts::grader")
	p.shows(panel, `not (output contains "!!")`, "Edited", "Locked")
	p.visit("#grader/answer::warmth::grader")
	p.shows(panel+" .levels", "5Delightful.4Friendly.")
	p.shows(panel+" [href='#site/answer']", "Answer a customer")
	p.visit("#grader/fix_menu::breaks_tests::grader")
	p.shows(panel+" details[open]", "Run the menu's tests.")
	p.visit("#grader/answer::broken::grader")
	p.shows(panel, "cannot be read", "graders/answer/broken.yaml")
	p.visit("#category/tax::untrue")
	p.shows(panel, "3 failure modes", "About food")

	// A cell of the grid leads to what it counts.
	p.visit("#coverage")
	p.click(".grid a.cell", "1/2")
	p.shows(".tally", "2 of 7 failure modes")
	p.do(chromedp.Reload())
	p.shows(".tally", "2 of 7 failure modes")
}

func TestSuitePageByKeyboard(t *testing.T) {
	p := openTab(newBrowser(t), t, newProject(t, nil).page(""))
	p.press("3")
	p.shows("h1", "Failure modes")
	p.press(kb.Tab + "opening hours" + kb.Escape)
	p.shows(".tally", "1 of 7")
	p.press("j" + kb.Enter)
	p.shows(panel, "Wrong hours", "Deferred")
	p.press(kb.Escape)
	p.holds(`!document.querySelector('dialog[open]') && location.hash === '#failures?q=opening+hours' && document.activeElement.matches('a.lead')`)

	p.press("/allergen table" + kb.Enter + kb.Enter)
	p.shows(panel, "Promises nut free")
	p.do(chromedp.MouseClickXY(20, 400))
	p.holds(`!document.querySelector('dialog[open]')`)
	p.shows("main", "2 results")
	p.press("?")
	p.shows("dialog[open]", "Keyboard shortcuts")
}

func TestThemeCopyAndPrint(t *testing.T) {
	p := openTab(newBrowser(t), t, newProject(t, nil).page(""))
	const background = `getComputedStyle(document.body).backgroundColor`
	p.appear(1280, "light")
	light := eval[string](p, background)
	p.click("button", "Dark")
	if eval[string](p, background) == light {
		t.Error("the theme did not change")
	}

	eval[bool](p, `navigator.clipboard.writeText = async (text) => { window.copied = text }; true`)
	p.click(".next button", "Copy")
	p.holds(`window.copied === '/evals:synthesize-graders'`)

	p.visit("#grader/answer::promises_nut_free::grader")
	eval[bool](p, `addEventListener('beforeprint', () => { window.folded = document.querySelectorAll('details:not([open])').length }); true`)
	_, err := chromedp.Run(p.ctx, chromedp.PrintToPDF())
	p.check(err)
	p.holds(`window.folded === 0 && document.querySelectorAll('details:not([open])').length > 0`)
}

func TestFreshSuiteAndItsDrift(t *testing.T) {
	project := newProject(t, nil)
	project.check(os.RemoveAll(project.path(".tessary")))
	source := func(model string) {
		project.check(os.WriteFile(project.path("greet.py"), []byte(`from openai import OpenAI

def greet(name):
    return OpenAI().chat.completions.create(model="`+model+`", messages=[
        {"role": "system", "content": "You greet the customers of a bakery."}, {"role": "user", "content": name}])
`), 0o666))
	}
	source("small-1")
	project.evals("init")
	browser := newBrowser(t)
	p := openTab(browser, t, fileURL(project.path(".tessary/index.html"), ""))
	p.shows("main", "greet.py:4", "not findings about this product", "Analyse 1 call site")
	p.holds(`!document.querySelector('.meter .good')`)
	p.visit("#coverage")
	p.holds(`document.querySelector('.grid a.hatched') !== null && !document.querySelector('.grid .good')`)

	source("large-2")
	project.evals("drift")
	p = openTab(browser, t, project.page("#drift"))
	p.shows("tbody", "Changed", "large-2")
	p.audit([]string{"#drift", "#overview"})
	if committed, err := os.ReadFile(project.path(".tessary/index.html")); err != nil || bytes.Contains(committed, []byte("large-2")) {
		t.Errorf("the committed page holds this machine's drift check (%v)", err)
	}
}

func TestEmptySuiteSaysWhatToDo(t *testing.T) {
	project := newProject(t, func([]byte) []byte { return nil })
	project.check(os.RemoveAll(project.path(".tessary/graders")))
	p := openTab(newBrowser(t), t, project.page(""))
	p.shows(".next", "Find the calls to models")
	p.crawl(p.fits)
}

func TestPanelsSetOutWhatSynthesisJoins(t *testing.T) {
	p := openTab(newBrowser(t), t, newProject(t, nil).page("#failure/answer::promises_nut_free"))
	p.shows(panel+" .facts", "What followsA child eats it.What invites itA worried parent.")
	p.visit("#chain/chain::order")
	p.shows(panel+" .evidence", "order.py:9 returns it; alwaystrace:ab12 shows it")
	p.shows(panel, "(all of it) is quoted back.LinkSeen in traces")
}
