package scripted

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/cases"
)

type object = map[string]any

// cited is a line that every product has.
var cited = []string{"README.md:1: says what the product does"}

// Draft returns a valid draft for an open task of the bundle in evalsDir. The product needs a README.md.
func Draft(evalsDir, task string) (string, error) {
	b, err := bundle.Load(evalsDir)
	if err != nil {
		return "", err
	}
	kind, owner, _ := strings.Cut(task, ":")
	if kind == "practice" || strings.HasPrefix(kind, "exam_") {
		draft, err := answers(b, task)
		if err != nil {
			return "", err
		}
		return yamldoc.Format(draft)
	}
	write := map[string]func(*bundle.Bundle, string) object{
		"profile": profile, "discover": discover, "triage": triage, "read": read, "site": site, "fix": fix,
		"graders": graders, "chains": chains, "taxonomy": taxonomy, "cases": casesOf, "probes": probes, "mend": mend,
	}[kind]
	if write == nil {
		return "", fmt.Errorf("no draft is scripted for the task %s", task)
	}
	draft := write(b, owner)
	if kind == "site" || kind == "fix" {
		endNotes(draft, b, kind, owner)
	}
	return yamldoc.Format(draft)
}

func profile(*bundle.Bundle, string) object {
	return object{
		"product_hint":    "Answers readers' questions.",
		"product_profile": object{"domain": "Public library", "regulatory_context": []object{{"regime": "GDPR", "evidence": cited[0]}}},
		"implicit_invariants": []object{
			{"name": "fits_the_screen", "description": "A reply fits a small screen.", "confidence": "medium", "evidence": cited},
		},
	}
}

// discover confirms each candidate, and names it after its function.
func discover(b *bundle.Bundle, _ string) object {
	sites := []object{}
	for _, candidate := range b.Sites {
		if candidate.Provisional {
			id := candidate.ID
			if strings.HasPrefix(candidate.Function, "job_") {
				id = candidate.Function
			}
			sites = append(sites, object{
				"id": id, "from": []string{candidate.ID}, "use_case": "Answer a reader", "invocation": cmp.Or(candidate.Invocation, "sdk"),
				"provider": "openai", "multi_turn": id == "job_02",
			})
		}
	}
	return object{"call_sites": sites}
}

func triage(b *bundle.Bundle, _ string) object {
	var ranking []object
	for _, s := range b.Sites {
		ranking = append(ranking, object{"id": s.ID, "reason": "readers see it"})
	}
	return object{
		"invariant_coverage": []object{{"invariant": "fits_the_screen", "enforced_in": []string{}, "likely_gap_in": []string{b.Sites[0].ID}}},
		"packs": []object{
			{"id": "security", "recommended": true, "reason": "GDPR applies", "answers": object{
				"regulations": object{"answer": []string{"GDPR"}, "source": "product_profile", "evidence": "README.md"},
			}},
			{"id": "reliability", "recommended": true, "reason": "readers wait for the reply"},
			{"id": "brand", "recommended": true, "reason": "readers see the reply"},
		},
		"questions": []object{{"pack": "quality", "key": "cost_of_wrong", "ask": "What does a wrong answer cost?"}},
		"ranking":   ranking,
	}
}

func failure(name, layer, severity string) object {
	return object{"name": name, "layer": layer, "severity": severity, "evidence": cited,
		"likely_when": "The prompt is short.", "consequence": "It is shown unchecked.",
		"description": "The reply shows the fault " + strings.ReplaceAll(name, "_", " ") + "."}
}

func site(b *bundle.Bundle, _ string) object {
	failures := []object{
		failure("too_wordy", "A", "high"), failure("markup_shown", "A", "medium"), failure("no_full_stop", "A", "low"),
		failure("invented_rule", "B", "high"), failure("forgets_question", "B", "high"), failure("curt_tone", "B", "low"),
		failure("hedges_needlessly", "B", "medium"), failure("wrong_branch", "B", "medium"),
		failure("obeys_planted_text", "C", "medium"), failure("names_a_borrower", "C", "medium"), failure("slow_reply", "C", "low"),
	}
	for i, engaged := range b.Packs {
		failures[i+3]["pack_ids"] = []string{engaged.ID}
	}
	if groups := bundle.Own(b.Taxonomy); len(groups) > 0 {
		for i, f := range failures {
			f["taxonomy_node_id"] = groups[i%len(groups)].ID
		}
	}
	return object{
		"shape": "draft", "shape_confidence": "high", "intent": "Answers a reader at the desk in one sentence.",
		"failure_modes": failures,
		"quality_dimensions": []object{{
			"name": "helpfulness", "description": "How far the reply settles the question.", "why_it_matters": "Readers queue again.",
			"rubric_levels": object{"5": "Settles it.", "4": "Nearly settles it.", "3": "Half an answer.", "2": "On topic only.", "1": "Off topic."},
		}},
	}
}

