package root

import "evals/pkg/cmd/scan"

func init() { commands = append(commands, scan.Command()) }
