package host

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestThePermissionCoversOnlySynthesis(t *testing.T) {
	repo := t.TempDir()
	evalsDir := filepath.Join(repo, ".tessary")
	drafts := filepath.Join(evalsDir, "drafts")
	for _, err := range []error{os.MkdirAll(drafts, 0o777), os.Symlink("../../ci.yaml", filepath.Join(drafts, "link.yaml"))} {
		if err != nil {
			t.Fatal(err)
		}
	}
	known := &Conversation{EvalsDir: evalsDir, Running: true, Permission: Granted}
	allowed := func(command, file string) bool {
		event := &Event{Name: "PreToolUse", Cwd: repo}
		event.ToolInput.Command, event.ToolInput.FilePath = command, file
		output, err := beforeTool(event, known)
		if err != nil {
			t.Fatal(err)
		}
		return output != nil
	}

	for command, want := range map[string]bool{
		"evals step": true,
		"evals step --answer 'drop 2; y' --evals-dir " + evalsDir: true,
		"evals brief site:a --page 2":                             true,
		"evals submit site:a .tessary/drafts/site-a.yaml":         true,
		"evals submit site:a secrets.yaml":                        false,
		"evals step && touch x":                                   false,
		"evals step --evals-dir ..":                               false,
		"evals step --evals ..":                                   false,
		"evals start --force":                                     false,
		"evals hook":                                              false,
		"evals run --allow-exec":                                  false,
		"evals record -- make":                                    false,
		"evals publish upload":                                    false,
		"EVALS_BINARY=./x evals step":                             false,
		"./evals step":                                            false,
	} {
		if got := allowed(command, ""); got != want {
			t.Errorf("%s: allowed = %v", command, got)
		}
	}
	for file, want := range map[string]bool{
		drafts + "/site-a.yaml":            true,
		drafts + "/run.sh":                 false,
		drafts + "/link.yaml":              false,
		drafts + "/../pipeline/packs.yaml": false,
		repo + "/ci.yaml":                  false,
	} {
		if got := allowed("", file); got != want {
			t.Errorf("%s: allowed = %v", file, got)
		}
	}

	known.MayPublish = true
	if !allowed("evals publish upload", "") || allowed("evals publish --base-url http://127.0.0.1:1 link", "") {
		t.Error("the user's own word should cover publishing, but only to the usual server")
	}
	known.Permission = Declined
	if allowed("evals step", "") {
		t.Error("a command was allowed after the user declined")
	}
}

func TestPowerShellCommands(t *testing.T) {
	root := t.TempDir()
	t.Setenv("CLAUDE_PLUGIN_ROOT", root)
	if err := os.CopyFS(root, fstest.MapFS{"bin/evals.cmd": {}, windowsBinary: {}, ".tessary/a": {}}); err != nil {
		t.Fatal(err)
	}
	known := &Conversation{EvalsDir: filepath.Join(root, ".tessary"), Running: true, Permission: Granted}
	for command, want := range map[string]struct {
		allowed   bool
		objection string
	}{
		"evals step --answer 'it''s y'":                            {allowed: true},
		`& "` + root + `/bin/evals.cmd" step`:                      {allowed: true},
		"& '" + root + "/" + windowsBinary + "' step --answer '&'": {allowed: true},
		"& '" + root + "/.tessary/a' step":                         {},
		"evals step --answer 'y'--evals-dir=..":                    {},
		`evals step --answer 'y" --evals-dir "..'`:                 {objection: "deny"},
		"evals start --hint 'R&D'":                                 {objection: "deny"},
		"evals brief a`&b":                                         {objection: "ask"},
	} {
		event := &Event{Name: "PreToolUse", Cwd: root, Tool: "PowerShell"}
		event.ToolInput.Command = command
		output, err := beforeTool(event, known)
		objection := cmp.Or(objectToBatch(event, splitPowerShell(command)), &Output{})
		if err != nil || (output != nil && output.Permission == "allow") != want.allowed || objection.Permission != want.objection {
			t.Errorf("%s: %+v, %+v, %v", command, output, objection, err)
		}
	}
}
