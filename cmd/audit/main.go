// Command audit is "evals audit" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/audit"
)

func main() { cli.Main(audit.Command()) }
