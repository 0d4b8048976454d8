package format_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"evals/pkg/base/stats"
	"evals/pkg/grade/format"
	"evals/pkg/grade/results"
	"evals/pkg/suite/bundle"
)

const awkward = "]]></failure> \x00\x1b[2J\u202e\n::error::x ##[error]y\n# Title | ``` <img src=x> @all"

func failing(graders int) *results.Run {
	run := &results.Run{Gate: results.Gate{Status: "failed", ExitCode: 1, Reasons: []string{awkward}}, Sources: []string{awkward}}
	for i := range graders {
		run.Graders = append(run.Graders, &results.Grader{
			ID: fmt.Sprint(i, awkward), Owner: awkward, Note: awkward, Policy: results.Block, Status: results.StatusFailed, Counts: results.Counts{Fail: 1},
			Example: &results.Example{RowID: awkward, Verdict: bundle.Fail, Reason: strings.Repeat(awkward, 40), Output: awkward},
		})
	}
	return run
}

func TestTextStaysText(t *testing.T) {
	run := failing(1)
	for _, text := range []string{format.Text(run), format.Markdown(run)} {
		for _, live := range []string{"\x00", "\x1b", "\u202e", "\n::", "##[", "\n# "} {
			if strings.Contains(text, live) {
				t.Errorf("%q survives in\n%s", live, text)
			}
		}
	}
	if text := format.Markdown(run); !strings.Contains(text, "- output: ```` ]]>") || !strings.Contains(text, "` <img ` ` src=x> ` ` @all `") {
		t.Errorf("markup is not set as code in\n%s", text)
	}
	var parsed struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(format.JUnit(run)), &parsed); err != nil || len(parsed.Failures) != 1 || !strings.Contains(parsed.Failures[0], "<img src=x>") {
		t.Errorf("got %q, %v", parsed.Failures, err)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	if text := format.Markdown(failing(500)); len(text) > 65536 || !strings.Contains(text, "does not fit") {
		t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-100:])
	}
}

func TestJUnitIsRedWhenNothingWasGraded(t *testing.T) {
	if text := format.JUnit(&results.Run{Gate: results.Gate{Status: "incomplete", ExitCode: 3}}); !strings.Contains(text, `errors="1"`) {
		t.Error(text)
	}
}

func TestOneFailureIsNotRoundedAway(t *testing.T) {
	if got := format.Rate(stats.Of(99999, 100000).Wilson()); got != "99.9% (99.9-99.9%)" {
		t.Error(got)
	}
}

func TestCrowdsAreFoldedButFailuresNever(t *testing.T) {
	run := failing(40)
	for _, status := range []results.Status{results.StatusNotRun, results.StatusNoRows, results.StatusPassed} {
		for i := range 7 {
			run.Graders = append(run.Graders, &results.Grader{
				ID: fmt.Sprint(status, i), Status: status, Note: "needs --judge", Policy: map[bool]string{true: results.Block, false: results.Warn}[i == 0],
			})
		}
	}
	text := format.Text(run)
	want := "not run (needs --judge): 7 graders, 1 of them blocking (not_run0).\n" +
		"no rows: 7 graders, 1 of them blocking (no_rows0).\npassed: 7 graders, 1 of them blocking.\n"
	if strings.Count(text, "FAILED") != 40 || !strings.Contains(text, want) || strings.Contains(text, "passed1") {
		t.Error(text[len(text)-900:])
	}
}
