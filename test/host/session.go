//go:build e2e

package host

import (
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Where a session's subagents run. Add one to Session.Env.
const (
	ForegroundAgents = "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1"
	// BackgroundAgents is what the terminal UI does: the turn ends, and each agent's end starts a new one.
	BackgroundAgents = "CLAUDE_CODE_FORK_SUBAGENT=1"
)

// Session is one conversation, in the default permission mode: whatever would prompt a person is refused.
type Session struct {
	// Env is added to the environment of Claude Code, and so of its commands and hooks.
	Env []string

	host    *Host
	model   *model
	dir, id string
}

// Session starts a conversation in that folder, with the script as the model.
func (h *Host) Session(dir string, script Script) *Session {
	m := &model{t: h.t, script: script}
	server := httptest.NewServer(m)
	h.t.Cleanup(server.Close)
	return &Session{Env: []string{"ANTHROPIC_BASE_URL=" + server.URL}, host: h, model: m, dir: dir}
}

// Type sends a person's message, waits until the model and its agents are idle, and returns the last thing the model said.
func (s *Session) Type(message string) string {
	s.host.t.Helper()
	args := []string{"-p", message, "--output-format", "stream-json", "--verbose"}
	if s.id != "" {
		args = append(args, "--resume", s.id)
	}
	said := ""
	for line := range strings.Lines(s.host.run(s.dir, s.Env, s.host.claude, args...)) {
		var event struct {
			Type, Result string
			SessionID    string `json:"session_id"`
		}
		s.host.must(json.Unmarshal([]byte(line), &event, anyCase))
		if event.Type == "result" {
			s.id, said = event.SessionID, event.Result
		}
	}
	return said
}

// Results lists every finished tool call so far, the agents' included.
func (s *Session) Results() []Result { return s.model.toolResults() }

// Refused lists the calls that the host would not make.
func (s *Session) Refused() []Result {
	return slices.DeleteFunc(s.Results(), func(r Result) bool { return !r.Refused() })
}
