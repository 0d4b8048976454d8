package cli

import (
	"fmt"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/grade/calibrate"
	"evals/pkg/grade/format"
	"evals/pkg/grade/results"
)

const disagreementsShown = 10

func (r *calibrationReport) text() string {
	var out strings.Builder
	for _, g := range r.Graders {
		fmt.Fprintf(&out, "%s: %s\n", words.Line(g.ID), calibrationStatus(g))
		if g.TPR != nil || g.TNR != nil {
			writeCalibrationFigures(&out, g)
		}
		if g.Examples+g.Unsure+g.NotApplicable > 0 {
			fmt.Fprintf(&out, "  Left out: %d among the grader's examples, %d unsure, %d not applicable\n", g.Examples, g.Unsure, g.NotApplicable)
		}
		for i, d := range g.Disagreements {
			if i == disagreementsShown {
				fmt.Fprintf(&out, "  %d more disagreements are in --json.\n", len(g.Disagreements)-i)
				break
			}
			fmt.Fprintf(&out, "  Line %d: labelled %s, graded %s\n    output: %s\n", d.Line, d.Label, d.Verdict, words.Line(d.Output))
			if d.Reason != "" {
				fmt.Fprintf(&out, "    why: %s\n", words.Line(d.Reason))
			}
		}
		out.WriteString("\n")
	}
	if r.Usage != nil {
		fmt.Fprintln(&out, format.Usage(r.Judge, r.Usage))
	}
	if r.Stopped != "" {
		fmt.Fprintln(&out, "Stopped early:", words.Line(r.Stopped))
	}
	return out.String()
}

func calibrationStatus(g *calibrate.Grader) string {
	switch g.Status {
	case results.Unmeasured:
		return fmt.Sprintf("not measured: no verdict on %s: %s", words.Count(g.Undecided, "label"), words.Line(g.Note))
	case results.NoBetterThanChance:
		return "no better than chance on these labels"
	case results.TooFewLabels:
		var needs []string
		if g.NeedPass > 0 {
			needs = append(needs, words.Count(g.NeedPass, "more pass label"))
		}
		if g.NeedFail > 0 {
			needs = append(needs, words.Count(g.NeedFail, "more fail label"))
		}
		return "too few labels: needs " + strings.Join(needs, " and ")
	}
	return "calibrated"
}

func writeCalibrationFigures(out *strings.Builder, g *calibrate.Grader) {
	kappa, c := "unknown", g.Confusion
	if g.Kappa != nil {
		kappa = fmt.Sprintf("%.2f", *g.Kappa)
	}
	fmt.Fprintf(out, "  TPR %s   TNR %s   kappa %s\n", format.Rate(g.TPRInterval), format.Rate(g.TNRInterval), kappa)
	if g.Weighted {
		out.WriteString("  TPR and TNR are weighted, because the labelled rows were drawn by verdict.\n")
	}
	fmt.Fprintf(out, "%29s %12s\n  labelled pass %13d %12d\n  labelled fail %13d %12d\n",
		"graded pass", "graded fail", c.TruePass, c.FalseFail, c.FalsePass, c.TrueFail)
}
