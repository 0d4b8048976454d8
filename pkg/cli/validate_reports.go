package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"evals/pkg/base/table"
	"evals/pkg/base/words"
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
		var engaged []string
		for _, pack := range b.Packs {
			engaged = append(engaged, words.Line(pack.ID))
		}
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

type labelCounts struct {
	rows     int
	byGrader map[string]map[string]int
	ignored  []int // lines
}

func countLabels(file string) (*labelCounts, error) {
	in, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	reader, err := table.NewReader(in, "grader_id", "sample_output", "verdict")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	counts := &labelCounts{byGrader: map[string]map[string]int{}}
	separators := strings.NewReplacer(" ", "_", "-", "_")
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		counts.rows++
		id, verdict := strings.TrimSpace(row.Get("grader_id")), separators.Replace(strings.ToLower(strings.TrimSpace(row.Get("verdict"))))
		if id == "" || !slices.Contains([]string{"pass", "fail", "not_applicable"}, verdict) {
			counts.ignored = append(counts.ignored, row.Line)
			continue
		}
		if counts.byGrader[id] == nil {
			counts.byGrader[id] = map[string]int{"pass": 0, "fail": 0, "not_applicable": 0}
		}
		counts.byGrader[id][verdict]++
	}
	return counts, nil
}

func labelReport(b *bundle.Bundle, file string) string {
	counts, err := countLabels(file)
	if err != nil {
		return fmt.Sprintf("--calibration-set: %v\n", err)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "calibration-set: %d labelled rows across %d grader(s)\n", counts.rows, len(counts.byGrader))
	for _, id := range slices.Sorted(maps.Keys(counts.byGrader)) {
		if b.Grader(id) == nil {
			fmt.Fprintf(&out, "  - %s: UNKNOWN grader id (skipped)\n", words.Line(id))
		} else {
			fmt.Fprintf(&out, "  - %s: %s\n", words.Line(id), pythonCounts(counts.byGrader[id]))
		}
	}
	if len(counts.ignored) > 0 {
		fmt.Fprintf(&out, "  %d row(s) not counted, the first on line %d: a row needs a grader_id, and the verdict pass, fail or not_applicable\n",
			len(counts.ignored), counts.ignored[0])
	}
	return out.String()
}
