package machine

import (
	"fmt"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/synth/answer"
	"evals/pkg/synth/conversation"
)

// stop is a question to the user. While there is one, no task is due.
type stop struct {
	Kind string `json:"kind"`
	// Listed holds what the question numbered, so that a reply of "drop 2" means what the user saw.
	Listed []string `json:"listed,omitempty"`
	// Paused says that the user has left the question for later.
	Paused bool `json:"paused,omitempty"`
}

const (
	stopOpening = "opening"
	stopRerun   = "rerun"
	stopPlan    = "plan"
	stopGate    = "gate"
	stopStuck   = "stuck"
)

// stopKind is how one kind of stop is put, and how its reply is taken.
type stopKind struct {
	ask   func(e *engine)
	forms string
	// read checks one statement and returns its effect. Effects are applied only when all statements are sound.
	read func(e *engine, s answer.Statement) (func(), error)
	// settle is called after the effects. It returns whether the user chose to pause.
	settle func(e *engine, reply answer.Reply) (pause bool)
}

func stopKindOf(s *stop) stopKind {
	return map[string]stopKind{
		stopOpening: {(*engine).askOpening, "y | n | traces PATH | skip | pause", (*engine).readOpening, (*engine).settleOpening},
		stopRerun:   {(*engine).askRerun, "respect | drifted | diff | force | start with SKIPPED_SITE | cancel", (*engine).readRerun, (*engine).settleRerun},
		stopPlan:    {(*engine).askPlan, planForms, (*engine).readPlan, (*engine).settlePlan},
		stopGate:    {(*engine).askGate, gateForms, (*engine).readGate, (*engine).settleGate},
		stopStuck:   {(*engine).askStuck, "y | skip | pause", (*engine).readStuck, pauses},
	}[s.Kind]
}

func pauses(_ *engine, reply answer.Reply) bool { return reply.Has(answer.Pause, answer.No) }

func nothing() {}

func notHere(s answer.Statement) error { return fmt.Errorf("%q is no answer to this question", s.Verb) }

func (e *engine) stopAt(kind string) *Next {
	e.run.Stop = &stop{Kind: kind}
	return e.ask()
}

// ask puts the question, and notes that only a message after this turn can answer it.
func (e *engine) ask() *Next {
	e.run.Stop.Paused = false
	stopKindOf(e.run.Stop).ask(e)
	e.markTurn()
	e.tell(func(talk *conversation.Conversation) { talk.Asking, talk.Reply = true, "" })
	return e.waitForUser("Show the user the text above, and end your turn. Nothing more is handed out until they reply.")
}

func (e *engine) markTurn() {
	if e.Session == "" {
		return // a look from a terminal does not take the question away from its conversation
	}
	e.run.Session, e.run.Turn = e.Session, 0
	if e.talk != nil {
		e.run.Turn = e.talk.Turns
	}
}

func (e *engine) waitForUser(instruction string) *Next {
	if e.talk != nil {
		return &Next{Action: Stop, Instruction: instruction, Then: e.command("step")}
	}
	return &Next{Action: Stop, Then: e.command("reply", "ANSWER"),
		Instruction: instruction + " ANSWER is then their reply in these forms, several joined by semicolons: " + stopKindOf(e.run.Stop).forms}
}

// heard reports whether the hooks saw a turn end and then a person write, since the run last turned to them.
func (e *engine) heard() bool {
	return e.talk != nil && e.run.Session == e.Session && e.talk.RepliedAfter > e.run.Turn
}

// atStop takes the user's reply, if there is one. It returns nil when the run may go on.
func (e *engine) atStop(options StepOptions) *Next {
	if !e.heard() && !options.Vouched {
		if e.run.Stop.Paused && e.run.Session == e.Session {
			return e.waitForUser("The user has paused the run. End your turn.")
		}
		next := e.ask()
		next.Instruction = "The user has not replied yet. " + next.Instruction
		return next
	}
	// The person's own words come first, so that a model cannot turn "pause" into "y".
	texts := []string{options.Answer}
	if e.talk != nil {
		texts = []string{e.talk.Reply, options.Answer}
	}
	var problem error
	for _, text := range filter(texts, func(text string) bool { return text != "" }) {
		reply, effects, err := e.readReply(text)
		if problem = err; err == nil {
			return e.takeReply(reply, effects)
		}
	}
	return e.interpret(problem)
}

func (e *engine) readReply(text string) (answer.Reply, []func(), error) {
	reply := answer.Parse(text)
	if reply == nil {
		return nil, nil, fmt.Errorf("%q is not in any of the forms", words.Clip(text, 200))
	}
	var effects []func()
	for _, statement := range reply {
		if statement.Verb == answer.Pause {
			continue
		}
		effect, err := stopKindOf(e.run.Stop).read(e, statement)
		if err != nil {
			return nil, nil, err
		}
		effects = append(effects, effect)
	}
	return reply, effects, nil
}

func (e *engine) takeReply(reply answer.Reply, effects []func()) *Next {
	asked := e.run.Stop
	e.run.Stop = nil
	e.markTurn()
	e.tell(func(talk *conversation.Conversation) { talk.Reply = "" })
	for _, effect := range effects {
		effect()
		e.reload()
	}
	if stopKindOf(asked).settle(e, reply) {
		asked.Paused = true
		e.run.Stop = asked
		e.reconcile()
		e.refresh()
		e.show("Paused. All that is finished is saved, and /evals:synthesize-graders goes on from here.")
		return e.waitForUser("Show the user the text above, and end your turn.")
	}
	if e.run.Done {
		return e.done()
	}
	return nil
}

func (e *engine) interpret(problem error) *Next {
	if !e.run.Stop.Paused {
		e.tell(func(talk *conversation.Conversation) { talk.Asking = true })
	}
	next := &Next{Action: Interpret, Then: e.command("step", "--answer", "ANSWER")}
	if e.talk == nil {
		next.Then = e.command("reply", "ANSWER")
	}
	if problem != nil {
		next.Instruction = words.Line(problem.Error()) + ". "
	}
	next.Instruction += "Write what the user asked for as ANSWER, in these forms, several joined by semicolons: " +
		stopKindOf(e.run.Stop).forms + ". Include y only if they said to go on. If they asked a question, or you cannot tell what they want, answer or ask them and end your turn."
	return next
}

func (e *engine) askStuck() {
	e.show("Two agents in a row ended without finishing: %s. Their last messages should say why.", strings.Join(e.run.Stop.Listed, ", "))
	e.show("Try again? (y / skip / pause)")
}

func (e *engine) readStuck(s answer.Statement) (func(), error) {
	stuck := e.run.Stop.Listed
	switch s.Verb {
	case answer.Yes:
		return func() { clear(e.run.Leases) }, nil
	case answer.No:
		return nothing, nil
	case answer.Skip:
		sites := filter(e.run.Batch, func(id string) bool { return slices.Contains(stuck, task{kindSite, id}.String()) })
		if len(sites) == 0 {
			return nil, fmt.Errorf("only the analysis of a site can be skipped, and the run needs %s", choices(stuck))
		}
		return func() { e.skip(sites, "its analysis could not be finished") }, nil
	}
	return nil, notHere(s)
}
