package root

import (
	"evals/pkg/cmd/drift"
	"evals/pkg/cmd/initcmd"
	"evals/pkg/cmd/scan"
)

func init() { commands = append(commands, initcmd.Command(), scan.Command(), drift.Command()) }
