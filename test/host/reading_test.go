//go:build e2e

package host

import (
	"path/filepath"
	"strings"
	"testing"

	"evals/test/scripted"
)

func TestReadingAHundredConversationsAddsAtMostThreeCalls(t *testing.T) {
	for name, agents := range map[string]string{"foreground": ForegroundAgents, "background": BackgroundAgents} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			callsToFirstGate := func(arguments, shows string) (*synthesis, int) {
				product := library(t, 2)
				if err := scripted.Conversations(filepath.Join(product, "chats.jsonl"), 100); err != nil {
					t.Fatal(err)
				}
				s := newSynthesis(t, product, agents)
				s.say(skill+arguments, "STOP", "Allow")
				s.say("y", "STOP", "job_02")
				s.say("y", "STOP", shows)
				for _, result := range s.session.Refused() {
					t.Errorf("refused: %s %v: %s", result.Tool, result.Input, result.Output)
				}
				return s, s.orchestratorCalls
			}
			_, without := callsToFirstGate("", "Site 1 of 2 done")
			s, with := callsToFirstGate(" --traces chats.jsonl", "| job_01::invented_rule | high | 10 | chat-10, ")

			batches := count(s.submitted, func(task string) bool { return strings.HasPrefix(task, "read:") })
			t.Logf("%d calls without traces, and %d with %d batches read", without, with, batches)
			if with > without+3 || batches <= 3 || !strings.Contains(s.shown, "Agents read 100 of your 100 conversations") {
				t.Errorf("want all 100 read, in more batches than agents, for at most 3 more calls; the stop shows:\n%s", s.shown)
			}
		})
	}
}
