// Command audit is "evals audit" on its own.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.Audit()) }
