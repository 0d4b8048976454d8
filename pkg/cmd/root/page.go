package root

import "evals/pkg/cmd/viewer"

func init() { commands = append(commands, viewer.Command()) }
