// Command publish is "evals publish" on its own.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.Publish()) }
