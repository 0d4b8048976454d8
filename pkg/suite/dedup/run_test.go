package dedup

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/suite/bundle"
)

func TestMergingChangesNobodysAuthorship(t *testing.T) {
	dir := t.TempDir()
	update := func(do func(*bundle.Tx, *bundle.Bundle) error) {
		t.Helper()
		err := bundle.Update(dir, func(tx *bundle.Tx) error {
			b, err := tx.Load()
			return errors.Join(err, do(tx, b))
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	const shard = bundle.FailuresDir + "/reply.yaml"
	update(func(tx *bundle.Tx, _ *bundle.Bundle) (err error) {
		for name, severity := range map[string]string{"wrong_fee": "low", "wrong_fees": "high", "late_reply": "high", "late_replies": "medium"} {
			entry := failure(name, "It goes wrong.")
			entry.CallSiteID, entry.Severity = "reply", severity
			err = errors.Join(err, tx.PutAuthored(entry))
		}
		return errors.Join(err, tx.CompleteStep("C", shard))
	})
	update(func(tx *bundle.Tx, _ *bundle.Bundle) error {
		data, err := os.ReadFile(filepath.Join(dir, shard))
		tx.Write(shard, []byte(strings.Replace(string(data), "severity: medium", "severity: low", 1)))
		return errors.Join(err, tx.CompleteStep("C", shard))
	})
	update(func(tx *bundle.Tx, b *bundle.Bundle) error { _, err := Run(tx, b); return err })
	update(func(tx *bundle.Tx, b *bundle.Bundle) error {
		lock, err := tx.Lock()
		got := map[string]any{"step still done": tx.AsLocked(lock, shard), "digests": len(lock.Authored)}
		for _, f := range b.FailureModes {
			got[f.Name] = []any{f.Severity, tx.Edited(lock, f)}
		}
		want := map[string]any{"step still done": true, "digests": 2, "wrong_fee": []any{"high", false}, "late_replies": []any{"low", true}}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		return err
	})
}
