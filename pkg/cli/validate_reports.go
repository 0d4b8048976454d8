package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"evals/pkg/base/finding"
	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

// pythonCounts spells counts as {'a': 1, 'b': 2}.
func pythonCounts(counts map[string]int) string {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, fmt.Sprintf("'%s': %d", words.Line(key), counts[key]))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func packReport(b *bundle.Bundle, id string) string {
	if !b.Engaged(id) {
		engaged := lists.Map(b.Packs, func(pack *bundle.Pack) string { return words.Line(pack.ID) })
		return fmt.Sprintf("--pack %s: not engaged in this bundle (engaged: %s)\n", id, cmp.Or(strings.Join(engaged, ", "), "none"))
	}
	failures := b.FailureModesFrom(id)
	layers, tags, graders := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, failure := range failures {
		layers[cmp.Or(failure.Layer, "?")]++
		graders[strings.TrimSpace(failure.GraderID)] = true
		for _, tag := range failure.ComplianceTags {
			tags[tag]++
		}
	}
	delete(graders, "")
	var out strings.Builder
	fmt.Fprintf(&out, "--pack %s: coverage matrix\n  failures: %d (%s)\n  graders: %d\n", id, len(failures), pythonCounts(layers), len(graders))
	if len(tags) > 0 {
		out.WriteString("  compliance tags:\n")
	}
	for _, tag := range slices.Sorted(maps.Keys(tags)) {
		fmt.Fprintf(&out, "    %s: %d\n", words.Line(tag), tags[tag])
	}
	return out.String()
}

func labelReport(b *bundle.Bundle, file string) string {
	labels, problems, err := results.ReadLabels(file)
	if info, _ := os.Stat(file); info != nil && info.Mode().IsRegular() && info.Size() == 0 {
		err = fmt.Errorf("%s is empty; it needs the columns grader_id, sample_output and verdict", file)
	}
	if err != nil {
		return fmt.Sprintf("--calibration-set: %v\n", err)
	}
	ignored := lists.Map(problems, func(problem finding.Finding) int { return problem.Line })
	byGrader := map[string]map[string]int{}
	for _, label := range labels {
		if label.GraderID == "" || label.Verdict == bundle.Unsure {
			ignored = append(ignored, label.Line)
			continue
		}
		if byGrader[label.GraderID] == nil {
			byGrader[label.GraderID] = map[string]int{"pass": 0, "fail": 0, "not_applicable": 0}
		}
		byGrader[label.GraderID][string(label.Verdict)]++
	}
	var out strings.Builder
	fmt.Fprintf(&out, "calibration-set: %d labelled rows across %d grader(s)\n", len(labels)+len(problems), len(byGrader))
	for _, id := range slices.Sorted(maps.Keys(byGrader)) {
		if b.Grader(id) == nil {
			fmt.Fprintf(&out, "  - %s: UNKNOWN grader id (skipped)\n", words.Line(id))
		} else {
			fmt.Fprintf(&out, "  - %s: %s\n", words.Line(id), pythonCounts(byGrader[id]))
		}
	}
	if len(ignored) > 0 {
		fmt.Fprintf(&out, "  %d row(s) not counted, the first on line %d: a row needs a grader_id, and the verdict pass, fail or not_applicable\n",
			len(ignored), slices.Min(ignored))
	}
	return out.String()
}
