package root

import (
	"evals/pkg/cmd/calibrate"
	"evals/pkg/cmd/run"
)

func init() { commands = append(commands, run.Command(), calibrate.Command()) }
