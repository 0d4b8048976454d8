package ingest

import "evals/pkg/call"

// Blanked reports whether the exporter replaced all of a call's text, which leaves nothing to grade.
func Blanked(c *call.Call) bool {
	blanked, texts := countBlanked(c)
	return blanked > 0 && blanked == texts
}
