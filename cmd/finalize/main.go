// Command finalize is "evals finalize" on its own.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.Finalize()) }
