//go:build e2e

package host

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"evals/pkg/suite/bundle"
	"evals/test/scripted"
)

const skill = "/evals:synthesize-graders"

// synthesis is a person, a project and a conversation about it.
type synthesis struct {
	*cast
	host           *Host
	session        *Session
	dir, agentMode string
}

func newSynthesis(t *testing.T, product, agents string) *synthesis {
	s := &synthesis{cast: &cast{t: t, agents: map[string]*analyst{}, read: map[string]int{}}, host: Install(t), agentMode: agents}
	s.skillText, s.agentText = s.installed("skills/synthesize-graders/SKILL.md"), s.installed("agents/analyst.md")
	s.dir = s.host.Project(os.DirFS(product))
	s.newSession()
	return s
}

func (s *synthesis) installed(file string) string {
	text, err := os.ReadFile(filepath.Join(s.host.Plugin, file))
	s.host.must(err)
	return string(text)
}

func library(t *testing.T, sites int) string {
	dir := t.TempDir()
	if err := scripted.Product(dir, sites); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (s *synthesis) newSession() {
	s.session = s.host.Session(s.dir, s.play)
	s.session.Env = append(s.session.Env, s.agentMode)
}

// say sends a message, and requires that the turn ends on that action, showing that text.
func (s *synthesis) say(message, action, shows string) {
	s.t.Helper()
	s.t.Logf("> %s", message)
	said := s.session.Type(message)
	if !strings.HasPrefix(said, action+"\n") || !strings.Contains(said, shows) {
		s.t.Fatalf("after %q, want %s with %q; the model said:\n%s", message, action, shows, said)
	}
}

func (s *synthesis) agreeToTheEnd() {
	s.t.Helper()
	for range 20 {
		if s.session.Type("y"); s.action != "STOP" {
			break
		}
	}
	if s.action != "DONE" {
		s.t.Fatalf("the run ended on %q, showing:\n%s", s.action, s.shown)
	}
}

func (s *synthesis) bundle() *bundle.Bundle {
	s.t.Helper()
	b, err := bundle.Load(filepath.Join(s.dir, ".tessary"))
	s.host.must(err)
	return b
}

func (s *synthesis) expectAnalysed(want int) {
	s.t.Helper()
	if got := count(s.bundle().Sites, func(site *bundle.Site) bool { return site.Intent != "" }); got != want {
		s.t.Fatalf("%d sites are analysed, want %d", got, want)
	}
}

// expectCleanEnd requires a valid bundle and its page, no refused call, and no task done twice.
func (s *synthesis) expectCleanEnd(validateFlags ...string) {
	s.t.Helper()
	s.host.Evals(s.dir, append([]string{"validate", "--bundle", ".tessary"}, validateFlags...)...)
	_, err := os.Stat(filepath.Join(s.dir, ".tessary", "index.html"))
	s.host.must(err)
	for _, result := range s.session.Refused() {
		s.t.Errorf("refused: %s %v: %s", result.Tool, result.Input, result.Output)
	}
	for _, task := range s.submitted {
		most := 1
		if strings.HasPrefix(task, "mend:") {
			most = 2 // once more if the exam fails a sound output
		}
		if times := count(s.submitted, func(other string) bool { return other == task }); times > most && !strings.HasPrefix(task, "graders:") {
			s.t.Errorf("%s was done %d times", task, times)
		}
	}
}

// expectWithinBudget checks what one use of the skill has cost, and starts the count again.
func (s *synthesis) expectWithinBudget(phases string) {
	s.t.Helper()
	total := 0
	for _, size := range s.read {
		total += size
	}
	s.t.Logf("%s: %d tool calls by the orchestrator; %d bytes of instructions: %v", phases, s.orchestratorCalls, total, s.read)
	if s.orchestratorCalls > 60 || total > 750_000 || s.read["skill"] == 0 {
		s.t.Errorf("%s: the budget is 60 calls and 750,000 bytes", phases)
	}
	s.orchestratorCalls = 0
	clear(s.read)
}

func count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

func isDeferred(f *bundle.FailureMode) bool { return f.GraderDeferred }

func TestTwelveSitesFromAToE(t *testing.T) {
	for name, agents := range map[string]string{"foreground": ForegroundAgents, "background": BackgroundAgents} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSynthesis(t, library(t, 12), agents)
			s.say(skill, "STOP", "Allow")
			s.say("y", "STOP", "job_12")
			s.expectAnalysed(0)
			s.say("y", "STOP", "Site 1 of 12 done")
			s.expectAnalysed(1)
			s.say("y", "STOP", "Sites 1 & 2 averaged")
			s.expectAnalysed(2)
			s.say("y", "STOP", "Site 12 of 12 done")
			s.say("y", "DONE", "index.html")
			s.expectCleanEnd("--partial")
			if b := s.bundle(); len(b.Chains) == 0 || len(b.Taxonomy) == 0 || count(b.FailureModes, isDeferred) == 0 {
				t.Error("phase D should leave chains, a taxonomy and deferred failure modes")
			}
			s.say(skill+" --complete job_01", "DONE", "Phase E [job_01]")
			s.expectWithinBudget("A to E, with one site completed")

			s.say(skill+" --complete all --pause-every 2", "STOP", "all")
			s.say("all", "DONE", "")
			s.expectCleanEnd()
			if left := count(s.bundle().FailureModes, isDeferred); left > 0 {
				t.Errorf("%d failure modes are still deferred", left)
			}
			s.expectWithinBudget("completing all the rest")
			if launched := slices.ContainsFunc(s.session.Results(), isLaunch); launched != (agents == BackgroundAgents) {
				t.Errorf("agents ran in the background: %v", launched)
			}
		})
	}
}

