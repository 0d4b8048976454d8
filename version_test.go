package evals

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func readJSON[T any](t *testing.T, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestManifestsAgree(t *testing.T) {
	portable := readJSON[map[string]any](t, "plugin.json")
	delete(portable, "$schema")
	claude := readJSON[map[string]any](t, ".claude-plugin/plugin.json")
	if diff := cmp.Diff(portable, claude); diff != "" {
		t.Errorf("-plugin.json +.claude-plugin/plugin.json:\n%s", diff)
	}
	if claude["version"] != Version() {
		t.Errorf("Version() = %q, but the manifest says %q", Version(), claude["version"])
	}

	type marketplace struct {
		Name    any
		Plugins []map[string]any
	}
	want := marketplace{portable["name"], []map[string]any{
		{"name": portable["name"], "source": "./", "description": portable["description"]},
	}}
	if diff := cmp.Diff(want, readJSON[marketplace](t, ".claude-plugin/marketplace.json")); diff != "" {
		t.Errorf("marketplace.json (-want +got):\n%s", diff)
	}
}
