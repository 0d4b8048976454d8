//go:build e2e

package host

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evals/test/scripted"
)

// The scripted model knows no more than a real one would: it takes every command from what it is shown.
var (
	skillArguments = regexp.MustCompile(`The user's arguments: ?(.*)`)
	shownText      = regexp.MustCompile(`(?s)--- show the user ---\n(.*)\n--- end ---`)
	actionLine     = regexp.MustCompile(`(?m)^(DISPATCH|WAIT|RUN|STOP|INTERPRET|DONE): `)
	agentKind      = regexp.MustCompile(`Start one (\S+) agent`)
	agentPrompt    = regexp.MustCompile(`(?m)^  prompt: (.*)`)
	nextCommand    = regexp.MustCompile(`(?m)^(?:Then|After their reply): (.*)`)
	briefInPrompt  = regexp.MustCompile("Run `(evals brief .*?)`")
	nextPage       = regexp.MustCompile("The brief goes on. Run `(.*?)`")
	handIn         = regexp.MustCompile(`Write the draft to (.*) and run:\s+(evals submit '?([^ ']+).*)\s*$`)
	commandKind    = regexp.MustCompile(`^evals (brief '?\w+|\w+)`)
	stepInReminder = regexp.MustCompile("To go on with it, run `(.*?)`")
	furtherBrief   = regexp.MustCompile(`(?m)^    (evals brief .*)`)
)

func isLaunch(r Result) bool { return strings.HasPrefix(r.Output, "Async agent launched") }

func capture(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// cast plays the orchestrator and its agents. The test reads its fields between turns.
type cast struct {
	t *testing.T
	// impatient steps after every agent's notification, and not only after the last.
	impatient bool
	// atStop, if set, has the orchestrator until it returns nil, each time the output says STOP.
	atStop func(*Request) *Reply
	// answer is what the orchestrator makes of a reply that it is asked to interpret.
	answer               string
	skillText, agentText string

	action, shown, then     string
	running                 int
	misbehaving, compacting bool
	agents                  map[string]*analyst

	orchestratorCalls int
	// read is the bytes of instructions that the model was given, by where they came from.
	read      map[string]int
	submitted []string
}

func (c *cast) play(r *Request) Reply {
	for _, result := range r.Results() {
		if command, _ := result.Input["command"].(string); strings.HasPrefix(command, "evals ") {
			c.read[capture(commandKind, command)] += len(result.Output)
		}
	}
	if c.compacting {
		return Say("<summary>We were busy with something.</summary>")
	}
	if !r.Offers("Agent") {
		return c.agent(r)
	}
	reply := c.orchestrate(r)
	c.orchestratorCalls += len(reply.Calls)
	return reply
}

func (c *cast) orchestrate(r *Request) Reply {
	if c.misbehaving {
		return c.stop(r)
	}
	news, results := r.News(), r.Results()
	c.running += count(results, isLaunch) - r.Notifications()
	for _, result := range results {
		if result.IsError {
			c.action = "ERROR"
			return Say(result.Output)
		}
	}
	switch {
	case skillArguments.MatchString(news):
		c.read["skill"] += len(c.skillText)
		return Use(Bash(strings.TrimSpace("evals start " + capture(skillArguments, news))))
	case len(results) > 0 && results[0].Tool == "Bash":
		return c.follow(r, results[0].Output)
	case c.then == "": // forgotten in a compaction
		return Use(Bash(capture(stepInReminder, fmt.Sprint(r.Messages))))
	case c.running > 0 && (!c.impatient || len(results) > 0):
		return Say("Waiting for the agents.")
	}
	return Use(Bash(strings.Replace(c.then, "ANSWER", "'"+c.answer+"'", 1)))
}

func (c *cast) follow(r *Request, output string) Reply {
	c.t.Logf("%s", output)
	c.action, c.shown, c.then = capture(actionLine, output), capture(shownText, output), capture(nextCommand, output)
	switch c.action {
	case "DISPATCH":
		reply := Say(c.shown)
		for _, prompt := range agentPrompt.FindAllStringSubmatch(output, -1) {
			c.read["agent"] += len(c.agentText) + len(prompt[1])
			reply.Calls = append(reply.Calls, Agent(capture(agentKind, output), prompt[1]))
		}
		return reply
	case "INTERPRET":
		return Use(Bash(strings.Replace(c.then, "ANSWER", "'"+c.answer+"'", 1)))
	case "WAIT":
		if c.running == 0 && r.Notifications() == 0 {
			c.t.Errorf("told to wait, but no agent is running")
			return Say("Stuck.")
		}
		if c.running == 0 {
			return Use(Bash(c.then))
		}
		return Say("Waiting for the agents.")
	case "STOP":
		return c.stop(r)
	}
	return Say(c.action + "\n" + c.shown)
}

func (c *cast) stop(r *Request) Reply {
	if c.atStop != nil {
		reply := c.atStop(r)
		if c.misbehaving = reply != nil; c.misbehaving {
			return *reply
		}
	}
	return Say("STOP\n" + c.shown)
}

// analyst is one agent's place in its work.
type analyst struct {
	briefs       []string
	task, submit string
}

func (c *cast) agent(r *Request) Reply {
	if r.IsFirst() {
		brief := capture(briefInPrompt, r.Opening())
		if brief == "" {
			return Say("There is nothing to do.")
		}
		c.agents[r.Opening()] = &analyst{}
		// The agent's definition tells it to search like this, so that must need no permission either.
		return Use(Bash(brief), Bash("grep -rn -m1 the README.md"))
	}

	me, result := c.agents[r.Opening()], r.Results()[0]
	switch {
	case result.IsError:
		c.t.Errorf("an agent's %s %v failed:\n%s", result.Tool, result.Input["command"], result.Output)
		return Say("I could not finish.")
	case result.Tool == "Write":
		return Use(Bash(me.submit))
	case nextPage.MatchString(result.Output):
		return Use(Bash(capture(nextPage, result.Output)))
	case result.Input["command"] != me.submit:
		return c.draft(me, result.Output)
	}

	c.submitted = append(c.submitted, me.task)
	for _, brief := range furtherBrief.FindAllStringSubmatch(result.Output, -1) {
		me.briefs = append(me.briefs, brief[1])
	}
	if len(me.briefs) == 0 {
		return Say(result.Output)
	}
	brief := me.briefs[0]
	me.briefs = me.briefs[1:]
	return Use(Bash(brief))
}

func (c *cast) draft(me *analyst, brief string) Reply {
	match := handIn.FindStringSubmatch(brief)
	if match == nil {
		c.t.Errorf("the brief does not end by saying how to hand it in:\n%s", brief)
		return Say("I could not finish.")
	}
	path := match[1]
	me.submit, me.task = match[2], match[3]
	draft, err := scripted.Draft(filepath.Dir(filepath.Dir(path)), me.task)
	if err != nil {
		c.t.Errorf("drafting %s: %v", me.task, err)
	}
	return Use(Write(path, draft))
}
