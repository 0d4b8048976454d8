package root

import "evals/pkg/cmd/publish"

func init() { commands = append(commands, publish.Command()) }
