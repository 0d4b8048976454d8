package prompt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

// TurnOf is the number of a call's reply in its conversation, from 1.
func TurnOf(row *llm.Row) int {
	turn := 1
	for _, message := range row.Messages {
		if message.Role == llm.RoleAssistant {
			turn++
		}
	}
	return turn
}

// Conversation presents a redacted call with all the model's replies numbered. finishReasons is by turn.
func Conversation(last *llm.Row, finishReasons map[int]string) Record {
	record := Record{Product: last.System}
	messages := append(slices.Clip(last.History()), last.AsReply())
	for _, message := range messages {
		if message.Role == llm.RoleAssistant {
			record.replies = append(record.replies, message.Content+"\n"+toolCalls(message.ToolCalls))
		}
	}
	record.Text = opening + coded("record", func(code string) string {
		p, turn := parts{code: code}, 0
		for _, message := range messages {
			if message.Role != llm.RoleAssistant {
				p.add(roleOf(message), message.Content)
				continue
			}
			turn++
			name := "turn-" + strconv.Itoa(turn)
			if message.Content != "" || message.ToolCalls == nil {
				p.list = append(p.list, fenced(name, code, message.Content))
			}
			p.add(name+"-tool-calls", toolCalls(message.ToolCalls))
			p.add(name+"-finish-reason", finishReasons[turn])
		}
		return p.String()
	}) + closing
	return record
}

func (f Form) turnRules(turns []int) string {
	rules := fmt.Sprintf(turnRules, strings.Join(lists.Map(turns, strconv.Itoa), ", ")) + "\n\nReply with one JSON object and nothing else. "
	if f.Scale != nil {
		return rules + fmt.Sprintf(`First "rationale": a sentence on the conversation. Then "scores": for each of those turns, its number as "turn", `+
			`a "rationale" that points at the evidence, and a whole "score" from %d to %d.`, f.Scale.Min, f.Scale.Max)
	}
	inapplicable := "[], since this question applies to every turn"
	if f.Gated {
		inapplicable = "the numbers of the turns to which the question does not apply"
	}
	return rules + `First "rationale": in your own words, each turn where this failure could occur, and briefly what you found there. ` +
		`Then "not_applicable": ` + inapplicable + `. Then "failures": [] if no turn fails, and else for each turn that does, its number as "turn", ` +
		`a "rationale" of one or two sentences that can be read alone, and ` + fmt.Sprintf(quoteRule, "that turn") + "."
}

// TurnsSchema is Schema for a conversation.
func (f Form) TurnsSchema() string {
	list := func(item string) string { return `{"type":"array","items":` + item + `}` }
	if f.Scale != nil {
		return closed("rationale", textSchema, "scores", list(closed("turn", integerSchema, "rationale", textSchema, "score", f.scoreSchema())))
	}
	return closed("rationale", textSchema, "not_applicable", list(integerSchema), "failures", list(closed("turn", integerSchema, "rationale", textSchema, "quote", textSchema)))
}

// ReadTurns takes the verdicts on those turns from a reply to a Conversation. It leaves out each that the reply does not
// settle beyond doubt, such as a failure whose quotation is in another turn; those are to be asked about alone.
func (f Form) ReadTurns(reply string, record Record, turns []int) map[int]bundle.Outcome {
	type entry struct {
		judgment
		Turn int `json:"turn"`
	}
	var object struct {
		Rationale     string  `json:"rationale"`
		NotApplicable []int   `json:"not_applicable"`
		Failures      []entry `json:"failures"`
		Scores        []entry `json:"scores"`
	}
	if decode(reply, record, &object) != nil || strings.TrimSpace(object.Rationale) == "" || copied(object.Rationale, record.String()) {
		return nil
	}
	verdicts := map[int]bundle.Outcome{}
	if f.Scale != nil {
		for _, e := range object.Scores {
			if outcome, err := f.outcome(e.judgment, reply, record); err == nil && slices.Contains(turns, e.Turn) {
				verdicts[e.Turn] = outcome
			}
		}
		return verdicts
	}
	if object.Failures == nil {
		return nil
	}
	for _, turn := range turns {
		outcome := bundle.Outcome{Verdict: bundle.Pass, Reason: strings.TrimSpace(object.Rationale)}
		if slices.Contains(object.NotApplicable, turn) {
			outcome.Verdict = bundle.NotApplicable
		}
		if outcome.Verdict == bundle.Pass || f.Gated {
			verdicts[turn] = outcome
		}
	}
	var doubted []int
	for _, e := range object.Failures {
		if e.Turn < 1 || e.Turn > len(record.replies) {
			return nil
		}
		quote, found := findQuote(record.replies[e.Turn-1], e.Quote)
		if reason := strings.TrimSpace(e.Rationale); found && reason != "" && !slices.Contains(object.NotApplicable, e.Turn) {
			if slices.Contains(turns, e.Turn) {
				verdicts[e.Turn] = bundle.Outcome{Verdict: bundle.Fail, Reason: reason, Quote: quote}
			}
			continue
		}
		doubted = append(doubted, e.Turn)
		for _, turn := range turns {
			if quote, _ := findQuote(record.replies[turn-1], e.Quote); quote != "" {
				doubted = append(doubted, turn)
			}
		}
	}
	for _, turn := range doubted {
		if verdicts[turn].Verdict != bundle.Fail {
			delete(verdicts, turn)
		}
	}
	return verdicts
}
