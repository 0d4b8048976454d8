package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/redact"
	"evals/pkg/base/words"
	"evals/pkg/source/scan"
	"evals/pkg/suite/bundle"
)

// describeChanges fills in the entry, and reports whether any of the site's locations is still there.
func (c *comparison) describeChanges(site *bundle.Site, entry *Entry) (present bool) {
	for _, old := range site.Fingerprints() {
		now := c.find(old)
		if now == nil {
			entry.Changes = append(entry.Changes, Change{What: "call", Detail: "one of its calls, in " + old.File + ", is gone"})
			continue
		}
		if !present {
			present, entry.File, entry.Line, entry.Function = true, now[0].File, now[0].Line, now[0].Function
		}
		for _, change := range changesBetween(old, now[0], site.SystemPrompt+"\n"+site.UserPrompt) {
			if !slices.Contains(entry.Changes, change) { // its locations may share a prompt
				entry.Changes = append(entry.Changes, change)
			}
		}
	}
	return present
}

const (
	maxPassages = 3
	maxQuoted   = 70
)

func changesBetween(old bundle.Fingerprint, site *scan.Site, oldPrompt string) (changes []Change) {
	now := site.Fingerprint
	if old.Prompt != now.Prompt {
		for _, passage := range site.Passages {
			if !strings.Contains(old.Parts, passage.Digest) && len(changes) < maxPassages {
				changes = append(changes, Change{What: "prompt", Detail: firstDifference(passage, oldPrompt)})
			}
		}
		if changes == nil {
			changes = []Change{{What: "prompt", Detail: "text was removed or reordered, or a slot was added"}}
		}
	}
	if old.Schema != now.Schema {
		changes = append(changes, Change{What: "schema", Detail: cmp.Or(site.Schema, "the output's format or the tools")})
	}
	for _, value := range [][3]string{{"model", old.Model, now.Model}, {"settings", old.Settings, now.Settings}} {
		if value[1] != value[2] {
			changes = append(changes, Change{What: value[0], Detail: cmp.Or(value[1], "not in the source") + " -> " + cmp.Or(value[2], "not in the source")})
		}
	}
	return changes
}

// firstDifference quotes the first line of a passage that the stored prompt lacks, or else the first that has gone from it.
func firstDifference(passage scan.Passage, oldPrompt string) string {
	quote := func(offset int, how, line string) string {
		return fmt.Sprintf("%s:%d: %s%q", passage.File, passage.Line+offset, how, words.Clip(line, maxQuoted))
	}
	split := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			lines = append(lines, words.Line(line))
		}
		return lines
	}
	text := redact.Text(passage.Text)
	now, before, allBefore := split(text), split(oldPrompt), words.Line(oldPrompt)
	if at := slices.IndexFunc(now, func(line string) bool { return !strings.Contains(allBefore, line) }); at >= 0 {
		return quote(at, "", now[at])
	}
	start, allNow := slices.IndexFunc(now, func(line string) bool { return line != "" }), words.Line(text)
	if from := slices.Index(before, now[start]); from >= 0 { // a passage has letters, so start is a line
		for i, line := range before[from:] {
			if strings.Contains(line, "{") { // the passage ends at a slot
				break
			} else if !strings.Contains(allNow, line) {
				return quote(min(start+i, len(now)-1), "removed ", line)
			}
		}
	}
	return quote(0, "", allNow)
}
