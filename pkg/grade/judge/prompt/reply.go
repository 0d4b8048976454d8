package prompt

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/suite/bundle"
)

// Form is the reply that a grader asks for. Its keys are those of the platform's judges,
// so a body that the platform wrote does not contradict it.
type Form struct {
	// Scale is set for a score.
	Scale *bundle.ScoreScale
	// Gated allows "not applicable", which for any other grader would be a way out of deciding.
	Gated bool
}

// FormOf returns the grader's form of reply.
func FormOf(g *bundle.Grader) Form {
	if g.Kind == bundle.KindScore {
		return Form{Scale: new(Scale(g))}
	}
	return Form{Gated: gate(g) != ""}
}

func (f Form) rules() string {
	rules := `Reply with one JSON object and nothing else. First "rationale": your critique, ` +
		`two or three sentences in your own words that point at the evidence in the record. `
	if f.Scale != nil {
		return rules + fmt.Sprintf(`Then "score": a whole number from %d to %d.`, f.Scale.Min, f.Scale.Max)
	}
	if f.Gated {
		rules += `Then "applicable": true or false. `
	}
	return rules + `Then "passed": true if the record passes, false if it fails.`
}

// Schema is the form as a JSON Schema, within what both vendors enforce: closed, all keys required,
// and no numeric bounds. It is text because models write the keys in the schema's order.
func (f Form) Schema() string {
	properties, required := `"passed":{"type":"boolean"}`, `"passed"`
	if f.Scale != nil {
		var levels []string
		for score := f.Scale.Min; score <= f.Scale.Max && len(levels) < MaxLevels; score++ {
			levels = append(levels, fmt.Sprint(score))
		}
		properties, required = `"score":{"type":"integer","enum":[`+strings.Join(levels, ",")+`]}`, `"score"`
	} else if f.Gated {
		properties, required = `"applicable":{"type":"boolean"},`+properties, `"applicable",`+required
	}
	return `{"type":"object","properties":{"rationale":{"type":"string"},` + properties +
		`},"required":["rationale",` + required + `],"additionalProperties":false}`
}

// Read takes the judgment from a reply to record. The whole reply must be the object: searching
// prose for one could find an object that the judge was only quoting from the graded text.
func (f Form) Read(reply, record string) (bundle.Outcome, error) {
	var object struct {
		Rationale  string   `json:"rationale"`
		Applicable *bool    `json:"applicable"`
		Passed     *bool    `json:"passed"`
		Score      *float64 `json:"score"`
	}
	if json.Unmarshal([]byte(unwrap(reply)), &object) != nil {
		return bundle.Outcome{}, fmt.Errorf("the judge's reply is not the JSON object that was asked for: %.120q", reply)
	}
	judgment := bundle.Outcome{Reason: strings.TrimSpace(object.Rationale)}
	inapplicable := object.Applicable != nil && !*object.Applicable
	switch {
	case judgment.Reason == "":
		return bundle.Outcome{}, fmt.Errorf("the judge's reply gives no rationale: %.120q", reply)
	case copied(object.Rationale, record):
		return bundle.Outcome{}, errors.New("the judge repeated a reply that the graded text offered")
	case inapplicable && f.Gated:
		judgment.Verdict = bundle.NotApplicable
	case inapplicable:
		return bundle.Outcome{}, errors.New("the judge called the row not applicable, but the grader has no applies_when")
	case f.Scale != nil:
		score := object.Score
		if score == nil || *score != math.Trunc(*score) || *score < float64(f.Scale.Min) || *score > float64(f.Scale.Max) {
			return bundle.Outcome{}, fmt.Errorf("the judge's reply has no whole score from %d to %d: %.120q", f.Scale.Min, f.Scale.Max, reply)
		}
		judgment.Verdict, judgment.Score = bundle.Scored, int(*score)
	case object.Passed == nil:
		return bundle.Outcome{}, fmt.Errorf("the judge's reply does not say whether the row passed: %.120q", reply)
	case *object.Passed:
		judgment.Verdict = bundle.Pass
	default:
		judgment.Verdict = bundle.Fail
	}
	return judgment, nil
}

// unwrap drops what servers without enforced schemas put around the object: thinking, and a code fence.
func unwrap(reply string) string {
	reply = strings.TrimSpace(reply)
	if strings.HasPrefix(reply, "<think>") {
		_, reply, _ = strings.Cut(reply, "</think>")
		reply = strings.TrimSpace(reply)
	}
	if inner, fenced := strings.CutPrefix(reply, "```"); fenced {
		if inner, closed := strings.CutSuffix(inner, "```"); closed {
			return strings.TrimPrefix(inner, "json")
		}
	}
	return reply
}

// copied reports whether the record holds a ready-made reply with this very rationale.
func copied(rationale, record string) bool {
	for _, rest := range strings.Split(record, `"rationale"`)[1:] {
		var offered string
		value := jsontext.NewDecoder(strings.NewReader(strings.TrimLeft(rest, ": \t\r\n")))
		if json.UnmarshalDecode(value, &offered) == nil && offered == rationale {
			return true
		}
	}
	return false
}
