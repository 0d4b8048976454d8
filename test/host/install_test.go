//go:build e2e

package host

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"evals"
)

func TestInstalledPlugin(t *testing.T) {
	t.Parallel()
	h := Install(t)

	t.Run("passes strict validation", func(*testing.T) {
		h.Claude("plugin", "validate", "--strict", h.Plugin)
		h.Claude("plugin", "validate", "--strict", h.Plugin+"/.claude-plugin/plugin.json")
	})

	// The other tests assert that nothing was refused, which means something only if a refusal would be seen.
	t.Run("runs from an agent's PATH where a rule allows it", func(t *testing.T) {
		h.Allow("Bash(evals version)")
		session := h.Session(h.Project(fstest.MapFS{"README": {}}), func(r *Request) Reply {
			switch {
			case !r.IsFirst():
				return Say("Done.")
			case strings.Contains(r.Opening(), "the agent's task"):
				return Use(Bash("evals version"), Bash("touch unapproved"))
			default:
				return Use(Agent("general-purpose", "the agent's task"))
			}
		})
		session.Env = append(session.Env, BackgroundAgents)
		session.Type("Start an agent.")

		if !slices.ContainsFunc(session.Results(), func(r Result) bool { return strings.TrimSpace(r.Output) == evals.Version() }) {
			t.Errorf("no command printed the version: %+v", session.Results())
		}
		if refused := session.Refused(); len(refused) != 1 || refused[0].Input["command"] != "touch unapproved" {
			t.Errorf("refused: %+v", refused)
		}
	})
}
