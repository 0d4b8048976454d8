package machine

import (
	"fmt"
	"path/filepath"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/synth/task"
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
	err := c.read(func(m *machine) error {
		t, err := m.dueTask(name)
		if err != nil {
			return err
		}
		text, err := task.Brief(&m.Snapshot, t)
		if err != nil {
			return err
		}
		pages := paginate(text + m.handIn(t))
		if page < 1 || page > len(pages) {
			return task.InputErrorf("the brief has %s", words.Count(len(pages), "page"))
		}
		result = &Briefing{Task: name, Page: page, Pages: len(pages), Text: pages[page-1]}
		if page < len(pages) {
			result.Text += fmt.Sprintf("\nThe brief goes on. Run `%s` before you begin.\n", m.command("brief", name, "--page", fmt.Sprint(page+1)))
		}
		return nil
	})
	return result, err
}

// handIn is the end of every brief.
func (m *machine) handIn(t task.Task) string {
	text := "## Hand it in\n\nThe repository is " + m.Repo + "; cite paths relative to it.\n\n"
	if m.Files.Exists(t.DraftFile()) {
		text += "An earlier attempt left a draft at the path below. Read it, and keep what is sound.\n\n"
	}
	draft := filepath.ToSlash(filepath.Join(m.absoluteDir(), t.DraftFile()))
	return text + "Write the draft to " + draft + " and run:\n\n    " + m.command("submit", t.String(), draft) + "\n\n"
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
