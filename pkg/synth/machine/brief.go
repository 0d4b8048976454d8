package machine

import (
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/prompts"
)

// pageBytes keeps a page of a brief under the 30,000 characters that Claude Code's Bash tool shows.
const pageBytes = 28_000

// Briefing is one page of all that an agent needs for a task.
type Briefing struct {
	Task  string `json:"task"`
	Page  int    `json:"page"`
	Pages int    `json:"pages"`
	Text  string `json:"text"`
}

// Brief returns a page, counted from 1, of an open task's brief. Most have one.
func Brief(c Caller, name string, page int) (*Briefing, error) {
	var result *Briefing
	err := c.read(func(e *engine) error {
		t, err := e.dueTask(name)
		if err != nil {
			return err
		}
		out := &briefing{engine: e}
		kindOf(t).brief(e, t, out)
		out.handIn(t)
		pages := paginate(out.String())
		if page < 1 || page > len(pages) {
			return inputErrorf("the brief has %s", words.Count(len(pages), "page"))
		}
		result = &Briefing{Task: name, Page: page, Pages: len(pages), Text: pages[page-1]}
		if page < len(pages) {
			result.Text += fmt.Sprintf("\nThe brief goes on. Run `%s` before you begin.\n", e.command("brief", name, "--page", fmt.Sprint(page+1)))
		}
		return e.err
	})
	return result, err
}

func paginate(text string) []string {
	var pages []string
	for len(text) > pageBytes {
		cut := strings.LastIndexByte(text[:pageBytes], '\n') + 1
		if cut == 0 {
			cut = len(strings.ToValidUTF8(text[:pageBytes], ""))
		}
		pages, text = append(pages, text[:cut]), text[cut:]
	}
	return append(pages, text)
}

// briefing builds the text of a brief.
type briefing struct {
	strings.Builder
	*engine
}

func (b *briefing) say(format string, args ...any) {
	b.WriteString(strings.TrimSpace(fmt.Sprintf(format, args...)) + "\n\n")
}

func (b *briefing) prompt(name string) {
	text, err := prompts.FS.ReadFile(name + ".md")
	b.try(err)
	b.say("%s", text)
}

// facts adds data under a heading. The fence is longer than any in the data, so that nothing in it can pass for the brief's own words.
func (b *briefing) facts(heading string, value any) {
	text, err := yamldoc.Format(value)
	b.try(err)
	if slices.Contains([]string{"null", "[]", "{}"}, strings.TrimSpace(text)) {
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	b.say("## %s\n\n%syaml\n%s%s", heading, fence, text, fence)
}

func (b *briefing) handIn(t task) {
	b.say("## Hand it in\n\nThe repository is %s; cite paths relative to it.", b.repo())
	if b.files.Exists(t.draftFile()) {
		b.say("An earlier attempt left a draft at the path below. Read it, and keep what is sound.")
	}
	b.say("Write the draft to %s and run:\n\n    %s", b.draftPath(t), b.command("submit", t.String(), b.draftPath(t)))
}

type productFacts struct {
	Hint string `json:"about,omitempty"`
	*bundle.Profile
}

func (b *briefing) product() { b.facts("The product", productFacts{b.b.Meta.ProductHint, b.b.Profile}) }

// siteFacts is a site as agents see it.
type siteFacts struct {
	ID            string              `json:"id"`
	UseCase       string              `json:"use_case,omitempty"`
	At            string              `json:"at,omitempty"`
	Invocation    string              `json:"invocation,omitempty"`
	Provider      string              `json:"provider,omitempty"`
	Model         string              `json:"model,omitempty"`
	MultiTurn     bool                `json:"multi_turn,omitempty"`
	TracedCalls   int                 `json:"traced_calls,omitempty"`
	Shape         string              `json:"shape,omitempty"`
	Intent        string              `json:"intent,omitempty"`
	Constraints   []bundle.Constraint `json:"constraints,omitempty"`
	Observed      *bundle.Observed    `json:"observed,omitempty"`
	PromptSources []string            `json:"prompt_written_at,omitempty"`
	SystemPrompt  string              `json:"system_prompt,omitempty"`
	UserPrompt    string              `json:"user_prompt,omitempty"`
}

func siteInBrief(s *bundle.Site) siteFacts {
	return siteFacts{
		ID: s.ID, UseCase: s.UseCase, At: location(s), Invocation: s.Invocation, Provider: s.Provider, Model: s.Model,
		MultiTurn: s.DefaultGradeMode == bundle.PerConversation, TracedCalls: s.SampleCount, Shape: s.Shape, Intent: s.Intent,
	}
}

func siteInFull(s *bundle.Site) siteFacts {
	const promptBytes = 16_000 // any rule that is cut is a failure mode missed
	facts := siteInBrief(s)
	facts.Constraints, facts.Observed, facts.SystemPrompt = s.Constraints, s.Observed, clipMiddle(s.SystemPrompt, promptBytes)
	facts.UserPrompt, facts.PromptSources = clipMiddle(s.UserPrompt, promptBytes), s.PromptSources
	return facts
}

func location(s *bundle.Site) string {
	return place{file: s.FileHint, first: s.LineHint}.String()
}

// failureFacts is a failure mode as agents see it.
type failureFacts struct {
	Name        string   `json:"name"`
	Layer       string   `json:"layer,omitempty"`
	Severity    string   `json:"severity"`
	Description string   `json:"description"`
	Evidence    []string `json:"evidence,omitempty"`
	Invariant   string   `json:"invariant,omitempty"`
}

func failureInBrief(f *bundle.FailureMode) failureFacts {
	return failureFacts{f.Name, f.Layer, f.Severity, f.Description, f.Evidence, f.Invariant}
}

// owner describes a site, or a chain and its steps.
func (b *briefing) owner(id string) {
	const roomForRows = 12_000
	if site := b.b.Site(id); site != nil {
		b.facts("The call site", siteInFull(site))
		b.realOutputs(site, roomForRows)
		return
	}
	b.facts("The chain", b.b.Chain(id))
	steps := b.sitesOf(id)
	b.facts("Its steps", project(steps, siteInBrief))
	for _, step := range steps {
		b.realOutputs(step, roomForRows/2/len(steps))
	}
}
