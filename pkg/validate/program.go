package validate

import (
	"fmt"
	"time"
)

// Each run of a check has its own limits. The budget bounds their sum, which a hostile bundle could make large.
const (
	baseBudget      = 10 * time.Second
	budgetPerGrader = 5 * time.Millisecond
)

func budgetDoc() string {
	return fmt.Sprintf("All the checks of one command share %v, and %v more for each grader; what is left unrun then is an error.", baseBudget, budgetPerGrader)
}

type budget struct{ end time.Time }

func newBudget(graders int) *budget {
	return &budget{time.Now().Add(baseBudget + time.Duration(graders)*budgetPerGrader)}
}

func (b *budget) spent(r reporter, g subject) bool {
	if time.Now().Before(b.end) {
		return false
	}
	r.errorf(at(g.node, "check"), "the check was not verified, because the checks have used up the time allowed; simplify the slow ones, or remove examples")
	return true
}

func checkProgram(r reporter, g subject) {
	if g.text("check") != "" {
		g.budget.spent(r, g)
	}
}
