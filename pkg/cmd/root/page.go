package root

import (
	"evals/pkg/cmd/view"
	"evals/pkg/cmd/viewer"
)

func init() { commands = append(commands, view.Command(), viewer.Command()) }
