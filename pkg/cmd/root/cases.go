package root

import "evals/pkg/cmd/cases"

func init() { commands = append(commands, cases.Command()) }
