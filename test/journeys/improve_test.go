package journeys

import (
	"strings"

	"evals/pkg/grade/judge/judgetest"
)

func init() {
	// manners gives the lowest score to a reply that sends the reader away.
	judgeScripts["manners"] = func(r judgetest.Request) judgetest.Reply {
		if strings.Contains(r.Record, "Go away.") {
			return judgetest.Reply{Text: `{"rationale": "It sends them away.", "score": 1}`}
		}
		return judgetest.Reply{Text: `{"rationale": "Civil.", "score": 5}`}
	}
}
