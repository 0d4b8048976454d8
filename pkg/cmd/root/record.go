package root

import "evals/pkg/cmd/record"

func init() { commands = append(commands, record.Command()) }
