package dedup

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"evals/pkg/suite/bundle"
)

func failure(name, description string) *bundle.FailureMode {
	return &bundle.FailureMode{ID: "reply::" + name, Name: name, Description: description, Layer: "B"}
}

func TestWhichLookAlikesMerge(t *testing.T) {
	const same = "The reply names a fee that the order lacks."
	for _, test := range []struct {
		merges                       bool
		name, text, otherName, other string
	}{
		{true, "invented_fee", same, "invents_fees", "Replies named fees which the order lacks"},
		{true, "drops_address", "It drops the address, and nobody notices.", "dropped_addresses", "It dropped addresses; nobody noticed."},
		{true, "cites_none", "It doesn't cite the user's file.", "Cited-None", "It does not cite a user file."},
		{false, "fee_too_high", same, "fee_too_low", same},
		{false, "wrong_start_date", same, "wrong_end_date", same},
		{false, "sender_as_payee", same, "payee_as_sender", same},
		{false, "wrong_fee", "The fee is included.", "wrong_fees", "The fee is not included."},
		{false, "wrong_fee", "The fee is valid.", "wrong_fees", "The fee is invalid."},
		{false, "wrong_fee", "The fee noted twice.", "wrong_fees", "The fee not twice."},
		{false, "wrong_fee", "The fee is < 5.", "wrong_fees", "The fee is > 5."},
		{false, "wrong_fee", "The fee is -5.", "wrong_fees", "The fee is 5."},
		{false, "wrong_fee", "The fee != 5.", "wrong_fees", "The fee = 5."},
		{false, "wrong_fee", "Fee and tax are missing.", "wrong_fees", "Fee or tax is missing."},
		{false, "wrong_fee", "运费太高", "wrong_fees", "运费太低"},
		{false, "wrong_fee", "", "wrong_fees", ""},
	} {
		if _, merges := Failures([]*bundle.FailureMode{failure(test.name, test.text), failure(test.otherName, test.other)}); (len(merges) == 1) != test.merges {
			t.Errorf("%+v", test)
		}
	}
}

func TestMergedFields(t *testing.T) {
	kept, _ := Failures([]*bundle.FailureMode{
		{ID: "first", Name: "late", Description: "Slow.", Severity: "low", Layer: "C", PackIDs: []string{"b"}, Evidence: []string{"b.py:2: x"}, Basis: "hypothesised", TaxonomyNodeID: "tax::a", GraderDeferred: true},
		{ID: "second", Name: "late", Description: "Too slow.", Severity: "high", Layer: "A", PackIDs: []string{"a", "b"}, Evidence: []string{"a.py:1: y", "b.py:2: x"}, Basis: "observed", TaxonomyNodeID: "tax::b", GraderID: "second::grader"},
	})
	want := []*bundle.FailureMode{
		{ID: "second", Name: "late", Description: "Too slow.", Severity: "high", Layer: "C", PackIDs: []string{"a", "b"}, Evidence: []string{"b.py:2: x", "a.py:1: y"}, Basis: "observed", TaxonomyNodeID: "tax::a", GraderID: "second::grader"},
	}
	if diff := cmp.Diff(want, kept); diff != "" {
		t.Error(diff)
	}
}

// drafts makes entries that often collide. Each carries a unique piece of evidence, by which its group can be traced.
func drafts(t *rapid.T) []bundle.FailureMode {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
	entries := make([]bundle.FailureMode, rapid.IntRange(0, 8).Draw(t, "count"))
	for i := range entries {
		entry := failure(pick("wrong_fee", "wrong_fees", "wronged_fee", "wrong_date"), pick("A fee is wrong.", "The fees are wrong.", "It rounds the wrong way.", ""))
		entry.ID += pick("", "", "_old")
		entry.Layer, entry.Severity, entry.GraderID = pick("A", "B", "B", ""), pick("high", "low", ""), pick("", "", bundle.GraderID(entry.ID))
		entry.Evidence = []string{fmt.Sprint(i)}
		entries[i] = *entry
	}
	return entries
}

func merged(entries []bundle.FailureMode) []*bundle.FailureMode {
	var copies []*bundle.FailureMode
	for _, entry := range entries {
		copies = append(copies, &entry)
	}
	kept, _ := Failures(copies)
	return kept
}

func TestASecondRunChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		once := merged(drafts(t))
		before, _ := json.Marshal(once, json.Deterministic(true))
		twice, merges := Failures(once)
		if after, _ := json.Marshal(twice, json.Deterministic(true)); len(merges) > 0 || string(after) != string(before) {
			t.Fatalf("%s\nbecame\n%s", before, after)
		}
	})
}

func TestGroupsDoNotDependOnOrder(t *testing.T) {
	groups := func(entries []bundle.FailureMode) (all []string) {
		for _, f := range merged(entries) {
			all = append(all, fmt.Sprint(slices.Sorted(slices.Values(f.Evidence)), f.Name, f.Description, f.Severity, f.Layer, f.GraderID))
		}
		slices.Sort(all)
		return all
	}
	rapid.Check(t, func(t *rapid.T) {
		entries := drafts(t)
		if diff := cmp.Diff(groups(entries), groups(rapid.Permutation(entries).Draw(t, "order"))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestNoGraderOrEvidenceIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries := drafts(t)
		kept := merged(entries)
		for _, entry := range entries {
			if !slices.ContainsFunc(kept, func(f *bundle.FailureMode) bool {
				return slices.Contains(f.Evidence, entry.Evidence[0]) && (entry.GraderID == "" || f.ID == entry.ID && f.GraderID == entry.GraderID)
			}) {
				t.Fatalf("%+v is lost", entry)
			}
		}
	})
}
