package root

import (
	"evals/pkg/cmd/audit"
	"evals/pkg/cmd/dedup"
	"evals/pkg/cmd/finalize"
	"evals/pkg/cmd/pipelineio"
	"evals/pkg/cmd/validate"
)

func init() {
	commands = append(commands, validate.Command(), audit.Command(), dedup.Command(), finalize.Command(), pipelineio.Command())
}
