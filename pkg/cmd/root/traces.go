package root

import "evals/pkg/cmd/ingest"

func init() { commands = append(commands, ingest.Command()) }
