package ingest

import (
	"testing"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

func TestAMergedSiteMatchesEachOfItsTemplates(t *testing.T) {
	prompts := []string{"You answer by text message. Never use more than two sentences.", "Write a formal letter to the customer and sign it for the shop."}
	var lines []string
	for _, prompt := range prompts {
		lines = append(lines, `[{"role":"system","content":"`+prompt+`"},{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]`)
	}
	dir := t.TempDir()
	result := store(t, dir, writeFiles(t, lines)...)
	if len(result.CallSites) != 2 {
		t.Fatalf("got %d sites", len(result.CallSites))
	}
	var merged *bundle.Bundle
	for _, site := range result.CallSites {
		if err := bundle.Update(dir, func(tx *bundle.Tx) (err error) {
			if merged, err = tx.Load(); err != nil {
				return err
			}
			return tx.MoveSite(merged, site.ID, "reply")
		}); err != nil {
			t.Fatal(err)
		}
	}
	merged, err := bundle.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, prompt := range prompts {
		if site := NewMatcher(merged.Sites).Match(&llm.Call{Row: llm.Row{System: prompt}}); site == nil || site.ID != "reply" {
			t.Errorf("%q matches %v", prompt, site)
		}
	}
}
