// Command finalize is "evals finalize" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/finalize"
)

func main() { cli.Main(finalize.Command()) }