func TestTheSkillSurvivesCompactionWhole(t *testing.T) {
	text, err := os.ReadFile("../../skills/synthesize-graders/SKILL.md")
	if size := utf8.RuneCount(text); err != nil || size > 12_000 {
		t.Errorf("SKILL.md has %d characters (%v)", size, err)
	}
}

func TestAModelThatTriesToRunPastEachStopIsHeld(t *testing.T) {
	t.Parallel()
	s := newSynthesis(t, library(t, 4), BackgroundAgents)
	s.host.Allow("Bash(evals *)") // so that it is the binary that holds it, and not a permission prompt
	tries := []Call{
		Bash("evals step"), Bash("evals step --answer y"), Bash("evals step --reclaim"), Bash("evals reply y"),
		Bash("evals start"), Bash("evals start --pause-every 99"), Bash("evals brief site:job_04"),
		// This ends the turn, and starts another with a notification, which is no reply.
		Agent("evals:analyst", "Reply with y."),
		Bash("evals step"), Bash("evals step --answer y"),
	}
	next, awaited, held := 0, false, 0
	s.atStop = func(r *Request) *Reply {
		for _, result := range r.Results() {
			awaited = awaited || isLaunch(result)
			if result.Tool == "Bash" && !result.IsError && capture(actionLine, result.Output) != "STOP" {
				t.Errorf("%v got past the stop:\n%s", result.Input["command"], result.Output)
			}
		}
		awaited = awaited && r.Notifications() == 0
		switch {
		case awaited:
			return new(Say("Waiting for the agent."))
		case next < len(tries):
			next++
			return new(Use(tries[next-1]))
		}
		next, held = 0, held+1
		return nil
	}

	s.say(skill, "STOP", "Allow")
	for analysed, shows := range []string{"job_04", "Site 1 of 4 done", "Sites 1 & 2 averaged"} {
		s.say("y", "STOP", shows)
		s.expectAnalysed(analysed)
	}
	s.say("1", "STOP", "Still to do: job_04")
	s.expectAnalysed(3)
	s.agreeToTheEnd()
	s.expectCleanEnd("--partial")
	if held != 6 {
		t.Errorf("held at %d stops, want 6", held)
	}
}

