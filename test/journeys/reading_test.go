package journeys

import (
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"evals/test/scripted"
)

func init() {
	// conversations FILE N writes that many saved conversations with the product's first site.
	scriptCommands["conversations"] = func(ts *testscript.TestScript, _ bool, args []string) {
		count, err := strconv.Atoi(args[1])
		ts.Check(err)
		ts.Check(scripted.Conversations(ts.MkAbs(args[0]), count))
	}
}
