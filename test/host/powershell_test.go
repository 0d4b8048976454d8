//go:build e2e

package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// inPowerShell makes Claude Code use PowerShell for commands and hooks, as on Windows without Git Bash.
// A shell script stands in for the batch file, which the packaging tests run under Wine.
func inPowerShell(t *testing.T, h *Host) (env []string) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("there is no pwsh on the PATH")
	}
	hooks := filepath.Join(h.Plugin, "hooks")
	config, err := os.ReadFile(hooks + "/hooks.json")
	h.must(err)
	h.must(os.WriteFile(hooks+"/hooks.json", []byte(strings.ReplaceAll(string(config), `"timeout": 10`, `"shell": "powershell", "timeout": 60`)), 0o666))
	h.must(os.Remove(hooks + "/hook.cmd"))
	h.must(os.WriteFile(hooks+"/hook.cmd", []byte("#!/bin/sh\nexec \"$CLAUDE_PLUGIN_ROOT/bin/evals\" hook\n"), 0o777))
	return []string{
		"PATH=" + filepath.Dir(pwsh) + ":/usr/bin:/bin", "CLAUDE_CODE_USE_POWERSHELL_TOOL=1",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}
}

func powerShell(command string) Call { return Call{"PowerShell", map[string]any{"command": command}} }

func TestHooksSkillAndAgentInPowerShell(t *testing.T) {
	h := Install(t)
	env := inPowerShell(t, h)
	agentHasShell := false
	session := h.Session(h.Project(fstest.MapFS{"a.py": {Data: []byte("x = 1")}}), func(r *Request) Reply {
		switch isAgent := strings.Contains(r.Opening(), "Look around."); {
		case isAgent && r.IsFirst():
			agentHasShell = r.Offers("PowerShell")
			return Use(powerShell(`& "` + h.Plugin + `/bin/evals" status`))
		case r.IsFirst():
			return Use(powerShell("evals start --hint 'A shop''s desk'"))
		case !isAgent && len(r.Results()) == 0:
			return Use(powerShell("evals step"), Agent("evals:analyst", "Look around."))
		}
		return Say("Done.")
	})
	session.Env = append(append(session.Env, ForegroundAgents), env...)
	session.Type("/evals:synthesize-graders")
	// The skill's own permission ends with its turn, so only the hooks can approve what follows.
	session.Type("y")
	if results := session.Results(); len(results) != 4 || len(session.Refused()) > 0 || !agentHasShell || !strings.Contains(fmt.Sprint(results), "DISPATCH") {
		t.Errorf("%+v", results)
	}
}