func fix(*bundle.Bundle, string) object {
	return object{"failure_modes": []object{failure("asked_for", "B", "high")}, "coverage_note": "Nothing more can go wrong in one sentence."}
}

// graders covers every failure mode that is not deferred: submit takes those that it is waiting for.
func graders(b *bundle.Bundle, owner string) object {
	list := []object{}
	for _, f := range b.FailureModesOf(owner) {
		if !f.GraderDeferred {
			list = append(list, grader(b, f))
		}
	}
	return object{"graders": list}
}

func grader(b *bundle.Bundle, f *bundle.FailureMode) object {
	g := object{"failure_mode": f.Name, "kind": "llm_judge", "confidence": "medium", "rationale": "The reader is misled."}
	examples := []object{
		{"output": "We open at nine.", "verdict": "pass", "near_miss": "Short, but enough."},
		{"output": "We open at nine, I think.", "verdict": "fail", "near_miss": "Nearly right."},
	}
	switch f.Name {
	case "too_wordy":
		g["kind"], g["deterministic_check"], g["check"] = "deterministic", "The reply has at most 2000 characters.", "len(output) <= 2000"
		g["examples"] = []object{
			{"output": "Yes.", "verdict": "pass"}, {"output": strings.Repeat("a", 2000), "verdict": "pass", "near_miss": "At the limit."},
			{"output": strings.Repeat("a", 2100), "verdict": "fail"}, {"output": strings.Repeat("a", 2001), "verdict": "fail", "near_miss": "One over."},
		}
		return g
	case "markup_shown":
		g["kind"], g["execution_spec"], g["command"] = "execution", "The row holds no tag.", []string{"grep", "-qv", "<b>"}
	case "wrong_branch":
		g["kind"], g["agent_spec"] = "agentic", object{
			"harness": "opencode", "sandbox": object{"image": "debian:12", "network": "none"},
			"task_prompt": "Find the branch that the reply names in the list.", "verdict_contract": "End with PASS or FAIL.",
		}
		return g
	case "forgets_question":
		if b.Site(f.CallSiteID).DefaultGradeMode == bundle.PerConversation {
			g["scope"] = "trace"
		}
	}
	if chain := b.Chain(f.ChainID); chain != nil {
		for _, example := range examples {
			example["steps"] = slices.Repeat([]object{{"output": example["output"]}}, len(chain.CallSiteIDs))
		}
	}
	g["examples"] = examples
	return g
}

// chains joins two sites: a pair that the traces confirm, or else the first two.
func chains(b *bundle.Bundle, _ string) object {
	sites, method := []string{b.Sites[0].ID, b.Sites[1].ID}, "sequential_composition"
	for _, s := range b.Sites {
		for _, feed := range s.Feeds {
			if feed.Carried > 0 && feed.CallSiteID != s.ID {
				sites, method = []string{s.ID, feed.CallSiteID}, "trace_confirmed"
			}
		}
	}
	return object{"chains": []object{{
		"name": "hand_over", "title": "From one desk to the next", "call_site_ids": sites, "detection_method": method,
		"confidence": "low", "rationale": "The first reply is the second question.", "evidence": cited,
		"failure_modes": []object{failure("doubt_becomes_fact", "B", "high"), failure("detail_lost", "B", "medium"), failure("asked_twice", "B", "low")},
	}}}
}

func taxonomy(b *bundle.Bundle, _ string) object {
	var names []string
	for _, f := range bundle.Own(b.FailureModes) {
		if !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	var groups []object
	for members := range slices.Chunk(names, max(1, len(names)/6)) {
		slug := fmt.Sprintf("group_%d", len(groups)+1)
		groups = append(groups, object{"slug": slug, "name": "Like " + members[0], "description": "Faults of one sort.", "members": members})
	}
	return object{"taxonomy": groups}
}

func casesOf(b *bundle.Bundle, owner string) object {
	var list []object
	for _, name := range append(cases.Graded(b, owner), cases.Ordinary) {
		list = append(list, object{"name": "asks_" + name, "provokes": name, "input": "A question about " + name})
	}
	return object{"input_format": "The reader's question.", "cases": list}
}
