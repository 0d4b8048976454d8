package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/jsonschema"
	"evals/pkg/base/redact"
	"evals/pkg/base/words"
)

// A check may cut a card number in two or strip the @ from an address, after which neither is recognised.
// So verdicts come from the raw row, but any text that is quoted comes from evaluating the redacted one.

// redacted returns s itself if its row holds nothing sensitive.
func (s *Subject) redacted() *Subject {
	if s.clean == nil {
		s.clean = s
		if row, changed := s.row.Redacted(); changed {
			s.clean = NewSubject(&row)
		}
	}
	return s.clean
}

func (e *expression) eval(s *Subject) (bool, error) {
	verdict, err := e.evalRaw(s)
	if err == nil || errors.Is(err, ErrNotRecorded) || errors.Is(err, errTooMuchWork) || s.redacted() == s {
		return verdict, err
	}
	if _, err := e.evalRaw(s.redacted()); err != nil && !errors.Is(err, ErrNotRecorded) {
		return false, err
	}
	return false, fmt.Errorf("%s: an error on personal data or a secret, which is not shown", e.field)
}

// reason explains the evaluation that has just given false.
func (e *expression) reason(s *Subject) string {
	clause := s.clause
	reason := "not true: " + e.clauses[clause]
	const shortestPhone = 1_000_000 // a smaller number is usually a count, which redaction would alter
	if n, whole := s.witness.(int); s.witness != nil && (!whole || n >= shortestPhone) && s.redacted() != s {
		s = s.redacted()
		if passes, err := e.evalRaw(s); passes || err != nil || s.clause != clause {
			return reason
		}
	}
	if s.witness != nil {
		reason += " (got " + s.show(s.witness) + ")"
	}
	return reason
}

// violated explains a fault that the schema found in the output.
func (p *Program) violated(s *Subject, fault *jsonschema.Violation) string {
	if s.redacted() == s {
		return fault.String()
	}
	if value, err := s.redacted().parsed(); err == nil {
		violations, _ := p.schema.Check(value) // past a limit there are none
		for _, same := range violations {
			if slices.Equal(same.Path, fault.Path) {
				return same.String()
			}
		}
	}
	return redact.Text(strings.Join(append([]string{"json"}, fault.Path...), ".")) + " does not satisfy output_schema"
}

// show spells a value briefly.
func (s *Subject) show(value any) (shown string) {
	defer func() {
		if recover() != nil {
			shown = "a very large value"
		}
	}()
	(&evaluation{steps: 1 << 20}).weigh(value)
	shown = asText([]any{value})
	return words.Clip(redact.Text(shown[1:len(shown)-1]), 80)
}
