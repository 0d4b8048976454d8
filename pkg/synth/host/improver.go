package host

import (
	"path/filepath"
	"slices"
	"strings"

	"evals/pkg/base/repofiles"
)

const improver = "evals:improver"

// confineImprover keeps the agent that drafts an edit away from the held-out cases, and from changing or running anything.
// It returns nil for a call that the agent may make.
func confineImprover(event *Event, evalsDir string, words []string) *Output {
	suite := filepath.Base(evalsDir)
	hidden := func(text string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(suite))
	}
	var allowed bool
	switch file := event.ToolInput.FilePath; {
	case isDraft(evalsDir, event.Cwd, file):
		allowed = filepath.Base(file) == "improve.yaml"
	case event.Tool == "Read":
		allowed = !isInside(absolute(event.Cwd, file), evalsDir)
	case len(words) > 2 && isOurProgram(words[0]):
		allowed = (words[1] == "brief" || words[1] == "submit") && words[2] == "improve"
	case len(words) > 0 && words[0] == "ls":
		allowed = true
	case len(words) > 0 && words[0] == "grep":
		at := slices.Index(words, "--exclude-dir="+suite)
		allowed = at > 0 && !slices.ContainsFunc(slices.Delete(slices.Clone(words), at, at+1), hidden)
	}
	if allowed {
		return nil
	}
	return &Output{Event: event.Name, Permission: "deny", Reason: "The suite is hidden from you, and only your draft may be written. You may Read the product's files, " +
		"and run ls, `grep -rn --exclude-dir=" + suite + " 'WORDS' .`, and the two evals commands that you were given, each alone."}
}

// isInside follows links, and knows a folder by any spelling of its name.
func isInside(file, folder string) bool {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	for ; file != filepath.Dir(file); file = filepath.Dir(file) {
		if repofiles.Same(file, folder) {
			return true
		}
	}
	return false
}