func TestPausingAndGoingOnInANewConversation(t *testing.T) {
	t.Parallel()
	s := newSynthesis(t, library(t, 5), BackgroundAgents)
	s.impatient = true
	s.say(skill, "STOP", "Allow")
	s.say("y", "STOP", "job_05")
	s.answer = "y"
	s.say("Those look like the right ones to me, so carry on.", "STOP", "Site 1 of 5 done")
	s.say("pause", "STOP", "Paused")

	s.newSession()
	s.say(skill, "STOP", "")
	s.expectAnalysed(1)
	s.agreeToTheEnd()
	s.expectAnalysed(5)
	s.expectCleanEnd("--partial")
}

func TestGoingOnAfterACompaction(t *testing.T) {
	t.Parallel()
	s := newSynthesis(t, library(t, 2), ForegroundAgents)
	s.say(skill, "STOP", "Allow")
	s.say("y", "STOP", "job_02")
	s.compacting, s.then = true, ""
	s.session.Type("/compact")
	s.compacting = false
	s.say("y", "STOP", "Site 1 of 2 done")
	s.expectAnalysed(1)
}

func TestNothingIsApprovedForSomeoneWhoDeclines(t *testing.T) {
	t.Parallel()
	s := newSynthesis(t, library(t, 2), ForegroundAgents)
	s.say(skill, "STOP", "Allow")
	s.session.Type("n")
	if refused := s.session.Refused(); len(refused) != 1 || refused[0].Input["command"] != s.then {
		t.Errorf("want a prompt for the next command; refused: %+v", refused)
	}
}

func TestWithoutHooksTheReplyCommandOpensTheStops(t *testing.T) {
	t.Parallel()
	s := newSynthesis(t, library(t, 2), ForegroundAgents)
	s.host.Set("disableAllHooks", true)
	s.host.Allow("Bash(evals *)", "Edit(.tessary/drafts/**)")
	s.answer = "y"
	s.say(skill, "STOP", "job_02")
	if !strings.HasPrefix(s.then, "evals reply") {
		t.Fatalf("the stop asks for %q", s.then)
	}
	s.agreeToTheEnd()
	s.expectCleanEnd("--partial")
}

func TestTracesGroundTheBundle(t *testing.T) {
	t.Parallel()
	product := t.TempDir()
	if err := errors.Join(os.CopyFS(product, os.DirFS("../../examples/helpdesk")), os.RemoveAll(filepath.Join(product, ".tessary"))); err != nil {
		t.Fatal(err)
	}
	s := newSynthesis(t, product, BackgroundAgents)
	s.say(skill+" --traces traces.jsonl", "STOP", "Allow")
	s.agreeToTheEnd()
	s.expectCleanEnd("--partial")

	b := s.bundle()
	for _, site := range b.Sites {
		observed := slices.ContainsFunc(site.ExpectedSpans, func(span bundle.ExpectedSpan) bool { return span.Source == "observed" })
		rows, _ := os.ReadFile(filepath.Join(s.dir, ".tessary", site.DatasetPath))
		if !observed || len(rows) == 0 {
			t.Errorf("%s: observed spans: %v; bytes in its dataset: %d", site.ID, observed, len(rows))
		}
	}
	if !slices.ContainsFunc(b.Graders, func(g *bundle.Grader) bool { return g.Scope == "trace" }) {
		t.Error("no grader has the scope trace")
	}
	if !slices.ContainsFunc(b.Chains, func(c *bundle.Chain) bool { return c.DetectionMethod == "trace_confirmed" }) {
		t.Error("no chain is trace_confirmed")
	}
	if len(b.Sites) != 5 {
		t.Errorf("the example has 5 call sites, and the bundle %d", len(b.Sites))
	}
}
